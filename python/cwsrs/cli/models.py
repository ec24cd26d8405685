"""`cwsrs train`, `pretrain`, `nearest` and `info`."""

import json
from typing import Annotated, Any

from typer import Argument, Option

from .._core import Error
from ..segmenter import Segmenter
from . import options
from .arguments import argument_text


def _path(help: str) -> Any:
    return Option(metavar="FILE", help=help)


def _name(help: str) -> Any:
    return Option(metavar="NAME", help=help)


def train(
    corpus: Annotated[list[str], Argument(metavar="CORPUS...", help="Files, or chtb_* folders.")],
    output: Annotated[str, Option("-o", "--output", metavar="MODEL", help="The model to write.")],
    preset: Annotated[str | None, _name("fast (the default) or paper.")] = None,
    task: Annotated[str | None, _name("seg (the default), joint or pos.")] = None,
    algorithm: Annotated[str | None, _name("psa, sll or softmax.")] = None,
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
) -> None:
    """Train a model on a segmented corpus. Options left out take the preset's values.

    \b
    Examples:
      cwsrs train corpus.txt -o my.model --dev dev.txt
      cwsrs train 199801.txt -o joint.model --preset paper --task joint
      cwsrs train medical.bmes -o medical.model --init bundled
    """
    from .. import formats, training

    training.train(
        formats.read_corpus(corpus, format, encoding=encoding, tags=tags, files=files),
        output,
        dev=dev and formats.read_corpus(dev, format, encoding=encoding, tags=tags, files=dev_files),
        lexicon=lexicon or (),
        surnames=surnames,
        entropy=entropy,
        accessor_variety=accessor_variety,
        embeddings=embeddings,
        init=init,
        precision=precision,
        encoding=encoding,
        progress=True,
        preset=preset,
        task=task,
        algorithm=algorithm,
        epochs=epochs,
        seed=seed,
        tune_embeddings=tune_embeddings,
        window=window,
        dimension=dimension,
        hidden=hidden,
        activation=activation,
        optimizer=optimizer,
        learning_rate=learning_rate,
        batch=batch,
        embedding_step=embedding_step,
        output_step=output_step,
        transition_step=transition_step,
        decay=decay,
        average=average,
        corpus_lexicon=corpus_lexicon,
    )


def pretrain(
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Files, folders or gzip files.")],
    output: Annotated[str, Option("-o", "--output", metavar="FILE", help="The vectors to write.")],
    threads: options.Threads = None,
    seed: Annotated[int | None, Option(min=0, help="Default: 0.")] = None,
    passes: Annotated[int | None, Option(min=1, help="Over the text. Default: 6.")] = None,
    window: Annotated[int | None, Option(min=3, help="Default: 5.")] = None,
    dimension: Annotated[int | None, Option(min=1, help="Default: 50.")] = None,
    hidden: Annotated[int | None, Option(min=1, help="Default: 192.")] = None,
    learning_rate: Annotated[float | None, Option(help="Adam's peak. Default: 0.01.")] = None,
    checkpoint_seconds: Annotated[float | None, Option(min=0, help="Default: 10.")] = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn character embeddings from unsegmented text. A run that was stopped resumes.

    \b
    Example:
      cwsrs pretrain texts/ -o characters.vec
    """
    from ..training import pretraining

    settings: dict[str, Any] = {
        "seed": seed,
        "passes": passes,
        "window": window,
        "dimension": dimension,
        "hidden": hidden,
        "learning_rate": learning_rate,
        "checkpoint_seconds": checkpoint_seconds,
    }
    given = {name: value for name, value in settings.items() if value is not None}
    pretraining.pretrain(texts, output, threads=threads, encoding=encoding, progress=True, **given)


def nearest(
    embeddings: Annotated[str, Argument(metavar="FILE", help="Vectors, as word2vec text.")],
    characters: Annotated[str, Argument(metavar="CHARACTERS", help="One or more to look up.")],
    count: Annotated[int, Option("-n", "--count", min=1, help="Neighbours to show.")] = 10,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Show the characters whose vectors are nearest to those of the given ones.

    \b
    Example:
      cwsrs nearest characters.vec 狗红
    """
    from ..training.embeddings import Embeddings

    table = Embeddings.load(embeddings, encoding=encoding)
    for character in argument_text(characters):
        try:
            found = table.nearest(character, count)
        except Error as error:
            raise Error(f"{embeddings}: {error}") from None
        print(f"{character}: " + "  ".join(f"{other} {cosine:.2f}" for other, cosine in found))


def info(
    path: Annotated[
        str | None, Argument(metavar="[MODEL]", help="Default: the bundled one.")
    ] = None,
    model: options.ModelPath = None,
    as_json: options.Json = False,
) -> None:
    """Describe a model, and name the kernel that runs it here.

    \b
    Example:
      cwsrs info my.model --json
    """
    facts = Segmenter(path or model).info()
    if as_json:
        print(json.dumps(facts, ensure_ascii=False))
        return
    facts["tables"] = ", ".join(f"{t['name']} ({t['entries']:,})" for t in facts["tables"])
    facts["tags"] = " ".join(facts["tags"])
    facts["settings"] = json.dumps(facts["settings"], ensure_ascii=False)
    for name, value in facts.items():
        print(f"{name:<19}{'none' if value in (None, '') else value}")
