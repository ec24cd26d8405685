"""What the table formats share: the options, and segmenting rows a chunk at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from .._core import Error
from .._io.batches import CHUNK_CHARACTERS
from .._io.reading import StrPath, blocks, display_name
from ..segmenter import Segmenter


@dataclass(frozen=True)
class Job:
    segmenter: Segmenter
    column: str
    new_column: str
    pos: bool
    threads: int | None
    encoding: str
    write: Callable[[bytes], object]
    on_read: Callable[[bytes], object]

    def lines(self, path: StrPath, newline: str) -> Iterator[str | None]:
        """Lines with their endings, and `None` before a read that may wait."""
        for block in blocks(path, self.encoding, self.on_read, keep_endings=newline == ""):
            yield from [None] if block is None else io.StringIO(block.decode(), newline=newline)

    def no_column(self, path: StrPath, names: Iterable[str]) -> Error:
        listed = ", ".join(names) or "none"
        return Error(f"{display_name(path)}: no column '{self.column}'; its columns are: {listed}")

    def segmented(
        self, rows: Iterable[tuple[str, str | None] | None]
    ) -> Iterator[list[tuple[str, Any]]]:
        """Chunks of the rows, each with its text's tokens but whitespace. `None` ends a chunk."""
        batch = self.segmenter.tag_batch if self.pos else self.segmenter.cut_batch
        chunk: list[tuple[str, str | None]] = []
        size = 0
        for item in chain(rows, [None]):
            if item:
                chunk.append(item)
                size += 64 + len(item[0])
            if chunk and (item is None or size >= CHUNK_CHARACTERS):
                results = batch([text for _, text in chunk], threads=self.threads)
                yield [
                    (row, found and [t for t in found if not (t[0] if self.pos else t).isspace()])
                    for (row, _), found in zip(chunk, results, strict=True)
                ]
                chunk, size = [], 0
