"""A model with a user's words and patterns."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from ._core import Engine, Error, Model, Sample
from ._io import batches, models
from ._io.entries import Entry
from ._io.reading import StrPath, as_paths, read_dictionary
from .explanation import Explanation, explain
from .extraction import STOP_WORDS, checked_tags, checked_top, extractor
from .frequencies import Frequencies
from .tokens import NewWord, Spans, TaggedToken
from .userwords import UserEntry, to_entries

_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}


def _source(pattern: str | re.Pattern[str]) -> str:
    if isinstance(pattern, str):
        return pattern
    if pattern.flags & re.ASCII:
        raise Error(f"invalid pattern '{pattern.pattern}': write [0-9] or [a-z] for re.ASCII")
    flags = "".join(letter for flag, letter in _FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


class Segmenter:
    """Cuts and tags text. It is immutable, safe to share between threads, and picklable.

    Args:
        model: The path of a model file; `None` is the bundled model.
        user_words: Words, `(word, tag)` or `(word, tag, count)` tuples, `UserWord`s and
            `Split`s, or the lines of a dictionary.
        user_dict: The path of a dictionary file, or several.
        patterns: Regular expressions whose matches stay whole.
        encoding: The encoding of `user_dict`.
        coarse: Whether a name or a settled term is one token.
    """

    __slots__ = ("__weakref__", "_coarse", "_engine", "_entries", "_model", "_patterns")

    def __init__(
        self,
        model: StrPath | Model | None = None,
        *,
        user_words: Iterable[UserEntry] | Mapping[str, str | None] = (),
        user_dict: StrPath | Iterable[StrPath] | None = None,
        patterns: Iterable[str | re.Pattern[str]] = (),
        encoding: str = "utf-8",
        coarse: bool = False,
    ) -> None:
        if isinstance(patterns, str):
            raise TypeError("patterns takes a list of patterns, not one str")
        entries: list[Entry] = []
        for path in as_paths(() if user_dict is None else user_dict):
            entries += read_dictionary(path, encoding).weighed()
        entries += to_entries(user_words)
        loaded = model if isinstance(model, Model | None) else models.load(model)
        self.__setstate__((loaded, entries, list(map(_source, patterns)), bool(coarse)))

    def __getstate__(self) -> tuple[Model | None, list[Entry], list[str], bool]:
        return self._model, self._entries, self._patterns, self._coarse

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._model: Model | None = state[0]
        self._entries: list[Entry] = state[1]
        self._patterns: list[str] = state[2]
        self._coarse = any(state[3:])  # pickles of format 1 end after the patterns
        model = self._model or models.bundled()
        self._engine = Engine(model, self._entries, self._patterns, self._coarse)

    @property
    def tags(self) -> tuple[str, ...]:
        """The model's tags, then those that only user words have."""
        return self._engine.tags

    def info(self) -> dict[str, Any]:
        """The model's task, sizes, tables, tags and training settings."""
        import json

        return dict(json.loads((self._model or models.bundled()).info()))

    def cut(self, text: str) -> list[str]:
        """The words of `text`. Joined, they are `text`."""
        return self._engine.cut(text)

    def tag(self, text: str | Iterable[str]) -> list[tuple[str, str]]:
        """The words that `cut` gives, or words that are already split, each with its tag."""
        return self._engine.tag(text)

    def tokenize(
        self,
        text: str,
        *,
        pos: bool = False,
        search: bool = False,
        drop_whitespace: bool = False,
        drop_punctuation: bool = False,
        stop_words: Iterable[str] = (),
    ) -> list[Any]:
        """A `Token` for each word or, with `pos`, a `TaggedToken`.

        `search` adds the known words inside long ones.
        """
        return self._engine.tokenize(
            text, pos, search, drop_whitespace, drop_punctuation, stop_words
        )

    def terms(
        self, text: str, *, search: bool = False, stop_words: Iterable[str] = ()
    ) -> list[str]:
        """The words to index: those of `tokenize`, without whitespace and punctuation."""
        return self._engine.terms(text, search, stop_words)

    def explain(self, text: str) -> Explanation:
        """What decides each gap of `text`, and which user words lose. Print it for a table."""
        return explain(self._engine, text)

    def entities(self, text: str) -> list[TaggedToken]:
        """The people (`nr`), places (`ns`), organisations (`nt`) and other names (`nz`)."""
        return self._engine.entities(text)

    def entities_batch(
        self, texts: Iterable[str | None], *, threads: int | None = None
    ) -> list[list[TaggedToken] | None]:
        """`entities` for each text, as a list. A null gives a null."""
        return self._engine.lists(batches.iterate(texts), threads, "entities", (), 0)

    def keywords(
        self,
        text: str,
        *,
        top: int | None = 10,
        stop_words: Iterable[str] | None = None,
        frequencies: Frequencies | None = None,
        tags: Iterable[str] = (),
        phrases: bool = True,
        textrank: bool = False,
    ) -> list[tuple[str, float]]:
        """The words and phrases that sum `text` up, best first, with scores of up to 1.

        Args:
            top: The most to give; `None` is all.
            stop_words: Words that are in no keyword; `None` is `cwsrs.STOP_WORDS`.
            frequencies: How common words are in your corpus, in place of the shipped counts.
            tags: If there are any, each word of a keyword has one of them.
            phrases: Whether a keyword may be several words.
            textrank: Rank single words by which others they occur near.
        """
        tags = checked_tags(tags, self._engine)
        chosen = extractor(frequencies, tags, phrases, textrank)
        stop_words = STOP_WORDS if stop_words is None else stop_words
        return chosen.extract(self._engine, text, checked_top(top), False, (stop_words,))

    def keywords_batch(
        self,
        texts: Iterable[str | None],
        *,
        top: int | None = 10,
        stop_words: Iterable[str] | None = None,
        frequencies: Frequencies | None = None,
        tags: Iterable[str] = (),
        phrases: bool = True,
        textrank: bool = False,
        threads: int | None = None,
    ) -> list[Any]:
        """`keywords` for each text, as a list. A null gives a null."""
        tags = checked_tags(tags, self._engine)
        chosen = extractor(frequencies, tags, phrases, textrank)
        stop_words = STOP_WORDS if stop_words is None else stop_words
        return chosen.batch(
            self._engine, batches.iterate(texts), checked_top(top), stop_words, threads
        )

    def discover(
        self, texts: Iterable[str | None], *, top: int | None = None, threads: int | None = None
    ) -> list[NewWord]:
        """The words and names that recur in `texts` and that this segmenter gets wrong, best first.

        They serve as `user_words`. `top` is the most to give; `None` is all.
        """
        most, sample = checked_top(top), Sample()
        sample.add(batches.iterate(texts))
        return [NewWord(*row[:3]) for row in sample.discover(self._engine, threads, None)[:most]]

    def _batch(
        self, texts: Any, threads: int | None, request: str, stop_words: Iterable[str] = ()
    ) -> Any:
        if type(texts) is not list:  # a small batch takes less time than these checks
            if batches.is_arrow(texts):
                from .integrations import arrow

                return arrow.lists(self._engine, texts, threads, request, stop_words)
            if batches.is_categorical(texts):
                return batches.once_each(
                    lambda distinct: self._engine.lists(distinct, threads, request, stop_words),
                    list(batches.iterate(texts)),
                )
            # A series too: making its Python lists from Arrow's takes over twice as long.
            texts = batches.iterate(texts)
        return self._engine.lists(iter(texts), threads, request, stop_words)

    def cut_batch(self, texts: Iterable[str | None], *, threads: int | None = None) -> Any:
        """`cut` for each text, on `threads` threads (`None`: every core). A null gives a null.

        Returns a list, or for an Arrow array an Arrow array of lists.
        """
        return self._batch(texts, threads, "cut")

    def tag_batch(self, texts: Iterable[str | None], *, threads: int | None = None) -> Any:
        """`tag` for each text; otherwise as `cut_batch`."""
        return self._batch(texts, threads, "tag")

    def terms_batch(
        self,
        texts: Iterable[str | None],
        *,
        search: bool = False,
        stop_words: Iterable[str] = (),
        threads: int | None = None,
    ) -> Any:
        """`terms` for each text; otherwise as `cut_batch`."""
        return self._batch(texts, threads, "search" if search else "terms", stop_words)

    def _stream(self, items: Iterator[object], threads: int | None, request: str) -> Iterator[Any]:
        # The first chunks are small, to answer early. A chain reads no further once it has ended.
        items, first, limit = chain(items), 0, 1
        while chunk := self._engine.lists(items, threads, request, (), first, limit):
            first, limit = first + len(chunk), min(4 * limit, batches.CHUNK_CHARACTERS)
            yield from chunk

    def cut_stream(
        self, texts: Iterable[str | None], *, threads: int | None = None
    ) -> Iterator[list[str] | None]:
        """A lazy `cut_batch`, which holds a bounded part of `texts` at a time."""
        return self._stream(batches.iterate(texts), threads, "cut")

    def tag_stream(
        self, texts: Iterable[str | None], *, threads: int | None = None
    ) -> Iterator[list[tuple[str, str]] | None]:
        """A lazy `tag_batch`."""
        return self._stream(batches.iterate(texts), threads, "tag")

    def spans(
        self, texts: Iterable[str | None], *, threads: int | None = None, pos: bool = False
    ) -> Spans:
        """The tokens of a batch as numpy arrays, with no Python string made."""
        if (column := batches.as_arrow(texts)) is not None:
            from .integrations import arrow

            return arrow.spans(self._engine, column, threads, pos)
        starts, ends, offsets, tags, nulls = self._engine.spans(
            batches.iterate(texts), threads, pos
        )
        return Spans(starts, ends, offsets, tags if pos else None, self.tags, nulls)
