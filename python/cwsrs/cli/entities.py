"""`cwsrs entities`."""

from enum import Enum
from typing import Annotated

from .._io import models
from .._io.reading import STANDARD_STREAM
from ..segmenter import Segmenter
from . import options
from .arguments import Option, argument_text
from .segmenting import Run, Words, check_files, chosen_column


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"


def entities(
    files: options.Texts = None,
    output: options.Output = STANDARD_STREAM,
    model: options.ModelPath = None,
    user_dict: options.UserDict = None,
    pattern: options.Patterns = None,
    delimiter: options.Delimiter = " ",
    format: Annotated[Layout, Option(case_sensitive=False, help="Of the output.")] = Layout.text,
    column: options.Column = None,
    new_column: options.NewColumn = None,
    input_format: options.InputFormat = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Find the people (nr), places (ns), organisations (nt) and other names (nz) of each line.

    \b
    Examples:
      cwsrs entities news.txt --format jsonl
      cwsrs entities reviews.csv --column text -o out.csv
    """
    files, patterns = files or [STANDARD_STREAM], map(argument_text, pattern or ())
    table = chosen_column(column, new_column, input_format, "entities", format != Layout.text)
    check_files(files, [model or models.BUNDLED, *(user_dict or ())], output)
    encoded = dict_encoding or "utf-8"
    segmenter = Segmenter(model, user_dict=user_dict, patterns=patterns, encoding=encoded)
    segmenter.entities("")  # a model with no name finder says so before anything is written
    words = Words("entities", delimiter)
    Run(segmenter, words, files, output, encoding, threads).write(table, format.value)
