"""The cells of a table's lines, and the search for its header and separator below any title."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

# The header is looked for among this many lines, and a row may take as many.
HEAD_LINES = 50


class Row(NamedTuple):
    # Its lines among those of the file, counted from 0.
    start: int
    end: int
    separator: str
    cells: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))


def read_row(lines: Sequence[str], start: int, separator: str, quoting: bool = True) -> Row:
    """The row that starts at a line. A quotation mark that quotes no cell is just a character."""
    line, end = lines[start], start + 1
    cells = line.split(None if separator == " " else separator)
    is_word = cells[:1] == ['"'] and line.count('"') == 1
    if quoting and '"' in line and separator != " " and not is_word:
        source = (line.strip(" \r\n") + "\n" for line in lines[start : start + HEAD_LINES])
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells, end = next(reader), start + reader.line_num
    return Row(start, end, separator, [cell.strip() for cell in cells])


def rows_below(lines: Sequence[str], row: Row, quoting: bool = True) -> Iterator[list[str]]:
    """The cells of the next few rows that have any."""
    last = min(len(lines), row.end + HEAD_LINES)
    while row.end < last:
        if (row := read_row(lines, row.end, row.separator, quoting)).width:
            yield row.cells


def head_rows(lines: Sequence[str], separators: str, quoting: bool = True) -> Iterator[list[Row]]:
    """Each of the first lines as a row under each separator, the widest first."""
    for start in range(min(len(lines), HEAD_LINES)):
        rows = [read_row(lines, start, separator, quoting) for separator in separators]
        yield sorted(rows, key=lambda row: (-row.width, -len(row.cells)))


def find_header(head: Iterator[list[Row]], is_header: Callable[[Row, bool], bool]) -> Row | None:
    """The first of `head_rows` that is a header. One with a single name yields to a wider one.

    `is_header` is also told whether a row above is as wide, so that this one may well be data.
    """
    lone, widest = None, 0
    for rows in head:
        found = next((row for row in rows if is_header(row, 1 < widest >= row.width)), None)
        if found and found.width > 1:
            return found
        lone, widest = lone or found, max(widest, rows[0].width)
    return lone
