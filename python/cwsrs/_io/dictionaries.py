"""The entries of a user dictionary or word list. docs/user-words.md describes the layouts.

One line can be read in two ways: `小米 14` is a phrase, or a word and its count. The rest of the
file says which. Lines are described by their shapes, in the letters of `cells.kind`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._core import MAX_USER_WORD, Error
from ..tags import KNOWN_TAGS
from .cells import HAN, NULLS, has_han, is_pinyin, kind, to_number, unquoted
from .entries import Dictionary, Entry, split_entry
from .errors import StrPath
from .headers import Row
from .tables import LONGEST_LINE, Table, is_most, recurs

# A column with more different values than this holds remarks, not tags.
_MOST_OWN_TAGS = 100
_MOST_FIELDS = 64
_COMMON_TAGS = {tag: tag for tag in KNOWN_TAGS if tag.islower()}
_WHOLE_COUNT = re.compile(r"[1-9][0-9]{0,14}").fullmatch
_OWN_TAG = re.compile(r"[^\W\d_]\S{0,31}")
_MARK = re.compile(r"(?<![^\s,;])![a-z]+(?![^\s,;])")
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
# What a line starts with, in how many lines at least, and what is wrong with that.
_OTHER_FILES = (
    (rf"(\d+[.)]?\s+|\d+\.(?!\d)|([a-zà-ǜ]+\d? ){{2,}})[{HAN}]", 2, "the word must come first"),
    (rf"(\w*[{HAN}][ ,;，；、]+){{2}}\w*[{HAN}]", 1, "expected one word a line"),
)


class _Reading(NamedTuple):
    word: str
    fields: list[str]
    sure: bool = True
    """False if the whole line may as well be a phrase."""


def _shape(fields: list[str]) -> str:
    """`青禾云图 3 nt` is CNK."""
    return ("C" if has_han(fields[0]) else "W") + "".join(map(kind, fields[1:]))


def _spaced(line: str, sure_fields: tuple[str, ...]) -> _Reading:
    """A line whose fields follow spaces. The word may hold spaces too."""
    line = re.split(r"\s(?:#|;|//)\s", line, maxsplit=1)[0]  # a comment
    fields = line.split(None, _MOST_FIELDS)
    shape = _shape(fields) if len(line) <= LONGEST_LINE else ""
    for pattern in sure_fields + _POSSIBLE_FIELDS if len(shape) > 1 else ():
        if found := re.compile(pattern).search(shape, 1):
            after = fields[found.start() :]
            sure = pattern in sure_fields or after == ["0"]
            rest = line.split(None, found.start())[-1]
            return _Reading(line.removesuffix(rest).strip(), after, sure)
    return _Reading(line.strip(), [], False)


def _slashed(reading: _Reading, usual: bool) -> _Reading:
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
    return _Reading(word.strip(), fields + reading.fields)


def _first_part(word: str) -> str | None:
    """The Chinese before a space or comma of `word`, which may be all that is the word."""
    first, *rest = re.split(r"[\s,]+", word, maxsplit=1)
    return first if rest and has_han(first[-1:]) else None


def _own_tag(fields: list[str]) -> str | None:
    """The field that stands where a tag would, if it could be one."""
    filled = [field for field in fields if field.lower() not in NULLS]
    return next(filter(_OWN_TAG.fullmatch, filled[:2]), None)


def _holds_tags(table: Table, at: int) -> bool:
    """Nearly every letter is a tag, but most words are nouns or verbs."""
    return table.holds(at, "K") and is_most(c[1:] or c in "nv" for c in table.columns[at])


def _refuse_other_files(table: Table) -> None:
    """Refuse a file with no header in which most lines would make entries that never match."""
    lines = [(row, table.lines[row.start][:LONGEST_LINE].strip(" ")) for row in table.sample]
    for pattern, least, cause in _OTHER_FILES:
        wrong = [row for row, line in lines if "\t" not in line and re.match(pattern, line)]
        if len(wrong) >= least and 2 * len(wrong) > len(lines):
            raise table.error(wrong[0], f"{cause}; put a tab after a phrase")


class _Reader:
    """What a table's sample shows about its rows, and the entries that have been read from them."""

    def __init__(self, table: Table, first_fields: bool) -> None:
        self._table, self._first_fields = table, first_fields
        self._found, self._column = Dictionary([], {}), table.word_column()
        if table.is_json:
            raise table.error(table.sample[0], "expected one word a line, not JSON")
        has_labels = table.holds(1, "K") or any(map(recurs, table.columns[1:2]))
        if not (table.names or self._column or has_labels):
            _refuse_other_files(table)
        # Under a header, a number or a label means nothing unless its column's name says so.
        roles = table.roles
        self._named = [
            at
            for wanted in ("count", "documents", "weight", "tag", "class", None)
            for at, role in enumerate(roles)
            if role == wanted and at != self._column and (role or _holds_tags(table, at))
        ]
        lines = [_MARK.sub("", row.cells[0]) for row in table.sample if self._is_spaced(row)]
        parts = [fields for line in lines if (fields := line[:LONGEST_LINE].split())]
        labels = [fields[1] for fields in parts if _shape(fields[:2]) == "CC"]
        own_first = is_most(re.match(r"C[TC]N|[CW]KN", _shape(fields)) for fields in parts) or (
            2 * len(labels) > len(parts) and recurs(labels)
        )
        self._sure_fields = _OWN_FIELDS * own_first + _SURE_FIELDS
        spaced = [_spaced(" ".join(fields), self._sure_fields) for fields in parts]
        share = sum(bool(reading.fields) for reading in spaced) / max(len(spaced), 1)
        # Whether what may be a count or a tag, after a space, is one.
        self._has_fields = share >= 0.9 or (share > 0.5 and any(each.sure for each in spaced))
        self._unknown_fields = is_most(_first_part(reading.word) for reading in spaced)
        tails = (reading.word.rpartition("/") for reading in spaced)
        self._slashes = is_most(
            head and tail not in _UNITS and (kind(tail) == "K" or (has_han(head) and len(head) > 2))
            for head, _, tail in tails
        )
        readings = spaced + [self._divided(row) for row in table.sample if not self._is_spaced(row)]
        tagged = [(tag, each.word) for each in readings if (tag := _own_tag(each.fields))]
        self._pinyin = is_most(is_pinyin(tag, word) for tag, word in tagged)
        unknown = {tag for tag, _ in tagged if kind(tag) != "K"}
        self._own_tags = not self._pinyin and len(unknown) <= _MOST_OWN_TAGS

    def _is_spaced(self, row: Row) -> bool:
        table = self._table
        has_cells = table.names and (table.separator != " " or len(table.names) == 1)
        return row.separator == " " and not self._column and not has_cells

    def _divided(self, row: Row) -> _Reading:
        """A row of cells. One of them may hold both count and tag."""
        cells, at = self._table.cells(row, self._column), self._column
        if self._table.names:
            fields = [cells[column] for column in self._named if column < len(cells)]
        else:
            fields = cells[at + 1 :] + [cell for cell in cells[:at] if kind(cell) in "KC"]
        parts: list[str] = []
        for cell in (re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell) for cell in fields):
            parts += cell.split() if all(kind(part) in "NK" for part in cell.split()) else [cell]
        return _Reading("".join(cells[at : at + 1]), parts)

    def _readings(self, line: str, marked: bool) -> Iterator[_Reading]:
        """Those of a spaced line: two if the file leaves a doubt, so that neither is lost."""
        reading = _spaced(line, self._sure_fields)
        has_fields = self._has_fields or marked
        if reading.sure or (reading.fields and has_fields):
            yield reading
        else:
            yield _Reading(line.strip(), [])
            if reading.fields and has_han(reading.word[-1]):
                # The capitals of 维生素 C and 卡拉 OK are no tags.
                tags = [field for field in reading.fields if field.islower() or len(field) > 3]
                yield _Reading(reading.word, tags)
        in_doubt = self._unknown_fields or (has_fields and not reading.fields)
        if in_doubt and (first := _first_part(reading.word)):
            yield _Reading(first, reading.fields)

    def _tag(self, reading: _Reading) -> str | None:
        fields = [f for f in reading.fields if not (self._pinyin and is_pinyin(f, reading.word))]
        known = next((field for field in fields if kind(field) == "K"), None)
        own = _own_tag(fields) if self._own_tags else None
        # Of several pairs of tag and count, the first counts.
        in_pairs = len(fields) > 3 and all(kind(field) == "N" for field in fields[1::2])
        return (own or known) if in_pairs else (known or own)

    def _add(self, reading: _Reading, mark: str) -> None:
        word = unquoted(reading.word)
        if not 0 < len(word) <= MAX_USER_WORD:
            raise Error(f"expected a word of 1 to {MAX_USER_WORD} characters, first on the line")
        if "\n" in word or (word[0] == '"' and '"' not in word[1:] and word[1:]):
            raise Error("a quoted word must end on its line")
        if mark == "!split":
            self._found.entries.append(split_entry(word.split("|")))
            return
        entry: Entry = word, self._tag(reading), "always" if mark else "prefer"
        self._found.entries.append(entry if entry[1] or mark else word)
        number = next((field for field in reading.fields if kind(field) == "N"), "")
        count = to_number(number, self._table.separator == ";" and "," not in number)
        if 1 <= count < 1 << 62:
            self._found.counts[word] = int(count)

    def _add_row(self, row: Row) -> None:
        marks = _MARK.findall("\t".join(row.cells))
        if marks not in ([], ["!always"], ["!split"]):
            raise Error(f"expected !always or !split, not {' '.join(marks)[:50]}")
        if mark := "".join(marks):
            row = row._replace(cells=[_MARK.sub("", cell).strip() for cell in row.cells])
        if not self._is_spaced(row) or not row.cells[0]:
            # A sheet may have gaps in a later column, and notes below it in the first.
            if (reading := self._divided(row)).word or not (self._column or self._table.names):
                self._add(reading, mark)
            return
        line = row.cells[0].split(None, 1)[0] if self._first_fields else row.cells[0]
        for reading in self._readings(line, bool(mark)):
            reading = _slashed(reading, self._slashes)
            # As in jieba, a count of 0 takes the word away.
            zero = reading.fields and not reading.fields[0].strip("0") and not mark
            self._add(reading, "!split" if zero else mark)

    def read(self) -> Dictionary:
        table, (entries, counts), end = self._table, self._found, 0
        separator, width, word_at = table.separator, table.width, self._column
        others = self._named if table.names else [at for at in range(width) if at != word_at]
        count_at = next((at for at in others if at > word_at and table.holds(at, "N")), 0)
        tag_at = next((at for at in others if table.holds(at, "K") and not self._pinyin), 0)
        in_doubt = separator == " " and not self._has_fields
        has_more = {*others} != {count_at, tag_at} - {0}
        if (others and in_doubt) or has_more or max([word_at, *others]) >= width:
            width = 0
        for start, line in enumerate(table.lines):
            if start < end or not line:
                continue
            # Rows of just a word, a count and a known tag are read here, twenty times as fast.
            if not word_at and line.isalnum() and len(line) <= MAX_USER_WORD:
                entries.append(line)
                continue
            cells = line.split(separator)
            if len(cells) == width and '"' not in line and "!" not in line:
                word, count, tag = cells[word_at], cells[count_at], _COMMON_TAGS.get(cells[tag_at])
                is_plain = (tag or not tag_at) and (not count_at or _WHOLE_COUNT(count))
                if is_plain and word.isalnum() and len(word) <= MAX_USER_WORD:
                    entries.append((word, tag, "prefer") if tag_at else word)
                    if count_at:
                        counts[word] = int(count)
                    continue
            end = (row := table.row(start)).end
            try:
                if row.width:
                    self._add_row(row)
            except Error as error:
                raise table.error(row, str(error)) from None
        if table.sample and not entries:
            raise table.error(table.sample[0], "the column of words is empty")
        return self._found


def parse_dictionary(lines: Iterable[str], name: StrPath) -> Dictionary:
    """A dictionary, given its lines without their endings. `name` is for errors."""
    return _Reader(Table(lines, name), first_fields=False).read()


def parse_words(lines: Iterable[str], name: StrPath) -> list[str]:
    """The words of a dictionary, each up to its first space, since no corpus word holds one."""
    entries = _Reader(Table(lines, name), first_fields=True).read().entries
    return [(entry if isinstance(entry, str) else entry[0]).split(None, 1)[0] for entry in entries]
