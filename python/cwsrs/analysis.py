"""The terms of a search index."""

from collections.abc import Iterable
from typing import Any

from ._core import Analyzer as Compiled
from ._io import batches
from .segmenter import Segmenter
from .tokens import Token
from .userwords import to_stop_words


class Analyzer:
    """Makes folded terms: narrow, in lower case and simplified.

    It is immutable, safe to share between threads, and picklable.

    Args:
        segmenter: Finds the words; `None` is the bundled model alone.
        stop_words: Terms to leave out, in any case, width or script.
        ngrams: Whether characters and their pairs are terms too. They rank better and let `query`
            find any string, but make three times as many terms.
    """

    __slots__ = ("__weakref__", "_compiled", "_state")

    def __init__(
        self,
        segmenter: Segmenter | None = None,
        *,
        stop_words: Iterable[str] = (),
        ngrams: bool = True,
    ) -> None:
        if not isinstance(segmenter, Segmenter | None):
            raise TypeError(f"segmenter is a Segmenter or None, not {type(segmenter).__name__}")
        self.__setstate__((segmenter, sorted(to_stop_words(stop_words)), bool(ngrams)))

    def __getstate__(self) -> tuple[Segmenter | None, list[str], bool]:
        return self._state

    def __setstate__(self, state: tuple[Segmenter | None, list[str], bool]) -> None:
        segmenter, stop_words, ngrams = self._state = state
        self._compiled = Compiled((segmenter or Segmenter())._engine, stop_words, ngrams)

    def __call__(self, text: str) -> list[str]:
        """The terms of a document, or of a query that is ranked."""
        return self._compiled.terms(text)

    def query(self, text: str) -> list[str]:
        """The terms that a matching document must have, for engines that require them all."""
        return self._compiled.query(text)

    def tokens(self, text: str) -> list[Token]:
        """The terms, each with the offsets of what it was made from. Starts never go backwards."""
        return self._compiled.tokens(text)

    def batch(self, texts: Iterable[str | None], *, threads: int | None = None) -> list[Any]:
        """The terms of each text, on `threads` threads (`None`: every core).

        A null gives `None`.
        """
        return self._compiled.batch(batches.iterate(texts), threads)
