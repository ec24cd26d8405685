"""Telling a corpus's format from its first lines."""

import re
from collections.abc import Callable, Sequence

from .._core import Error
from .columns import BMES_LINE
from .ctb import without_markup

_SGML = re.compile(
    r"\s*<(S|su|seg|segment|turn|msg)\s+id\b|\s*<(DOC|P|S|TEXT|BODY)>", re.IGNORECASE
)
_TREE = re.compile(r"(\(\s*)*\([A-Z-][A-Z0-9=-]*[\s(]|\({20}")
_CONLLU_ROW = re.compile(r"\d+(\t[^\t]*){4,}")
_TAGGED = {
    "pd": re.compile(r"./[A-Za-z][\w$-]*(\][A-Za-z]*)?$", re.ASCII),
    "ctb-pos": re.compile(r"._-?[A-Za-z][A-Za-z0-9$-]*$"),
}


def _share(items: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for item in items if test(item)) / max(len(items), 1)


def detect(sample: Sequence[tuple[int, str]], name: str) -> str:
    """The format that most of `sample` fits. The reader then holds every line to it."""
    has_markup = any(_SGML.match(line) for _, line in sample)
    content = without_markup(sample) if has_markup else sample
    lines = [line[:10_000].strip() for _, line in content if line.strip()]
    rows = [line for line in lines if not line.startswith("#")]
    if (
        _share(
            rows, lambda row: _CONLLU_ROW.fullmatch(row) and (row.count("\t") == 9 or "\t_" in row)
        )
        >= 0.5
    ):
        return "conllu"
    if _TREE.match(" ".join(lines)[:1000]):
        return "ctb-tree"
    if _share(lines, BMES_LINE.fullmatch) >= 0.5:
        return "bmes"
    tokens = " ".join(lines).split()
    share, tagged = max((_share(tokens, token.search), kind) for kind, token in _TAGGED.items())
    if share >= 0.5:
        return tagged
    if share >= 0.3:
        raise Error(f"{name}: only some words have tags; say --format {tagged} or --format bakeoff")
    return "ctb-seg" if has_markup else "bakeoff"
