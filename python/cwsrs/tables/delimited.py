"""CSV and TSV, as spreadsheets save them. The new cell is put after each row's own text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from .._io.reading import MAX_LINE_BYTES, StrPath, bad_line
from .job import Job

# Per kind of table, the separators that it may have, the likeliest first.
SEPARATORS = {"csv": ",;\t|", "tsv": "\t", "tsv-unquoted": "\t"}
# The header is looked for among this many lines, since a title may stand above it.
_HEADER_LINES = 50
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _find(names: Sequence[str], column: str) -> list[int]:
    """Where `column` is among `names`: exactly, or else ignoring case and outer spaces."""
    exact = [index for index, name in enumerate(names) if name == column]
    loose = column.strip().casefold()
    return exact or [index for index, name in enumerate(names) if name.strip().casefold() == loose]


def _find_header(job: Job, path: StrPath, head: list[str], separators: str) -> tuple[int, str]:
    """The header's index in `head`, and the separator that gives it the most columns."""
    widest: list[str] = []
    for index, line in enumerate(head):
        rows = {
            s: list(filter(None, next(csv.reader([line], delimiter=s), []))) for s in separators
        }
        # Below a row as wide as itself, the name would be a value and not a header.
        named = [
            s
            for s, row in rows.items()
            if _find(row, job.column) and not 1 < len(widest) >= len(row)
        ]
        if named:
            return index, max(named, key=lambda separator: len(rows[separator]))
        widest = max([widest, *rows.values()], key=len)
    raise job.no_column(path, widest)


class TableWriter:
    """Adds the column to one file after another, under one header."""

    def __init__(self, job: Job, kind: str, delimiter: str) -> None:
        self._job, self._kind, self._delimiter = job, kind, delimiter
        self._header: tuple[list[str], str] | None = None
        self._ending = "\n"
        csv.field_size_limit(MAX_LINE_BYTES)

    def add_file(self, path: StrPath) -> None:
        job = self._job
        lines = filter(None, job.lines(path, ""))
        head = list(islice(lines, _HEADER_LINES))
        skipped, separator = _find_header(job, path, head, SEPARATORS[self._kind])
        rows = self._rows(path, chain(head[skipped:], lines), separator, skipped)
        line, header, names = next(rows)
        found = _find(names, job.column)
        if len(found) != 1:
            raise bad_line(path, line, f"the header must name '{job.column}' once")
        at = found[0]
        if job.new_column in names:
            raise bad_line(path, line, f"'{job.new_column}' exists already; choose a --new-column")
        if self._header is None:
            self._header = names, separator
            self._ending = "\r\n" if head[skipped].endswith("\r\n") else "\n"
            added = self._cell(job.new_column, separator)
            job.write("".join([*head[:skipped], header, added, self._ending]).encode())
        elif self._header != (names, separator):
            raise bad_line(path, line, "the columns differ from those of the first file")

        def aligned(line: int, text: str, row: list[str]) -> tuple[str, str | None]:
            """The row's text with as many cells as the header, and the value to segment."""
            spare = len(row) - len(names)
            if spare > 0 and not text.endswith(separator * spare):
                raise bad_line(path, line, f"{len(row)} cells under {len(names)} columns")
            if not row:
                return text, None
            return text[:-spare] if spare > 0 else text + separator * -spare, "".join(
                row[at : at + 1]
            )

        for chunk in job.segmented(aligned(*row) for row in rows):
            texts = (
                text if tokens is None else text + self._cell(self._join(tokens), separator)
                for text, tokens in chunk
            )
            job.write(self._ending.join([*texts, ""]).encode())

    def _join(self, tokens: list[Any]) -> str:
        return self._delimiter.join(map("/".join, tokens) if self._job.pos else tokens)

    def _cell(self, value: str, separator: str) -> str:
        """The separator and `value`, written so that no spreadsheet opens it as a formula."""
        if self._kind == "tsv-unquoted":
            value = " ".join(value.split())
        # A spreadsheet would take a quotation mark of an unquoted file off the value.
        bare = value.lstrip(' "' if self._kind == "tsv-unquoted" else None)
        if bare.startswith(_FORMULA_STARTS):
            value = f"'{value}"
        if self._kind != "tsv-unquoted" and any(char in value for char in ',;\t|"\r\n'):
            value = '"' + value.replace('"', '""') + '"'
        return separator + value

    def _rows(
        self, path: StrPath, lines: Iterable[str], separator: str, skipped: int
    ) -> Iterator[tuple[int, str, list[str]]]:
        """Each row's first line, its text without the ending, and its values."""
        taken: list[str] = []

        def taking() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        quoting: Any = csv.QUOTE_NONE if self._kind == "tsv-unquoted" else csv.QUOTE_MINIMAL
        line = skipped + 1
        try:
            for row in csv.reader(taking(), delimiter=separator, quoting=quoting, strict=True):
                yield line, "".join(taken).rstrip("\r\n"), row
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            cause = f"a cell that starts with a quotation mark must end with one ({error})"
            advice = "; if no cell is quoted, say --input-format tsv-unquoted" * (separator == "\t")
            raise bad_line(path, line, cause + advice) from None
