"""Reading and writing segmented corpora."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from .._core import Error
from .._io.reading import StrPath, as_paths, bad_line, display_name, lines
from .._io.writing import open_output
from . import columns, ctb, flat
from .detect import detect
from .sentence import Compound, FormatError, Lines, Sentence

__all__ = [
    "READERS",
    "WRITERS",
    "Compound",
    "Corpus",
    "Sentence",
    "read_corpus",
    "sentences",
    "write_corpus",
]

READERS: dict[str, Callable[[Lines], Iterator[Sentence]]] = {
    "bakeoff": flat.read_bakeoff,
    "pd": flat.read_peoples_daily,
    "ctb-seg": ctb.read_segmented,
    "ctb-pos": ctb.read_tagged,
    "ctb-tree": ctb.read_trees,
    "conllu": columns.read_conllu,
    "bmes": columns.read_bmes,
}
WRITERS: dict[str, Callable[[Sentence], str]] = {
    "bakeoff": flat.write_bakeoff,
    "pd": flat.write_peoples_daily,
    "ctb-seg": flat.write_bakeoff,
    "ctb-pos": ctb.write_tagged,
    "conllu": columns.write_conllu,
    "bmes": columns.write_bmes,
    "raw": lambda sentence: "".join(sentence.words) + "\n",
}

# A path, several, or sentences, each a `Sentence` or a list of words.
Corpus = StrPath | Iterable[StrPath] | Iterable[Sentence | list[str]]


def _check_choice(what: str, choice: str | None, choices: Iterable[str]) -> None:
    if choice is not None and choice not in choices:
        raise Error(f"unknown {what} '{choice}'; choose from {', '.join(choices)}")


def _read_file(
    path: StrPath, format: str | None, encoding: str, tags: str | None
) -> Iterator[Sentence]:
    name, numbered = display_name(path), lines(path, encoding)
    sample = list(islice(numbered, 500))
    format = format or detect(sample, name)
    read = partial(columns.read_conllu, column=tags) if format == "conllu" else READERS[format]
    try:
        for sentence in read(chain(sample, numbered)):
            yield sentence._replace(file=name)
    except FormatError as error:
        raise bad_line(path, error.line, f"{error} (read as {format})") from None


def read_corpus(
    paths: StrPath | Iterable[StrPath],
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    tags: str | None = None,
    files: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of corpus files, or of folders of `chtb_*` files.

    Args:
        format: A key of `READERS`. By default it is told from each file.
        tags: CoNLL-U's column, `upos` or `xpos`. By default XPOS where there is one.
        files: Which of a folder's files: `train`, `dev`, `test` or ranges such as `1-270,400`.
    """
    _check_choice("format", format, READERS)
    _check_choice("tag column", tags, ("upos", "xpos"))
    for path in as_paths(paths):
        empty = True
        for file in ctb.select_files(path, files) if Path(path).is_dir() else [path]:
            for sentence in _read_file(file, format, encoding, tags):
                empty = False
                yield sentence
        if empty:
            raise Error(f"{display_name(path)}: the corpus is empty")


def sentences(corpus: Corpus, encoding: str = "utf-8") -> list[Sentence]:
    """The sentences of a corpus in any of the forms that functions take."""
    found: list[Sentence] = []
    for item in [corpus] if isinstance(corpus, str | os.PathLike) else corpus:
        if isinstance(item, str | os.PathLike):
            found += read_corpus(item, encoding=encoding)
        else:
            sentence = item if isinstance(item, Sentence) else Sentence(item)
            found.append(sentence if sentence.line else sentence._replace(line=len(found) + 1))
    return found


def write_corpus(
    corpus: Iterable[Sentence], path: StrPath, format: str, *, tags: str | None = None
) -> None:
    """Write sentences as UTF-8 in a format of `WRITERS`. `tags` is CoNLL-U's column."""
    _check_choice("output format", format, WRITERS)
    write = partial(columns.write_conllu, column=tags) if format == "conllu" else WRITERS[format]
    with open_output(path) as file:
        for sentence in corpus:
            try:
                file.write(write(sentence).encode())
            except FormatError as error:
                raise Error(f"{sentence.place}: {error}") from None
