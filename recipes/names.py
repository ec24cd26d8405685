"""The names in the corpora. People's Daily writes a surname and a given name as two words."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

from cwsrs.formats import Compound, Sentence
from cwsrs.tags import NAME_TAGS

DOUBLE_SURNAMES = frozenset(
    ["欧阳", "司马", "诸葛", "司徒", "上官", "皇甫", "夏侯", "东方", "南宫", "令狐", "尉迟", "端木"]
)
KINDS = NAME_TAGS
# What the kinds of the BIO files count as. The others are left out.
BIO_KINDS = {
    **dict.fromkeys(["PER", "name"], "nr"),
    **dict.fromkeys(["LOC", "address", "scene"], "ns"),
    **dict.fromkeys(["ORG", "company", "government", "organization"], "nt"),
    "MISC": "nz",
}
# Two slips of People's Daily, which occur once each.
SLIPS = {"na": "n", "vvn": "vn"}

# An abbreviation that ends so is of an organisation (北大, 足协), and not of games or a plenum.
_ORGANISATION = re.compile("([部委办大协联局院社行所总司队盟]|(?<![运奥全])会)$")

# A start and an end in characters, and a tag.
Span = tuple[int, int, str]


def _personal_names(parts: list[str]) -> list[str]:
    """The names in a run of `nr` words, such as a list of signatories."""
    if [len(part) for part in parts] == [1, 1, 2]:  # a married name: 陈 方 安生
        return ["".join(parts)]
    names: list[str] = []
    after_surname = False
    for part in parts:
        if after_surname and len(part) <= 2:
            names[-1] += part
            after_surname = False
        else:
            names.append(part)
            after_surname = len(part) == 1 or part in DOUBLE_SURNAMES
    return names


def join_names(sentence: Sentence) -> Sentence:
    """The same sentence with each personal name as one word."""
    words: list[str] = []
    tags: list[str] = []
    pairs = zip(sentence.words, sentence.tags or (), strict=True)
    for tag, run in groupby(pairs, key=lambda pair: pair[1]):
        parts = [word for word, _ in run]
        words += _personal_names(parts) if tag == "nr" else parts
        tags += [SLIPS.get(tag, tag)] * (len(words) - len(tags))
    before = [0, *accumulate(map(len, sentence.words))]
    index = {offset: at for at, offset in enumerate([0, *accumulate(map(len, words))])}
    compounds = [
        Compound(index[before[start]], index[before[end]], tag)
        for start, end, tag in sentence.compounds
        if before[start] in index and before[end] in index
    ]
    return sentence._replace(words=words, tags=tags, compounds=compounds)


def spans(sentence: Sentence) -> list[Span]:
    """The words of a tagged sentence, with each compound as one."""
    bounds = [0, *accumulate(map(len, sentence.words))]
    ends = {start: (end, tag) for start, end, tag in sentence.compounds}
    found, start = [], 0
    while sentence.tags and start < len(sentence.words):
        end, tag = ends.get(start, (start + 1, sentence.tags[start]))
        found.append((bounds[start], bounds[end], tag))
        start = end
    return found


def with_abbreviations(sentence: Sentence) -> Sentence:
    """The same sentence with the abbreviations of places (京, 美) and organisations as names.

    People's Daily tags all abbreviations `j`, whatever they stand for.
    """
    named = {word for start, end, _ in sentence.compounds for word in range(start, end)}
    found = [
        Compound(at, at + 1, "ns" if len(word) == 1 else "nt")
        for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags or (), strict=True))
        if tag == "j" and at not in named
        if len(word) == 1 or _ORGANISATION.search(word)
    ]
    return sentence._replace(compounds=sorted([*sentence.compounds, *found]))


def labels(length: int, found: Iterable[Span]) -> list[int]:
    """Each character is outside any name (0), or has one of four positions in one of some kind."""
    own = [0] * length
    for start, end, tag in found:
        for at in range(start, end) if tag in KINDS else ():
            own[at] = 1 + 4 * KINDS.index(tag) + 2 * (at == start) + (at == end - 1)
    return own


def read_bio(path: Path) -> Iterator[tuple[str, list[Span]]]:
    """The sentences of a file with a character and its BIO tag a line, each with its names."""
    for block in filter(None, path.read_text("utf-8").strip("\n").split("\n\n")):
        rows = [line.split("\t") for line in block.strip("\n").split("\n")]
        found: list[Span] = []
        for at, (_, label) in enumerate(rows):
            if kind := BIO_KINDS.get(label[2:]):
                goes_on = label[0] == "I" and found and found[-1][1:] == (at, kind)
                found.append((found.pop()[0] if goes_on else at, at + 1, kind))
        yield "".join(character for character, _ in rows), found
