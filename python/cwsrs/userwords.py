"""Users' own words, given in code or in a dictionary file."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

from ._core import MAX_USER_WORD, Error
from ._io.reading import StrPath, bad_line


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


UserEntry = str | tuple[str, str | None] | UserWord | Split
Rule = Literal["prefer", "always", "never"] | tuple[int, ...]
# What the core takes. A bare word is the common case, and the cheapest.
Entry = str | tuple[str, str | None, Rule]

# The tags of People's Daily, jieba, the Chinese Treebank and Universal Dependencies.
_KNOWN_TAGS = frozenset(
    """a ad ag an b bg c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q r
    rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y yg z zg per loc org time
    cc cd cs dec deg dt fw jj lc nn od pn pu sp va vc ve vv
    adj adp adv aux cconj det intj noun num part pron propn punct sconj sym verb""".split()  # noqa: SIM905
)


def _split(parts: Collection[str]) -> Entry:
    if not all(parts):
        raise Error("a part of a split is empty")
    offsets = tuple(accumulate(map(len, parts)))[:-1]
    return "".join(parts), None, offsets or "never"


def to_entry(given: UserEntry) -> Entry:
    if isinstance(given, str):
        return given
    if isinstance(given, Split):
        return _split(given.parts)
    if isinstance(given, tuple | list) and len(given) == 2 + isinstance(given, UserWord):
        word, tag, *always = given
        if isinstance(word, str) and isinstance(tag, str | None):
            return word, tag or None, "always" if any(always) else "prefer"
    raise TypeError(f"a user word is a str, (word, tag), UserWord or Split, not {given!r}")


def to_entries(words: Iterable[UserEntry] | Mapping[str, str | None]) -> Iterator[Entry]:
    if isinstance(words, str):
        raise TypeError("user_words takes a list of words, not one str")
    return map(to_entry, words.items() if isinstance(words, Mapping) else words)


def _is_number(field: str) -> bool:
    return field.isdigit() and field.isascii()


def _may_be_tag(field: str) -> bool:
    return field.isascii() and field[0].isalpha() and field.replace("-", "_").isidentifier()


def _is_tag(field: str, before: str) -> bool:
    """Whether the last field of a line with no tabs is a tag, or the end of a phrase."""
    if not _may_be_tag(field):
        return False
    if before[-1].isascii() and not _is_number(before.split()[-1]):
        # Blue Heron, machine learning, Vitamin C and New York Time are phrases.
        return field.lower() in _KNOWN_TAGS and not field.istitle() and field != "time"
    return field.lower() in _KNOWN_TAGS or field.islower() or field.isupper()


def _spaced_fields(line: str) -> list[str]:
    """A line with no tabs as its word, which may hold spaces, and the fields after it."""
    if len(line) > 2 * MAX_USER_WORD:
        return [line]
    word, fields = line, list[str]()
    while len(parts := word.rsplit(None, 1)) == 2:
        before, field = parts
        if field in ("!always", "!split"):
            fits = not fields
        elif _is_number(field):
            fits = not any(map(_is_number, fields))
        elif any(map(_is_number, fields)):
            # The order `word tag freq`. Only a known tag will do: Python SDK 3.
            fits = field.lower() in _KNOWN_TAGS and not any(map(_may_be_tag, fields))
            fits = fits and _is_tag(field, before)
        else:
            fits = not any(map(_may_be_tag, fields)) and _is_tag(field, before)
        if not fits:
            break
        word = before
        fields.append(field)
    if fields and re.fullmatch(r"\S*[^\0-\x7f] +[-+]?[\d.]+( +[a-z]+)?", word):
        raise Error("expected a word, a whole frequency and a tag; put a tab after a phrase")
    return [word, *fields]


def _parse(line: str) -> Entry:
    if "\t" in line:
        word, *rest = (field.strip() for field in line.split("\t"))
        fields = " ".join(rest).split()
    else:
        word, *fields = _spaced_fields(line.strip())
    if not word or len(word) > MAX_USER_WORD:
        raise Error(f"a word has 1 to {MAX_USER_WORD} characters")
    marks = [field for field in fields if field.startswith("!")]
    numbers = [field for field in fields if _is_number(field)]
    tags = [field for field in fields if field[0].isalpha()]
    known = marks in ([], ["!always"], ["!split"]) and len(numbers) < 2 and len(tags) < 2
    if not known or len(marks) + len(numbers) + len(tags) != len(fields):
        raise Error(f"expected [frequency] [tag] [!always or !split] after the word {word}")
    if marks == ["!split"]:
        return _split(word.split("|"))
    if numbers and not numbers[0].strip("0"):
        return word, None, "never"
    return word, tags[0] if tags else None, "always" if marks else "prefer"


def parse_dictionary(numbered: Iterable[tuple[int, str]], name: StrPath) -> Iterator[Entry]:
    """The entries of a dictionary's lines: `word [frequency] [tag] [!always | !split]`."""
    tags = {tag: tag for known in _KNOWN_TAGS for tag in (known, known.upper())}
    for number, line in numbered:
        # The usual lines are read here, since a dictionary can have half a million.
        fields = line.split()
        count = len(fields)
        if count == 0:
            continue
        if len(line) <= MAX_USER_WORD and line[0] != "\t":
            if count == 1:
                yield fields[0]
                continue
            plain = (
                fields[1].isdigit()
                and fields[1][0] != "0"
                and ("\t" not in line or " " not in line)
            )
            if plain and count == 2:
                yield fields[0]
                continue
            if plain and count == 3 and fields[2] in tags:
                yield fields[0], tags[fields[2]], "prefer"
                continue
            if count == 2 and fields[1] in tags and not fields[0].isascii():
                yield fields[0], tags[fields[1]], "prefer"
                continue
        try:
            yield _parse(line)
        except Error as error:
            raise bad_line(name, number, str(error)) from None
