"""`cwsrs discover`."""

import codecs
import sys
from typing import Annotated

from .._core import Sample
from .._io import models
from .._io.progress import Progress
from .._io.reading import STANDARD_STREAM, blocks
from .._io.writing import is_stream, open_output
from ..segmenter import Segmenter
from . import options
from .arguments import Option, argument_text
from .segmenting import Meter, Run, Words, check_files, chosen_column


def _entry(word: str, tag: str | None, count: int) -> str:
    return f"{word} {count} {tag or ''}".rstrip()


def _with_context(word: str, tag: str | None, count: int, context: str) -> str:
    # No text may send the terminal commands.
    plain = "".join(character if character.isprintable() else " " for character in context)
    padded = _entry(word, tag, count).ljust(24 - len(word))  # a Han character is two cells wide
    return f"{padded} {plain.replace(word, f'【{word}】')}"


def discover(
    files: options.Texts = None,
    output: options.Output = STANDARD_STREAM,
    top: Annotated[int | None, Option(min=0, help="The most words. Default: all.")] = None,
    model: options.ModelPath = None,
    user_dict: options.UserDict = None,
    pattern: options.Patterns = None,
    column: options.Column = None,
    input_format: options.InputFormat = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    dict_encoding: options.DictEncoding = None,
) -> None:
    """Find the words and names that your text is cut wrongly for, and write a user dictionary.

    \b
    Examples:
      cwsrs discover novel.txt -o words.txt
      cwsrs discover posts.csv --column text --top 200 -o words.txt
      cwsrs segment novel.txt --user-dict words.txt
    """
    files, patterns = files or [STANDARD_STREAM], map(argument_text, pattern or ())
    table = chosen_column(column, None, input_format, "discovered", False)
    check_files(files, [model or models.BUNDLED, *(user_dict or ())], output)
    encoded = dict_encoding or "utf-8"
    segmenter = Segmenter(model, user_dict=user_dict, patterns=patterns, encoding=encoded)
    sample, decoder = Sample(), codecs.getincrementaldecoder("utf-8")()

    def add(block: bytes) -> None:
        sample.add(iter([decoder.decode(block)]))

    with open_output(output) as out:
        with Progress(not (STANDARD_STREAM in files and sys.stdin.isatty())) as progress:
            meter = Meter(files, progress, "reading")
            if table:
                run = Run(segmenter, Words("cut", ""), files, output, encoding, threads)
                run.read_column(table, add, meter)
            else:
                for file in files:
                    for block in filter(None, blocks(file, encoding, meter)):
                        add(block)
            found = sample.discover(
                segmenter._engine, threads, lambda done: progress.update("discovering", done, 1, "")
            )[:top]
        if not (is_stream(output) and out.isatty()):
            out.write("".join(f"{_entry(*row[:3])}\n" for row in found).encode())
    # Where the dictionary goes down a pipe, the terminal is left to what reads it.
    streams = [sys.stdout] if is_stream(output) else [sys.stdout, sys.stderr]
    for terminal in [stream for stream in streams if stream.isatty()][:1]:
        terminal.writelines(f"{_with_context(*row)}\n" for row in found)
