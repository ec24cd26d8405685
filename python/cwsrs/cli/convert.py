"""`cwsrs convert`."""

from typing import Annotated

from .._io.reading import STANDARD_STREAM
from .._io.writing import check_writable
from . import options
from .arguments import Argument, Option
from .skipping import SkipBroken, report_skipped


def convert(
    corpus: Annotated[list[str], Argument(metavar="CORPUS...", help="Files, or chtb_* folders.")],
    to: Annotated[
        str, Option(metavar="NAME", help="bakeoff, pd, ctb-seg, ctb-pos, conllu, bmes or raw.")
    ] = "bakeoff",
    output: options.Output = STANDARD_STREAM,
    format: options.Format = None,
    tags: options.TagColumn = None,
    files: options.Files = None,
    encoding: options.Encoding = "utf-8",
    skip_broken: SkipBroken = False,
) -> None:
    """Write a corpus in another format, as UTF-8.

    \b
    Examples:
      cwsrs convert 199801.txt --encoding gbk --to conllu -o pd.conllu
      cwsrs convert ctb5/bracketed --files train --to ctb-pos -o train.pos
    """
    from .. import formats

    # A conversion can drop tags and trees, so it never replaces its source.
    check_writable(output, [*corpus, *formats.corpus_files(corpus, files)])
    skipped: list[str] | None = [] if skip_broken else None
    sentences = formats.read_corpus(
        corpus, format, encoding=encoding, tags=tags, files=files, skipped=skipped
    )
    formats.write_corpus(sentences, output, to, tags=tags)
    report_skipped(skipped)
