"""Training a model."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from .._core import MAX_CORPUS_WORD, Error, Model, Trainer
from .._io import models
from .._io.errors import OptionError
from .._io.progress import Progress
from .._io.reading import StrPath, as_paths, lines
from .._io.writing import check_not_input, check_writable, is_stream, write_bytes
from ..formats import Corpus, Sentence, sentences
from ..formats.boundaries import check_has_boundaries
from ..segmenter import Segmenter
from . import lookups, names
from .embeddings import Embeddings, parse_embeddings
from .epochs import Epoch, Run
from .features import Measure
from .lookups import WordList
from .settings import resolve


@dataclass(frozen=True)
class Trained:
    segmenter: Segmenter
    history: list[Epoch]


def _check_corpus(corpus: Sequence[Sentence], task: str) -> None:
    for sentence in corpus:
        if task != "seg" and len(sentence.tags or ()) != len(sentence.words):
            raise Error(
                f"{sentence.place}: a word has no tag, and the task '{task}' needs one on each"
            )
        if max(map(len, sentence.words), default=0) > MAX_CORPUS_WORD:
            raise Error(
                f"{sentence.place}: a word is over the limit of {MAX_CORPUS_WORD} characters"
            )
        names.check_compounds(sentence)


def _describe(embeddings: Embeddings, corpus: Sequence[Sentence]) -> str:
    used = set().union(*("".join(sentence.words) for sentence in corpus))
    given = set(embeddings.characters)
    return (
        f"embeddings of dimension {embeddings.dimension}: {len(used & given)} characters shared, "
        f"{len(used - given)} only in the corpus, {len(given - used)} only in the embeddings, "
        f"{embeddings.skipped} other entries skipped"
    )


def _load_embeddings(
    source: StrPath | Embeddings, dimension: int | None, encoding: str, initial: Model | None
) -> Embeddings:
    if initial:
        cause = "contradicts the starting model, which has its own"
        raise OptionError(f"embeddings= {cause}", f"--embeddings {cause}")
    if isinstance(source, Embeddings):
        return source
    numbered = lines(source, encoding, option=lookups.DICT_ENCODING)
    return parse_embeddings(numbered, source, dimension)


def _save_interrupted(run: Run, output: StrPath) -> None:
    """Save the best model so far, under the first name that replaces no earlier one."""
    name = os.fspath(output)
    if not is_stream(output):
        spares = (f"{name}.interrupted{number if number > 1 else ''}" for number in count(1))
        name = next(free for free in chain([name], spares) if not Path(free).exists())
    write_bytes(name, run.best or run.trainer.save())
    run.progress.note(f"interrupted: the best model so far is in {name}")


def _add_phrases(run: Run, phrases: list[names.Phrase], a_tag: str) -> None:
    """Give the starting model's name finder more phrases, and leave its weights as they are."""
    # It is set up for a training that never starts, which takes one example.
    run.trainer.start_names([(["。"], [a_tag], [])], phrases)
    run.trainer.keep()
    run.best = run.trainer.save()


