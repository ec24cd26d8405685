"""What every corpus format is read into."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Lines = Iterable[tuple[int, str]]


class Compound(NamedTuple):
    """The words `start:end` of a sentence, bracketed as one name or term."""

    start: int
    end: int
    tag: str


class Sentence(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str] | None = None
    file: str = "the corpus"
    line: int = 0
    compounds: Sequence[Compound] = ()

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


class FormatError(Exception):
    """A fault at a line of whichever file is being read."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def quoted(text: str) -> str:
    """`text` for a message, however long it is."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
