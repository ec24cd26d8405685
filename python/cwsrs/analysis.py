"""The terms of a search index."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from ._core import Analyzer as Compiled
from ._core import stop_set
from ._io import batches
from .segmenter import Segmenter


class Analyzer(Compiled):
    """Makes folded terms: narrow, in lower case, simplified and without accents.

    Call it on a document or on a query that is ranked; see also `query`, `tokens`, `highlight` and
    `batch`. It is immutable, safe to share between threads, and picklable.

    Args:
        segmenter: Finds the words; `None` is the bundled model alone.
        stop_words: Terms to leave out, in any case, width or script.
        ngrams: Whether characters and their pairs are terms too. They rank better and let `query`
            find any string, but make three times as many terms.
    """

    __slots__ = ("__weakref__", "_segmenter", "_settings")
    _segmenter: Segmenter | None
    _settings: dict[str, Any]

    def __new__(
        cls,
        segmenter: Segmenter | None = None,
        *,
        stop_words: Iterable[str] = (),
        ngrams: bool = True,
    ) -> "Analyzer":
        if not isinstance(segmenter, Segmenter | None):
            raise TypeError(f"segmenter is a Segmenter or None, not {type(segmenter).__name__}")
        words, ngrams = stop_set(stop_words), bool(ngrams)
        self = super().__new__(cls, (segmenter or Segmenter())._engine, words, ngrams)
        self._segmenter, self._settings = segmenter, {"stop_words": sorted(words), "ngrams": ngrams}
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._settings), (self._segmenter,)

    def batch(self, texts: Iterable[str | None], *, threads: int | None = None) -> list[Any]:
        """The terms of each text, on `threads` threads (`None`: every core).

        A null gives `None`.
        """
        return self._batch(batches.iterate(texts), threads)
