"""People's Daily: `word/tag`, with compounds in brackets."""

import re
from collections.abc import Iterator

from .._io.cells import HAN
from .flat import join_tokens, split_token
from .sentence import Compound, FormatError, Lines, Sentence, quoted

_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m", re.ASCII | re.IGNORECASE)
# How a character with several readings is read here: 长{zhang3}.
_PINYIN = re.compile(rf"(?<=[{HAN}])\{{[a-zü][a-zü:0-5]*\}}", re.IGNORECASE)
# What follows a compound's ]: `nt` in the corpus of 1998, `/nt` in that of 2014.
_COMPOUND_TAG = re.compile(r"/?[A-Za-z0-9]*")
_ENDS_WITH_TAG = re.compile(r"/[A-Za-z][A-Za-z0-9]*$")


def _take_closing_brackets(token: str) -> tuple[str, list[str]]:
    """`大学/n` and the tags `ntu` and `nz`, for `大学/n]/ntu]/nz`."""
    parts = token.split("]")
    kept = len(parts)
    while kept > 1 and _COMPOUND_TAG.fullmatch(parts[kept - 1]):
        kept -= 1
    if not _ENDS_WITH_TAG.search(parts[kept - 1]):  # that ] ends the word, as in `[笑]/n`
        kept += 1
    return "]".join(parts[:kept]), [tag.removeprefix("/") for tag in parts[kept:]]


def _opening_brackets(word: str) -> int:
    """How many compounds open at `word`. The word may be `[` itself, or such as `[笑]`."""
    leading = len(word) - len(word.lstrip("["))
    return max(0, min(leading, word.count("[") - word.count("]"), len(word) - 1))


def _take_compounds(tokens: list[str], line: int) -> list[Compound]:
    """Take the brackets off the tokens of `[中央/n 电视台/n]nt`. Inner compounds come first."""
    compounds: list[Compound] = []
    starts: list[int] = []
    for index, token in enumerate(tokens):
        if token[0] != "[" and "]" not in token:
            continue
        token, closed_tags = _take_closing_brackets(token)
        opened = _opening_brackets(split_token(token, "/", line)[0])
        tokens[index] = token[opened:]
        starts += [index] * opened
        if len(closed_tags) > len(starts):
            raise FormatError(line, f"unbalanced brackets: no [ opens the ] after {quoted(token)}")
        compounds += [Compound(starts.pop(), index + 1, tag) for tag in closed_tags]
    if starts:
        raise FormatError(line, "unbalanced brackets: a compound's [ is never closed")
    return compounds


def read_peoples_daily(lines: Lines) -> Iterator[Sentence]:
    for number, line in lines:
        tokens = (_PINYIN.sub("", line) if "{" in line else line).split()
        if tokens and _LINE_ID.fullmatch(tokens[0]):
            del tokens[0]
        if tokens:
            compounds = _take_compounds(tokens, number) if "[" in line or "]" in line else ()
            pairs = [split_token(token, "/", number) for token in tokens]
            words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
            yield Sentence(words, tags, line=number, compounds=compounds)


def write_peoples_daily(sentence: Sentence) -> str:
    return join_tokens(sentence, "/")
