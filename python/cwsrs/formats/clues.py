"""What a single line says about the layout of its corpus."""

import re
from typing import NamedTuple

from .._io.cells import HAN
from ..tags import is_known
from .columns import CHARACTER_LINE
from .markup import is_markup


class Clue(NamedTuple):
    """A layout that a line suggests. Lines in a row whose weights add up to `PROOF` prove it."""

    layout: str
    weight: int


PROOF = 120
LIKELY = PROOF // 3
POSSIBLE = PROOF // 20

# Only the start of a longer line is looked at.
MAX_CHARACTERS = 10_000
# Lengths in Han characters. Words average under two; the long ones are names and numbers.
_SHORT_WORD = 4
_LONG_WORD = 6
_LONGER_THAN_ANY_WORD = 40

TAGGED_TOKEN = {
    "pd": re.compile(r"./[A-Za-z][\w$-]*(\][A-Za-z]*){0,9}$", re.ASCII),
    "ctb-pos": re.compile(r"._-?[A-Za-z][A-Za-z0-9$-]*$"),
}
_CONLLU_ROW = re.compile(r"\d+(\t[^\t]*){4,}")
_HAN = re.compile(f"[{HAN}]")
_TREE_LEAF = re.compile(r"\([A-Z-][A-Z0-9=-]*\s+[^\s()]+\)")
_LABEL = re.compile(r"[A-Za-z][\w$-]*", re.ASCII)
_ENTITY_LABEL = re.compile(r"O|[BIMESLU][-_][A-Za-z][\w.-]*", re.ASCII)
# A word and its label as a spreadsheet saves them: `北京,ns`, or each in quotes.
_SPREADSHEET_ROW = re.compile(r'[^\s,;]{1,20}[,;]"?[A-Za-z][\w-]*"?|"\S+"\t"[\w-]+"', re.ASCII)
_SLASH_BEFORE_WORD = re.compile(rf"/\s*[{HAN}，。！？]")
_OTHER_SEPARATOR = re.compile(rf"[{HAN}]([|｜／\\_])[{HAN}]+\1[{HAN}]")
_STOPS = ("。", "！", "？")
_ATTACHED_STOP = re.compile(rf"[{HAN}][”’）》]?[。！？]")
_ATTACHED_PUNCTUATION = re.compile(rf"[{HAN}][”’）》]?[，。！？；：,!?]")

_SEGMENTED = Clue("bakeoff", PROOF)


def _columns(line: str, tokens: list[str]) -> Clue | None:
    """A word or a character with labels after it. `维生素 C` may be a sentence; a tab says more."""
    if line.count("\t") == 1:
        tokens = [field.strip() for field in line.split("\t")]
    if len(tokens) < 2:
        return None
    tabbed, last = "\t" in line, tokens[-1]
    strong, weak = (PROOF, LIKELY) if tabbed else (LIKELY, POSSIBLE)
    if len(tokens) == 2:
        if is_known(last) and last[0].isalpha():
            return Clue("vertical", strong) if tabbed or not tokens[0].isascii() else None
        if CHARACTER_LINE.fullmatch(line) and not _ENTITY_LABEL.fullmatch(last):
            return Clue("characters", strong)
    if sum(not token.isascii() for token in tokens) != 1 or not last.isascii():
        return Clue("columns", POSSIBLE) if tabbed and len(tokens) == 2 else None
    if _ENTITY_LABEL.fullmatch(last):
        return Clue("entities", strong)
    if len(tokens) == 2 and _LABEL.fullmatch(last):
        return Clue("vertical", weak)
    return Clue("columns", weak) if last[0].isalnum() else None


def _slashes(line: str, tokens: list[str]) -> Clue | None:
    """Slashes at most of the breaks between words."""
    slashes = len(_SLASH_BEFORE_WORD.findall(line))
    lone = tokens.count("/")
    spaces = len(tokens) - 1 - lone
    if not slashes or 2 * line.count("/") <= spaces or not _HAN.search(line):
        return None
    tags = sum(is_known(token.rpartition("/")[2]) for token in tokens if "/" in token)
    if slashes <= tags:  # as in 男/女/n
        return None
    if lone:  # a segmented list, such as `北京 / 上海 / 广州`, looks the same
        return Clue("slashes", LIKELY) if lone >= spaces else None
    return Clue("slashes", PROOF if slashes > max(1, spaces - 1) else LIKELY)


def _tags(tokens: list[str]) -> Clue | None:
    """Tags on most tokens. `TCP/IP` has none."""
    for layout, pattern in TAGGED_TOKEN.items():
        tagged = [token for token in tokens if pattern.search(token)]
        chinese = sum(not token.isascii() for token in tagged)
        if chinese and 2 * len(tagged) >= len(tokens):
            return Clue(layout, PROOF if chinese > 1 else LIKELY)
    return None


def _spacing(line: str, tokens: list[str]) -> Clue | None:
    """Whether the tokens are words or whole clauses.

    A line of one long token may be a name, so it weighs by its length. One of a short token
    weighs against, since a list of titles has both.
    """
    lengths = [length for token in tokens if (length := len(_HAN.findall(token)))]
    if not lengths:
        return None
    total, mean = sum(lengths), sum(lengths) / len(lengths)
    if len(tokens) > 1 and mean < _SHORT_WORD:
        return _SEGMENTED
    if _ATTACHED_PUNCTUATION.search(line):
        whole_sentence = total > 3 and _ATTACHED_STOP.search(line)
        return Clue("raw", PROOF if whole_sentence else 4 * total)
    if len(tokens) > 1 and tokens[-1] in _STOPS:  # as after a list of long names
        return None
    if mean >= _LONG_WORD:
        return Clue("raw", PROOF if mean >= _LONGER_THAN_ANY_WORD else 2 * total)
    return Clue("raw", -2 * _LONG_WORD) if len(tokens) == 1 else None


def _is_plainly_segmented(line: str) -> bool:
    """The quick test that settles most lines: long, full of spaces, and nothing else of note."""
    start = line[:80]
    return 20 < len(start) < 4 * (start.count(" ") + start.count("\u3000")) and not (
        "/" in line or "_" in line or "\t" in line or "<" in start or "(" in start
    )


def clue(line: str) -> Clue | None:
    """What the line suggests, if anything."""
    if _is_plainly_segmented(line):
        return _SEGMENTED
    line = line[:MAX_CHARACTERS].strip()
    tokens = line.split()
    if is_markup(line):
        return Clue("ctb-seg", PROOF)
    if _CONLLU_ROW.fullmatch(line) and ("\t_" in line or line.count("\t") == 9):
        return Clue("conllu", PROOF)
    if line.startswith("(") and _TREE_LEAF.search(line):
        return Clue("ctb-tree", PROOF)
    if _SPREADSHEET_ROW.fullmatch(line) and not line.isascii():
        return Clue("spreadsheet", LIKELY)
    if len(tokens) == 1 and "/" not in line and _OTHER_SEPARATOR.search(line):
        return Clue("separators", PROOF)
    return (
        _slashes(line, tokens) or _tags(tokens) or _columns(line, tokens) or _spacing(line, tokens)
    )
