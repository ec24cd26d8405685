"""The one path through files and tables, for `segment`, `entities` and `keywords`."""

# ruff: noqa: PTH113, PTH116
# Importing pathlib would slow the start of `cwsrs segment`.

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from .._core import Error, Extractor
from .._io.progress import Progress
from .._io.reading import STANDARD_STREAM, Blocks, blocks, display_name
from .._io.writing import check_not_input, is_stream, open_output
from ..segmenter import Segmenter
from .arguments import argument_text
from .options import Table

Write = Callable[[bytes], object]
# How the core is to write: see `rust/py/stream.rs`.
Layout = dict[str, object]

_QUIET_SECONDS = 1.0


class Meter:
    """Shows how much has been read, once that has taken a while."""

    def __init__(self, files: list[str], progress: Progress, title: str) -> None:
        self._title = title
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
            self._progress.update(self._title, self._done, self._total, status)


def _with_bom(write: Write, wanted: Callable[[], bool]) -> Write:
    """`write`, with a byte order mark first if one is `wanted` by then."""
    boms = (codecs.BOM_UTF8 for _ in range(1) if wanted())
    return lambda data: write(next(boms, b"") + data)


class Column(NamedTuple):
    """The column of a table that is read, and the one that is added."""

    name: str
    new_name: str
    kind: Table | None


def chosen_column(
    name: str | None, new_name: str | None, kind: Table | None, suffix: str, other_format: bool
) -> Column | None:
    """What `--column`, `--new-column` and `--input-format` say."""
    if name is None:
        if new_name or kind:
            raise Error("--new-column and --input-format need --column")
        return None
    if other_format:
        raise Error("--column writes the format that it reads, so it takes no other")
    return Column(argument_text(name), argument_text(new_name or f"{name}_{suffix}"), kind)


def check_files(texts: list[str], others: list[str], output: str, replaces: bool = False) -> None:
    """Fail now if a text is missing, or if the output would harm a file that is read."""
    for text in texts:
        if text != STANDARD_STREAM:
            os.stat(text)
    check_not_input(output, others if replaces else [*texts, *others])


class Words(NamedTuple):
    """Which words of each text are written, and what stands between them."""

    request: str
    delimiter: str
    stop_words: frozenset[str] = frozenset()
    search: bool = False
    keywords: tuple[Extractor, int] | None = None
    """With these, so many keywords take the place of the tokens."""


class Run:
    """Writes the words of `files` to `output`, as lines or as tables."""

    def __init__(
        self,
        segmenter: Segmenter,
        words: Words,
        files: list[str],
        output: str,
        encoding: str,
        threads: int | None,
    ) -> None:
        self._segmenter, self._words, self._files, self._output = segmenter, words, files, output
        self._encoding, self._threads = encoding, threads
        self._delimiter = argument_text(words.delimiter).replace("\\t", "\t")
        if "\n" in self._delimiter or "\r" in self._delimiter:
            raise Error("--delimiter cannot hold a line break")

    @contextmanager
    def _open(self) -> Iterator[tuple[Write, Meter]]:
        """A function that writes to the output at once, and the meter to tell what is read."""
        # A bar would garble text that is being typed or shown on the same terminal.
        typed = STANDARD_STREAM in self._files and sys.stdin.isatty()
        shown = is_stream(self._output) and sys.stdout.isatty()
        with Progress(not (typed or shown)) as progress, open_output(self._output) as out:

            def write(data: bytes) -> None:
                out.write(data)
                out.flush()

            yield write, Meter(self._files, progress, "segmenting")

    def _stream(
        self, name: str, rest: Blocks, first_line: int, layout: Layout, write: Write
    ) -> None:
        source, engine = (display_name(name), rest, first_line), self._segmenter._engine
        words = self._words
        layout |= {"delimiter": self._delimiter, "search": words.search, "keywords": words.keywords}
        engine.stream(source, write, layout, self._threads, words.request, words.stop_words)

    def write(self, column: Column | None, format: str = "text") -> None:
        return self._lines(format) if column is None else self._tables(column)

    def _lines(self, name: str) -> None:
        layout: Layout = {"name": name}
        if name == "conllu":
            from ..tags import universal

            layout["universal"] = universal
        with self._open() as (write, meter):
            source = chain.from_iterable(blocks(f, self._encoding, meter) for f in self._files)
            self._stream(self._files[0], source, 1, layout, write)

    def _tables(self, column: Column) -> None:
        from .tables import table_kind

        kind = table_kind(self._files, column.kind and column.kind.value)
        # Excel reads UTF-8 only after a byte order mark. A file that came from it gets one.
        for_excel = kind != "jsonl" and not is_stream(self._output)
        legacy = not self._encoding.lower().startswith("utf")
        with self._open() as (write, meter):
            send = _with_bom(write, lambda: for_excel and (legacy or meter.has_bom))
            for file, (rest, line, layout) in self._heads(column, send, meter):
                self._stream(file, rest, line, layout, send)

    def read_column(self, column: Column, take: Write, meter: Meter) -> None:
        """Give `take` the column's values as lines, and write nothing."""
        for file, (rest, line, layout) in self._heads(column, lambda _: None, meter):
            self._stream(file, rest, line, layout | {"only_values": True}, take)

    def _heads(
        self, column: Column, write: Write, meter: Meter
    ) -> Iterator[tuple[str, tuple[Blocks, int, Layout]]]:
        """Each file, and its rows once its head has been read and written."""
        from . import tables

        kind = tables.table_kind(self._files, column.kind and column.kind.value)
        table: tables.JsonTable | tables.DelimitedTable
        if kind == "jsonl":
            table = tables.JsonTable(column.name, column.new_name)
        else:
            insisted = column.kind is not None
            table = tables.DelimitedTable(column.name, column.new_name, kind, insisted, write)
        for file in self._files:
            source = blocks(file, self._encoding, meter, keep_endings=kind != "jsonl")
            yield file, table.read_head(file, source)
