"""Character embeddings, in word2vec's text format."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._core import Error
from .._io.reading import StrPath, bad_line, display_name, lines
from .._io.writing import open_output

MAX_DIMENSION = 1024
_LARGEST = 1e4


def _vector(fields: list[str], dimension: int) -> list[float]:
    if len(fields) != dimension:
        raise ValueError(f"expected a vector of dimension {dimension}, found {len(fields)} values")
    vector = list(map(float, fields))
    if not math.isfinite(sum(vector)) or max(map(abs, vector)) > _LARGEST:
        raise ValueError(f"a value is NaN, infinite or beyond {_LARGEST:g}")
    return vector


@dataclass(frozen=True)
class Embeddings:
    """Row `i` of `vectors` belongs to `characters[i]`."""

    characters: str
    vectors: NDArray[np.float32]
    skipped: int = 0
    """Entries of the file that were not one character, such as words and `</s>`."""

    @property
    def dimension(self) -> int:
        return int(self.vectors.shape[1])

    @classmethod
    def load(
        cls, path: StrPath, *, dimension: int | None = None, encoding: str = "utf-8"
    ) -> "Embeddings":
        """Read a file, with or without its header. `dimension` is what it must have."""
        return parse_embeddings(lines(path, encoding), path, dimension)

    def save(self, path: StrPath) -> None:
        with open_output(path) as file:
            file.write(f"{len(self.characters)} {self.dimension}\n".encode())
            for character, vector in zip(self.characters, self.vectors, strict=True):
                values = " ".join(f"{value:.5f}" for value in vector.tolist())
                file.write(f"{character} {values}\n".encode())

    def nearest(self, character: str, count: int = 10) -> list[tuple[str, float]]:
        """The characters most like this one, with their cosine similarity."""
        if len(character) != 1 or character not in self.characters:
            raise Error(f"there is no vector for {character!r}")
        own = self.characters.index(character)
        units = self.vectors / np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(1e-12)
        cosines = units @ units[own]
        ranked = [index for index in np.argsort(-cosines, kind="stable") if index != own]
        return [(self.characters[index], float(cosines[index])) for index in ranked[:count]]


def _sizes(fields: list[str], wanted: int | None) -> tuple[int | None, int]:
    """What the first line shows: the number of vectors if it is a header, and their dimension."""
    is_header = len(fields) == 2 and all(map(str.isdigit, fields))
    count, dimension = (int(fields[0]), int(fields[1])) if is_header else (None, len(fields) - 1)
    if not 1 <= dimension <= MAX_DIMENSION or dimension != (wanted or dimension):
        allowed = wanted or f"1 to {MAX_DIMENSION}"
        raise ValueError(f"the dimension is {dimension}, and must be {allowed}")
    return count, dimension


def parse_embeddings(
    numbered: Iterable[tuple[int, str]], name: StrPath, wanted_dimension: int | None
) -> Embeddings:
    vectors: dict[str, list[float]] = {}
    promised = dimension = None
    entries = number = 0
    for number, line in numbered:
        # Only ASCII blanks separate: U+3000 and U+00A0 can be entries.
        fields = [field for field in line.replace("\t", " ").split(" ") if field]
        if not fields:
            continue
        try:
            if dimension is None:
                promised, dimension = _sizes(fields, wanted_dimension)
                if promised is not None:
                    continue
            # The entry for a space starts with its values.
            is_space = line[0] in " \t" and len(fields) == dimension
            vector = _vector(fields if is_space else fields[1:], dimension)
        except ValueError as error:
            raise bad_line(name, number, str(error)) from None
        entries += 1
        if not is_space and len(fields[0]) == 1:
            vectors.setdefault(fields[0], vector)
    if promised is not None and promised != entries:
        raise bad_line(name, number, f"the header promises {promised} vectors, not {entries}")
    if not vectors:
        raise Error(f"{display_name(name)}: no vector of a single character")
    table = np.array(list(vectors.values()), np.float32)
    return Embeddings("".join(vectors), table, entries - len(vectors))
