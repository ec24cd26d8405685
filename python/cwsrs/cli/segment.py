"""`cwsrs segment`. Its start is timed, so it imports neither Typer nor numpy."""

# ruff: noqa: PTH116
# Importing pathlib would slow the start of `cwsrs segment`.

import os
from enum import Enum
from typing import Annotated

from .._core import Error
from .._io import models
from .._io.reading import STANDARD_STREAM, read_stop_words
from .._io.writing import check_not_input, is_stream
from ..segmenter import Segmenter
from . import options, segmenting
from .arguments import Argument, Option, argument_text


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"
    conllu = "conllu"


class Table(str, Enum):
    csv = "csv"
    tsv = "tsv"
    unquoted = "tsv-unquoted"
    jsonl = "jsonl"


def _delimiter(given: str) -> str:
    delimiter = argument_text(given).replace("\\t", "\t")
    if "\n" in delimiter or "\r" in delimiter:
        raise Error("--delimiter cannot hold a line break")
    return delimiter


def _check_files(texts: list[str], others: list[str], output: str) -> None:
    """Fail now if a text is missing, or if the output would harm a file that is read."""
    for text in texts:
        if text != STANDARD_STREAM:
            os.stat(text)
    # One text may give way to its own segmentation, which is moved there when it is complete.
    may_replace = len(texts) == 1 and not is_stream(output)
    check_not_input(output, others if may_replace else [*texts, *others])


def _check_has_tags(segmenter: Segmenter, model: str | None) -> None:
    try:
        segmenter.tag("")
    except Error as error:
        raise Error(f"{model}: {error}") from None


def segment(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Text, or gzipped text. Default: standard input."),
    ] = None,
    output: options.Output = STANDARD_STREAM,
    model: options.ModelPath = None,
    pos: Annotated[bool, Option("--pos", help="Add part-of-speech tags.")] = False,
    terms: Annotated[bool, Option("--terms", help="Leave out punctuation.")] = False,
    stop_words: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="For --terms: words to leave out, one a line. Repeatable."),
    ] = None,
    user_dict: options.UserDict = None,
    pattern: Annotated[
        list[str] | None, Option(metavar="REGEX", help="Keep its matches whole. Repeatable.")
    ] = None,
    coarse: Annotated[bool, Option("--coarse", help="Keep names and terms whole.")] = False,
    delimiter: Annotated[
        str,
        Option("-d", "--delimiter", help="Between words. Default: a space.", show_default=False),
    ] = " ",
    format: Annotated[Layout, Option(case_sensitive=False, help="Of the output.")] = Layout.text,
    column: Annotated[
        str | None,
        Option(metavar="NAME", help="Read CSV, TSV or JSON Lines, and segment this column."),
    ] = None,
    new_column: Annotated[
        str | None, Option(metavar="NAME", help="The column to add. Default: NAME_segmented.")
    ] = None,
    input_format: Annotated[
        Table | None,
        Option(case_sensitive=False, help="For --column. Default: by extension, else csv."),
    ] = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Cut text into words: one line of UTF-8 for each line of input.

    \b
    Examples:
      cwsrs segment input.txt -o output.txt
      echo 我们喜欢北京 | cwsrs segment --pos
      cwsrs segment input.txt --terms --stop-words stop.txt
      cwsrs segment reviews.csv --column text --encoding gbk -o out.csv
    """
    files, delimiter = files or [STANDARD_STREAM], _delimiter(delimiter)
    if column is None and (new_column or input_format):
        raise Error("--new-column and --input-format need --column")
    if column is not None and format != Layout.text:
        raise Error("--column writes the format that it reads, so it takes no --format")
    if stop_words and not terms:
        raise Error("--stop-words needs --terms")
    if terms and format == Layout.conllu:
        raise Error("--terms leaves tokens out, and a sentence of CoNLL-U needs them all")
    _check_files(files, [model or models.BUNDLED, *(user_dict or ()), *(stop_words or ())], output)
    patterns = map(argument_text, pattern or ())
    segmenter = Segmenter(
        model,
        user_dict=user_dict,
        patterns=patterns,
        encoding=dict_encoding or "utf-8",
        coarse=coarse,
    )
    if pos:
        _check_has_tags(segmenter, model)

    run = segmenting.Run(segmenter, files, output, encoding, delimiter, threads, pos)
    if terms:
        lists = (read_stop_words(path, dict_encoding or "utf-8") for path in stop_words or ())
        run.keep_only_terms(frozenset().union(*lists))
    if column is None:
        run.lines(format.value)
    else:
        added = argument_text(new_column or f"{column}_segmented")
        run.tables(argument_text(column), added, input_format.value if input_format else None)
