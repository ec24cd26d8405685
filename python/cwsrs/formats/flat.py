"""Formats with a sentence a line: Bakeoff, People's Daily and `word_TAG`."""

import re
from collections.abc import Iterator

from .sentence import Compound, FormatError, Lines, Sentence, quoted

_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m", re.ASCII | re.IGNORECASE)
_COMPOUND_END = re.compile(r"([A-Za-z]+)\]([A-Za-z]*)")


def read_bakeoff(lines: Lines) -> Iterator[Sentence]:
    return (Sentence(words, line=number) for number, line in lines if (words := line.split()))


def write_bakeoff(sentence: Sentence) -> str:
    return "  ".join(sentence.words) + "\n"


def split_token(token: str, separator: str, line: int) -> tuple[str, str]:
    """The word and the tag. The last separator that leaves a tag counts, so `1/2/m` is 1/2."""
    at = token.rfind(separator, 1, -1)
    if at < 0:
        raise FormatError(line, f"the token {quoted(token)} is not word{separator}tag")
    return token[:at], token[at + 1 :]


def join_tokens(sentence: Sentence, separator: str) -> str:
    if sentence.tags is None:
        raise FormatError(sentence.line, "the sentence has no tags, and the format needs them")
    for tag in sentence.tags:
        if separator in tag[:-1]:
            raise FormatError(sentence.line, f"the format cannot hold the tag {quoted(tag)}")
    return "  ".join(map(separator.join, zip(sentence.words, sentence.tags, strict=True))) + "\n"


def _take_compounds(words: list[str], tags: list[str], line: int) -> list[Compound]:
    """Take the brackets off `[中央/n 电视台/n]nt`, leaving its words. Inner compounds come first."""
    compounds: list[Compound] = []
    opened: list[int] = []
    for index, word in enumerate(words):
        if word[0] == "[" and len(word) > 1 and "]" not in word:
            words[index] = word[1:]
            opened.append(index)
        if closed := _COMPOUND_END.fullmatch(tags[index]):
            if not opened:
                cause = f"unbalanced brackets: no [ opens the ] after {quoted(word)}"
                raise FormatError(line, cause)
            tags[index] = closed[1]
            compounds.append(Compound(opened.pop(), index + 1, closed[2]))
    if opened:
        raise FormatError(line, "unbalanced brackets: a compound's [ is never closed")
    return compounds


def read_peoples_daily(lines: Lines) -> Iterator[Sentence]:
    for number, line in lines:
        tokens = line.split()
        if tokens and _LINE_ID.fullmatch(tokens[0]):
            del tokens[0]
        if tokens:
            pairs = [split_token(token, "/", number) for token in tokens]
            words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
            compounds = _take_compounds(words, tags, number) if "[" in line or "]" in line else ()
            yield Sentence(words, tags, line=number, compounds=compounds)


def write_peoples_daily(sentence: Sentence) -> str:
    return join_tokens(sentence, "/")
