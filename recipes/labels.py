"""Text labelled at every granularity, in the notation that docs/data.md gives."""

import re
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from names import Span

_MARK = re.compile("⟧(?:n[rstz]|term)|.")


class Gap(IntEnum):
    FORBIDDEN = 0
    OPTIONAL = 1
    REQUIRED = 2


class Labelled(NamedTuple):
    text: str
    gaps: list[Gap]
    """The one after each character."""
    brackets: list[Span]
    """Names and terms."""


def parse(line: str) -> Labelled:
    text, gaps, brackets, opened = "", [], [], []
    for mark in _MARK.findall(line):
        if mark in " ^":
            gaps[-1] = Gap.REQUIRED if mark == " " else Gap.OPTIONAL
        elif mark == "⟦":
            opened.append(len(text))
        elif mark[0] == "⟧":
            brackets.append((opened.pop(), len(text), mark[1:]))
        else:
            text += mark.replace("␣", " ")
            gaps.append(Gap.FORBIDDEN)
    gaps[-1] = Gap.REQUIRED
    return Labelled(text, gaps, brackets)


def read(folder: Path) -> dict[str, list[Labelled]]:
    """The texts of each genre."""
    paths = sorted(folder.glob("*.txt"))
    return {path.stem: list(map(parse, path.read_text("utf-8").splitlines())) for path in paths}


def split(folder: Path) -> tuple[list[Labelled], dict[str, list[Labelled]]]:
    """The texts for training, and the last tenth of each genre, which is for development."""
    genres = read(folder)
    training = [text for texts in genres.values() for text in texts[: -len(texts) // 10]]
    return training, {genre: texts[-len(texts) // 10 :] for genre, texts in genres.items()}
