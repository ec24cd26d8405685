"""The work of `cwsrs segment`."""

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from .._core import Error
from .._io.progress import Progress
from .._io.reading import STANDARD_STREAM, blocks
from .._io.writing import open_output
from ..segmenter import Segmenter
from .arguments import argument_text

_QUIET_SECONDS = 1.0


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


def _table_kind(files: list[str], given: str | None) -> str:
    kinds = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".tab": "tsv"}
    suffixes = (Path(file.lower().removesuffix(".gz")).suffix for file in files)
    found = {given or kinds.get(suffix, "csv") for suffix in suffixes}
    if len(found) > 1:
        raise Error("the files are tables of different kinds; segment each kind by itself")
    return found.pop()


def _marked(
    write: Callable[[bytes], object], wanted: Callable[[], bool]
) -> Callable[[bytes], object]:
    """`write`, with a byte order mark first if one is `wanted` by then."""
    marks = (codecs.BOM_UTF8 for _ in range(1) if wanted())
    return lambda data: write(next(marks, b"") + data)


def segment_files(
    files: list[str] | None,
    *,
    output: str = STANDARD_STREAM,
    model: str | None = None,
    pos: bool = False,
    user_dict: list[str] | None = None,
    pattern: list[str] | None = None,
    delimiter: str = " ",
    format: str = "text",
    column: str | None = None,
    new_column: str | None = None,
    input_format: str | None = None,
    threads: int | None = None,
    encoding: str = "utf-8",
    dict_encoding: str | None = None,
) -> None:
    files = files or [STANDARD_STREAM]
    delimiter = argument_text(delimiter).replace("\\t", "\t")
    if "\n" in delimiter or "\r" in delimiter:
        raise Error("--delimiter cannot hold a line break")
    if column is None and (new_column or input_format):
        raise Error("--new-column and --input-format need --column")
    if column is not None and format != "text":
        raise Error("--column writes the format that it reads, so it takes no --format")
    for file in files:
        if file != STANDARD_STREAM:
            Path(file).stat()
    patterns = map(argument_text, pattern or ())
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
                sys.exit(0)

        if column is None:
            source = _text_blocks(files, encoding, meter)
            segmenter._engine.stream(source, write, format, delimiter, threads, pos)
            return

        from ..tables import delimited, job, jsonl

        kind, column = _table_kind(files, input_format), argument_text(column)
        # Excel reads UTF-8 only after a byte order mark. A file that came from it gets one.
        for_excel = kind != "jsonl" and output != STANDARD_STREAM
        legacy = not encoding.lower().startswith("utf")
        send = _marked(write, lambda: for_excel and (legacy or meter.has_mark))
        added = argument_text(new_column or f"{column}_segmented")
        work = job.Job(segmenter, column, added, pos, threads, encoding, send, meter)
        table = delimited.TableWriter(work, kind, delimiter)
        for file in files:
            if kind == "jsonl":
                jsonl.add_field(work, file)
            else:
                table.add_file(file)
