"""`--column`: the head of each table is read here, and its rows by the core."""

import csv
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from .._core import Error
from .._io.headers import HEAD_LINES, Row, find_header, head_rows, rows_below
from .._io.reading import MAX_LINE_BYTES, Blocks, bad_line, display_name

# What the core needs for a file's rows: their blocks, their first line's number, and the layout.
Rows = tuple[Blocks, int, dict[str, object]]

# Per kind of table, the separators that it may have, the likeliest first.
_SEPARATORS = {"csv": ",;\t|", "tsv": "\t", "tsv-unquoted": "\t"}
_KINDS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".tab": "tsv"}
# A field that none of this many first lines has is taken for a mistake.
_PATIENCE = 10_000
_LINE = re.compile(rb"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
# A longer line is no header, and is left to the core, which reads it in little memory.
_LONGEST_HEADER = 1 << 20
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*%?")


def table_kind(files: list[str], given: str | None) -> str:
    suffixes = (Path(file.lower().removesuffix(".gz")).suffix for file in files)
    found = {given or _KINDS.get(suffix, "csv") for suffix in suffixes}
    if len(found) > 1:
        raise Error("the files are tables of different kinds; give each kind by itself")
    return found.pop()


def _find_column(names: list[str], column: str) -> list[int]:
    """Where `column` is among `names`: exactly, or else ignoring case, spaces and line breaks."""
    loose = ["".join(name.split()).casefold() for name in [*names, column]]
    exact = [index for index, name in enumerate(names) if name == column]
    return exact or [index for index, name in enumerate(loose[:-1]) if name == loose[-1]]


def _no_column(path: str, column: str, names: list[str]) -> Error:
    listed = ", ".join(" ".join(name.split()) for name in names) or "none"
    return Error(f"{display_name(path)}: no column '{column}'; its columns are: {listed}")


class JsonTable:
    def __init__(self, column: str, new_column: str) -> None:
        self._column, self._new_column = column, new_column

    def _blocks_until_field(self, path: str, blocks: Blocks) -> list[bytes]:
        """The first blocks, as far as a line that has the field or that the core will refuse."""
        held: list[bytes] = []
        names: dict[str, None] = {}
        count = 0
        for block in filter(None, blocks):
            held.append(block)
            for line in _LINE.finditer(block):
                if line.end() - line.start() > _LONGEST_HEADER:
                    return held
                if line[0].isspace():
                    continue
                count, record = count + 1, None
                with suppress(ValueError, RecursionError):
                    # Python refuses very long integers, and no number's value matters here.
                    record = json.loads(line[0].decode().strip() or "{}", parse_int=float)
                if not isinstance(record, dict) or self._column in record:
                    return held
                names |= dict.fromkeys(record)
                if count >= _PATIENCE:
                    raise _no_column(path, self._column, list(names))
        if count:
            raise _no_column(path, self._column, list(names))
        return held

    def read_head(self, path: str, blocks: Blocks) -> Rows:
        layout = {"name": "json table", "column": self._column, "new_column": self._new_column}
        return _replay(self._blocks_until_field(path, blocks), blocks), 1, dict(layout)


def _replay(held: list[bytes], rest: Blocks) -> Blocks:
    """The held blocks, each let go as it is given, and then the rest."""
    return chain((held.pop(0) for _ in range(len(held))), rest)


class DelimitedTable:
    """Adds the column to one file after another, under one header."""

    def __init__(
        self,
        column: str,
        new_column: str,
        kind: str,
        insisted: bool,
        write: Callable[[bytes], object],
    ) -> None:
        self._column, self._new_column, self._kind = column, new_column, kind
        self._write = write
        self._quoting = kind != "tsv-unquoted"
        # Only a user who has said `csv` is taken to be sure that tabs come with quoted cells.
        self._doubts_quotes = self._quoting and not (insisted and kind == "csv")
        self._first: Row | None = None
        self._ending = "\n"
        csv.field_size_limit(MAX_LINE_BYTES)

    def _is_header(self, lines: list[str], row: Row, in_doubt: bool) -> bool:
        """Whether it names the column. Under a row as wide, it must be unlike those below it."""
        found = _find_column(row.cells, self._column)
        if not (found and in_doubt):
            return bool(found)
        below, at = list(rows_below(lines, row, self._quoting)), found[0]
        if not below or any(row.cells[at] in cells[at : at + 1] for cells in below):
            return False
        pairs = zip(row.cells, below[0], strict=False)
        return not any(all(map(_NUMBER.fullmatch, pair)) for pair in pairs)

    def _may_change(self, lines: list[str], header: Row) -> bool:
        """Whether more lines may end a quoted name, or show that a lone one is a title."""
        is_open = self._quoting and any(name.startswith('"') for name in header.cells)
        is_lone = header.width == 1 < len(header.cells)
        return is_open or (is_lone and not any(rows_below(lines, header, self._quoting)))

    def _read_header(self, path: str, blocks: Blocks) -> tuple[Row, list[str], list[bytes]]:
        """The header, the lines up to its end, and the blocks of what was read after those."""
        held: list[bytes] = []
        lines: list[str] = []
        head = partial(head_rows, lines, _SEPARATORS[self._kind], self._quoting)
        header, full = None, False
        for block in filter(None, blocks):
            held.append(block)
            for line in _LINE.finditer(block):
                if full := len(lines) == 2 * HEAD_LINES or line.end() > _LONGEST_HEADER:
                    break
                lines.append(line[0].decode())
            header = find_header(head(), partial(self._is_header, lines))
            if full or (header and not self._may_change(lines, header)):
                break
        if header is None:
            widest = max(([*filter(None, rows[0].cells)] for rows in head()), key=len, default=[])
            raise _no_column(path, self._column, widest)
        taken = len("".join(lines[: header.end]).encode())
        while held and taken >= len(held[0]):
            taken -= len(held.pop(0))
        return header, lines[: header.end], [*(block[taken:] for block in held[:1]), *held[1:]]

    def _write_header(self, lines: list[str], separator: str) -> None:
        self._ending = "\r\n" if lines[-1].endswith("\r\n") else "\n"
        name = self._new_column if self._quoting else " ".join(self._new_column.split())
        if name.lstrip(' "').startswith(tuple("=+-@＝＋－＠")):
            name = f"'{name}"
        if self._quoting and any(character in name for character in ',;\t|"\r\n'):
            name = '"' + name.replace('"', '""') + '"'
        text = "".join(lines).rstrip("\r\n")
        self._write(f"{text}{separator}{name}{self._ending}".encode())

    def read_head(self, path: str, blocks: Blocks) -> Rows:
        header, lines, held = self._read_header(path, blocks)
        found, line = _find_column(header.cells, self._column), header.start + 1
        if len(found) != 1:
            raise bad_line(path, line, f"the header must name '{self._column}' once")
        if self._new_column in header.cells:
            raise bad_line(
                path, line, f"'{self._new_column}' exists already; choose a --new-column"
            )
        if self._first is None:
            self._first = header
            self._write_header(lines, header.separator)
        elif (self._first.cells, self._first.separator) != (header.cells, header.separator):
            raise bad_line(path, line, "the columns differ from those of the first file")
        advice = "if no cell is quoted, say --input-format tsv-unquoted, and otherwise csv"
        layout: dict[str, object] = {
            "name": "delimited table",
            "separator": header.separator,
            "quoting": self._quoting,
            "columns": len(header.cells),
            "column": found[0],
            "ending": self._ending,
            "advice": advice if self._doubts_quotes and header.separator == "\t" else None,
        }
        return _replay(held, blocks), header.end + 1, layout
