"""Formats with a word or a character a line: CoNLL-U and BMES."""

import re
from collections.abc import Iterator

from .sentence import FormatError, Lines, Sentence, quoted

BMES_LINE = re.compile(r"\s*(\S)\s+([BMIES])(?:[-_](\S+))?\s*", re.IGNORECASE)
_UPOS, _XPOS = 3, 4


def _conllu_sentence(rows: list[list[str]], line: int, column: str | None) -> Sentence:
    has_xpos = any(row[_XPOS] != "_" for row in rows)
    index = _XPOS if column == "xpos" or (column is None and has_xpos) else _UPOS
    tags = [row[index] for row in rows]
    # `_` is "no tag", except as the tag of the word `_`.
    tagged = all(tag and (tag != "_" or row[1] == "_") for tag, row in zip(tags, rows, strict=True))
    return Sentence(["".join(row[1].split()) for row in rows], tags if tagged else None, line=line)


def read_conllu(lines: Lines, column: str | None = None) -> Iterator[Sentence]:
    """`column` is `upos` or `xpos`; by default XPOS where a sentence has it."""
    rows: list[list[str]] = []
    first_line = 0
    for number, line in lines:
        fields = [field.strip() for field in line.strip().split("\t")]
        if fields == [""] or fields[0].startswith("#"):
            continue
        if len(fields) != 10:
            raise FormatError(number, f"expected 10 fields between tabs, found {len(fields)}")
        if re.fullmatch(r"\d+[-.]\d+", fields[0]):  # a multiword token or an empty node
            continue
        if fields[0] == "1" and rows:
            yield _conllu_sentence(rows, first_line, column)
            rows = []
        if fields[0] != str(len(rows) + 1) or not fields[1]:
            raise FormatError(number, f"expected word {len(rows) + 1}, found {quoted(line)}")
        first_line = first_line if rows else number
        rows.append(fields)
    if rows:
        yield _conllu_sentence(rows, first_line, column)


def write_conllu(sentence: Sentence, column: str | None = None) -> str:
    rows = [f"# text = {''.join(sentence.words)}"]
    for index, word in enumerate(sentence.words):
        fields = [str(index + 1), word, *"_______", "SpaceAfter=No"]
        if sentence.tags:
            fields[_UPOS if column == "upos" else _XPOS] = sentence.tags[index]
        rows.append("\t".join(fields))
    return "\n".join(rows) + "\n\n"


def read_bmes(lines: Lines) -> Iterator[Sentence]:
    words: list[str] = []
    tags: list[str] = []
    unfinished: list[str] = []
    first_line = number = 0

    def sentence() -> Iterator[Sentence]:
        if unfinished:
            raise FormatError(number, f"the word {quoted(''.join(unfinished))} has no E")
        if words:
            yield Sentence(words, tags if len(tags) == len(words) else None, line=first_line)

    for number, line in lines:
        if not line.strip():
            yield from sentence()
            words, tags = [], []
            continue
        # A space or a byte order mark that was tagged as if it were a word.
        if line[0].isspace() and line.strip().upper() == "S":
            continue
        if not (found := BMES_LINE.fullmatch(line)):
            raise FormatError(number, f"expected a character and B, M, E or S: {quoted(line)}")
        character, position, tag = found[1], found[2].upper(), found[3]
        if (position in "BS") == bool(unfinished):
            where = "inside a word" if unfinished else "with no B before it"
            raise FormatError(number, f"{position} comes {where}")
        first_line = first_line if words or unfinished else number
        unfinished.append(character)
        if position in "ES":
            words.append("".join(unfinished))
            tags += [tag] if tag else []
            unfinished.clear()
    yield from sentence()


def write_bmes(sentence: Sentence) -> str:
    rows = []
    for index, word in enumerate(sentence.words):
        tag = f"-{sentence.tags[index]}" if sentence.tags else ""
        positions = "S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E"
        rows += [
            f"{char}\t{position}{tag}\n" for char, position in zip(word, positions, strict=True)
        ]
    return "".join(rows) + "\n"
