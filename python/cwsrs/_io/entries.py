"""User words in the form that the core takes and that pickles hold."""

from collections.abc import Collection
from itertools import accumulate
from typing import Literal, NamedTuple

from .._core import Error

# A tuple holds the offsets at which the word is always cut.
Rule = Literal["prefer", "always", "never"] | tuple[int, ...]
# A word, or a word with its tag and rule. A bare word is the common case, and the cheapest.
Entry = str | tuple[str, str | None, Rule]


class Dictionary(NamedTuple):
    entries: list[Entry]
    counts: dict[str, int]
    """Of the words that the file gives a count of 1 or more."""


def split_entry(parts: Collection[str]) -> Entry:
    """The entry that cuts a word into `parts` or, given one part, never keeps it whole."""
    if not all(parts):
        raise Error("a part of a split is empty")
    offsets = tuple(accumulate(map(len, parts)))[:-1]
    return "".join(parts), None, offsets or "never"
