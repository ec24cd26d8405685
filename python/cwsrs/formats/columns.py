"""Formats with a word or a character a line, and a blank line after each sentence."""

import re
from collections.abc import Iterator

from .sentence import FormatError, Line, Lines, Sentence, paragraphs, quoted

# A character, its position in its word, and perhaps the word's tag: `北 B-ns`.
CHARACTER_LINE = re.compile(r"\s*(\S)\s+([BMIESO])(?:[-_](\S+))?\s*", re.IGNORECASE)
ENTITIES = "the tags mark named entities, which do not say where the other words end"

_Character = tuple[int, str, str, str | None]  # the line's number, and its three parts


def _word_and_tag(number: int, line: str) -> list[str]:
    """One field or two. Where there is a tab, spaces separate nothing and are removed."""
    fields = line.split()
    if len(fields) > 2 and "\t" in line.strip():
        fields = ["".join(field.split()) for field in line.split("\t") if field.strip()]
    if len(fields) > 2:
        raise FormatError(number, f"expected a word and its tag: {quoted(line)}")
    return fields


def read_vertical(lines: Lines) -> Iterator[Sentence]:
    """A word a line. Either every word has a tag after it, or none has."""
    width = 0
    for paragraph in paragraphs(lines):
        rows = [_word_and_tag(number, line) for number, line in paragraph]
        width = width or len(rows[0])
        for (number, line), row in zip(paragraph, rows, strict=True):
            if len(row) != width:
                raise FormatError(number, f"only some words have tags: {quoted(line)}")
        tags = [row[1] for row in rows] if width == 2 else None
        yield Sentence([row[0] for row in rows], tags, line=paragraph[0][0])


def _characters(paragraph: list[Line], expected: str) -> Iterator[_Character]:
    for number, line in paragraph:
        if found := CHARACTER_LINE.fullmatch(line):
            yield number, found[1], found[2].upper(), found[3]
        # A space may have been tagged as if it were a word.
        elif not (line[0].isspace() and line.strip().upper() in ("S", "B", "O")):
            raise FormatError(number, f"expected a character and {expected}: {quoted(line)}")


def _sentence(words: list[list[_Character]]) -> Iterator[Sentence]:
    if words:
        texts = ["".join([character[1] for character in word]) for word in words]
        tags = [tag for word in words if (tag := word[-1][3])]
        yield Sentence(texts, tags if len(tags) == len(words) else None, line=words[0][0][0])


def read_bmes(lines: Lines) -> Iterator[Sentence]:
    """B begins a word, M or I continues it, E ends it, and S is a word alone."""
    for paragraph in paragraphs(lines):
        words: list[list[_Character]] = []
        inside = False
        for character in _characters(paragraph, "B, M, E or S"):
            number, _, position, _ = character
            if position == "O":
                raise FormatError(number, f"O is no position in a word: {ENTITIES}")
            if (position in "BS") == inside:
                where = "inside a word" if inside else "with no B before it"
                raise FormatError(number, f"{position} comes {where}")
            if not inside:
                words.append([])
            words[-1].append(character)
            inside = position not in "ES"
        if inside:
            unfinished = "".join(character[1] for character in words[-1])
            raise FormatError(paragraph[-1][0], f"the word {quoted(unfinished)} has no E")
        yield from _sentence(words)


def read_bi(lines: Lines) -> Iterator[Sentence]:
    """B begins a word and I continues it. O or S is a word alone."""
    has_kinds = has_outside = False
    for paragraph in paragraphs(lines):
        words: list[list[_Character]] = []
        for character in _characters(paragraph, "B or I"):
            number, _, position, tag = character
            has_kinds |= tag is not None
            has_outside |= position == "O" and tag is None
            if has_kinds and has_outside:  # B-LOC beside a bare O
                raise FormatError(number, ENTITIES)
            if position in "ME":
                raise FormatError(number, f"{position} comes in a file of B and I")
            if position != "I":
                words.append([])
            elif not words or words[-1][0][2] != "B":
                raise FormatError(number, "I comes with no B before it")
            words[-1].append(character)
        yield from _sentence(words)


def write_bmes(sentence: Sentence) -> str:
    rows = []
    for index, word in enumerate(sentence.words):
        tag = f"-{sentence.tags[index]}" if sentence.tags else ""
        positions = "S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E"
        rows += [
            f"{char}\t{position}{tag}\n" for char, position in zip(word, positions, strict=True)
        ]
    return "".join(rows) + "\n"
