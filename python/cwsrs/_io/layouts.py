"""The layout of a dictionary file, and how each layout divides a line into word and fields.

One line can be read in two ways: `小米 14` is a phrase, or a word and its count. The rest of the
file says which. Lines are described by their shapes, in the letters of `fields.kind`.
"""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from .fields import is_chinese, is_count, is_pinyin, kind, shape

# The layout is worked out from about this many lines, spread evenly over the file.
_SAMPLE_LINES = 1000
# A column with more different values than this holds remarks, not tags.
_MOST_OWN_TAGS = 100
_LONGEST_TAG = 32
# What exports write for a missing count.
_NULLS = ("", "nan", "inf", "infinity", "n/a", "null", "none")
# Besides the tab and the space.
SEPARATORS = ",;，；|:："
# After a slash these are more often units than tags: 公里/h.
_UNITS = frozenset("dghlmst")

# What can follow a word, after a space. The first pattern that matches a line's shape counts.
_SURE_FIELDS = [
    re.compile(r"(?<!CN)KN([KT]N)*(C.*)?$"),  # HanLP's pairs of tag and count, and a remark
    re.compile(r"NK.*"),  # jieba's count and tag, and a remark
    re.compile(r"K$"),
]
_POSSIBLE_FIELDS = [
    re.compile(r"N[TC]?$"),
    re.compile(r"(?<=C)N[TC].*"),
    re.compile(r"(?<=C)K.*|KC.*"),
    re.compile(r"(?<=C)T(C.*)?$"),
]
# In a file that is known to have its own tag straight after the word.
_OWN_TAG_FIELDS = re.compile(r"(?<!N)[TC]N([KTC]N)*(C.*)?$|(?<=^C)C.*")


class Layout(NamedTuple):
    separator: str = " "
    """That of most lines. Any line may have tabs instead, or be a word by itself."""
    has_fields: bool = False
    """Whether what may be a count or a tag, after a space, is one."""
    some_counts: bool = False
    """Whether any line surely has a count after a space."""
    own_tag_first: bool = False
    """Whether the word is followed by a tag that is not a known one: `青禾云图 brand 3`."""
    own_tags: bool = True
    """Whether unknown values are tags, and not pinyin or remarks."""
    pinyin: bool = False
    unknown_columns: bool = False
    """Whether most lines have a Chinese word and then something that is not understood."""


class Row(NamedTuple):
    word: str
    fields: list[str]
    sure: bool
    """False if the whole line may as well be a phrase."""


def sample(lines: list[str]) -> list[str]:
    # An odd step does not miss every second line.
    step = len(lines) // _SAMPLE_LINES | 1
    found = [line for line in lines[::step] if line.strip()]
    mostly_blank = step > 1 and 4 * len(found) < len(lines) // step
    return sample([line for line in lines if line.strip()]) if mostly_blank else found


def is_most(answers: Iterable[object]) -> bool:
    votes = list(map(bool, answers))
    return 2 * sum(votes) > len(votes)


