"""The package's functions: the methods of a `Segmenter` with the bundled model, loaded on use.

Those that take one text call the core directly, since each Python call costs as much as a word.
"""

from __future__ import annotations

from ._core import Engine
from ._io import models


class _Deferred:
    """Stands in for a global of this module, and makes it when one of its attributes is wanted."""

    def __init__(self, name: str, make: abc.Callable[[], object]) -> None:
        self._name, self._make = name, make

    def __getattr__(self, attribute: str) -> object:
        if attribute.startswith("__"):  # a tool is looking through the module
            raise AttributeError(attribute)
        globals()[self._name] = made = self._make()
        return getattr(made, attribute)


def _module(name: str) -> object:
    from importlib import import_module

    return import_module(name, __package__)


# Importing these takes about as long as loading the model, and `cut` needs none of them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing
    from collections import abc

    from . import explanation, segmenter, tokens
    from . import frequencies as corpus

    _engine: Engine
    _default: segmenter.Segmenter
else:
    abc = _Deferred("abc", lambda: _module("collections.abc"))
    typing = _Deferred("typing", lambda: _module("typing"))
    corpus = _Deferred("corpus", lambda: _module(".frequencies"))
    explanation = _Deferred("explanation", lambda: _module(".explanation"))
    tokens = _Deferred("tokens", lambda: _module(".tokens"))
    _engine = _Deferred("_engine", lambda: Engine(models.bundled(), (), ()))
    _default = _Deferred("_default", lambda: _module(".segmenter").Segmenter())


def cut(text: str) -> list[str]:
    """The words of `text`. Joined, they are `text`."""
    return _engine.cut(text)


def tag(text: str | abc.Iterable[str]) -> list[tuple[str, str]]:
    """The words that `cut` gives, or words that are already split, each with its tag."""
    return _engine.tag(text)


def tokenize(
    text: str,
    *,
    pos: bool = False,
    search: bool = False,
    drop_whitespace: bool = False,
    drop_punctuation: bool = False,
    stop_words: abc.Iterable[str] = (),
) -> list[typing.Any]:
    """A `Token` for each word or, with `pos`, a `TaggedToken`.

    `search` adds the known words inside long ones.
    """
    return _engine.tokenize(text, pos, search, drop_whitespace, drop_punctuation, stop_words)


def terms(text: str, *, search: bool = False, stop_words: abc.Iterable[str] = ()) -> list[str]:
    """The words to index: those of `tokenize`, without whitespace and punctuation."""
    return _engine.terms(text, search, stop_words)


def explain(text: str) -> explanation.Explanation:
    """What decides each gap of `text`. Print it for a table."""
    return _default.explain(text)


def entities(text: str) -> list[tokens.TaggedToken]:
    """The people (`nr`), places (`ns`), organisations (`nt`) and other names (`nz`) in `text`."""
    return _engine.entities(text)


def entities_batch(
    texts: abc.Iterable[str | None], *, threads: int | None = None
) -> list[list[tokens.TaggedToken] | None]:
    """`entities` for each text, as a list. A null gives a null."""
    return _default.entities_batch(texts, threads=threads)


def cut_batch(texts: abc.Iterable[str | None], *, threads: int | None = None) -> typing.Any:
    """`cut` for each text, on `threads` threads (`None`: every core). A null gives a null."""
    return _default.cut_batch(texts, threads=threads)


def tag_batch(texts: abc.Iterable[str | None], *, threads: int | None = None) -> typing.Any:
    """`tag` for each text; otherwise as `cut_batch`."""
    return _default.tag_batch(texts, threads=threads)


def terms_batch(
    texts: abc.Iterable[str | None],
    *,
    search: bool = False,
    stop_words: abc.Iterable[str] = (),
    threads: int | None = None,
) -> typing.Any:
    """`terms` for each text; otherwise as `cut_batch`."""
    return _default.terms_batch(texts, search=search, stop_words=stop_words, threads=threads)


def keywords(
    text: str,
    *,
    top: int | None = 10,
    stop_words: abc.Iterable[str] | None = None,
    frequencies: corpus.Frequencies | None = None,
    tags: abc.Iterable[str] = (),
    phrases: bool = True,
    textrank: bool = False,
) -> list[tuple[str, float]]:
    """The words and phrases that sum `text` up, best first. See `Segmenter.keywords`."""
    return _default.keywords(
        text,
        top=top,
        stop_words=stop_words,
        frequencies=frequencies,
        tags=tags,
        phrases=phrases,
        textrank=textrank,
    )


def keywords_batch(
    texts: abc.Iterable[str | None],
    *,
    top: int | None = 10,
    stop_words: abc.Iterable[str] | None = None,
    frequencies: corpus.Frequencies | None = None,
    tags: abc.Iterable[str] = (),
    phrases: bool = True,
    textrank: bool = False,
    threads: int | None = None,
) -> list[typing.Any]:
    """`keywords` for each text, as a list. A null gives a null."""
    return _default.keywords_batch(
        texts,
        top=top,
        stop_words=stop_words,
        frequencies=frequencies,
        tags=tags,
        phrases=phrases,
        textrank=textrank,
        threads=threads,
    )


def discover(
    texts: abc.Iterable[str | None], *, top: int | None = None, threads: int | None = None
) -> list[tokens.NewWord]:
    """The words and names that recur in `texts` and that the model gets wrong, best first."""
    return _default.discover(texts, top=top, threads=threads)


def cut_stream(
    texts: abc.Iterable[str | None], *, threads: int | None = None
) -> abc.Iterator[list[str] | None]:
    """A lazy `cut_batch`, which holds a bounded part of `texts` at a time."""
    return _default.cut_stream(texts, threads=threads)


def tag_stream(
    texts: abc.Iterable[str | None], *, threads: int | None = None
) -> abc.Iterator[list[tuple[str, str]] | None]:
    """A lazy `tag_batch`."""
    return _default.tag_stream(texts, threads=threads)


def spans(
    texts: abc.Iterable[str | None], *, threads: int | None = None, pos: bool = False
) -> tokens.Spans:
    """The tokens of a batch as numpy arrays, with no Python string made."""
    return _default.spans(texts, threads=threads, pos=pos)
