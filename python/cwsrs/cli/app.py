"""The commands, as a Typer application."""

import inspect
from functools import wraps
from typing import Annotated, Any, get_args

import typer

from .._core import __version__
from .arguments import Argument, Command, Option, call
from .convert import convert
from .discover import discover
from .entities import entities
from .evaluate import evaluate
from .explain import explain
from .info import info
from .keywords import keywords
from .nearest import nearest
from .pretrain import pretrain
from .segment import segment
from .train import train


def _typer_annotation(annotation: Any) -> Any:
    kind, declared = get_args(annotation)
    if not isinstance(declared, Option):
        return annotation
    make: Any = typer.Argument if isinstance(declared, Argument) else typer.Option
    return Annotated[kind, make(*declared.flags, metavar=declared.metavar, **declared.settings)]


def for_typer(command: Command) -> Command:
    """`command`, with Typer's options and arguments in its signature in place of ours."""

    @wraps(command)
    def run(**values: Any) -> None:
        call(command, values)

    parameters = [
        parameter.replace(annotation=_typer_annotation(parameter.annotation))
        for parameter in inspect.signature(command).parameters.values()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


app = typer.Typer(
    help="Chinese word segmentation and part-of-speech tagging.",
    epilog="Example: cwsrs segment input.txt -o output.txt",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    segment,
    entities,
    keywords,
    discover,
    explain,
    train,
    pretrain,
    nearest,
    info,
    evaluate,
    convert,
):
    app.command()(for_typer(command))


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