def cells(line: str, separator: str) -> list[str]:
    """The line divided at `separator`, without a spreadsheet's quotation marks."""
    if separator == " ":
        return line.split()
    found = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):
            found = next(
                csv.reader(
                    [line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True
                )
            )
    return [cell.strip() for cell in found]


def spaced_row(line: str, own_tag_first: bool = False) -> Row:
    """A line whose fields follow spaces. The word may hold spaces too."""
    fields = line.split()
    letters = shape(fields)
    patterns = [_OWN_TAG_FIELDS] * own_tag_first + _SURE_FIELDS + _POSSIBLE_FIELDS
    for pattern in patterns:
        if found := pattern.search(letters, 1):
            after = fields[found.start() :]
            sure = pattern not in _POSSIBLE_FIELDS or after == ["0"]
            return Row(line.rsplit(None, len(after))[0].strip(), after, sure)
    return Row(line.strip(), [], False)


def slashed_row(line: str, usual: bool) -> Row | None:
    """`word/tag` or `word/count/tag`, if the line is that. The word may hold slashes: TCP/IP/nz.

    Unless slashes are `usual` in the file, only a known tag after a Chinese word is believed.
    """
    word, _, last = (part.strip() for part in line.rpartition("/"))
    if not word or not last:
        return None
    shorter, _, before = word.rpartition("/")
    if is_chinese(shorter) and kind(before) + kind(last) in ("NK", "KN", "NT"):
        return Row(shorter, [before, last], True)
    if usual:
        fits = kind(last) == "K" or (kind(last) in "TN" and (is_chinese(word) or last.islower()))
    else:
        fits = kind(last) == "K" and is_chinese(word) and last.islower() and last not in _UNITS
    return Row(word, [last], True) if fits else None


def separated_row(line: str, separator: str) -> Row | None:
    """The line divided at `separator`, if a count or a tag shows that it is one."""
    if separator not in line:
        return None
    word, *fields = cells(line, separator)
    letters = "".join(kind(field) for field in fields if field)
    if (is_chinese(word) and letters[:1] in ("N", "K")) or "NK" in letters or "KN" in letters:
        return Row(word, fields, True)
    return None


def _has_chinese_tags(rows: list[list[str]]) -> bool:
    """Whether most rows have a second field in Chinese, which recurs as words would not."""
    seconds = [row[1] for row in rows if len(row) > 1 and all(map(is_chinese, row[:2]))]
    return 2 * len(seconds) > len(rows) and 3 * len(set(seconds)) <= 2 * len(seconds)


def first_part(word: str) -> str | None:
    """The Chinese before a space or comma of `word`, which may be all that is the word."""
    first, *rest = re.split(r"[\s,]+", word, maxsplit=1)
    return first if rest and is_chinese(first) else None


def _surely_separates(separator: str, lines: list[str]) -> bool:
    """Whether counts or tags follow it in a good part of the lines."""
    with_fields = sum(bool(separated_row(line, separator)) for line in lines)
    return 3 * with_fields > len(lines) or _has_chinese_tags([cells(s, separator) for s in lines])


def _probably_separates(separator: str, lines: list[str]) -> bool:
    """Whether most lines are quoted, or have it where no proverb or number would."""
    before_field = re.compile(rf'^".*"$|{separator} *("|[a-zA-Z0-9][^\u2e80-\U0003ffff]*$|$)')
    return is_most(
        before_field.search(line) and not is_count(line) and not spaced_row(line).sure
        for line in lines
    )


def _has_slashed_tags(lines: list[str]) -> bool:
    """Whether most lines are `word/tag`, and not units such as km/h or 元/kg."""
    rows = [slashed_row(spaced_row(line).word, usual=True) for line in lines]
    return is_most(
        row
        and row.fields[0] not in _UNITS
        and (kind(row.fields[-1]) == "K" or (is_chinese(row.word) and len(row.word) > 2))
        for row in rows
    )


def _separator(lines: list[str]) -> str:
    untabbed = [line for line in lines if "\t" not in line]
    if 2 * len(untabbed) < len(lines):
        return "\t"
    text = "".join(untabbed)
    for separator in SEPARATORS:
        if separator in text and _surely_separates(separator, untabbed):
            return separator
    if "/" in text and _has_slashed_tags(untabbed):
        return "/"
    for separator in ";,":
        quoted_column = separator == "," and '"' in text
        if (separator in text or quoted_column) and _probably_separates(separator, untabbed):
            return separator
    return " "


def own_tag(fields: list[str]) -> str | None:
    """The field that stands where a tag would, if it could be one."""
    for field in [field for field in fields if field.lower() not in _NULLS][:2]:
        if field[0].isalpha() and len(field) <= _LONGEST_TAG and len(field.split()) == 1:
            return field
    return None


def _has_own_tag_first(spaced: list[list[str]]) -> bool:
    """Whether most lines are like `青禾云图 brand 3`, or like `青禾云图 品牌`."""
    with_count = is_most(re.match(r"C[TC]N|[CW]KN", shape(fields)) for fields in spaced)
    return with_count or _has_chinese_tags(spaced)


def _with_spaced_fields(layout: Layout, lines: list[str]) -> tuple[Layout, list[Row]]:
    """What the lines without another separator show, and their rows."""
    own_tag_first = _has_own_tag_first([line.split() for line in lines])
    rows = [spaced_row(line, own_tag_first) for line in lines]
    share = sum(bool(row.fields) for row in rows) / max(len(rows), 1)
    sure = [row for row in rows if row.sure]
    layout = layout._replace(
        has_fields=share >= 0.9 or (share > 0.5 and bool(sure)),
        some_counts=any("N" in map(kind, row.fields) for row in sure),
        own_tag_first=own_tag_first,
        unknown_columns=is_most(first_part(row.word) for row in rows),
    )
    return layout, rows


def find_layout(lines: list[str]) -> Layout:
    """The layout of a file, given a `sample` of its lines."""
    separator = _separator(lines)
    rows, spaced = [], []
    for line in lines:
        if "\t" in line or (separator in SEPARATORS and separator in line):
            word, *fields = cells(line, "\t" if "\t" in line else separator)
            rows.append(Row(word, fields, True))
        else:
            spaced.append(line)
    layout, spaced_rows = _with_spaced_fields(Layout(separator), spaced)
    tagged = [(tag, row.word) for row in rows + spaced_rows if (tag := own_tag(row.fields))]
    pinyin = is_most(is_pinyin(tag, word) for tag, word in tagged)
    unknown = {tag for tag, _ in tagged if kind(tag) != "K"}
    return layout._replace(pinyin=pinyin, own_tags=not pinyin and len(unknown) <= _MOST_OWN_TAGS)
