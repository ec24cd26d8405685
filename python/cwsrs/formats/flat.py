"""Formats with a sentence a line: words between spaces or slashes, and tokens with tags."""

import re
from collections.abc import Iterator

from .sentence import FormatError, Lines, Sentence, quoted

# A word and the slash after it. In `a///b` the middle slash is a word.
_BEFORE_SLASH = re.compile(r"([^/\s]+|/(?=/))/?")


def read_bakeoff(lines: Lines) -> Iterator[Sentence]:
    return (Sentence(words, line=number) for number, line in lines if (words := line.split()))


def write_bakeoff(sentence: Sentence) -> str:
    return "  ".join(sentence.words) + "\n"


def _ends_at_slash(token: str) -> bool:
    """Whether it is a word and a separator. `/a/` is not: it follows a space between slashes."""
    return token in ("/", "//") or (token[0] != "/" and token[-1] == "/")


def _between_slashes(line: str) -> list[str]:
    """Where the separator has a space in it, a word such as 1/2 can keep its own slash."""
    tokens = line.split()
    if set(tokens[1::2]) == {"/"}:  # 我们 / 喜欢 / 北京
        return tokens[::2]
    if len(tokens) > 1 and all(map(_ends_at_slash, tokens[:-1])) and tokens[-1][0] != "/":
        return [word for token in tokens if (word := token.removesuffix("/"))]  # 我们/ 喜欢/ 北京
    return _BEFORE_SLASH.findall(line)


def read_slashes(lines: Lines) -> Iterator[Sentence]:
    for number, line in lines:
        if words := _between_slashes(line):
            yield Sentence(words, line=number)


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
