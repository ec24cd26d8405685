"""The work of `cwsrs segment`."""

# ruff: noqa: PTH113
# Importing pathlib would slow the start of `cwsrs segment`.

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from .._io.progress import Progress
from .._io.reading import STANDARD_STREAM, Blocks, blocks, display_name
from .._io.writing import is_stream, open_output
from ..segmenter import Segmenter

Write = Callable[[bytes], object]
# How the core is to write: see `rust/py/stream.rs`.
Layout = dict[str, object]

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


def _with_bom(write: Write, wanted: Callable[[], bool]) -> Write:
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
        self._threads, self._request = threads, "tag" if pos else "cut"
        self._stop_words: frozenset[str] = frozenset()

    def keep_only_terms(self, stop_words: frozenset[str]) -> None:
        """Leave out whitespace, punctuation and these words."""
        self._request = "tagged terms" if self._request == "tag" else "terms"
        self._stop_words = stop_words

    @contextmanager
    def _open(self) -> Iterator[tuple[Write, _Meter]]:
        """A function that writes to the output at once, and the meter to tell what is read."""
        # A bar would garble text that is being typed or shown on the same terminal.
        typed = STANDARD_STREAM in self._files and sys.stdin.isatty()
        shown = is_stream(self._output) and sys.stdout.isatty()
        with Progress(not (typed or shown)) as progress, open_output(self._output) as out:

            def write(data: bytes) -> None:
                out.write(data)
                out.flush()

            yield write, _Meter(self._files, progress)

    def _stream(
        self, name: str, rest: Blocks, first_line: int, layout: Layout, write: Write
    ) -> None:
        source, engine = (display_name(name), rest, first_line), self._segmenter._engine
        engine.stream(source, write, layout, self._threads, self._request, self._stop_words)

    def lines(self, name: str) -> None:
        layout: Layout = {"name": name, "delimiter": self._delimiter}
        if name == "conllu":
            from ..tags import universal

            layout["universal"] = universal
        with self._open() as (write, meter):
            source = chain.from_iterable(blocks(f, self._encoding, meter) for f in self._files)
            self._stream(self._files[0], source, 1, layout, write)

    def tables(self, column: str, new_column: str, input_format: str | None) -> None:
        from . import tables

        kind = tables.table_kind(self._files, input_format)
        # Excel reads UTF-8 only after a byte order mark. A file that came from it gets one.
        for_excel = kind != "jsonl" and not is_stream(self._output)
        legacy = not self._encoding.lower().startswith("utf")
        with self._open() as (write, meter):
            send = _with_bom(write, lambda: for_excel and (legacy or meter.has_bom))
            table: tables.JsonTable | tables.DelimitedTable
            if kind == "jsonl":
                table = tables.JsonTable(column, new_column)
            else:
                insisted = input_format is not None
                table = tables.DelimitedTable(
                    column, new_column, kind, insisted, self._delimiter, send
                )
            for file in self._files:
                source = blocks(file, self._encoding, meter, keep_endings=kind != "jsonl")
                self._stream(file, *table.read_head(file, source), send)
