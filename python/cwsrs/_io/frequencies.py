"""Files of document frequencies: a word and a number on each line."""

import csv
import math
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from .._core import Error
from .errors import StrPath, bad_line, display_name
from .fields import is_count
from .reading import EncodingOption, lines

_DOCUMENTS = re.compile(r"#\s*documents\W*(\d{1,18})\W*", re.IGNORECASE)
_HEADER = re.compile(r"(counts?|freq\w*|i?df|documents|docs|[频頻][率数數次]?|[数數])\W*$", re.I)
# The header, and a title above it, may take so many lines.
_HEAD = 4
_LONGEST_LINE = 4096
# No corpus gives a higher IDF, so whole numbers above it are counts even if written as 1200.0.
_HIGHEST_IDF = 40


def _divisions(line: str) -> Iterator[list[str]]:
    """The line's fields under each separator that it may have."""
    yield line.split("\t")
    spaced = line.rsplit(None, 1)
    if len(spaced[0]) == 1 or not any(separator in spaced[0] for separator in ",;，"):
        yield spaced
    for separator in ",;，":
        yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _entry(line: str) -> tuple[str, str] | None:
    """The word and the number of a line, if it has just those."""
    for fields in _divisions(line) if len(line) <= _LONGEST_LINE and "\0" not in line else ():
        fields = [field.strip() for field in fields if field.strip()]
        fields = [field.strip('"') or field for field in fields]
        if len(fields) == 2 and is_count(fields[1]) and not fields[1].endswith("%"):
            return fields[0], fields[1].replace(",", "")
    return None


def _states_documents(row: tuple[int, str]) -> bool:
    return _DOCUMENTS.fullmatch(row[1]) is not None


def _rows(path: StrPath, encoding: str, option: EncodingOption | None) -> list[tuple[int, str]]:
    """The lines that are not empty, from below the header if there is one."""
    rows = [(n, line.strip()) for n, line in lines(path, encoding, option=option)]
    rows = [(number, line) for number, line in rows if line.strip(",; \t")]
    head = takewhile(lambda row: _entry(row[1]) is None or _states_documents(row), rows[:_HEAD])
    headers = [index for index, (_, line) in enumerate(head) if _HEADER.search(line[-100:])]
    skipped = headers[-1] + 1 if headers else 0
    return [*filter(_states_documents, rows[:skipped]), *rows[skipped:]]


def read_frequencies(
    path: StrPath, encoding: str = "utf-8", *, option: EncodingOption | None = "--dict-encoding"
) -> tuple[dict[str, float], int | None]:
    """Each word's value, and the number of documents; `None` if the values are IDF."""
    rows, documents = _rows(path, encoding, option), None
    if rows and (stated := _DOCUMENTS.fullmatch(rows[0][1])):
        rows, documents = rows[1:], int(stated[1])
    values: dict[str, float] = {}
    in_digits = True
    for number, line in rows:
        if (entry := _entry(line)) is None:
            raise bad_line(path, number, "expected a word and a number")
        value, in_digits = float(entry[1]), in_digits and entry[1].isdecimal()
        if value < 0 or not math.isfinite(value) or value >= 1 << 62:
            raise bad_line(path, number, f"{entry[1][:20]} is not a frequency")
        if documents is not None and value > documents:
            raise bad_line(path, number, f"{entry[1]} is more than the {documents} documents")
        values[entry[0]] = value
    if not any(values.values()):
        raise Error(f"{display_name(path)}: no frequencies")
    highest = max(values.values())
    are_counts = in_digits or (
        highest > _HIGHEST_IDF and all(v.is_integer() for v in values.values())
    )
    return values, int(highest) if are_counts and documents is None else documents


def format_frequencies(values: Mapping[str, float], documents: int | None) -> str:
    """The text of a file that `read_frequencies` reads back."""
    head = "" if documents is None else f"# documents: {documents}\n"
    # An IDF value keeps its decimal point, which tells it from a count.
    form = ".15g" if documents else ""
    words = ((" ".join(word.split()), float(value)) for word, value in values.items())
    return head + "".join(f"{word}\t{value:{form}}\n" for word, value in words if word)
