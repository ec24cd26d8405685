"""The commands, as a Typer application."""

from typing import Annotated

import typer

from .._core import __version__
from .convert import convert
from .evaluate import evaluate
from .info import info
from .nearest import nearest
from .pretrain import pretrain
from .segment import segment
from .train import train

app = typer.Typer(
    help="Chinese word segmentation and part-of-speech tagging.",
    epilog="Example: cwsrs segment input.txt -o output.txt",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (segment, train, pretrain, nearest, info, evaluate, convert):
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
