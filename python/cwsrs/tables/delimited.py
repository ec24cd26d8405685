"""CSV and TSV, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..reading import MAX_LINE_BYTES, StrPath, bad_line
from .job import Job

# The header is looked for among this many lines, since a title may stand above it.
_HEADER_LINES = 50
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _as_text(cell: str) -> str:
    """A cell that no spreadsheet opens as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _find(names: Sequence[str], column: str) -> list[int]:
    """Where `column` is among `names`: exactly, or else ignoring case and outer spaces."""
    exact = [index for index, name in enumerate(names) if name == column]
    loose = column.strip().casefold()
    return exact or [index for index, name in enumerate(names) if name.strip().casefold() == loose]


def _find_header(job: Job, path: StrPath, head: list[str], separators: str) -> tuple[int, str]:
    """The header's index in `head`, and the separator that gives it the most columns."""
    rows = [
        (index, separator, next(csv.reader([line], delimiter=separator), []))
        for index, line in enumerate(head)
        for separator in separators
    ]
    named = [row for row in rows if _find(row[2], job.column)]
    if not named:
        cells = ([cell for cell in row if cell] for _, _, row in rows)
        raise job.no_column(path, max(cells, key=len, default=[]))
    index, separator, _ = min(named, key=lambda row: (row[0], -len(row[2])))
    return index, separator


class TableWriter:
    """Adds the column to one file after another, under one header."""

    def __init__(self, job: Job, delimiter: str) -> None:
        self._job, self._delimiter = job, delimiter
        self._names: list[str] | None = None
        self._separator, self._ending = ",", "\n"
        csv.field_size_limit(MAX_LINE_BYTES)

    def add_file(self, path: StrPath, separators: str) -> None:
        """`separators` are the candidates, the likeliest first."""
        job = self._job
        lines = filter(None, job.lines(path, ""))
        head = list(islice(lines, _HEADER_LINES))
        skipped, separator = _find_header(job, path, head, separators)
        rows = _numbered_rows(path, chain(head[skipped:], lines), separator, skipped)
        line, names = next(rows)
        at, *others = _find(names, job.column)
        if others:
            raise bad_line(path, line, f"two columns are named '{job.column}'")
        if job.new_column in names:
            raise bad_line(path, line, f"'{job.new_column}' exists already; choose a --new-column")
        if self._names is None:
            self._names, self._separator = names, separator
            self._ending = "\r\n" if head[skipped].endswith("\r\n") else "\n"
            job.write("".join(head[:skipped]).encode())
            self._write([[*names, _as_text(job.new_column)]])
        elif names != self._names:
            raise bad_line(path, line, "the columns differ from those of the first file")

        def with_text(line: int, row: list[str]) -> tuple[list[str], str | None]:
            if any(row[len(names) :]):
                raise bad_line(path, line, f"{len(row)} cells under {len(names)} columns")
            row = row and (row + [""] * len(names))[: len(names)]
            return row, row[at] if row else None

        for chunk in job.segmented(with_text(line, row) for line, row in rows):
            self._write(row and [*row, self._cell(tokens)] for row, tokens in chunk)

    def _cell(self, tokens: list[Any]) -> str:
        return _as_text(self._delimiter.join(map("/".join, tokens) if self._job.pos else tokens))

    def _write(self, rows: Iterable[list[str]]) -> None:
        lines = []
        for row in rows:
            # With any other ending, older Pythons leave a cell's own CR or LF unquoted.
            line = io.StringIO()
            csv.writer(line, delimiter=self._separator, lineterminator="\r\n").writerow(row)
            lines.append(line.getvalue()[:-2] + self._ending)
        self._job.write("".join(lines).encode())


def _numbered_rows(
    path: StrPath, lines: Iterable[str], separator: str, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cause = f"a cell that starts with a quotation mark must end with one ({error})"
        raise bad_line(path, line, cause) from None
