"""Why a text is cut as it is. The core keeps the record; see docs/user-words.md."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ._core import Engine
from ._core import explain as _record

# The network is in doubt where it gives neither choice this probability.
_SURE = 0.9


class Gap(NamedTuple):
    """The gap before `text[position]`."""

    position: int
    cut: bool
    probability: float | None
    """The network's, of a cut. `None` where a rule or a pattern left it no say."""
    cause: str
    """`rule`, `pattern`, `network`, `entry`, `name` or `term`."""
    word: str | None
    """The entry, name or term."""

    @property
    def doubtful(self) -> bool:
        """Whether the network decided it, and was not sure."""
        return self.cause == "network" and 1 - _SURE < (self.probability or 0) < _SURE


class LostEntry(NamedTuple):
    """A user's word that is `text[start:end]`, and is not cut there as its entry asks."""

    word: str
    start: int
    end: int
    reason: str
    remedy: str | None
    """The least change with which it would win, if there is one."""


def _shown(text: str) -> str:
    """With escapes for what a terminal would obey or hide."""
    return "".join(own if own.isprintable() else ascii(own)[1:-1] for own in text)


def _width(text: str) -> int:
    spacing = (own for own in text if unicodedata.category(own) not in ("Mn", "Me"))
    return sum(1 + (unicodedata.east_asian_width(own) in "WF") for own in spacing)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [list(map(_shown, row)) for row in rows]
    widths = [max(map(_width, column)) + 2 for column in zip(*cells, strict=True)]
    padded = (zip(row, widths, strict=True) for row in cells)
    return ["".join(c + " " * (width - _width(c)) for c, width in row).rstrip() for row in padded]


class Explanation(NamedTuple):
    """What decided each gap of a text, and the entries that lost. `str()` gives a table."""

    text: str
    gaps: list[Gap]
    lost: list[LostEntry]

    @property
    def words(self) -> list[str]:
        """Those that `cut` gives."""
        cuts = [0, *(gap.position for gap in self.gaps if gap.cut), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts) if end]

    def _row(self, gap: Gap) -> tuple[str, str, str, str]:
        pair = self.text[gap.position - 1 : gap.position + 1].replace(" ", "␣")
        view = ""
        if (cut := gap.probability) is not None:
            view = f"cut  {cut:4.0%}" if cut > 0.5 else f"join {1 - cut:4.0%}"
        cause = f"{gap.cause} {gap.word or ''}{'?' * gap.doubtful}"
        return str(gap.position), ("|" if gap.cut else "=").join(pair), view, cause

    def table(self, shade: Callable[[str], str] = str) -> str:
        """The words, a row for each gap, and a line for each loss. `shade` marks doubtful rows."""
        head, *rows = _aligned([("at", "gap", "network", "decided by"), *map(self._row, self.gaps)])
        lines = [_shown("|".join(self.words)), *[head] * bool(rows)]
        lines += (shade(r) if gap.doubtful else r for r, gap in zip(rows, self.gaps, strict=True))
        for word, start, _, reason, remedy in self.lost:
            advice = f"To win, {remedy}." if remedy else "It cannot win here."
            lines.append(_shown(f"{word} lost at {start}: {reason}. {advice}"))
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.table()


def explain(engine: Engine, text: str) -> Explanation:
    gaps, lost = _record(engine, text)
    return Explanation(
        text,
        [
            Gap(at, cut, p, cause, text[start:end] or None)
            for at, (cut, p, cause, start, end) in enumerate(gaps, 1)
        ],
        [LostEntry(text[start:end], start, end, why, remedy) for start, end, why, remedy in lost],
    )
