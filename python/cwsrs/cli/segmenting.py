"""The work of `cwsrs segment`."""

# ruff: noqa: PTH113, PTH122
# Importing pathlib would slow the start of `cwsrs segment`.

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from .._core import Error
from .._io.progress import Progress
from .._io.reading import STANDARD_STREAM, blocks
from .._io.writing import is_stream, open_output
from ..segmenter import Segmenter

_QUIET_SECONDS = 1.0


class _Meter:
    """Shows how much has been read, once that has taken a while."""

    def __init__(self, files: list[str], progress: Progress) -> None:
        self._progress, self._began, self._done = progress, time.monotonic(), 0
        plain = all(os.path.isfile(file) and not file.lower().endswith(".gz") for file in files)
        self._total = sum(map(os.path.getsize, files)) if plain else None
        self.has_bom = False

    def __call__(self, raw: bytes) -> None:
        if self._done == 0:
            self.has_bom = raw.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE))
        self._done += len(raw)
        seconds = time.monotonic() - self._began
        if seconds > _QUIET_SECONDS:
            status = f"{self._done / 1e6:,.0f} MB, {self._done / 1e6 / seconds:,.0f} MB/s"
            self._progress.update("segmenting", self._done, self._total, status)


def _table_kind(files: list[str], given: str | None) -> str:
    kinds = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".tab": "tsv"}
    suffixes = (os.path.splitext(file.lower().removesuffix(".gz"))[1] for file in files)
    found = {given or kinds.get(suffix, "csv") for suffix in suffixes}
    if len(found) > 1:
        raise Error("the files are tables of different kinds; segment each kind by itself")
    return found.pop()


def _with_bom(
    write: Callable[[bytes], object], wanted: Callable[[], bool]
) -> Callable[[bytes], object]:
    """`write`, with a byte order mark first if one is `wanted` by then."""
    boms = (codecs.BOM_UTF8 for _ in range(1) if wanted())
    return lambda data: write(next(boms, b"") + data)


class Run:
    """Segments `files` into `output`, as lines or as tables."""

    def __init__(
        self,
        segmenter: Segmenter,
        files: list[str],
        output: str,
        encoding: str,
        delimiter: str,
        threads: int | None,
        pos: bool,
    ) -> None:
        self._segmenter, self._files, self._output = segmenter, files, output
        self._encoding, self._delimiter = encoding, delimiter
        self._threads, self._pos = threads, pos

    @contextmanager
    def _open(self) -> Iterator[tuple[Callable[[bytes], object], _Meter]]:
        """A function that writes to the output at once, and the meter to tell what is read."""
        # A bar would garble text that is being typed or shown on the same terminal.
        typed = STANDARD_STREAM in self._files and sys.stdin.isatty()
        shown = is_stream(self._output) and sys.stdout.isatty()
        with Progress(not (typed or shown)) as progress, open_output(self._output) as out:

            def write(data: bytes) -> None:
                out.write(data)
                out.flush()

            yield write, _Meter(self._files, progress)

    def lines(self, layout: str) -> None:
        with self._open() as (write, meter):
            source = chain.from_iterable(blocks(f, self._encoding, meter) for f in self._files)
            engine = self._segmenter._engine
            engine.stream(source, write, layout, self._delimiter, self._threads, self._pos)

    def tables(self, column: str, new_column: str, input_format: str | None) -> None:
        from ..tables import delimited, job, jsonl

        kind = _table_kind(self._files, input_format)
        # Excel reads UTF-8 only after a byte order mark. A file that came from it gets one.
        for_excel = kind != "jsonl" and not is_stream(self._output)
        legacy = not self._encoding.lower().startswith("utf")
        with self._open() as (write, meter):
            send = _with_bom(write, lambda: for_excel and (legacy or meter.has_bom))
            work = job.Job(
                self._segmenter,
                column,
                new_column,
                self._pos,
                self._threads,
                self._encoding,
                send,
                meter,
            )
            table = delimited.TableWriter(work, kind, self._delimiter)
            for file in self._files:
                if kind == "jsonl":
                    jsonl.add_field(work, file)
                else:
                    table.add_file(file)
