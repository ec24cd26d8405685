import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, disjoint_base

from .integrations.arrow import _Buffers
from .tokens import Token

__all__ = [
    "GATE_ROWS",
    "MAX_CORPUS_WORD",
    "MAX_USER_WORD",
    "Analyzer",
    "Decoder",
    "Engine",
    "Error",
    "Extractor",
    "Model",
    "ModelError",
    "Pretrainer",
    "Sample",
    "Trainer",
    "__version__",
    "counted_words",
    "explain",
    "folded",
    "listed_words",
    "pairs",
    "preset",
    "sentences",
    "stop_set",
]

__version__: str
GATE_ROWS: int
MAX_USER_WORD: int
MAX_CORPUS_WORD: int

_Arrays: TypeAlias = tuple[
    NDArray[np.int32], NDArray[np.int32], NDArray[np.int64], NDArray[np.uint16], NDArray[np.bool_]
]

class Error(ValueError): ...
class ModelError(Error): ...

@final
class Model:
    def __new__(cls, data: bytes, exact: bool = False) -> Model: ...
    @staticmethod
    def read(path: str, exact: bool) -> Model: ...
    def gate_rows(self, word: str) -> list[int]: ...
    def info(self) -> str: ...

_Entries: TypeAlias = Iterable[str | tuple[str, str | None, str | int | tuple[int, ...]]]
_Sentences: TypeAlias = Iterable[
    tuple[Sequence[str], Sequence[str] | None, Sequence[tuple[int, int, int]]]
]

@final
class Engine:
    def __new__(
        cls, model: Model, words: _Entries, patterns: Sequence[str], coarse: bool = False
    ) -> Engine: ...
    def add_words(self, words: _Entries) -> None: ...
    @property
    def tags(self) -> tuple[str, ...]: ...
    def cut(self, text: str, /) -> list[str]: ...
    def tag(self, text: str | Iterable[str], /) -> list[tuple[str, str]]: ...
    def tokenize(
        self,
        text: str,
        pos: bool,
        search: bool,
        drop_whitespace: bool,
        drop_punctuation: bool,
        stop_words: Iterable[str],
        /,
    ) -> list[Any]: ...
    def terms(self, text: str, search: bool, stop_words: Iterable[str], /) -> list[str]: ...
    def entities(self, text: str, /) -> list[Any]: ...
    def triples(self, text: str, search: bool, /) -> list[tuple[str, int, int]]: ...
    def known_words(self, text: str, anywhere: bool, /) -> list[str]: ...
    def lists(
        self,
        texts: Iterator[object],
        threads: int | None,
        request: str,
        stop_words: Iterable[str],
        first: int = 0,
        limit: int | None = None,
        /,
    ) -> list[Any]: ...
    def spans(self, texts: Iterator[object], threads: int | None, tags: bool) -> _Arrays: ...
    def arrow_spans(self, buffers: _Buffers, threads: int | None, tags: bool) -> _Arrays: ...
    def arrow_lists(
        self,
        buffers: _Buffers,
        threads: int | None,
        request: str,
        stop_words: Iterable[str],
        copy: bool,
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8], NDArray[np.uint16]]: ...
    def stream(
        self,
        source: tuple[str, Iterator[bytes | None], int],
        write: Callable[[bytes], object],
        layout: dict[str, object],
        threads: int | None,
        request: str,
        stop_words: Iterable[str],
    ) -> None: ...

@disjoint_base
class Analyzer:
    def __new__(cls, engine: Engine, stop_words: Iterable[str], ngrams: bool) -> Self: ...
    def __call__(self, text: str) -> list[str]: ...
    def query(self, text: str) -> list[str]: ...
    def tokens(self, text: str) -> list[Token]: ...
    def highlight(self, text: str, query: str) -> list[tuple[int, int]]: ...
    def _batch(self, texts: Iterator[object], threads: int | None) -> list[Any]: ...

@final
class Sample:
    def __new__(cls) -> Sample: ...
    def add(self, texts: Iterator[object]) -> None: ...
    def discover(
        self, engine: Engine, threads: int | None, report: Callable[[float], object] | None
    ) -> list[tuple[str, str | None, int, str]]: ...

@final
class Extractor:
    def __new__(cls, frequencies: str, weights: str) -> Extractor: ...
    def with_options(
        self,
        frequencies: Sequence[tuple[str, float]] | None,
        documents: int | None,
        tags: Sequence[str],
        longest: str,
        textrank: bool,
    ) -> Extractor: ...
    def extract(
        self,
        engine: Engine,
        text: str,
        top: int,
        tagged: bool,
        stop_lists: Sequence[Iterable[str]],
        /,
    ) -> list[Any]: ...
    def batch(
        self,
        engine: Engine,
        texts: Iterator[object],
        top: int,
        stop_words: Iterable[str],
        threads: int | None,
    ) -> list[Any]: ...
    def features(
        self, engine: Engine, text: str, stop_words: Iterable[str]
    ) -> list[tuple[str, list[tuple[str, float]]]]: ...

@final
class Decoder:
    def __new__(cls, label: str) -> Decoder: ...
    @property
    def lines(self) -> int: ...
    def decode(self, data: bytes) -> bytes: ...

@final
class Trainer:
    def __new__(
        cls,
        settings: str,
        sentences: _Sentences,
        teacher: tuple[Iterable[tuple[str, bytes]], _Sentences],
        lists: Sequence[tuple[str, bool, Sequence[tuple[str, int]], Sequence[str]]],
        folds: Sequence[tuple[str, str]],
        embeddings: tuple[str, Sequence[float]] | None,
        initial: Model | None,
    ) -> Trainer: ...
    def advance(self) -> tuple[int, int, int]: ...
    def save(self) -> bytes: ...
    def keep(self) -> None: ...
    def start_names(
        self, sentences: _Sentences, phrases: Sequence[tuple[str, int, bool]]
    ) -> None: ...
    def start_tagger(self) -> bool: ...

@final
class Pretrainer:
    def __new__(cls, text: os.PathLike[str], settings: str, threads: int | None) -> Pretrainer: ...
    @property
    def progress(self) -> tuple[int, int]: ...
    @property
    def windows(self) -> int: ...
    def advance(self) -> None: ...
    def held_out_loss(self) -> float: ...
    def checkpoint(self) -> bytes: ...
    def resume(self, checkpoint: bytes) -> None: ...
    def embeddings(self) -> tuple[str, NDArray[np.float32]]: ...

def counted_words(engine: Engine, texts: Iterator[object], threads: int | None) -> list[Any]: ...
def sentences(text: str) -> list[Token]: ...
def stop_set(given: Iterable[str | None] | None, /) -> frozenset[str]: ...
def explain(
    engine: Engine, text: str, /
) -> tuple[
    list[tuple[bool, float | None, str, int, int]], list[tuple[int, int, str, str | None]]
]: ...
def folded(text: str, /) -> str: ...
def listed_words(model: Model, /) -> list[str]: ...
def pairs(
    cls: type,
    tagged: list[tuple[str, str]],
    by_word: dict[str, str],
    by_tag: dict[str, str | None],
    flag: Callable[[str, str], str],
    /,
) -> list[Any]: ...
def preset(name: str, task: str) -> str: ...
