"""`cwsrs segment`. Its start is timed, so it imports neither Typer nor numpy."""

from enum import Enum
from typing import Annotated

from .._core import Error
from .._io import models
from .._io.reading import STANDARD_STREAM, read_stop_words
from .._io.writing import is_stream
from ..segmenter import Segmenter
from . import options
from .arguments import Option, argument_text
from .segmenting import Run, Words, check_files, chosen_column


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"
    conllu = "conllu"


def _check_has_tags(segmenter: Segmenter, model: str | None) -> None:
    try:
        segmenter.tag("")
    except Error as error:
        raise Error(f"{model}: {error}") from None


def segment(
    files: options.Texts = None,
    output: options.Output = STANDARD_STREAM,
    model: options.ModelPath = None,
    pos: Annotated[bool, Option("--pos", help="Add part-of-speech tags.")] = False,
    terms: Annotated[bool, Option("--terms", help="Leave out punctuation.")] = False,
    stop_words: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="For --terms: words to leave out. Repeatable."),
    ] = None,
    user_dict: options.UserDict = None,
    pattern: options.Patterns = None,
    coarse: Annotated[bool, Option("--coarse", help="Keep names and terms whole.")] = False,
    search: Annotated[bool, Option("--search", help="Add the words inside words.")] = False,
    delimiter: options.Delimiter = " ",
    format: Annotated[Layout, Option(case_sensitive=False, help="Of the output.")] = Layout.text,
    column: options.Column = None,
    new_column: options.NewColumn = None,
    input_format: options.InputFormat = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Cut text into words: one line of UTF-8 for each line of input.

    \b
    Examples:
      cwsrs segment input.txt -o output.txt
      echo 我们喜欢北京 | cwsrs segment --pos
      cwsrs segment input.txt --terms --stop-words stop.txt
      cwsrs segment reviews.csv --column text --encoding gbk -o out.csv
    """
    files = files or [STANDARD_STREAM]
    table = chosen_column(column, new_column, input_format, "segmented", format != Layout.text)
    if stop_words and not terms:
        raise Error("--stop-words needs --terms")
    if terms and format == Layout.conllu:
        raise Error("--terms leaves tokens out, and a sentence of CoNLL-U needs them all")
    if search and format == Layout.conllu:
        raise Error("--search gives tokens that overlap, and those of CoNLL-U cannot")
    # One text may give way to its own segmentation, which is moved there when it is complete.
    replaces = len(files) == 1 and not is_stream(output)
    lists = [*(user_dict or ()), *(stop_words or ())]
    check_files(files, [model or models.BUNDLED, *lists], output, replaces)
    patterns = map(argument_text, pattern or ())
    segmenter = Segmenter(
        model,
        user_dict=user_dict,
        patterns=patterns,
        encoding=dict_encoding or "utf-8",
        coarse=coarse,
    )
    if pos:
        _check_has_tags(segmenter, model)

    request = ("tagged terms" if pos else "terms") if terms else ("tag" if pos else "cut")
    stop_lists = (read_stop_words(path, dict_encoding or "utf-8") for path in stop_words or ())
    words = Words(request, delimiter, frozenset().union(*stop_lists), search)
    Run(segmenter, words, files, output, encoding, threads).write(table, format.value)
