"""`cwsrs convert`."""

from typing import Annotated

from typer import Argument, Option

from .._io.reading import STANDARD_STREAM
from .._io.writing import check_writable
from . import options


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
) -> None:
    """Write a corpus in another format, as UTF-8.

    \b
    Examples:
      cwsrs convert 199801.txt --encoding gbk --to conllu -o pd.conllu
      cwsrs convert ctb5/bracketed --files train --to ctb-pos -o train.pos
    """
    from .. import formats

    if output != STANDARD_STREAM:
        # A conversion can drop tags and trees, so it never replaces its source.
        check_writable(output, corpus)
    sentences = formats.read_corpus(corpus, format, encoding=encoding, tags=tags, files=files)
    formats.write_corpus(sentences, output, to, tags=tags)
