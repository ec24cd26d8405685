"""`cwsrs explain`."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from .._io import reading
from ..segmenter import Segmenter
from . import options
from .arguments import Argument, Option, argument_text


def _texts(argument: str, encoding: str) -> Iterator[str]:
    # Unlike Path's, this `exists` takes a text that is too long to be a file's name.
    if argument == reading.STANDARD_STREAM or os.path.exists(argument):  # noqa: PTH110
        yield from (line for _, line in reading.lines(argument, encoding))
    else:
        yield argument_text(argument)


def explain(
    texts: Annotated[
        list[str] | None,
        Argument(
            metavar="[TEXT|FILE]...", help="A text, or a file of them. Default: standard input."
        ),
    ] = None,
    model: options.ModelPath = None,
    user_dict: options.UserDict = None,
    pattern: options.Patterns = None,
    coarse: Annotated[bool, Option("--coarse", help="Keep names and terms whole.")] = False,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Show why each gap is cut or not, and what would make a word of yours win.

    \b
    Examples:
      cwsrs explain 产品和服务 --user-dict words.txt
      head -3 news.txt | cwsrs explain --coarse
    """
    patterns, encoded = map(argument_text, pattern or ()), dict_encoding or "utf-8"
    segmenter = Segmenter(
        model, user_dict=user_dict, patterns=patterns, encoding=encoded, coarse=coarse
    )
    shaded = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    shade, between = partial(typer.style, reverse=True), ""
    for argument in texts or [reading.STANDARD_STREAM]:
        for text in filter(None, _texts(argument, encoding)):
            typer.echo(between + segmenter.explain(text).table(shade), color=shaded)
            between = "\n"
