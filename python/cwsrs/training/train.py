"""Training a model."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .._core import MAX_CORPUS_WORD, Error, Model, Trainer
from .._io import models
from .._io.progress import Progress
from .._io.rawtext import raw_blocks
from .._io.reading import StrPath, as_paths, read_words
from .._io.writing import check_writable, write_bytes
from ..formats import Corpus, Sentence, sentences
from ..segmenter import Segmenter
from .embeddings import Embeddings
from .epochs import Epoch, Run
from .features import Measure, pair_table
from .settings import resolve

_Table = tuple[str, bool, list[tuple[str, int]]]


class WordList(NamedTuple):
    """Words, each with a small class from 1 up, such as a bucket of its frequency."""

    name: str
    classes: Mapping[str, int]


@dataclass(frozen=True)
class Trained:
    segmenter: Segmenter
    history: list[Epoch]


def _word_table(source: StrPath | WordList, encoding: str, words: bool = True) -> _Table:
    if isinstance(source, WordList):
        return source.name, words, list(source.classes.items())
    entries = read_words(source, encoding)
    if not entries:
        raise Error(f"{os.fspath(source)}: the word list is empty")
    return Path(source).name, words, [(entry, 1) for entry in entries]


def _check(corpus: Sequence[Sentence], task: str) -> None:
    for sentence in corpus:
        if task != "seg" and len(sentence.tags or ()) != len(sentence.words):
            raise Error(f"{sentence.place}: a word has no tag, and --task {task} needs one on each")
        if max(map(len, sentence.words), default=0) > MAX_CORPUS_WORD:
            raise Error(
                f"{sentence.place}: a word is over the limit of {MAX_CORPUS_WORD} characters"
            )


def _describe(embeddings: Embeddings, corpus: Sequence[Sentence]) -> str:
    used = set().union(*("".join(sentence.words) for sentence in corpus))
    given = set(embeddings.characters)
    return (
        f"embeddings of dimension {embeddings.dimension}: {len(used & given)} characters shared, "
        f"{len(used - given)} only in the corpus, {len(given - used)} only in the embeddings, "
        f"{embeddings.skipped} other entries skipped"
    )


def _free_names(output: StrPath) -> Iterator[Path]:
    yield Path(output)
    yield Path(f"{os.fspath(output)}.interrupted")
    yield from (Path(f"{os.fspath(output)}.interrupted{n}") for n in range(2, 1 << 30))


def train(
    corpus: Corpus,
    output: StrPath | None = None,
    *,
    dev: Corpus | None = None,
    lexicon: StrPath | Iterable[StrPath | WordList] = (),
    surnames: StrPath | None = None,
    entropy: StrPath | Iterable[StrPath] | None = None,
    accessor_variety: StrPath | Iterable[StrPath] | None = None,
    embeddings: StrPath | Embeddings | None = None,
    init: StrPath | None = None,
    folding: Mapping[str, str] | None = None,
    teacher: Iterable[tuple[str, bytes]] = (),
    precision: float | None = None,
    encoding: str = "utf-8",
    progress: bool = False,
    **options: Any,
) -> Trained:
    """Train a model on a segmented corpus and, if `output` is given, save it there.

    On Ctrl-C the best model so far is saved, beside `output` if that exists, and
    `KeyboardInterrupt` is raised.

    Args:
        dev: A corpus to score after each epoch. The best epoch is kept.
        lexicon: Word lists, each a lookup table of its own.
        surnames: A list of surnames, as a lookup table.
        entropy: Raw text to count boundary entropy from.
        accessor_variety: Raw text to count accessor variety from.
        embeddings: Pretrained character vectors.
        init: A model to tune, or `"bundled"`.
        folding: Characters to look up as others.
        teacher: Raw sentences, each with one byte per character: the chance, in 255ths, that a
            word ends there.
        precision: Stop after an epoch in which this share of the training tags was right.
        options: `preset`, `task`, `algorithm`, `epochs`, `seed` and the rest; see docs/training.md.
    """
    lists = [lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon)
    if precision is not None and not 0 < precision <= 1:
        raise Error("precision is a fraction above 0 and at most 1")
    if output is not None:
        check_writable(output)
    initial = None if init is None else models.bundled() if init == "bundled" else models.load(init)
    gold, held_out = sentences(corpus, encoding), sentences(dev or (), encoding)
    if output is not None:
        check_writable(
            output, [*{s.file for s in (*gold, *held_out)}, *lists, surnames, embeddings]
        )

    with Progress(progress) as report:
        vectors = None
        if embeddings is not None:
            if initial:
                raise Error("--embeddings contradicts the starting model, which has its own")
            if not isinstance(embeddings, Embeddings):
                embeddings = Embeddings.load(
                    embeddings, dimension=options.get("dimension"), encoding=encoding
                )
            options["dimension"] = options.get("dimension") or embeddings.dimension
            vectors = embeddings.characters, embeddings.vectors.ravel().tolist()
            report.note(_describe(embeddings, gold))
        settings = resolve(options, json.loads(initial.info()) if initial else None, gold)
        _check(gold, settings["task"])

        tables = [_word_table(source, encoding) for source in lists]
        if surnames is not None:
            tables.append(_word_table(surnames, encoding, words=False))
        counted: dict[Measure, Any] = {"entropy": entropy, "accessor variety": accessor_variety}
        for measure, texts in counted.items():
            if texts:
                table = pair_table(raw_blocks(as_paths(texts), encoding), measure)
                tables.append((measure, False, list(table.items())))
        examples = ((s.words, None if settings["task"] == "seg" else s.tags) for s in gold)
        folds = list((folding or {}).items())
        trainer = Trainer(json.dumps(settings), examples, teacher, tables, folds, vectors, initial)

        known = frozenset(word for s in gold for word in s.words) if held_out else None
        run = Run(trainer, held_out, known, report)
        try:
            run.stage("segmenter", settings["epochs"], precision, settings["task"] == "joint")
            if trainer.start_tagger():
                run.stage("tagger", settings["epochs"], precision, by_tags=True)
        except KeyboardInterrupt:
            if output is not None:
                path = next(name for name in _free_names(output) if not name.exists())
                write_bytes(path, run.best or trainer.save())
                report.note(f"interrupted: the best model so far is in {path}")
            raise
    assert run.best is not None, "there is at least one epoch"
    if output is not None:
        write_bytes(output, run.best)
    return Trained(Segmenter(Model(run.best)), run.history)
