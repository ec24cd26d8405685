"""Telling a corpus's format from its first lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, tee

from ..tags import is_known
from .clues import CONLLU_ROW, LIKELY, MAX_CHARACTERS, TAGGED_TOKEN, clue
from .columns import CHARACTER_LINE
from .markup import is_markup, without_markup
from .sentence import FormatError, Line, Lines, quoted

SAMPLE_LINES = 500

_TREE_START = re.compile(r"(\(\s*)*\([A-Z-][A-Z0-9=-]*[\s(]|\({20}")


def _share(items: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for item in items if test(item)) / max(len(items), 1)


def _lines_like(layout: str, lines: Sequence[str]) -> list[str]:
    clues = zip(lines, map(clue, lines), strict=True)
    return [line for line, c in clues if c and c.layout == layout and c.weight >= LIKELY]


def _is_conllu_row(line: str) -> bool:
    return bool(CONLLU_ROW.fullmatch(line)) and (line.count("\t") == 9 or "\t_" in line)


# Each test below gives the name of a format if the lines fit it.


def _conllu(lines: Sequence[str]) -> str | None:
    rows = [line for line in lines if not line.startswith("#")]
    return "conllu" if _share(rows, _is_conllu_row) >= 0.5 else None


def _trees(lines: Sequence[str]) -> str | None:
    starts = _TREE_START.match(" ".join(lines)[:1000])
    return "ctb-tree" if starts or 2 * len(_lines_like("ctb-tree", lines)) > len(lines) else None


def _characters(lines: Sequence[str]) -> str | None:
    share = _share(lines, CHARACTER_LINE.fullmatch)
    # In `一 m` and `个 M` the letter may be a part of speech.
    if share < 0.5 or _share(lines, lambda line: is_known(line.split()[-1])) > share:
        return None
    positions = {found[2].upper() for found in map(CHARACTER_LINE.fullmatch, lines) if found}
    return "bi" if positions & {"I", "O"} and not positions & {"M", "E"} else "bmes"


def _vertical(lines: Sequence[str]) -> str | None:
    tagged = _lines_like("vertical", lines)
    # One line alone, such as `维生素 a`, is a sentence unless it has a tab.
    if 2 * len(tagged) > len(lines) and (len(tagged) > 1 or "\t" in tagged[0]):
        return "vertical"
    # Without tags, a full stop on a line of its own tells running text from a list of titles.
    one_word_each = all(len(line.split()) == 1 for line in lines)
    has_stops = lines.count("。") > 1 or (len(lines) > 1 and lines[-1] == "。")
    return "vertical" if one_word_each and has_stops else None


def _slashes(lines: Sequence[str]) -> str | None:
    slashed = _lines_like("slashes", lines)
    several_words = [line for line in lines if "/" in line or len(line.split()) > 1]
    # A lone `男/女` is a word.
    enough = sum(line.count("/") for line in slashed) > 1
    return "slashes" if enough and 2 * len(slashed) > len(several_words) else None


def _tagged(lines: Sequence[str], first_line: int) -> str | None:
    tokens = " ".join(lines).split()
    share, format = max((_share(tokens, token.search), f) for f, token in TAGGED_TOKEN.items())
    if 0.3 <= share < 0.5:
        raise FormatError(first_line, "only some words have tags", [format, "bakeoff"])
    return format if share >= 0.5 else None


def _check_no_header(lines: Sequence[str], first_line: int) -> None:
    """A header such as `word tag` would pass for a word and its tag."""
    known = [is_known(line.split()[-1]) for line in lines]
    if len(known) > 2 and not known[0] and all(known[1:]):
        cause = f"{quoted(lines[0])} seems to be a title or a header, not a word and its tag"
        raise FormatError(first_line, cause, ["vertical"])


def _format_of(sample: Sequence[Line], has_markup: bool) -> str:
    lines = [line[:MAX_CHARACTERS].strip() for _, line in sample if line[:MAX_CHARACTERS].strip()]
    first_line = sample[0][0] if sample else 1
    tests = (_conllu, _trees, _characters, _vertical, _slashes)
    format = next(filter(None, (test(lines) for test in tests)), None)
    if format == "vertical" and lines[0].isascii():
        _check_no_header(lines, first_line)
    return format or _tagged(lines, first_line) or ("ctb-seg" if has_markup else "bakeoff")


def detect(lines: Lines) -> tuple[str, Iterator[Line]]:
    """The format that most of the first lines fit, and all the lines again."""
    lines, first, content = tee(lines, 3)
    has_markup = any(is_markup(line) for _, line in islice(first, SAMPLE_LINES))
    filled = (
        line for line in (without_markup(content) if has_markup else content) if line[1].strip()
    )
    return _format_of(list(islice(filled, SAMPLE_LINES)), has_markup), lines
