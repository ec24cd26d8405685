"""`cwsrs train`."""

from typing import Annotated

from .._io.writing import check_writable
from . import options
from .arguments import Argument, Option
from .skipping import SkipBroken, report_skipped

# These say how to read the corpora. Every other option goes to `cwsrs.train` under its own name.
_READING = ("corpus", "dev", "format", "tags", "files", "dev_files", "skip_broken")


def _path(help: str) -> Option:
    return Option(metavar="FILE", help=help)


def _name(help: str) -> Option:
    return Option(metavar="NAME", help=help)


def train(
    corpus: Annotated[list[str], Argument(metavar="CORPUS...", help="Files, or chtb_* folders.")],
    output: Annotated[str, Option("-o", "--output", metavar="MODEL", help="The model to write.")],
    preset: Annotated[str | None, _name("fast (the default) or paper.")] = None,
    task: Annotated[str | None, _name("seg (the default), joint or pos.")] = None,
    algorithm: Annotated[
        str | None, _name("psa (perceptron-style), sll (likelihood), softmax or logistic.")
    ] = None,
    dev: Annotated[str | None, _path("Scored after each epoch; the best epoch is kept.")] = None,
    epochs: Annotated[int | None, Option(help="The most passes over the corpus.")] = None,
    precision: Annotated[float | None, Option(help="Stop at this share of right tags.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same model.")] = None,
    lexicon: Annotated[list[str] | None, _path("A word list. Repeatable.")] = None,
    surnames: Annotated[str | None, _path("A list of surnames.")] = None,
    entropy: Annotated[list[str] | None, _path("Raw text for boundary entropy.")] = None,
    accessor_variety: Annotated[list[str] | None, _path("Raw text for accessor variety.")] = None,
    embeddings: Annotated[str | None, _path("Character vectors, as word2vec text.")] = None,
    tune_embeddings: Annotated[bool | None, Option(help="Whether they go on learning.")] = None,
    init: Annotated[
        str | None, Option(metavar="MODEL", help="A model to tune, or bundled.")
    ] = None,
    window: Annotated[int | None, Option(help="Characters that a position sees.")] = None,
    dimension: Annotated[int | None, Option(help="Of a character's vector.")] = None,
    hidden: Annotated[int | None, Option(help="Hidden units.")] = None,
    activation: Annotated[str | None, _name("relu or sigmoid.")] = None,
    optimizer: Annotated[str | None, _name("adam or sgd.")] = None,
    learning_rate: Annotated[float | None, Option(help="The base step.")] = None,
    batch: Annotated[int | None, Option(help="Characters an update; 1 is each sentence.")] = None,
    embedding_step: Annotated[float | None, Option(help="SGD's factor for embeddings.")] = None,
    output_step: Annotated[float | None, Option(help="SGD's factor for the output layer.")] = None,
    transition_step: Annotated[float | None, Option(help="SGD's factor for transitions.")] = None,
    decay: Annotated[float | None, Option(help="SGD's step is over 1 + decay × epoch.")] = None,
    average: Annotated[bool | None, Option(help="Average the weights over each epoch.")] = None,
    corpus_lexicon: Annotated[bool | None, Option(help="Count tables from the corpus.")] = None,
    format: options.Format = None,
    tags: options.TagColumn = None,
    files: options.Files = None,
    dev_files: Annotated[str | None, Option(metavar="RANGES", help="--files for --dev.")] = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
    skip_broken: SkipBroken = False,
) -> None:
    """Train a model on a segmented corpus. Options left out take the preset's values.

    \b
    Examples:
      cwsrs train corpus.txt -o my.model --dev dev.txt
      cwsrs train 199801.txt -o joint.model --preset paper --task joint
      cwsrs train medical.bmes -o medical.model --init bundled
    """
    given = {name: v for name, v in locals().items() if v is not None and name not in _READING}
    from .. import formats, training

    skipped: list[str] | None = [] if skip_broken else None

    def read(paths: str | list[str], files: str | None) -> formats.Corpus:
        return formats.read_corpus(
            paths, format, encoding=encoding, tags=tags, files=files, skipped=skipped
        )

    check_writable(output, [*corpus, dev])
    held_out = read(dev, dev_files) if dev else None
    training.train(read(corpus, files), dev=held_out, progress=True, **given)
    report_skipped(skipped)
