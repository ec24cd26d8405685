"""A file of words as a table, which dictionaries, stop lists and frequencies are all read from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .._core import Error
from .cells import has_han, kind, to_number
from .columns import columns_of, word_column
from .errors import StrPath, bad_line
from .headers import HEAD_LINES, Row, read_row, rows_below
from .layouts import LONGEST_LINE, STRAY, find_separator, has_fields, header_of, may_divide

# The layout is worked out from about this many lines, spread evenly over the file.
_SAMPLE_LINES = 500
# The most lines that a title takes, or a total and the notes below it.
_MARGIN = 4
_NO_ROW = re.compile(
    r"""\n(?: (?:\#+|//|;+)[ ](?![ ]*\d+(?:[ ]+[a-zA-Z]+)?[ \r]*$) [^\t\n]*  # a comment
            | ```\w* | sep=.? | [|: ]*---[-|: ]*\|[ ]*  # Markdown's lines, and Excel's note
            | (?![ \t]*[,;][ \t]*$) (?:""(?!")|[ \t,;\u3000])+  # an empty row; one comma is a word
         )$""",
    re.MULTILINE | re.VERBOSE,
)
_TIGHT_COMMENT = re.compile(r"\n;+\w[^\t\n;]*$", re.MULTILINE)
_TITLE = re.compile(
    r"[词詞][典表库庫]|[列报報]表|[清名][单單录錄]|[导導]出|[统統][计計]|(?i:dict|list|export|report)"
)
_TOTAL = re.compile(r"((grand )?total|sum|[合总總共][计計和]|[汇匯][总總])[:：]?", re.I)
_JSON = re.compile(r"""\s*[\[{][\s\[{]*["'].*[\]}]\s*""", re.DOTALL)


def _cleaned(lines: Iterable[str]) -> list[str]:
    """The lines, with those that hold no row made blank."""
    text = "\n" + "\n".join(lines)
    # Text that is copied from a web page, or exported at a fixed width, can have these.
    for unseen, plain in ("\ufeff", ""), ("\u200b", ""), ("\0", ""), ("\xa0", " "), ("\u202f", " "):
        text = text.replace(unseen, plain)
    # A Chinese input method types a dictionary's marks at full width.
    text = re.sub(r"！(always|split)\b", r"!\1", text)
    text = _NO_ROW.sub("\n", text)
    if front_matter := re.match(r"\n+---(\n.*){1,50}?\n\.\.\.\n", text):  # as Rime has
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    # Where every line has a semicolon, one at the start follows an empty cell.
    if "\n;" in text and re.search(r"\n[^;\n]+(\n|$)", text):
        text = _TIGHT_COMMENT.sub("\n", text)
    return text.split("\n")[1:]


def _fields(row: Row) -> list[str]:
    return row.cells[0].split(None, 20) if row.separator == " " else row.cells[:HEAD_LINES]


class Table:
    """The rows of a file without its comments, title, header and total. `name` is for errors."""

    def __init__(self, lines: Iterable[str], name: StrPath) -> None:
        self.name, self.lines = name, _cleaned(lines)
        self.is_json = bool(_JSON.fullmatch("".join(self.lines)))
        header = None if self.is_json else header_of(self.lines)
        self.names = header.cells if header and "0" not in header.cells else []
        if header:
            self._remove_header(header)
        filled = [start for start, line in enumerate(self.lines) if line]
        # An odd step does not miss every second line.
        starts = filled[:: len(filled) // _SAMPLE_LINES | 1]
        if header and len(header.cells) > 1:
            self.separator = header.separator
        else:
            self.separator = find_separator([self.lines[at][:LONGEST_LINE] for at in starts])
        if not (header or self.is_json):
            self._remove_title(filled[: 2 * _MARGIN])
        self._remove_total(filled[1:][-_MARGIN:], starts)
        self.sample = [self.row(start) for start in starts if self.lines[start]]
        self.columns = columns_of(map(_fields, self.sample), self.names)
        widths = Counter(len(_fields(row)) for row in self.sample)
        self.width = len(self.names) or min(widths, key=lambda n: (-widths[n], n), default=1)

    def _remove_header(self, header: Row) -> None:
        """Also its copies, and a title, which is short and not of the shape of the rows."""
        line, shape = (
            self.lines[header.start],
            [*map(kind, next(rows_below(self.lines, header), []))],
        )
        above = [start for start in range(header.start) if self.lines[start]]
        for start in above if len(above) <= _MARGIN else ():
            cells = read_row(self.lines, start, header.separator).cells
            if "N" not in shape or list(map(kind, cells)) != shape:
                self.lines[start] = ""
        if len(header.cells) > 1:
            self.lines = ["" if other == line else other for other in self.lines]
        self.lines[header.start : header.end] = [""] * (header.end - header.start)

    def _remove_title(self, starts: list[int]) -> None:
        """With no header below it, a title must show two of three signs."""
        fields = [has_fields(self.lines[start], self.separator) for start in starts]
        size = fields.index(True) if any(fields) else 1
        if 0 < size < min(len(starts), _MARGIN):
            says_so = bool(_TITLE.search(self.lines[starts[0]]))
            signs = says_so + all(fields[size:]) + (not self.lines[starts[size] - 1])
            # Between spaces, any word may lack its fields.
            if signs > 1 and (says_so or self.separator != " "):
                self.lines[: starts[size]] = [""] * starts[size]

    def _remove_total(self, last: list[int], others: list[int]) -> None:
        """The last row with fields, if it is a sum and not the word 合计 with its count."""
        for start in reversed(last):
            cells = _fields(self.row(start))
            label, *sums = list(filter(None, cells)) or [""]
            if _TOTAL.fullmatch(label) and (sums or self.separator != " "):
                columns = columns_of((_fields(self.row(at)) for at in others if at < start), cells)
                is_less = (to_number(c.name) <= to_number(n) for c in columns for n in c.cells)
                if not any(is_less) and all(kind(cell) == "N" for cell in sums):
                    self.lines[start] = ""
            if sums:
                return

    def row(self, start: int) -> Row:
        """A line that lacks the separator is judged by itself. Spaces leave it one cell."""
        line = self.lines[start].strip(" ")
        own = self.separator if may_divide(line, self.separator) else " "
        if own == " " and (stray := STRAY.search(line)):
            # `R,2` or `C:n` may be a word.
            is_clear = (has_han(line) or line.count(stray[0]) > 1) and stray[0] != '"'
            if "\t" in line:
                own = "\t"
            elif re.match(r'"([^"]|"")+"([, ]*$|, *")', line):
                own = ","
            elif (is_clear and has_fields(line, stray[0])) or re.fullmatch(r"\w+[,;]+", line):
                own = stray[0]
        if own == " ":
            return Row(start, start + 1, own, [line.strip()])
        return read_row(self.lines, start, own)

    def rows(self) -> Iterator[Row]:
        end = 0
        for start, line in enumerate(self.lines):
            if line and start >= end and any((row := self.row(start)).cells):
                end = row.end
                yield row

    def cells(self, row: Row, words: int, width: int = 0) -> list[str]:
        """A row's cells. If spaces divide it, the column of `words` takes any that are too many."""
        if row.separator != " " or (self.separator != " " and not width):
            return row.cells
        *before, rest = row.cells[0].split(None, words) or [""]
        after = max((width or self.width) - words - 1, 0)
        return before + rest.rsplit(None, after)

    def word_column(self) -> int:
        try:
            return word_column(self.columns, self.separator)
        except Error as error:
            raise self.error(self.sample[0], str(error)) from None

    def error(self, row: Row, cause: str) -> Error:
        return bad_line(self.name, row.start + 1, cause)
