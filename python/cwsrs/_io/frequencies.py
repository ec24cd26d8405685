"""Files of document frequencies: a word and a number on each line."""

import csv
import io
import math
import re
from collections.abc import Mapping

from .._core import Error
from .cells import has_thousands_points, kind, to_number
from .errors import StrPath, bad_line, display_name
from .reading import EncodingOption, lines
from .tables import Table

_DOCUMENTS = re.compile(r"\W*#\s*documents\W*(\d[\d,]{0,17})\W*", re.IGNORECASE)
# No corpus gives a higher IDF, so whole numbers above it are counts even if written as 1200.0.
_HIGHEST_IDF = 40
_ROLES = {"idf": "idf", "documents": "count", "count": "count", "weight": None}


def _value_column(table: Table, words: int, width: int) -> tuple[int, str | None]:
    """The column that the header names and what that says, or else the only one of numbers."""
    for role, meaning in _ROLES.items():
        for column in table.columns:
            if column.role == role:
                return column.at, meaning
    # Between spaces, a word of several parts moves what follows it.
    rows = [table.cells(row, words, width) for row in table.sample[:1]]
    numbers = [at for cells in rows for at, cell in enumerate(cells) if kind(cell) == "N"]
    after = [at for at in numbers if at > words]
    if len(after) > 1:
        raise table.error(table.sample[0], "several numbers; name one `count` or `idf` in a header")
    return (after or [at for at in numbers if at < words][-1:] or [words + 1])[0], None


def _has_decimal_commas(table: Table, cells: list[str], role: str | None) -> bool:
    """Whether a comma is the decimal mark, and a point divides thousands."""
    if role != "idf" and has_thousands_points(cells, role == "count"):
        return True
    commas = [cell for cell in cells if "," in cell]
    if role == "idf" or not all(re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", c) for c in commas):
        return bool(commas)
    if role is None and commas and all(re.fullmatch(r"\d\d?,\d{3}", cell) for cell in cells):
        cause = f"{cells[0]} may be a count or an IDF; name the column `count` or `idf` in a header"
        raise table.error(table.sample[0], cause)
    return False


def read_frequencies(
    path: StrPath,
    encoding: str = "utf-8",
    *,
    option: EncodingOption | None = "--dict-encoding",
    unnamed_are_idf: bool = False,
) -> tuple[dict[str, float], int | None]:
    """Each word's value, and the number of documents; `None` if the values are IDF."""
    texts, documents = [line for _, line in lines(path, encoding, option=option)], None
    for at, line in enumerate(texts[:10]):
        if stated := _DOCUMENTS.fullmatch(line[:100]):
            texts[at], documents = "", int(stated[1].replace(",", ""))
    table = Table(texts, path)
    # `uniq -c` writes the count first.
    counts_first = [column.holds("N") for column in table.columns[:2]] == [True, False]
    words = (
        1 if counts_first and table.separator == " " and not table.names else table.word_column()
    )
    width = max(table.width, 2)
    column, role = _value_column(table, words, width)
    found = []
    for row in table.rows():
        cells = table.cells(row, words, width)
        number = "".join(cells[column : column + 1])
        is_number = number[-1:].isdecimal() and " " not in number
        if not is_number or len(cells) <= words or any(cells[width:]):
            raise table.error(row, "expected a word and a number")
        found.append((row.start, cells[words], number))
    decimal_commas = _has_decimal_commas(table, [number for _, _, number in found], role)
    values: dict[str, float] = {}
    wanted = "count" if role == "count" else "frequency"
    for start, word, number in found:
        values[word] = value = to_number(number, decimal_commas)
        if not 0 <= value < 1 << 62 or (role == "count" and not documents and value % 1):
            raise bad_line(path, start + 1, f"{number[:20]} is not a {wanted}")
        if documents is not None and role != "idf" and value > documents:
            raise bad_line(path, start + 1, f"{number} is more than the {documents} documents")
    values.pop("", None)  # as pandas writes a word that it took for a null
    if not any(values.values()):
        raise Error(f"{display_name(path)}: no frequencies")
    highest = max(values.values())
    in_digits = not decimal_commas and all(n.replace(",", "").isdecimal() for _, _, n in found)
    whole = in_digits or (highest > _HIGHEST_IDF and not any(v % 1 for v in values.values()))
    if role == "count" or (role is None and whole and not unnamed_are_idf):
        return values, math.ceil(highest) if documents is None else documents
    return values, None if role == "idf" else documents


def format_frequencies(values: Mapping[str, float], documents: int | None) -> str:
    """The text of a file that `read_frequencies` reads back."""
    text = io.StringIO()
    text.write("word\tidf\n" if documents is None else f"# documents: {documents}\nword\tcount\n")
    # The highest come first, so that the word 合计 is never taken for a total.
    rows = sorted(values.items(), key=lambda item: -item[1])
    spaced = ((" ".join(word.split()), repr(float(v)).removesuffix(".0")) for word, v in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(r for r in spaced if r[0])
    return text.getvalue()
