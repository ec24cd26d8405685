"""The entries of a user dictionary or word list. docs/user-words.md describes the layouts."""

import re
import warnings
from collections.abc import Iterable

from .._core import MAX_USER_WORD, Error
from ..tags import KNOWN_TAGS
from .cells import HAN, NULLS, has_thousands_points, is_pinyin, kind, to_number, unquoted
from .columns import is_most, recurs
from .entries import Dictionary, Entry, split_entry
from .errors import StrPath, display_name
from .headers import Row
from .layouts import LONGEST_LINE
from .spaced import Reading, Spacing
from .tables import Table

# A column with more different values than this holds remarks, not tags.
_MOST_OWN_TAGS = 100
_COMMON_TAGS = {tag: tag for tag in KNOWN_TAGS if tag.islower()}
_WHOLE_COUNT = re.compile(r"[1-9][0-9]{0,14}").fullmatch
_OWN_TAG = re.compile(r"[^\W\d_]\S{0,31}")
_MARK = re.compile(r"(?<![^\s,;])![a-z]+(?![^\s,;])")
# What a line starts with, in how many lines at least, and what is wrong with that.
_OTHER_FILES = (
    (rf"(\d+[.)]?\s+|\d+\.(?!\d)|([a-zà-ǜ]+\d? ){{2,}})[{HAN}]", 2, "the word must come first"),
    (rf"(\w*[{HAN}][ ,;，；、]+){{2}}\w*[{HAN}]", 1, "expected one word a line"),
)


def _own_tag(fields: list[str]) -> str | None:
    """The field that stands where a tag would, if it could be one."""
    filled = [field for field in fields if field.lower() not in NULLS]
    return next(filter(_OWN_TAG.fullmatch, filled[:2]), None)


def _number(reading: Reading) -> str:
    return next((field for field in reading.fields if kind(field) == "N"), "")


def _refuse_other_files(table: Table, words: int) -> None:
    """Refuse a file in which most lines would make entries that never match."""
    if table.is_json:
        raise table.error(table.sample[0], "expected one word a line, not JSON")
    if table.names or words or any(c.holds("K") or recurs(c.cells) for c in table.columns[1:2]):
        return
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
        _refuse_other_files(table, self._column)
        # Under a header, a number or a label means nothing unless its column's name says so.
        self._named = [
            column
            for role in ("count", "documents", "weight", "tag", "class", None)
            for column in table.columns
            if column.role == role and column.at != self._column and (role or column.holds("K"))
        ]
        spaced = filter(self._is_spaced, table.sample)
        self._spacing = Spacing([_MARK.sub("", row.cells[0]) for row in spaced])
        divided = (self._divided(row) for row in table.sample if not self._is_spaced(row))
        readings = [*self._spacing.sample, *divided]
        tagged = [(tag, each.word) for each in readings if (tag := _own_tag(each.fields))]
        self._pinyin = is_most(is_pinyin(tag, word) for tag, word in tagged)
        unknown = {tag for tag, _ in tagged if kind(tag) != "K"}
        self._own_tags = not self._pinyin and len(unknown) <= _MOST_OWN_TAGS
        self._numbers = list(filter(None, map(_number, readings)))
        # The first number with a point settles it, since the sample may have none.
        self._thousands_points: bool | None = None

    def _is_spaced(self, row: Row) -> bool:
        table = self._table
        has_cells = table.names and (table.separator != " " or len(table.names) == 1)
        return row.separator == " " and not self._column and not has_cells

    def _divided(self, row: Row) -> Reading:
        """A row of cells. One of them may hold both count and tag."""
        cells, at = self._table.cells(row, self._column), self._column
        if self._table.names:
            fields = [cells[column.at] for column in self._named if column.at < len(cells)]
        else:
            fields = cells[at + 1 :] + [cell for cell in cells[:at] if kind(cell) in "KC"]
        parts: list[str] = []
        for cell in (re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell) for cell in fields):
            parts += cell.split() if all(kind(part) in "NK" for part in cell.split()) else [cell]
        return Reading("".join(cells[at : at + 1]), parts)

    def _tag(self, reading: Reading) -> str | None:
        fields = [f for f in reading.fields if not (self._pinyin and is_pinyin(f, reading.word))]
        known = next((field for field in fields if kind(field) == "K"), None)
        own = _own_tag(fields) if self._own_tags else None
        # Of several pairs of tag and count, the first counts.
        in_pairs = len(fields) > 3 and all(kind(field) == "N" for field in fields[1::2])
        return (own or known) if in_pairs else (known or own)

    def _has_thousands_points(self, number: str) -> bool:
        table, roles = self._table, {column.role for column in self._named}
        are_counts = bool(roles & {"count", "documents"})
        numbers = self._numbers if number in self._numbers else [*self._numbers, number]
        shown = has_thousands_points(numbers, are_counts)
        if shown is None and (are_counts or "weight" not in roles):
            if table.separator == ";":  # as spreadsheets save where the comma is the decimal mark
                return True
            advice = f"if it is a count of {number.replace('.', '')}, write it without the point"
            name = display_name(table.name)
            warnings.warn(f"{name}: {number} is read as a decimal number; {advice}", stacklevel=2)
        return bool(shown)

    def _count(self, number: str) -> float:
        if "." in number and self._thousands_points is None:
            self._thousands_points = self._has_thousands_points(number)
        return to_number(number, "." in number and bool(self._thousands_points))

    def _add(self, reading: Reading, mark: str) -> None:
        word = unquoted(reading.word)
        if not 0 < len(word) <= MAX_USER_WORD:
            raise Error(f"expected a word of 1 to {MAX_USER_WORD} characters, first on the line")
        if "\n" in word or (word[0] == '"' and '"' not in word[1:] and word[1:]):
            raise Error("a quoted word must end on its line")
        if mark == "!split":
            self._found.entries.append(split_entry(re.split("[|｜]", word)))
            return
        entry: Entry = word, self._tag(reading), "always" if mark else "prefer"
        self._found.entries.append(entry if entry[1] or mark else word)
        if 1 <= (count := self._count(_number(reading))) < 1 << 62:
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
        for reading in self._spacing.read(line, bool(mark)):
            # As in jieba, a count of 0 takes the word away.
            zero = reading.fields and not reading.fields[0].strip("0") and not mark
            self._add(reading, "!split" if zero else mark)

    def _plain_columns(self) -> tuple[int, int, int]:
        """The width of rows that need no thought, or 0; and where their count and tag are, or 0."""
        table = self._table
        others = self._named if table.names else table.columns[: table.width]
        others = [column for column in others if column.at != self._column]
        count = next((c.at for c in others if c.at > self._column and c.holds("N")), 0)
        tag = next((c.at for c in others if c.holds("K") and not self._pinyin), 0)
        in_doubt = others and table.separator == " " and not self._spacing.has_fields
        has_more = {column.at for column in others} != {count, tag} - {0}
        is_plain = not (in_doubt or has_more) and max(self._column, count, tag) < table.width
        return table.width * is_plain, count, tag

    def read(self) -> Dictionary:
        table, (entries, counts), end = self._table, self._found, 0
        separator, word_at, (width, count_at, tag_at) = (
            table.separator,
            self._column,
            self._plain_columns(),
        )
        for start, line in enumerate(table.lines):
            if start < end or not line:
                continue
            # Rows of just a word, a count and a known tag are read here, five times as fast.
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
