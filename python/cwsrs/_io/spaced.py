"""A dictionary's lines that only spaces or slashes divide, so that the word's end is in doubt.

`小米 14` is a phrase, or a word and its count. The rest of the file says which. Lines are described
by their shapes, in the letters of `cells.kind`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._core import Error
from .cells import has_han, kind
from .columns import is_most, recurs
from .layouts import LONGEST_LINE

_MOST_FIELDS = 64
_SLASHED = re.compile(r"(.+?)(?:/(\d+))?(?:/([A-Za-z]\w*))?(?:/(\d+))?", re.ASCII)
# After a slash these are more often units than tags: 公里/h.
_UNITS = frozenset("dghlmst")

# What can follow a word, after a space. The first pattern that matches a line's shape counts.
_SURE_FIELDS = (
    r"(?<!CN)KN([KT]N)*(C.*)?$",  # HanLP's pairs of tag and count, and a remark
    r"NK.*",  # jieba's count and tag, and a remark
    r"K$",
)
_POSSIBLE_FIELDS = (r"N[TC]?$", r"(?<=C)N[TC].*", r"(?<=C)K.*|KC.*", r"(?<=C)T(C.*)?$")
# In a file that has its own tag straight after the word: `青禾云图 brand 3`.
_OWN_FIELDS = (r"(?<!N)[TC]N([KTC]N)*(C.*)?$|(?<=^C)C.*",)


class Reading(NamedTuple):
    word: str
    fields: list[str]
    sure: bool = True
    """False if the whole line may as well be a phrase."""


def _shape(fields: list[str]) -> str:
    """`青禾云图 3 nt` is CNK."""
    return ("C" if has_han(fields[0]) else "W") + "".join(map(kind, fields[1:]))


def _spaced(line: str, sure_fields: tuple[str, ...]) -> Reading:
    """A line whose fields follow spaces. The word may hold spaces too."""
    line = re.split(r"\s(?:#|;|//)\s", line, maxsplit=1)[0]  # a comment
    fields = line.split(None, _MOST_FIELDS)
    shape = _shape(fields) if len(line) <= LONGEST_LINE else ""
    for pattern in sure_fields + _POSSIBLE_FIELDS if len(shape) > 1 else ():
        if found := re.compile(pattern).search(shape, 1):
            after = fields[found.start() :]
            sure = pattern in sure_fields or after == ["0"]
            rest = line.split(None, found.start())[-1]
            return Reading(line.removesuffix(rest).strip(), after, sure)
    return Reading(line.strip(), [], False)


def _slashed(reading: Reading, usual: bool) -> Reading:
    """With the tag and count of `word/3/tag`. Unless that is `usual`, it takes a known tag."""
    if "/" not in reading.word or not (found := _SLASHED.fullmatch(reading.word)):
        return reading
    word, *fields = filter(None, found.groups())
    known, chinese = "K" in map(kind, fields), has_han(word)
    plain = chinese and known and (len(fields) > 1 or fields[0] not in _UNITS)
    if not fields or not (plain or (usual and (known or chinese))):
        return reading
    if re.search(r"/[a-z]+\s", word):
        raise Error("expected one word a line, not a tagged sentence")
    return Reading(word.strip(), fields + reading.fields)


def _first_part(word: str) -> str | None:
    """The Chinese before a space or comma of `word`, which may be all that is the word."""
    first, *rest = re.split(r"[\s,]+", word, maxsplit=1)
    return first if rest and has_han(first[-1:]) else None


class Spacing:
    """What a sample of a file's lines says about the rest."""

    def __init__(self, lines: list[str]) -> None:
        parts = [fields for line in lines if (fields := line[:LONGEST_LINE].split())]
        labels = [fields[1] for fields in parts if _shape(fields[:2]) == "CC"]
        own_first = is_most(re.match(r"C[TC]N|[CW]KN", _shape(fields)) for fields in parts) or (
            2 * len(labels) > len(parts) and recurs(labels)
        )
        self._sure_fields = _OWN_FIELDS * own_first + _SURE_FIELDS
        self.sample = spaced = [_spaced(" ".join(fields), self._sure_fields) for fields in parts]
        share = sum(bool(reading.fields) for reading in spaced) / max(len(spaced), 1)
        # Whether what may be a count or a tag, after a space, is one.
        self.has_fields = share >= 0.9 or (share > 0.5 and any(each.sure for each in spaced))
        self._unknown_fields = is_most(_first_part(reading.word) for reading in spaced)
        tails = (reading.word.rpartition("/") for reading in spaced)
        self._slashes = is_most(
            head and tail not in _UNITS and (kind(tail) == "K" or (has_han(head) and len(head) > 2))
            for head, _, tail in tails
        )

    def _readings(self, line: str, marked: bool) -> Iterator[Reading]:
        """Those of a spaced line: two if the file leaves a doubt, so that neither is lost."""
        reading = _spaced(line, self._sure_fields)
        has_fields = self.has_fields or marked
        if reading.sure or (reading.fields and has_fields):
            yield reading
        else:
            yield Reading(line.strip(), [])
            if reading.fields and has_han(reading.word[-1]):
                # The capitals of 维生素 C and 卡拉 OK are no tags.
                tags = [field for field in reading.fields if field.islower() or len(field) > 3]
                yield Reading(reading.word, tags)
        in_doubt = self._unknown_fields or (has_fields and not reading.fields)
        if in_doubt and (first := _first_part(reading.word)):
            yield Reading(first, reading.fields)

    def read(self, line: str, marked: bool) -> list[Reading]:
        return [_slashed(reading, self._slashes) for reading in self._readings(line, marked)]
