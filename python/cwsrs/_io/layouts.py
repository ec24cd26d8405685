"""The separator and the header of a file of words, where no one has named a column."""

import re
from itertools import islice

from .cells import NULLS, has_han, kind, role
from .columns import columns_of, is_most, recurs
from .headers import HEAD_LINES, Row, find_header, head_rows, read_row, rows_below

# Of a longer line, only so much is looked at.
LONGEST_LINE = 4096
_SEPARATORS = "\t;,，；|、:："
# What may divide one line of a file that has another separator.
STRAY = re.compile('[\t;,，；|:："]')


def may_divide(line: str, separator: str) -> bool:
    return separator in line and not (separator == "|" and "!split" in line)


def has_fields(line: str, separator: str) -> bool:
    """Whether the line is a word and a count or tag, and not a proverb, a time or `云图 1,000`."""
    if not may_divide(line, separator):
        return False
    line = re.sub(r"(?<=[^\s,]\s)\d+(,\d+)+(?!\S)", "0", line[:LONGEST_LINE])
    kinds = "".join(kind(cell) for cell in read_row([line], 0, separator).cells if cell)
    return bool(re.search(r"C[NK]|NK|KN|^[TWK]N$|^[TW]K$", kinds))


def find_separator(lines: list[str]) -> str:
    """That of most of these lines, which have no header. A space stands for none too."""
    if is_most("\t" in line for line in lines):
        return "\t"
    lines = [line for line in lines if "\t" not in line]
    for separator in _SEPARATORS:
        if 3 * sum(has_fields(line, separator) for line in lines) > len(lines):
            return separator
    plain = [line for line in lines if kind(line.strip()) != "N" and not has_fields(line, " ")]
    for separator in _SEPARATORS:
        rows = [line.split(separator) for line in plain if may_divide(line, separator)]
        # Chinese punctuation stands in proverbs too, so it takes more to show a column.
        if separator not in ",;|" and not recurs([row[1] for row in rows]):
            rows = [row for row in rows if len(row) > 2 or kind(row[0]) + kind(row[1]) == "NC"]
        if 2 * len(rows) > len(lines):
            return separator
    return " "


def _is_header(lines: list[str], row: Row, in_doubt: bool) -> bool:
    """Whether the row has usual names, or is unlike the rows below it."""
    names, is_first = list(filter(None, row.cells)), not any(lines[: row.start])
    if not names or (row.separator == " " and STRAY.search(lines[row.start])):
        return False
    if "N" in map(kind, names):  # pandas numbers the columns that have no names
        numbered = len(row.cells) > 1 and names == list(map(str, range(len(names))))
        return numbered and is_first and row.separator != " "
    below = [cells for cells in islice(rows_below(lines, row), 20) if cells != row.cells]
    if len(row.cells) == 1:  # 关键词 may as well be the first word
        is_foreign = names[0].isascii() and is_most(has_han(cells[0]) for cells in below)
        return is_first and (role(names[0]) == "stop word" or (is_foreign and bool(role(names[0]))))
    is_table = 0 < len(below) <= 2 * sum(len(cells) > 1 for cells in below)
    if all(map(role, names)):
        return is_table or is_first
    is_title = any(len(cells) > 1 and all(map(role, cells)) for cells in below[:4])
    columns = [column for column in columns_of(below, row.cells) if column.name]
    is_data = any(c.name in c.cells or (kind(c.name) == "K" and c.holds("K")) for c in columns)
    if in_doubt or is_title or is_data or not is_table:
        return False
    numbers = [column for column in columns if set(map(kind, column.cells)) == {"N"}]
    if any(column.role for column in numbers) or row.separator == " ":
        return any(column.role for column in numbers)
    # `张三,name` and `云图,NaN` are entries, so a name must be in the script of those beside it.
    is_latin = "".join(names).isascii()
    return (is_latin and all(column.holds("CN") for column in columns)) or any(
        column.role or (column in numbers and kind(column.name) != "K" and column.name[0].isalpha())
        for column in columns
        if has_han(column.name) or (is_latin and column.name.lower() not in NULLS)
    )


def header_of(lines: list[str]) -> Row | None:
    head = [line[:LONGEST_LINE] for line in lines[: 2 * HEAD_LINES]]
    separators = "".join(s for s in _SEPARATORS if any(s in line for line in head))
    return find_header(head_rows(head, separators + " "), lambda *row: _is_header(head, *row))
