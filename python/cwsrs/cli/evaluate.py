"""`cwsrs evaluate`."""

import json
from typing import TYPE_CHECKING, Annotated

from .._core import Error
from .._io import models
from .._io.reading import read_words
from ..segmenter import Segmenter
from . import options
from .arguments import Argument, Option
from .skipping import SkipBroken, report_skipped

if TYPE_CHECKING:
    from ..evaluation import Scores


def _print_json(scores: "Scores", errors: int) -> None:
    report: dict[str, object] = {**scores.as_dict()}
    if errors:
        report["errors"] = [
            {"gold": gold, "system": system, "count": count}
            for (gold, system), count in scores.errors.most_common(errors)
        ]
    print(json.dumps(report, ensure_ascii=False))


def _print_table(scores: "Scores", errors: int) -> None:
    for name, value in scores.as_dict().items():
        if value is not None:
            print(f"{name:<13}{value:.4f}" if isinstance(value, float) else f"{name:<13}{value}")
    for (gold, system), count in scores.errors.most_common(errors):
        print(f"{count:>6}  {gold}  →  {system}")


def evaluate(
    gold: Annotated[str, Argument(metavar="GOLD", help="A segmented corpus.")],
    model: options.ModelPath = None,
    system: Annotated[
        str | None, Option(metavar="FILE", help="Score this segmentation instead of a model.")
    ] = None,
    words: Annotated[
        str | None, Option(metavar="LIST", help="The training words, for the OOV figures.")
    ] = None,
    errors: Annotated[int, Option(min=0, metavar="N", help="List the N commonest errors.")] = 0,
    as_json: options.Json = False,
    lenient: Annotated[
        bool, Option("--lenient", help="Score lines whose characters differ from the gold's.")
    ] = False,
    exact: Annotated[bool, Option("--exact", help="Segment with the f32 network.")] = False,
    user_dict: options.UserDict = None,
    format: options.Format = None,
    system_format: Annotated[
        str | None,
        Option(metavar="NAME", help="The format of --system. Default: told from the file."),
    ] = None,
    tags: options.TagColumn = None,
    files: options.Files = None,
    encoding: options.Encoding = "utf-8",
    system_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of --system, if it is not --encoding.")
    ] = None,
    dict_encoding: Annotated[
        str, Option(metavar="NAME", help="Of --words and --user-dict.")
    ] = "utf-8",
    skip_broken: SkipBroken = False,
) -> None:
    """Score a model, or a segmented file, against a gold corpus.

    \b
    Examples:
      cwsrs evaluate gold.txt -m my.model --words training_words.txt
      cwsrs evaluate gold.txt --system output.txt --errors 20
    """
    from .. import evaluation, formats

    if system and (model or user_dict or exact):
        raise Error("--system is scored as it is, so it takes no model or dictionary")
    known = read_words(words, dict_encoding) if words else None
    skipped: list[str] | None = [] if skip_broken else None
    wanted = list(
        formats.read_corpus(
            gold, format, encoding=encoding, tags=tags, files=files, skipped=skipped
        )
    )
    report_skipped(skipped)
    if system:
        got = formats.read_corpus(
            system,
            system_format,
            encoding=system_encoding or encoding,
            tags=tags,
            format_option="--system-format",
        )
        scores = evaluation.score(wanted, got, known, lenient=lenient)
    else:
        loaded = models.load(model or models.BUNDLED, exact)
        segmenter = Segmenter(loaded, user_dict=user_dict, encoding=dict_encoding)
        scores = evaluation.evaluate(wanted, segmenter, known)
    if as_json:
        _print_json(scores, errors)
    else:
        _print_table(scores, errors)
