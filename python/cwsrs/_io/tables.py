"""A file of words as a table, which dictionaries, stop lists and frequencies are all read from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from .._core import Error
from .cells import NULLS, has_han, is_pinyin, kind, role, to_number
from .errors import StrPath, bad_line
from .headers import HEAD_LINES, Row, find_header, head_rows, read_row, rows_below

# The layout is worked out from about this many lines, spread evenly over the file.
_SAMPLE_LINES = 500
# Of a longer line, only so much is looked at for that.
LONGEST_LINE = 4096
_TITLE_LINES = 4
_SEPARATORS = "\t;,，；|、:："
_STRAY = re.compile('[\t;,，；|:："]')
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
_CODE = re.compile(r"[A-Za-z]*[-_]?\d{3}|[*•]$")
_SHORT_CODE = re.compile(r"[A-Z\d_.-]+|[a-z]{1,4}\d*")
_WORD_ROLES = {"stop word": 3, "word": 3, "name": 2, None: 1}


def is_most(answers: Iterable[object]) -> bool:
    votes = list(map(bool, answers))
    return 2 * sum(votes) > len(votes)


def recurs(cells: Sequence[str]) -> bool:
    """Whether values repeat as tags do, and words would not."""
    return 0 < 3 * len(set(cells)) <= 2 * len(cells)


def _is_json(text: str) -> bool:
    return bool(re.match(r"""[\[{][\s\[{]*["']""", text)) and text.endswith(("]", "}"))


def _columns(rows: Iterable[list[str]]) -> list[list[str]]:
    """The cells of each column that have a value."""
    columns = zip_longest(*rows, fillvalue="")
    return [[cell for cell in column if cell.lower() not in NULLS] for column in columns]


def _holds(column: Sequence[str], kinds: str) -> bool:
    return 10 * sum(kind(cell) in kinds for cell in column) > 8 * len(column)


def _cleaned(lines: Iterable[str]) -> list[str]:
    """The lines, with those that hold no row made blank."""
    text = "\n" + "\n".join(lines)
    # Text that is copied from a web page, or exported at a fixed width, can have these.
    for unseen, plain in ("\ufeff", ""), ("\u200b", ""), ("\0", ""), ("\xa0", " "):
        text = text.replace(unseen, plain)
    text = _NO_ROW.sub("\n", text)
    if front_matter := re.match(r"\n+---(\n.*){1,50}?\n\.\.\.\n", text):  # as Rime has
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    # Where every line has a semicolon, one at the start follows an empty cell.
    if "\n;" in text and re.search(r"\n[^;\n]+(\n|$)", text):
        text = _TIGHT_COMMENT.sub("\n", text)
    return text.split("\n")[1:]


def _may_divide(line: str, separator: str) -> bool:
    return separator in line and not (separator == "|" and "!split" in line)


def _has_fields(line: str, separator: str) -> bool:
    """Whether the line is a word and a count or tag, and not a proverb, a time or `云图 1,000`."""
    if not _may_divide(line, separator):
        return False
    line = re.sub(r"(?<=[^\s,]\s)\d+(,\d+)+(?!\S)", "0", line[:LONGEST_LINE])
    kinds = "".join(kind(cell) for cell in read_row([line], 0, separator).cells if cell)
    return bool(re.search(r"C[NK]|NK|KN|^[TWK]N$|^[TW]K$", kinds))


def _separator(lines: list[str]) -> str:
    """That of most of these lines, which have no header. A space stands for none too."""
    if is_most("\t" in line for line in lines):
        return "\t"
    lines = [line for line in lines if "\t" not in line]
    for separator in _SEPARATORS:
        if 3 * sum(_has_fields(line, separator) for line in lines) > len(lines):
            return separator
    plain = [line for line in lines if kind(line.strip()) != "N" and not _has_fields(line, " ")]
    for separator in _SEPARATORS:
        rows = [line.split(separator) for line in plain if _may_divide(line, separator)]
        # Chinese punctuation stands in proverbs too, so it takes more to show a column.
        if separator not in ",;|" and not recurs([row[1] for row in rows]):
            rows = [row for row in rows if len(row) > 2 or kind(row[0]) + kind(row[1]) == "NC"]
        if 2 * len(rows) > len(lines):
            return separator
    return " "


def _is_header(lines: list[str], row: Row, in_doubt: bool) -> bool:
    """Whether the row has usual names, or is unlike the rows below it."""
    names, first = list(filter(None, row.cells)), not any(lines[: row.start])
    is_misread = row.separator == " " and _STRAY.search(lines[row.start])
    if not names or is_misread or (in_doubt and not all(map(role, names))):
        return False
    if len(row.cells) > 1 and names == list(map(str, range(len(names)))):  # as pandas numbers them
        return first and row.separator != " " and (len(names) > 1 or not row.cells[0])
    if "N" in map(kind, names) or (len(row.cells) == 1 and not (first and role(names[0]))):
        return False
    below = [cells for cells in islice(rows_below(lines, row), 20) if cells != row.cells]
    pairs = list(zip(row.cells, _columns(below), strict=False))
    if len(row.cells) == 1:  # 关键词 may as well be the first word
        over_chinese = is_most(has_han(cells[0]) for cells in below)
        return role(names[0]) == "stop word" or (names[0].isascii() and over_chinese)
    wide = 0 < len(below) <= 2 * sum(len(cells) > 1 for cells in below)
    if all(map(role, names)):
        return wide or first
    is_title = any(len(cells) > 1 and all(map(role, cells)) for cells in below[:_TITLE_LINES])
    is_data = any(n in column or (kind(n) == "K" and _holds(column, "K")) for n, column in pairs)
    if is_title or is_data or not wide:
        return False
    # `张三,name` and `云图,NaN` are entries, so a name must be in the script of those beside it.
    fitting = [name for name in names if has_han(name) or "".join(names).isascii()]
    numbers = [name for name, column in pairs if set(map(kind, column)) == {"N"}]
    usual = any(map(role, fitting)) or any(map(role, numbers))
    if row.separator == " ":
        return any(map(role, numbers))
    odd = (name for name in numbers if name in fitting and name.lower() not in NULLS)
    return (
        usual
        or any(re.fullmatch(r"\D+", name) and kind(name) != "K" for name in odd)
        or all(name.isascii() and _holds(column, "CN") for name, column in pairs)
    )


class Table:
    """The rows of a file without its comments, title, header and total. `name` is for errors.

    A line that lacks the separator is judged by itself, and is one cell if only spaces divide it.
    """

    def __init__(self, lines: Iterable[str], name: StrPath) -> None:
        self.name, self.lines = name, _cleaned(lines)
        self.names: list[str] = []
        self.is_json = _is_json("".join(self.lines).strip())
        head = [line[:LONGEST_LINE] for line in self.lines[: 0 if self.is_json else 2 * HEAD_LINES]]
        found = "".join(s for s in _SEPARATORS if any(s in line for line in head))
        header = find_header(head_rows(head, found + " "), lambda *row: _is_header(head, *row))
        if header:
            self._remove_header(header)
        filled = [index for index, line in enumerate(self.lines) if line]
        # An odd step does not miss every second line.
        starts = filled[:: len(filled) // _SAMPLE_LINES | 1]
        if header and len(header.cells) > 1:
            self.separator = header.separator
        else:
            self.separator = _separator([self.lines[start][:LONGEST_LINE] for start in starts])
        if not (header or self.is_json):
            self._remove_title(filled[: 2 * _TITLE_LINES])
        self._remove_total(filled[1:][-_TITLE_LINES:], starts)
        self.sample = [self.row(start) for start in starts if self.lines[start]]
        self.columns = _columns(map(self._fields, self.sample))
        widths = Counter(len(self._fields(row)) for row in self.sample)
        self.width = len(self.names) or min(widths, key=lambda n: (-widths[n], n), default=1)
        self.roles = [role(name) for name, _ in zip_longest(self.names, self.columns, fillvalue="")]

    def _remove_header(self, header: Row) -> None:
        line = self.lines[header.start]
        self.names = [] if "0" in header.cells else header.cells
        # A title is short, and has no counts where a table that was joined on above would.
        kinds = list(map(kind, next(rows_below(self.lines, header), [])))
        above = [start for start in range(header.start) if self.lines[start]]
        for start in above if len(above) <= _TITLE_LINES else ():
            cells = read_row(self.lines, start, header.separator).cells
            if "N" not in kinds or list(map(kind, cells)) != kinds:
                self.lines[start] = ""
        if len(header.cells) > 1:
            self.lines = ["" if other == line else other for other in self.lines]
        self.lines[header.start : header.end] = [""] * (header.end - header.start)

    def _remove_title(self, starts: list[int]) -> None:
        """With no header below it, a title must show two of three signs."""
        fields = [_has_fields(self.lines[start], self.separator) for start in starts]
        size = fields.index(True) if any(fields) else 1
        if 0 < size < min(len(starts), _TITLE_LINES):
            lacks_fields, says_so = all(fields[size:]), _TITLE.search(self.lines[starts[0]])
            stands_apart = not self.lines[starts[size] - 1]
            if (says_so and (lacks_fields or stands_apart)) or (
                lacks_fields and stands_apart and self.separator != " "
            ):
                self.lines[: starts[size]] = [""] * starts[size]

    def _remove_total(self, last: list[int], others: list[int]) -> None:
        """The last row with fields, if it is a sum and not the word 合计 with its count."""
        for start in reversed(last):
            cells = self._fields(self.row(start))
            label, *sums = list(filter(None, cells)) or [""]
            if _TOTAL.fullmatch(label) and (sums or self.separator != " "):
                columns = _columns(self._fields(self.row(at)) for at in others if at < start)
                pairs = ((a, b) for a, column in zip(cells, columns, strict=False) for b in column)
                exceeded = any(to_number(own) <= to_number(other) for own, other in pairs)
                if not exceeded and all(kind(cell) == "N" for cell in sums):
                    self.lines[start] = ""
            if sums:
                return

    def row(self, start: int) -> Row:
        line = self.lines[start].strip(" ")
        own = self.separator if _may_divide(line, self.separator) else " "
        if own == " " and (stray := _STRAY.search(line)):
            # `R,2` or `C:n` may be a word.
            is_clear = (has_han(line) or line.count(stray[0]) > 1) and stray[0] != '"'
            if "\t" in line:
                own = "\t"
            elif re.match(r'"([^"]|"")+"([, ]*$|, *")', line):
                own = ","
            elif (is_clear and _has_fields(line, stray[0])) or re.fullmatch(r"\w+[,;]+", line):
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

    def _fields(self, row: Row) -> list[str]:
        return row.cells[0].split(None, 20) if row.separator == " " else row.cells[:HEAD_LINES]

    def cells(self, row: Row, words: int, width: int = 0) -> list[str]:
        """A row's cells. If spaces divide it, the column of `words` takes any that are too many."""
        if row.separator != " " or (self.separator != " " and not width):
            return row.cells
        *before, rest = row.cells[0].split(None, words) or [""]
        after = max((width or self.width) - words - 1, 0)
        return before + rest.rsplit(None, after)

    def holds(self, column: int, kinds: str) -> bool:
        """Whether nearly all of a column's values are of these kinds; see `cells.kind`."""
        return column < len(self.columns) and _holds(self.columns[column], kinds)

    def _holds_codes(self, column: int, words: int) -> bool:
        """Whether it has tags, pinyin or codes. Before a space, `5G` starts a phrase."""
        cells, short = self.columns[column], self.separator != " "
        if self.holds(column, "K") or is_most(map(is_pinyin, cells, self.columns[words])):
            return True
        return all(_CODE.match(c) or (short and _SHORT_CODE.fullmatch(c)) for c in cells)

    def word_column(self, spaced_too: bool = False) -> int:
        """The column that the header names, or else the first, unless another plainly has them."""
        filled = [
            at for at, column in enumerate(self.columns) if column or self.roles[at] == "word"
        ]
        ranks = {at: _WORD_ROLES.get(self.roles[at], 0) for at in filled}
        best = [at for at in filled if ranks[at] == max(ranks.values())]
        texts = [at for at in best if not self.holds(at, "NK")] or best or [0]
        if best and self.names and not ranks[texts[0]] and self.holds(texts[0], "N"):
            raise self.error(self.sample[0], "no column holds words")
        chinese = [
            at
            for at in texts[: len(filled)]
            if 3 * sum(kind(cell) == "C" for cell in self.columns[at]) > len(self.sample)
            and not recurs(self.columns[at])
        ]
        if not self.names and self.separator == " ":
            if spaced_too and self.holds(0, "N") and texts[0] == 1:
                return 1
            return 1 if chinese[:1] == [1] and self._holds_codes(0, 1) else 0
        if not chinese or chinese[0] == filled[0]:
            return (chinese or texts)[0]
        # Chinese after a Latin word is its tag, unless it is too long for one.
        as_tags = self.separator == "\t" or is_most(len(c) < 4 for c in self.columns[chinese[0]])
        is_latin = texts[0] == filled[0] and not (self.names or self.holds(texts[0], "C"))
        if is_latin and as_tags and not self._holds_codes(texts[0], chinese[0]):
            return texts[0]
        if len(chinese) > 1 and self.names[chinese[0] : chinese[0] + 1] != ["name"]:
            cause = f"columns {chinese[0] + 1} and {chinese[1] + 1} may both hold the words"
            raise self.error(self.sample[0], f"{cause}; name one `word` in a header")
        return chinese[0]

    def error(self, row: Row, cause: str) -> Error:
        return bad_line(self.name, row.start + 1, cause)
