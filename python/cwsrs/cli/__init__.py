"""The `cwsrs` command."""

import sys

from .._core import Error
from .._io.errors import OptionError
from . import process
from .arguments import call, read_quickly


def _run(arguments: list[str]) -> None:
    if arguments[:1] == ["segment"]:
        from .segment import segment

        if (values := read_quickly(segment, arguments[1:])) is not None:
            return call(segment, values)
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
