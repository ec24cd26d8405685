"""`cwsrs segment`."""

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .._core import Error
from ..progress import Progress
from ..reading import STANDARD_STREAM, blocks
from ..segmenter import Segmenter
from ..writing import open_output
from . import options

_QUIET_SECONDS = 1.0


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"
    conllu = "conllu"


class Table(str, Enum):
    csv = "csv"
    tsv = "tsv"
    unquoted = "tsv-unquoted"
    jsonl = "jsonl"


class _Meter:
    """Shows how much has been read, once that has taken a while."""

    def __init__(self, files: list[str], progress: Progress) -> None:
        self._progress, self._began, self._done = progress, time.monotonic(), 0
        plain = all(Path(file).is_file() and not file.lower().endswith(".gz") for file in files)
        self._total = sum(Path(file).stat().st_size for file in files) if plain else None
        self.has_mark = False

    def __call__(self, raw: bytes) -> None:
        if self._done == 0:
            self.has_mark = raw.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE))
        self._done += len(raw)
        seconds = time.monotonic() - self._began
        if seconds > _QUIET_SECONDS:
            status = f"{self._done / 1e6:,.0f} MB, {self._done / 1e6 / seconds:,.0f} MB/s"
            self._progress.update("segmenting", self._done, self._total, status)


def _text_blocks(files: list[str], encoding: str, meter: _Meter) -> Iterator[bytes | None]:
    for file in files:
        for block in blocks(file, encoding, meter):
            yield block if block is None or block.endswith(b"\n") else block + b"\n"


def _table_kind(files: list[str], given: Table | None) -> str:
    kinds = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".tab": "tsv"}
    suffixes = (Path(file.lower().removesuffix(".gz")).suffix for file in files)
    found = {given.value if given else kinds.get(suffix, "csv") for suffix in suffixes}
    if len(found) > 1:
        raise Error("the files are tables of different kinds; segment each kind by itself")
    return found.pop()


def _marked(
    write: Callable[[bytes], object], wanted: Callable[[], bool]
) -> Callable[[bytes], object]:
    """`write`, with a byte order mark first if one is `wanted` by then."""
    marks = (codecs.BOM_UTF8 for _ in range(1) if wanted())
    return lambda data: write(next(marks, b"") + data)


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
    files = files or [STANDARD_STREAM]
    delimiter = options.text(delimiter).replace("\\t", "\t")
    if "\n" in delimiter or "\r" in delimiter:
        raise Error("--delimiter cannot hold a line break")
    if column is None and (new_column or input_format):
        raise Error("--new-column and --input-format need --column")
    if column is not None and format is not Layout.text:
        raise Error("--column writes the format that it reads, so it takes no --format")
    for file in files:
        if file != STANDARD_STREAM:
            Path(file).stat()
    patterns = map(options.text, pattern or ())
    segmenter = Segmenter(
        model, user_dict=user_dict, patterns=patterns, encoding=dict_encoding or encoding
    )
    if pos:
        try:
            segmenter.tag("")
        except Error as error:
            raise Error(f"{model}: {error}") from None

    # A bar would garble text that is being typed or shown on the same terminal.
    typed = STANDARD_STREAM in files and sys.stdin.isatty()
    shown = output == STANDARD_STREAM and sys.stdout.isatty()
    with Progress(not (typed or shown)) as progress, open_output(output) as out:
        meter = _Meter(files, progress)

        def write(data: bytes) -> None:
            try:
                out.write(data)
                out.flush()
            except BrokenPipeError:
                # The reader has all that it wants, as `head` has. What is buffered goes nowhere.
                os.dup2(os.open(os.devnull, os.O_WRONLY), out.fileno())
                raise Exit from None

        if column is None:
            source = _text_blocks(files, encoding, meter)
            segmenter._engine.stream(source, write, format.value, delimiter, threads, pos)
            return

        from ..tables import delimited, job, jsonl

        kind, column = _table_kind(files, input_format), options.text(column)
        # Excel reads UTF-8 only after a byte order mark. A file that came from it gets one.
        for_excel = kind != "jsonl" and output != STANDARD_STREAM
        legacy = not encoding.lower().startswith("utf")
        send = _marked(write, lambda: for_excel and (legacy or meter.has_mark))
        added = options.text(new_column or f"{column}_segmented")
        work = job.Job(segmenter, column, added, pos, threads, encoding, send, meter)
        table = delimited.TableWriter(work, kind, delimiter)
        for file in files:
            if kind == "jsonl":
                jsonl.add_field(work, file)
            else:
                table.add_file(file)
