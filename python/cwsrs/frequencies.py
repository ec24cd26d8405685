"""How common words are in a corpus."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Protocol

from ._core import Engine, Error, counted_words
from ._io import batches, models
from ._io.errors import StrPath


class _Segmenter(Protocol):
    """`cwsrs.Segmenter`, which imports this module."""

    _engine: Engine


class Frequencies:
    """Document frequencies, for `keywords`. They are immutable and picklable.

    Args:
        values: For each word, how many documents hold it or, without `documents`, its inverse
            document frequency (IDF).
        documents: How many documents were counted. A `Counter` always holds counts, and its
            highest stands in.
    """

    __slots__ = ("_documents", "_values")

    def __init__(self, values: Mapping[str, float], documents: int | None = None) -> None:
        if documents is None and isinstance(values, Counter):
            documents = math.ceil(max([1, *filter(math.isfinite, values.values())]))
        self._values, self._documents = dict(values), documents
        if documents is not None and not 0 < documents < 1 << 63:
            raise Error("frequencies need at least one document")
        for word, value in self._values.items():
            if not (math.isfinite(value) and 0 <= value <= (documents or math.inf)):
                most = f"from 0 to the {documents} documents" if documents else "0 or more"
                raise Error(f"the frequency of {word!r} is {value}; it must be {most}")

    @property
    def values(self) -> Mapping[str, float]:
        return MappingProxyType(self._values)

    @property
    def documents(self) -> int | None:
        """How many documents were counted; `None` if the values are IDF."""
        return self._documents

    def __reduce__(self) -> tuple[object, ...]:
        return Frequencies, (self._values, self._documents)

    @classmethod
    def count(
        cls,
        texts: Iterable[str | None],
        segmenter: _Segmenter | None = None,
        *,
        threads: int | None = None,
    ) -> "Frequencies":
        """Count in how many of `texts` each word occurs. They are read a part at a time."""
        engine = segmenter._engine if segmenter else Engine(models.bundled(), (), ())
        documents = 0
        counts: Counter[str] = Counter()
        for chunk in batches.chunks(batches.iterate(texts)):
            for terms in filter(None, counted_words(engine, iter(chunk), threads)):
                counts.update(set(terms))
                documents += 1
        return cls(dict(sorted(counts.items())), documents)

    @classmethod
    def load(cls, path: StrPath, encoding: str = "utf-8") -> "Frequencies":
        """Read lines of a word and a number: as a header says, or else counts if all are whole."""
        from ._io.frequencies import read_frequencies

        return cls(*read_frequencies(path, encoding))

    def save(self, path: StrPath) -> None:
        from ._io.frequencies import format_frequencies
        from ._io.writing import open_output

        with open_output(path) as file:
            file.write(format_frequencies(self._values, self._documents).encode(errors="replace"))
