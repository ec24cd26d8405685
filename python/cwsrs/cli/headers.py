"""Finding the header of a CSV or TSV file, below any title, and its separator."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

# The header is looked for among this many lines.
HEAD_LINES = 50
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/ -]*%?\s*")


class Header(NamedTuple):
    # Its lines among those of the file, counted from 0.
    start: int
    end: int
    separator: str
    names: list[str]

    @property
    def width(self) -> int:
        return sum(bool(name.strip()) for name in self.names)


def find_column(names: Sequence[str], column: str) -> list[int]:
    """Where `column` is among `names`: exactly, or else ignoring case, spaces and line breaks."""

    def loose(name: str) -> str:
        return "".join(name.split()).casefold()

    exact = [index for index, name in enumerate(names) if name == column]
    return exact or [index for index, name in enumerate(names) if loose(name) == loose(column)]


class HeaderSearch:
    """The first lines of a table, each with its ending, read with each separator in turn."""

    def __init__(self, lines: Sequence[str], column: str, separators: str, quoting: bool) -> None:
        self._lines, self._column, self._separators = lines, column, separators
        self._quoting = quoting
        self.widest: list[str] = []
        """The names of the widest row that has been passed over."""
        self.unfinished = False
        """Whether more lines might change the outcome."""

    def _rows(self, start: int, separator: str) -> Iterator[Header]:
        """Each row from a line on, as if it were the header. A quoted cell may span lines."""
        first = start
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self._quoting else csv.QUOTE_NONE
        # A row that takes in the extra line is still open.
        reader = csv.reader([*self._lines[start:], "\n"], delimiter=separator, quoting=quoting)
        for cells in reader:
            if (end := start + reader.line_num) <= len(self._lines):
                yield Header(first, end, separator, cells)
            first = end

    def _holds_values(self, row: Header) -> bool:
        """Whether a row that has the column's name looks like those below it, and not a header."""
        below = [other.names for other in self._rows(row.end, row.separator) if other.names]
        at = find_column(row.names, self._column)[0]
        numbers = [index for index, name in enumerate(row.names) if _NUMBER.fullmatch(name)]
        return (
            not below
            or any(row.names[at] in cells[at : at + 1] for cells in below)
            or any(_NUMBER.fullmatch("".join(below[0][index : index + 1])) for index in numbers)
        )

    def _candidates(self) -> Iterator[Header]:
        """The rows that name the column, in order."""
        for start in range(min(len(self._lines), HEAD_LINES)):
            rows = [next(self._rows(start, separator), None) for separator in self._separators]
            read = [row for row in rows if row]
            self.unfinished |= len(read) < len(rows)
            named = [row for row in read if find_column(row.names, self._column)]
            if named:
                row = max(named, key=lambda row: (row.width, len(row.names)))
                # Below a row as wide as itself, the name may be a value of a table without it.
                if 1 < len(self.widest) >= row.width and self._holds_values(row):
                    return
                yield row
            filled = ([name for name in row.names if name.strip()] for row in read)
            self.widest = max([self.widest, *filled], key=len)

    def find(self) -> Header | None:
        """The first row that names the column, unless that is all that it says: then it is a title,
        if a wider row names the column too."""
        candidates = self._candidates()
        first = next(candidates, None)
        if first is None or first.width > 1:
            self.unfinished = first is None
            return first
        wider = next((row for row in candidates if row.width > 1), None)
        below = any(row.width for row in self._rows(first.end, first.separator))
        self.unfinished = not (wider or below) and len(first.names) > 1
        return wider or first
