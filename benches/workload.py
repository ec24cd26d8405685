"""What a run of the speed benchmark works on."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

CHARACTERS = 400_000
"""The most of one kind of text that a call is timed on."""


@dataclass(frozen=True)
class Workload:
    texts: dict[str, list[str]]
    """Every kind of text, each in random order."""
    kinds: list[str]
    """The kinds that get a column."""
    scale: float
    """Multiplies every size."""
    effort: float
    """Multiplies every number of rounds."""
    folder: Path
    """For scratch files."""

    def size(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def rounds(self, usual: int) -> int:
        return max(1, round(usual * self.effort))

    def sample(self, kind: str, characters: int = CHARACTERS) -> list[str]:
        """The first texts of a kind, up to about this many characters at full scale.

        They are copied, to lie in memory as the lines of a file do. Left where the shuffle found
        them, each would cost both sides a wait for memory that is no part of either call.
        """
        ends = list(accumulate(map(len, self.texts[kind])))
        count = bisect_right(ends, self.size(characters)) + 1
        return "\n".join(self.texts[kind][:count]).split("\n")

    def file(self, name: str, lines: list[str], copies: int = 1, encoding: str = "utf-8") -> Path:
        content, path = "\n".join([*lines, ""]).encode(encoding), self.folder / name
        with path.open("wb") as file:
            file.writelines([content] * copies)
        return path
