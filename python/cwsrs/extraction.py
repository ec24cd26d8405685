"""The keyword extractor for some options. The core does the work; see docs/keywords.md."""

import operator
import sys
from collections.abc import Iterable
from functools import cache, lru_cache

from ._core import Engine, Error, Extractor
from ._io import models
from .frequencies import Frequencies


def _data(name: str) -> str:
    with open(models.shipped(name), encoding="utf-8") as file:
        return file.read()


STOP_WORDS = frozenset(_data("stop_words.txt").split())


@cache
def _shipped() -> Extractor:
    return Extractor(_data("frequencies.tsv"), _data("keyword_weights.tsv"))


# Each that has frequencies holds a copy of the glossary, of some 5 MB.
@lru_cache(maxsize=8)
def _compiled(
    frequencies: Frequencies | None,
    tags: tuple[str, ...],
    longest: str,
    textrank: bool,
) -> Extractor:
    values = None if frequencies is None else [*frequencies.values.items()]
    documents = None if frequencies is None else frequencies.documents
    return _shipped().with_options(values, documents, tags, longest, textrank)


def extractor(
    frequencies: Frequencies | None = None,
    tags: tuple[str, ...] = (),
    phrases: bool = True,
    textrank: bool = False,
    only_tokens: bool = False,
) -> Extractor:
    """The extractor for the options of `keywords`. A tag that an engine lacks matches nothing."""
    if frequencies is not None and not isinstance(frequencies, Frequencies):
        raise TypeError(f"frequencies takes a cwsrs.Frequencies, not {type(frequencies).__name__}")
    longest = "token" if only_tokens else "phrase" if phrases else "word"
    return _compiled(frequencies, tags, longest, bool(textrank))


def checked_tags(tags: Iterable[str] | None, engine: Engine) -> tuple[str, ...]:
    if isinstance(tags, str):
        raise TypeError("tags takes a list of tags, not one str")
    wanted = () if tags is None else tuple(tags)
    if wanted and (unknown := [tag for tag in wanted if tag not in engine.tags]):
        engine.tag("")  # a model with no tags at all says so
        raise Error(f"unknown tag {unknown[0]!r}; the model has {' '.join(sorted(engine.tags))}")
    return wanted


def checked_top(top: int | None) -> int:
    count = sys.maxsize if top is None else operator.index(top)
    if count < 0:
        raise Error("top cannot be negative")
    return min(count, sys.maxsize)
