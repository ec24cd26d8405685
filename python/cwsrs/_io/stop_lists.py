"""The words of a stop list, which may be punctuation too."""

import json
import re
from collections.abc import Iterable

from .cells import has_han, unquoted
from .columns import recurs
from .errors import StrPath, bad_line
from .tables import Table

_BETWEEN_WORDS = re.compile(r"[\s,;，；、]+")


def _from_json(text: str, name: StrPath) -> list[str]:
    try:
        words = json.loads(text, parse_int=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise bad_line(name, getattr(error, "lineno", 1), "not valid JSON") from None
    if not isinstance(words, list) or not all(isinstance(word, str | None) for word in words):
        raise bad_line(name, 1, "expected a JSON array of strings")
    return [word for word in words if word]


def parse_stop_words(lines: Iterable[str], name: StrPath) -> frozenset[str]:
    """A table's column of words or, where its columns mean nothing, all its cells."""
    table = Table(lines, name)
    if table.is_json:
        return frozenset(_from_json("\n".join(table.lines), name))
    labelled = any(column.holds("NK") or recurs(column.cells) for column in table.columns)
    is_run = len(table.sample) == 1 and len(table.columns) > 2
    has_column = table.names or (not is_run and (labelled or table.separator == "\t"))
    at = table.word_column() if has_column and len(table.columns) > 1 else None
    words: set[str] = set()
    for row in table.rows():
        cells = row.cells if at is None else table.cells(row, at)[at : at + 1]
        if row.separator == "\t" and at is None and not is_run:
            cells = [next(filter(None, cells))]
        for cell in cells:
            words.update(map(unquoted, _BETWEEN_WORDS.split(cell) if has_han(cell) else [cell]))
    return frozenset(words - {""})
