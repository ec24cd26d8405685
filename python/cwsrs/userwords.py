"""Users' own words and stop words, in the forms that they pass them in."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, SupportsIndex

from ._io import batches
from ._io.entries import Dictionary, Entry, split_entry

_BOM = "\ufeff"
_LINE_ENDS = ("\n", "\r")


class UserWord(NamedTuple):
    """A word to keep whole. With `always`, even where it cuts through other words."""

    word: str
    tag: str | None = None
    always: bool = False


class Split:
    """A forced split: `Split("中", "将")` cuts 中将 there wherever it occurs.

    With one part, that word is never a token, and the model chooses where to cut it.
    """

    def __init__(self, *parts: str) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return f"Split({', '.join(map(repr, self.parts))})"


UserEntry = str | tuple[str, str | None] | tuple[str, str | None, int] | UserWord | Split


def to_entry(given: UserEntry) -> Entry:
    if isinstance(given, str):
        return given.strip("\ufeff\r\n")
    if isinstance(given, Split):
        return split_entry(given.parts)
    if isinstance(given, tuple | list) and len(given) in (2, 3):
        word, tag, *more = given
        if isinstance(word, str) and isinstance(tag, str | None):
            if isinstance(given, UserWord) or not more:
                return word, tag or None, "always" if any(more) else "prefer"
            if isinstance(count := more[0], SupportsIndex) and not isinstance(count, bool):
                return word, tag or None, int(count) or "never"
    raise TypeError(
        f"a user word is a str, (word, tag), (word, tag, count), UserWord or Split, not {given!r}"
    )


def _is_null(item: object) -> bool:
    """Whether it is `None`, or the NaN or NA of a pandas column that was made a list."""
    return (
        item is None
        or (isinstance(item, float) and item != item)
        or type(item).__name__ == "NAType"
    )


def _items(words: Iterable[Any], argument: str) -> list[Any]:
    """What a list, a set, an open file or a column holds, without its nulls."""
    if isinstance(words, str | bytes):
        raise TypeError(f"{argument} takes a list of words, not one {type(words).__name__}")
    if batches.is_frame(words):
        raise TypeError(f"{argument} takes one column, not a whole {type(words).__name__}")
    return [item for item in batches.values(words) if isinstance(item, str) or not _is_null(item)]


def _is_line(item: object) -> bool:
    return isinstance(item, str) and item.endswith(_LINE_ENDS)


def to_entries(words: Iterable[UserEntry] | Mapping[str, str | None]) -> list[Entry]:
    """The entries for `user_words`. The lines of a file are read as a dictionary."""
    items = _items(words.items() if isinstance(words, Mapping) else words, "user_words")
    from_file = hasattr(words, "readline") or any(map(_is_line, items[:1]))
    if from_file and all(isinstance(item, str) for item in items):
        from ._io.dictionaries import parse_dictionary

        name = str(getattr(words, "name", None) or "user_words")
        return parse_dictionary((line.rstrip("\r\n") for line in items), name).weighed()
    entries = zip(map(to_entry, items), items, strict=True)
    kept = [entry for entry, item in entries if entry or not _is_line(item)]
    return Dictionary(kept, {}).weighed()


def to_stop_words(words: Iterable[str | None] | None) -> frozenset[str]:
    """The words of `stop_words`, without the line ends and byte order mark of a file's lines.

    It is for the core, which remembers the result. Others call `_core.stop_set`.
    """
    if words is None:
        return frozenset()
    plain = isinstance(words, set | frozenset | list | tuple)
    items: Iterable[Any] = words if plain else _items(words, "stop_words")
    try:
        text = "".join(items)
    except TypeError:  # nulls are looked for only now, since a list may be made anew for each text
        items = _items(items, "stop_words")
        if wrong := [item for item in items if not isinstance(item, str)]:
            raise TypeError(f"a stop word is a str, not {wrong[0]!r}") from None
        text = "".join(items)
    if not any(mark in text for mark in (_BOM, *_LINE_ENDS)):
        return frozenset(items)
    # Among the lines of a file "\n" is a blank line. Among words it is one of them.
    from_file = any(_is_line(item) and item.strip() for item in items)
    cleaned = (item.lstrip(_BOM) for item in items)
    return frozenset(filter(None, map(str.strip, cleaned) if from_file else cleaned))
