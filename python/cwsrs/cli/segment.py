"""The options of `cwsrs segment`."""

from enum import Enum
from typing import Annotated

from typer import Argument, Option

from .._io.reading import STANDARD_STREAM
from . import options
from .segmenting import segment_files


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"
    conllu = "conllu"


class Table(str, Enum):
    csv = "csv"
    tsv = "tsv"
    unquoted = "tsv-unquoted"
    jsonl = "jsonl"


def segment(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Text, or gzipped text. Default: standard input."),
    ] = None,
    output: options.Output = STANDARD_STREAM,
    model: options.ModelPath = None,
    pos: Annotated[bool, Option("--pos", help="Add part-of-speech tags.")] = False,
    user_dict: options.UserDict = None,
    pattern: Annotated[
        list[str] | None, Option(metavar="REGEX", help="Keep its matches whole. Repeatable.")
    ] = None,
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
      cwsrs segment reviews.csv --column text --encoding gbk -o out.csv
    """
    segment_files(
        files,
        output=output,
        model=model,
        pos=pos,
        user_dict=user_dict,
        pattern=pattern,
        delimiter=delimiter,
        format=format.value,
        column=column,
        new_column=new_column,
        input_format=input_format.value if input_format else None,
        threads=threads,
        encoding=encoding,
        dict_encoding=dict_encoding,
    )
