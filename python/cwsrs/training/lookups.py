"""The lookup tables that a model is given: word lists, and statistics of raw text."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._core import Error
from .._io.rawtext import raw_blocks
from .._io.reading import StrPath, read_words
from .features import Measure, pair_table

# What a decoding error of a word list or of embeddings tells the user to set.
DICT_ENCODING = ("--dict-encoding", "dict_encoding=")


class WordList(NamedTuple):
    """Words, each with a small class from 1 up, such as a bucket of its frequency."""

    name: str
    classes: Mapping[str, int]
    tags: Sequence[str] = ()
    """If coarse mode is to keep the words whole, the tag of each class."""


class LookupTable(NamedTuple):
    name: str
    holds_words: bool
    """False for surnames and pairs of characters, which are not words by themselves."""
    values: list[tuple[str, int]]
    tags: Sequence[str] = ()


def listed(source: StrPath | WordList, encoding: str, holds_words: bool = True) -> LookupTable:
    if isinstance(source, WordList):
        return LookupTable(source.name, holds_words, list(source.classes.items()), source.tags)
    words = read_words(source, encoding, option=DICT_ENCODING)
    if not words:
        raise Error(f"{os.fspath(source)}: the word list is empty")
    return LookupTable(Path(source).name, holds_words, [(word, 1) for word in words])


def counted(measure: Measure, texts: Iterable[StrPath], encoding: str) -> LookupTable:
    return LookupTable(
        measure, False, list(pair_table(raw_blocks(texts, encoding), measure).items())
    )
