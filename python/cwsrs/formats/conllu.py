"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..tags import universal
from .sentence import FormatError, Lines, Sentence, quoted

_ID, _FORM, _UPOS, _XPOS, _MISC = 0, 1, 3, 4, 9
_COLUMNS = 10
_NO_SPACE = "SpaceAfter=No"
_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_MULTIWORD_OR_EMPTY = re.compile(r"\d+[-.]\d+")
# Two words that meet with such characters would run into one without a space.
_NEEDS_SPACE = re.compile(r"[A-Za-z]{2}|[0-9]{2}")

_Row = list[str]


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _tags(rows: list[_Row], column: str | None) -> list[str] | None:
    has_xpos = any(row[_XPOS] != "_" for row in rows)
    index = _XPOS if column == "xpos" or (column is None and has_xpos) else _UPOS
    # `_` is "no tag", except as the tag of the word `_`.
    tagged = all(row[index] and (row[index] != "_" or row[_FORM] == "_") for row in rows)
    return [row[index] for row in rows] if tagged else None


def _likely_text(words: Sequence[str]) -> str:
    """The text of words whose spacing is unknown: Chinese has no spaces, but `New York` has."""
    gaps = (
        " " if _NEEDS_SPACE.fullmatch(a[-1:] + b[:1]) else "" for a, b in pairwise(["", *words])
    )
    return "".join(gap + word for gap, word in zip(gaps, words, strict=True))


def _text_of_rows(rows: list[_Row]) -> str:
    # Many Chinese files never say SpaceAfter=No, and do not mean a space after every word.
    if not any(_NO_SPACE in row[_MISC] for row in rows):
        return _likely_text([row[_FORM] for row in rows])
    return "".join(row[_FORM] + ("" if _NO_SPACE in row[_MISC] else " ") for row in rows).rstrip()


def _sentence(rows: list[_Row], text: str, line: int, column: str | None) -> Sentence:
    words = [_without_spaces(row[_FORM]) for row in rows]
    if _without_spaces(text) != "".join(words):
        text = _text_of_rows(rows)
    return Sentence(words, _tags(rows, column), line=line, text=text)


def read_conllu(lines: Lines, column: str | None = None) -> Iterator[Sentence]:
    """`column` is `upos` or `xpos`; by default XPOS where a sentence has it."""
    rows: list[_Row] = []
    text = next_text = ""
    first_line = 0
    for number, line in lines:
        line = line.strip()
        if not line or line[0] == "#":
            if comment := _TEXT_COMMENT.match(line):
                next_text = comment[1].strip()
            continue
        row = [field.strip() for field in line.split("\t")]
        if len(row) != _COLUMNS:
            raise FormatError(number, f"expected {_COLUMNS} fields between tabs, found {len(row)}")
        if _MULTIWORD_OR_EMPTY.fullmatch(row[_ID]):
            continue
        if row[_ID] == "1":
            if rows:
                yield _sentence(rows, text, first_line, column)
            rows, text, next_text, first_line = [], next_text, "", number
        if row[_ID] != str(len(rows) + 1) or not row[_FORM]:
            raise FormatError(number, f"expected word {len(rows) + 1}, found {quoted(line)}")
        rows.append(row)
    if rows:
        yield _sentence(rows, text, first_line, column)


def _text_to_write(sentence: Sentence) -> str:
    text = sentence.text
    if text is None or _without_spaces(text) != _without_spaces("".join(sentence.words)):
        text = _likely_text(sentence.words)
    # Tabs and line breaks are the format's own.
    return re.sub(r"\s", " ", text).strip()


def _forms(sentence: Sentence, text: str) -> Iterator[tuple[str, bool]]:
    """Each word as it stands in `text`, with any spaces inside it, and whether one follows."""
    offsets = [offset for offset, character in enumerate(text) if character != " "]
    done = 0
    for word in sentence.words:
        if not (length := len(_without_spaces(word))):
            raise FormatError(sentence.line, "the format cannot hold a blank word")
        start, end = offsets[done], offsets[done + length - 1] + 1
        yield text[start:end], text.startswith(" ", end)
        done += length


def write_conllu(sentence: Sentence, sent_id: int = 1, column: str | None = None) -> str:
    """The tags go to XPOS and their universal ones to UPOS, unless `column` is `upos`."""
    text = _text_to_write(sentence)
    lines = [f"# sent_id = {sent_id}", f"# text = {text}"]
    for index, (form, spaced) in enumerate(_forms(sentence, text)):
        row = ["_"] * _COLUMNS
        row[_ID], row[_FORM], row[_MISC] = str(index + 1), form, "_" if spaced else _NO_SPACE
        if sentence.tags and column == "upos":
            row[_UPOS] = sentence.tags[index]
        elif sentence.tags:
            row[_UPOS], row[_XPOS] = universal(sentence.tags[index]), sentence.tags[index]
        lines.append("\t".join(row))
    return "\n".join(lines) + "\n\n"
