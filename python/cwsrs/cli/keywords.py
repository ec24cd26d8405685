"""`cwsrs keywords`."""

import json
from collections.abc import Iterator
from itertools import tee
from typing import Annotated

from .._core import Error
from .._io import batches, models
from .._io.reading import STANDARD_STREAM, display_name, read_stop_words
from .._io.reading import lines as read_lines
from .._io.writing import open_output
from ..extraction import STOP_WORDS, checked_tags, checked_top, extractor
from ..frequencies import Frequencies
from ..segmenter import Segmenter
from . import options
from .arguments import Option, argument_text
from .segmenting import Run, Words, check_files, chosen_column

Keywords = list[tuple[str, float]]


def _documents(files: list[str], encoding: str, by_line: bool) -> Iterator[tuple[str, str]]:
    """Each document's file and text."""
    for file in files:
        texts = (line for _, line in read_lines(file, encoding))
        name = argument_text(display_name(file))
        yield from ((name, text) for text in (texts if by_line else ["\n".join(texts)]))


def _as_json(file: str, found: Keywords) -> str:
    scored = [[keyword, round(score, 4)] for keyword, score in found]
    return json.dumps({"file": file, "keywords": scored}, ensure_ascii=False) + "\n"


def _as_rows(_: str, found: Keywords) -> str:
    return "".join(f"{keyword}\t{score:.4f}\n" for keyword, score in found)


def _as_rows_with_file(file: str, found: Keywords) -> str:
    # No spreadsheet may take the name for a formula.
    file = " ".join((f"./{file}" if file[0] in "=+-@" else file).split())
    return "".join(f"{file}\t{keyword}\t{score:.4f}\n" for keyword, score in found)


def keywords(
    files: options.Texts = None,
    output: options.Output = STANDARD_STREAM,
    top: Annotated[int, Option(min=0, help="The most keywords for a document.")] = 10,
    lines: Annotated[bool, Option("--lines", help="Each line is a document.")] = False,
    as_json: Annotated[bool, Option("--json", help="Write a JSON object a document.")] = False,
    stop_words: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Words in place of the shipped ones. Repeatable."),
    ] = None,
    frequencies: Annotated[
        str | None,
        Option(metavar="FILE", help="`word count` or `word idf` lines, in place of the shipped."),
    ] = None,
    tags: Annotated[
        str, Option(metavar="TAG,...", help="Only words with these tags.", show_default=False)
    ] = "",
    words_only: Annotated[bool, Option("--words-only", help="Give no phrases.")] = False,
    column: options.Column = None,
    new_column: options.NewColumn = None,
    input_format: options.InputFormat = None,
    delimiter: Annotated[
        str | None,
        Option("-d", "--delimiter", help="Default: a tab for --lines, and '; ' for --column."),
    ] = None,
    model: options.ModelPath = None,
    user_dict: options.UserDict = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Find the words and phrases that sum up each file, best first.

    \b
    Examples:
      cwsrs keywords report.txt --top 20
      cwsrs keywords headlines.txt --lines --top 3 --tags nr,ns,nt
      cwsrs keywords reviews.csv --column text -o out.csv
    """
    files, list_encoding = files or [STANDARD_STREAM], dict_encoding or "utf-8"
    table = chosen_column(column, new_column, input_format, "keywords", as_json)
    in_one_line = table or (lines and not as_json)
    if delimiter is not None and not in_one_line:
        raise Error("--delimiter needs --lines or --column, and no --json")
    lists = [*(user_dict or ()), *(stop_words or ()), *([frequencies] if frequencies else ())]
    check_files(files, [model or models.BUNDLED, *lists], output)
    segmenter = Segmenter(model, user_dict=user_dict, encoding=list_encoding)
    stop_lists = [read_stop_words(path, list_encoding) for path in stop_words or ()]
    stop_set = frozenset().union(*stop_lists) if stop_lists else STOP_WORDS
    counted = Frequencies.load(frequencies, list_encoding) if frequencies else None
    wanted = checked_tags(tags.replace(",", " ").replace("，", " ").split(), segmenter._engine)
    if in_one_line:
        between = ("; " if table else "\t") if delimiter is None else delimiter
        chosen = extractor(counted, wanted, not words_only), checked_top(top)
        words = Words("cut", between, stop_set, keywords=chosen)
        return Run(segmenter, words, files, output, encoding, threads).write(table)

    render = _as_json if as_json else _as_rows if len(files) == 1 else _as_rows_with_file
    names, texts = tee(_documents(files, encoding, lines))
    with open_output(output) as out:
        for chunk in batches.chunks(text for _, text in texts):
            results = segmenter.keywords_batch(
                chunk,
                top=top,
                stop_words=stop_set,
                frequencies=counted,
                tags=wanted,
                phrases=not words_only,
                threads=threads,
            )
            each = (render(next(names)[0], found) for found in results)
            out.write("".join(each).encode())
