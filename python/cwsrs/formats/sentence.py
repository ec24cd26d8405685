"""What every corpus format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

Line = tuple[int, str]  # its number and its text
Lines = Iterable[Line]


class Compound(NamedTuple):
    """The words `start:end` of a sentence, bracketed as one name or term."""

    start: int
    end: int
    tag: str


class Sentence(NamedTuple):
    """Words, with their tags if the corpus has them, and where they were read."""

    words: Sequence[str]
    tags: Sequence[str] | None = None
    file: str = "the corpus"
    line: int = 0
    compounds: Sequence[Compound] = ()
    text: str | None = None
    """The sentence with its own spaces, where the format records them."""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


class FormatError(Exception):
    """A fault at a line of whichever file is being read.

    `formats` are those that the user could insist on, where the fault is only a doubt.
    """

    def __init__(self, line: int, cause: str, formats: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.line = line
        self.formats = formats


def quoted(text: str) -> str:
    """`text` for a message, however long it is."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def paragraphs(lines: Lines) -> Iterator[list[Line]]:
    """The runs of lines between blank ones."""
    runs = groupby(lines, lambda line: not line[1].strip())
    return (list(run) for blank, run in runs if not blank)
