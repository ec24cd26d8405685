"""The `cwsrs` command."""

import sys
from importlib import import_module

from .._core import Error
from .._io.errors import OptionError
from . import process
from .arguments import call, read_quickly


def _run(arguments: list[str]) -> None:
    if arguments and (name := arguments[0]) in ("segment", "entities", "keywords"):
        command = getattr(import_module(f".{name}", __name__), name)
        if (values := read_quickly(command, arguments[1:])) is not None:
            return call(command, values)
    from .app import app

    # Given the arguments, Typer leaves them as they are on Windows too.
    app(arguments, prog_name="cwsrs")


def _describe(error: Exception) -> str:
    if isinstance(error, OptionError):
        return error.in_command
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def main() -> None:
    with process.standard_streams(), process.stop_signals():
        try:
            _run(sys.argv[1:])
        except (Error, OSError, MemoryError) as error:
            process.fail(_describe(error))
