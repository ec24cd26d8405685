"""The package's functions: the methods of a `Segmenter` with the bundled model, loaded on use."""

from __future__ import annotations

from ._core import Engine
from ._io import models

# Importing `typing` and the rest takes about as long as loading the model, and `cut` needs neither.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator
    from typing import Any

    from .segmenter import Segmenter
    from .tokens import Spans, Token

_engine: Engine | None = None
_segmenter: Segmenter | None = None


def _default() -> Segmenter:
    global _segmenter
    if _segmenter is None:
        from .segmenter import Segmenter

        _segmenter = Segmenter()
    return _segmenter


def cut(text: str) -> list[str]:
    """The words of `text`. Joined, they are `text`."""
    global _engine
    if _engine is None:
        _engine = Engine(models.bundled(), (), ())
    return _engine.cut(text)


def tag(text: str | Iterable[str]) -> list[tuple[str, str]]:
    """The words that `cut` gives, or words that are already split, each with its tag."""
    return _default().tag(text)


def tokenize(
    text: str,
    *,
    search: bool = False,
    drop_whitespace: bool = False,
    drop_punctuation: bool = False,
    stop_words: Collection[str] = (),
) -> list[Token]:
    """The words with their offsets. `search` adds the known words inside long ones."""
    return _default().tokenize(
        text,
        search=search,
        drop_whitespace=drop_whitespace,
        drop_punctuation=drop_punctuation,
        stop_words=stop_words,
    )


def terms(text: str, *, search: bool = False, stop_words: Collection[str] = ()) -> list[str]:
    """The words to index: those of `tokenize`, without whitespace and punctuation."""
    return _default().terms(text, search=search, stop_words=stop_words)


def cut_batch(texts: Iterable[str | None], *, threads: int | None = None) -> Any:
    """`cut` for each text, on `threads` threads (`None`: every core). A null gives a null."""
    return _default().cut_batch(texts, threads=threads)


def tag_batch(texts: Iterable[str | None], *, threads: int | None = None) -> Any:
    """`tag` for each text; otherwise as `cut_batch`."""
    return _default().tag_batch(texts, threads=threads)


def cut_stream(
    texts: Iterable[str | None], *, threads: int | None = None
) -> Iterator[list[str] | None]:
    """A lazy `cut_batch`, which holds a bounded part of `texts` at a time."""
    return _default().cut_stream(texts, threads=threads)


def tag_stream(
    texts: Iterable[str | None], *, threads: int | None = None
) -> Iterator[list[tuple[str, str]] | None]:
    """A lazy `tag_batch`."""
    return _default().tag_stream(texts, threads=threads)


def spans(texts: Iterable[str | None], *, threads: int | None = None, pos: bool = False) -> Spans:
    """The tokens of a batch as numpy arrays, with no Python string made."""
    return _default().spans(texts, threads=threads, pos=pos)
