"""User words in the form that the core takes and that pickles hold."""

from collections.abc import Collection
from itertools import accumulate
from typing import Literal, NamedTuple

from .._core import Error

# A number is a count. A tuple holds the offsets at which the word is always cut.
Rule = Literal["prefer", "general", "always", "never"] | int | tuple[int, ...]
# A word, or a word with its tag and rule. A bare word is the common case, and the cheapest.
Entry = str | tuple[str, str | None, Rule]

# A list of so many words, with most of these, is of the whole language and not of the user's field.
_FEWEST_GENERAL = 10_000
_EVERYDAY = frozenset(("一些", "但是", "可以", "如果", "所以", "知道", "而且", "自己", "非常"))


class Dictionary(NamedTuple):
    entries: list[Entry]
    counts: dict[str, int]
    """Of the words that the file gives a count of 1 or more."""

    def weighed(self) -> list[Entry]:
        """The entries, the plain ones with their counts or as those of a general dictionary."""
        entries, counts = self
        words = (entry if isinstance(entry, str) else entry[0] for entry in entries)
        is_long = len(entries) >= _FEWEST_GENERAL
        is_general = is_long and 2 * len(_EVERYDAY.intersection(words)) > len(_EVERYDAY)
        if not (is_general or counts):
            return entries

        def weigh(entry: Entry) -> Entry:
            word, tag, rule = (entry, None, "prefer") if isinstance(entry, str) else entry
            if is_general and (rule == "prefer" or isinstance(rule, int)):
                return word, tag, "general"
            return (word, tag, counts[word]) if rule == "prefer" and word in counts else entry

        return list(map(weigh, entries))


def split_entry(parts: Collection[str]) -> Entry:
    """The entry that cuts a word into `parts` or, given one part, never keeps it whole."""
    if not all(parts):
        raise Error("a part of a split is empty")
    offsets = tuple(accumulate(map(len, parts)))[:-1]
    return "".join(parts), None, offsets or "never"
