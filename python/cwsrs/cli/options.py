"""Options that several commands share."""

from enum import Enum
from typing import Annotated

from .arguments import Argument, Option


class Table(str, Enum):
    csv = "csv"
    tsv = "tsv"
    unquoted = "tsv-unquoted"
    jsonl = "jsonl"


Texts = Annotated[
    list[str] | None,
    Argument(metavar="[FILE]...", help="Text, or gzipped text. Default: standard input."),
]
Column = Annotated[
    str | None, Option(metavar="NAME", help="Read this column of CSV, TSV or JSON Lines.")
]
NewColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column to add. Default: NAME and a suffix.")
]
InputFormat = Annotated[
    Table | None,
    Option(case_sensitive=False, help="For --column. Default: by extension, else csv."),
]
Delimiter = Annotated[
    str, Option("-d", "--delimiter", help="Between words. Default: a space.", show_default=False)
]
Patterns = Annotated[
    list[str] | None, Option(metavar="REGEX", help="Keep its matches whole. Repeatable.")
]
ModelPath = Annotated[
    str | None,
    Option("-m", "--model", metavar="MODEL", help="A model file. Default: the bundled one."),
]
Output = Annotated[
    str, Option("-o", "--output", metavar="FILE", help="Where to write; - is standard output.")
]
Encoding = Annotated[
    str,
    Option(
        metavar="NAME", help="Of the input files: utf-8, gbk, gb18030, big5... A BOM overrides it."
    ),
]
Threads = Annotated[int | None, Option(min=1, max=1024, help="Default: every core.")]
UserDict = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="A dictionary of `word [freq] [tag]` lines. Repeatable."),
]
DictEncoding = Annotated[
    str | None, Option(metavar="NAME", help="Of dictionaries and word lists. Default: utf-8.")
]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="bakeoff, slashes, pd, ctb-seg, ctb-pos, ctb-tree, conllu, vertical, bmes or bi. "
        "Default: detected.",
    ),
]
TagColumn = Annotated[
    str | None,
    Option("--tags", metavar="COLUMN", help="CoNLL-U's upos or xpos. Default: xpos if present."),
]
Files = Annotated[
    str | None,
    Option(metavar="RANGES", help="Of chtb_* files: train, dev, test, or such as 1-270,400."),
]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