def _run_stages(
    run: Run,
    settings: Mapping[str, Any],
    precision: float | None,
    output: StrPath | None,
    bracketed: Sequence[Sentence],
    phrases: list[names.Phrase],
) -> Trained:
    try:
        run.stage("segmenter", settings["epochs"], precision, by_tags=settings["task"] == "joint")
        if run.trainer.start_tagger():
            run.stage("tagger", settings["epochs"], precision, by_tags=True)
        assert run.best is not None, "there is at least one epoch"
        if bracketed:
            examples = names.examples(bracketed, Segmenter(Model(run.best)))
            run.trainer.start_names(examples, phrases)
            run.stage("name finder", settings["epochs"], None, by_tags=True)
        elif phrases:
            _add_phrases(run, phrases, Segmenter(Model(run.best)).tags[0])
    except KeyboardInterrupt:
        if output is not None:
            _save_interrupted(run, output)
        raise
    if output is not None:
        write_bytes(output, run.best)
    return Trained(Segmenter(Model(run.best)), run.history)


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
    teacher_tagged: Iterable[Sentence] = (),
    listed_names: Mapping[str, int] | None = None,
    terms: Iterable[str] = (),
    precision: float | None = None,
    encoding: str = "utf-8",
    dict_encoding: str = "utf-8",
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
        teacher: Raw sentences, each with one byte per character: the probability, in 255ths, that
            a word ends there.
        teacher_tagged: Sentences that a teacher has cut, tagged and bracketed, for the tagger and
            the name finder.
        listed_names: Names and other phrases, each with a class from 1 to 127 as a hint.
        terms: Phrases that coarse mode keeps whole.
        precision: Stop after an epoch in which this share of the training tags was right.
        encoding: Of the corpora and the raw text.
        dict_encoding: Of the word lists and the embeddings.
        options: `preset`, `task`, `algorithm`, `epochs`, `seed` and the rest; see docs/training.md.
    """
    if precision is not None and not 0 < precision <= 1:
        raise Error("precision is a fraction above 0 and at most 1")
    listed_names, terms = names.checked_lists(listed_names or {}, terms)
    lists = [lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon)
    texts: dict[Measure, list[StrPath]] = {
        "entropy": as_paths(entropy or ()),
        "accessor variety": as_paths(accessor_variety or ()),
    }
    if output is not None:
        check_writable(output, [corpus, dev, *lists, surnames, embeddings, *chain(*texts.values())])
    init = models.BUNDLED if init == "bundled" else init
    initial = None if init is None else models.load(init)
    gold, held_out = sentences(corpus, encoding), sentences(dev or (), encoding)

    with Progress(progress) as report:
        vectors = None
        if embeddings is not None:
            given = _load_embeddings(embeddings, options.get("dimension"), dict_encoding, initial)
            options["dimension"] = options.get("dimension") or given.dimension
            vectors = given.characters, given.vectors.ravel().tolist()
            report.note(_describe(given, gold))
        earlier = json.loads(initial.info()) if initial else None
        settings = resolve(options, earlier, gold)
        _check_corpus(gold, settings["task"])
        check_has_boundaries(gold)
        tagged = list(teacher_tagged)
        if tagged and settings["task"] != "pos":
            raise Error(f"teacher_tagged is for the task 'pos', not '{settings['task']}'")
        _check_corpus(tagged, "pos")
        bracketed = settings["task"] == "pos" and any(s.compounds for s in chain(gold, tagged))
        keeps_names = earlier is not None and earlier["name_finder_parameters"] is not None
        if (listed_names or terms) and not (bracketed or keeps_names):
            raise Error(
                "listed_names and terms need a name finder: the task 'pos' on a corpus with "
                "brackets, or a starting model that has one"
            )
        if output is not None:
            check_not_input(output, [init, *{s.file for s in chain(gold, held_out) if s.file}])

        tables = [lookups.listed(source, dict_encoding) for source in lists]
        if surnames is not None:
            tables.append(lookups.listed(surnames, dict_encoding, holds_words=False))
        tables += [lookups.counted(name, paths, encoding) for name, paths in texts.items() if paths]
        examples = ((s.words, None if settings["task"] == "seg" else s.tags, ()) for s in gold)
        from_teacher = teacher, ((s.words, s.tags, ()) for s in tagged)
        folds = list((folding or {}).items())
        trainer = Trainer(
            json.dumps(settings), examples, from_teacher, tables, folds, vectors, initial
        )
        known = frozenset(word for s in gold for word in s.words) if held_out else None
        phrases = names.phrases(gold if bracketed else (), listed_names, terms)
        run = Run(trainer, held_out, known, report)
        return _run_stages(
            run, settings, precision, output, gold + tagged if bracketed else [], phrases
        )
