"""Telling a corpus's format from the clues of its first lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, tee

from ..tags import is_known
from .clues import LIKELY, MAX_CHARACTERS, TAGGED_TOKEN, clue
from .columns import CHARACTER_LINE
from .markup import is_markup, without_markup
from .sentence import FormatError, Line, Lines, quoted

SAMPLE_LINES = 500

_TREE_START = re.compile(r"(\(\s*)*\([A-Z-][A-Z0-9=-]*[\s(]|\({20}")


def _format_of(lines: Sequence[str], first_line: int) -> str | None:
    votes = Counter(found.layout for found in map(clue, lines) if found and found.weight >= LIKELY)
    half, text = len(lines) / 2, " ".join(lines)
    if 2 * votes["conllu"] >= sum(line[0] != "#" for line in lines) > 0:
        return "conllu"
    if votes["ctb-tree"] > half or _TREE_START.match(text[:1000]):
        return "ctb-tree"
    known = [is_known(line.split()[-1]) for line in lines]
    positions = [found[2].upper() for found in map(CHARACTER_LINE.fullmatch, lines) if found]
    # In `一 m` and `个 M` the letter may be a part of speech.
    if len(positions) >= max(half, sum(known), 1):
        return "bi" if {"I", "O"} & {*positions} and not {"M", "E"} & {*positions} else "bmes"
    # One line alone, such as `维生素 a`, is a sentence unless it has a tab. Without tags, a full
    # stop on a line of its own tells running text from a list of titles.
    has_stops = lines.count("。") > 1 or (len(lines) > 1 and lines[-1] == "。")
    tokens = text.split()
    if votes["vertical"] > max(half, "\t" not in text) or (has_stops and len(tokens) == len(lines)):
        if len(known) > 2 and lines[0].isascii() and not known[0] and all(known[1:]):
            cause = f"{quoted(lines[0])} seems to be a title or a header, not a word and its tag"
            raise FormatError(first_line, cause, ["vertical"])
        return "vertical"
    # A lone `男/女` is a word.
    several_words = sum("/" in line or len(line.split()) > 1 for line in lines)
    if 2 * votes["slashes"] > several_words and text.count("/") > 1:
        return "slashes"
    tagged, format = max(
        (sum(map(bool, map(t.search, tokens))), f) for f, t in TAGGED_TOKEN.items()
    )
    share = tagged / max(len(tokens), 1)
    if 0.3 <= share < 0.5:
        raise FormatError(first_line, "only some words have tags", [format, "bakeoff"])
    return format if share >= 0.5 else None


def detect(lines: Lines) -> tuple[str, Iterator[Line]]:
    """The format that most of the first lines fit, and all the lines again."""
    lines, first, content = tee(lines, 3)
    has_markup = any(is_markup(line) for _, line in islice(first, SAMPLE_LINES))
    starts = (
        (number, line[:MAX_CHARACTERS].strip())
        for number, line in (without_markup(content) if has_markup else content)
    )
    sample = dict(islice((line for line in starts if line[1]), SAMPLE_LINES))
    format = _format_of(list(sample.values()), min(sample, default=1))
    return format or ("ctb-seg" if has_markup else "bakeoff"), lines
