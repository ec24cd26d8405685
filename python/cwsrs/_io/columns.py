"""What the columns of a table hold, and which of them holds the words."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from .._core import Error
from .cells import NULLS, is_pinyin, kind, role

_WORD_ROLES = {"stop word": 3, "word": 3, "name": 2, None: 1}
_CODE = re.compile(r"[A-Za-z]*[-_]?\d{3}.*|[*•]")
# Before a space these start phrases: 5G 手机.
_SHORT_CODE = re.compile(r"[A-Z\d_.-]+|[a-z]{1,4}\d*")


def is_most(answers: Iterable[object]) -> bool:
    votes = list(map(bool, answers))
    return 2 * sum(votes) > len(votes)


def recurs(cells: Sequence[str]) -> bool:
    """Whether values repeat as tags do, and words would not."""
    return 0 < 3 * len(set(cells)) <= 2 * len(cells)


class Column(NamedTuple):
    at: int
    name: str
    role: str | None
    cells: list[str]
    """Those of some rows, without the empty ones."""

    def holds(self, kinds: str, share: float = 0.8) -> bool:
        """Whether nearly all its cells are of these kinds; see `cells.kind`."""
        return sum(kind(cell) in kinds for cell in self.cells) > share * len(self.cells)


def columns_of(rows: Iterable[list[str]], names: Sequence[str] = ()) -> list[Column]:
    return [
        Column(at, name, role(name), [cell for cell in cells if cell.lower() not in NULLS])
        for at, (name, *cells) in enumerate(zip_longest(names, *rows, fillvalue=""))
    ]


def _gives_way(first: Column, chinese: Column, separator: str) -> bool:
    """Whether a first column with no name only describes the words of a later one."""
    is_code = (
        _CODE.fullmatch(cell) or (separator != " " and _SHORT_CODE.fullmatch(cell))
        for cell in first.cells
    )
    if all(is_code) or first.holds("K") or is_most(map(is_pinyin, first.cells, chinese.cells)):
        return True
    # Chinese after a Latin word is its tag, unless it is too long for one.
    is_long = separator not in " \t" and is_most(len(cell) > 3 for cell in chinese.cells)
    return is_long or (separator != " " and first.holds("CN"))


def word_column(columns: list[Column], separator: str) -> int:
    """The column that the header names, or else the first, unless another plainly has them."""
    filled = [column for column in columns if column.cells or column.role == "word"]
    if not filled:
        return 0
    rank = max(_WORD_ROLES.get(column.role, 0) for column in filled)
    named = [column for column in filled if _WORD_ROLES.get(column.role, 0) == rank]
    texts = [column for column in named if not column.holds("NK")] or named
    if not rank and texts[0].holds("N"):
        raise Error("no column holds words")
    rows = max(len(column.cells) for column in filled)
    chinese = [
        c for c in texts if c.holds("C", 0.3) and not recurs(c.cells) and 3 * len(c.cells) > rows
    ]
    has_header = any(column.name for column in columns)
    if separator == " " and not has_header:
        return int(
            chinese[:1] == columns[1:2] != [] and _gives_way(columns[0], columns[1], separator)
        )
    if not chinese or not (has_header or _gives_way(filled[0], chinese[0], separator)):
        return texts[0].at
    if len(chinese) > 1 and chinese[0] != filled[0] and chinese[0].name != "name":
        both = f"columns {chinese[0].at + 1} and {chinese[1].at + 1}"
        raise Error(f"{both} may both hold the words; name one `word` in a header")
    return chinese[0].at
