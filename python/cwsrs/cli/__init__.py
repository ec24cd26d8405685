"""The `cwsrs` command."""

import os
import signal
import sys
from typing import Annotated

import typer

from .._core import Error, __version__
from . import corpora, models, segment

app = typer.Typer(
    help="Chinese word segmentation and part-of-speech tagging.",
    epilog="Example: cwsrs segment input.txt -o output.txt",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    segment.segment,
    models.train,
    models.pretrain,
    models.nearest,
    models.info,
    corpora.evaluate,
    corpora.convert,
):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"cwsrs {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Typer takes the options that precede a command from this signature."""


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception, unlike the default, lets unfinished files be cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="cwsrs")
    except (Error, OSError, MemoryError) as error:
        print(f"cwsrs: {_describe(error)}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            # Python would otherwise report the same failure again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
