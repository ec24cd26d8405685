"""Clearing a dictionary of what is no entry: headers, comments and what exports leave behind."""

import re
from collections.abc import Iterable

from .layouts import cells, is_most, sample, separated_row

# Text that is copied from a web page, or exported at a fixed width, can have these around it.
_INVISIBLE = re.compile(r"^[\ufeff\u200b\0]+|[\ufeff\u200b\0](?![^\s,;])")
# A comment, the fence around a block of Markdown, or Excel's note of the separator.
_NO_ENTRY = re.compile(r"(#+|//) +\D|```\w*$|sep=.?$")

# The header is looked for among this many lines, since a title may stand above it.
_HEADER_LINES = 10
_WORD_COLUMNS = re.compile(r"(key)?words?|terms?|tokens?|(单|單|关键|關鍵)?[词詞][语語汇彙条條]?")
_OTHER_COLUMNS = re.compile(
    r"id|index|freq(uency)?|count|weight|tag|pos|flag|nature|pinyin"
    r"|序[号號]|[词詞][频頻性]|[频頻][次率数數]|[权權]重|拼音|[备備][注註]"
)


def is_empty(line: str) -> bool:
    """Whether it is blank, a comment or a spreadsheet's empty row. One comma is a word."""
    text = line.strip()
    if len(text) > 1 and not text.strip(' \t,;"'):
        return True
    return not text or ("\t" not in line and bool(_NO_ENTRY.match(text)))


def visible(line: str) -> str:
    """The line without invisible characters around its fields, and with plain spaces."""
    return line if line.isprintable() else _INVISIBLE.sub("", line).replace("\xa0", " ")


def _words_first(lines: list[str], separator: str, column: int) -> list[str]:
    """The rows with tabs between their cells, and those before `column` moved to the end."""
    rows = (cells(visible(line), separator) for line in lines)
    return ["\t".join([*row[column:], *row[:column], ""]) if row[column:] else "" for row in rows]


def _without_header(lines: list[str]) -> list[str]:
    """The lines with a header such as `id,word,freq` and any title blanked, and the words first."""
    for index, line in enumerate(map(visible, lines[:_HEADER_LINES])):
        separator = next((s for s in "\t,;，|" if s in line), " ")
        if index and separator == " " and line.isascii():
            continue  # below the first line, `word count` is a phrase
        names = [name.lower() for name in cells(line, separator)]
        words = [column for column, name in enumerate(names) if _WORD_COLUMNS.fullmatch(name)]
        if words and any(map(_OTHER_COLUMNS.fullmatch, names)):
            entries_above = [row if separated_row(row, separator) else "" for row in lines[:index]]
            rows = [*entries_above, "", *lines[index + 1 :]]
            return _words_first(rows, separator, words[0]) if words[0] else rows
    return lines


def _without_empty_columns(lines: list[str]) -> list[str]:
    """The lines of a sheet whose first columns were left empty, without those."""
    some = [line for line in map(visible, sample(lines)) if not is_empty(line)]
    for separator in "\t,;":
        if is_most(line[0] == separator for line in some):
            return [visible(line).lstrip(separator) for line in lines]
    return lines


def tidy(lines: Iterable[str]) -> list[str]:
    """The lines, each in its place so that errors can name it."""
    return _without_empty_columns(_without_header(list(lines)))
