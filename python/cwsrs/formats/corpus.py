"""Reading and writing whole corpora, in any format."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from .._core import Error
from .._io.reading import StrPath, as_paths, bad_line, display_name, lines
from .._io.writing import open_output
from . import broken, columns, conllu, ctb, flat, peoples_daily
from .detect import detect
from .files import corpus_files
from .guards import guard_lines, guard_tags
from .sentence import FormatError, Lines, Sentence

READERS: dict[str, Callable[[Lines], Iterator[Sentence]]] = {
    "bakeoff": flat.read_bakeoff,
    "slashes": flat.read_slashes,
    "pd": peoples_daily.read_peoples_daily,
    "ctb-seg": ctb.read_segmented,
    "ctb-pos": ctb.read_tagged,
    "ctb-tree": ctb.read_trees,
    "conllu": conllu.read_conllu,
    "vertical": columns.read_vertical,
    "bmes": columns.read_bmes,
    "bi": columns.read_bi,
}
WRITERS: dict[str, Callable[[Sentence], str]] = {
    "bakeoff": flat.write_bakeoff,
    "pd": peoples_daily.write_peoples_daily,
    "ctb-seg": flat.write_bakeoff,
    "ctb-pos": ctb.write_tagged,
    "conllu": conllu.write_conllu,
    "bmes": columns.write_bmes,
    "raw": lambda sentence: "".join(sentence.words) + "\n",
}
_TAG_COLUMNS = ("upos", "xpos")

# A path, several, or sentences, each a `Sentence` or a list of words.
Corpus = StrPath | Iterable[StrPath] | Iterable[Sentence | list[str]]


def _check_choice(what: str, choice: str | None, choices: Iterable[str]) -> None:
    if choice is not None and choice not in choices:
        raise Error(f"unknown {what} '{choice}'; choose from {', '.join(choices)}")


@dataclass
class _FileReader:
    """The options of `read_corpus`, for one file after another."""

    format: str | None
    encoding: str
    tags: str | None
    skipped: list[str] | None
    format_option: str
    undecodable: int = 0
    """How many sentences were skipped for their bytes."""

    def read(self, path: StrPath) -> Iterator[Sentence]:
        read_lines = lines if self.skipped is None else broken.lines_with_replacement
        numbered, format, name = read_lines(path, self.encoding), self.format, display_name(path)
        try:
            if format:
                found = self._parse(path, numbered, format)
            else:
                format, numbered = detect(numbered)
                found = guard_tags(self._parse(path, guard_lines(numbered, format), format), format)
            for sentence in found:
                yield sentence._replace(file=name)
        except FormatError as fault:
            raise self._error(path, fault, format) from None

    def _parse(self, path: StrPath, numbered: Lines, format: str) -> Iterator[Sentence]:
        read = READERS[format]
        if format == "conllu":
            read = partial(conllu.read_conllu, column=self.tags)
        if (skipped := self.skipped) is None:
            return read(numbered)

        def skip(fault: FormatError) -> None:
            self.undecodable += str(fault) == broken.UNDECODABLE
            skipped.append(str(self._error(path, fault, format)))

        return broken.read_past_faults(read, numbered, format, skip)

    def _error(self, path: StrPath, fault: FormatError, format: str | None) -> Error:
        cause = str(fault)
        if fault.formats:
            names = " or ".join(fault.formats)
            cause += f" (to insist on a format, say {self.format_option} {names})"
        elif format:
            cause += f" (read as {format})"
        return bad_line(path, fault.line, cause)


def read_corpus(
    paths: StrPath | Iterable[StrPath],
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    tags: str | None = None,
    files: str | None = None,
    skipped: list[str] | None = None,
    format_option: str = "--format",
) -> Iterator[Sentence]:
    """The sentences of corpus files, or of folders of `chtb_*` files.

    Args:
        format: A key of `READERS`. By default it is told from each file, and a file is refused
            if it is not segmented or changes its layout.
        tags: CoNLL-U's column, `upos` or `xpos`. By default XPOS where there is one.
        files: Which `chtb_*` files: `train`, `dev`, `test` or ranges such as `1-270,400`.
        skipped: If given, a sentence that is malformed or cannot be decoded is no error. It is
            left out, and a message with its place and its fault is added to this list.
        format_option: What an error tells the user to set to name a format.
    """
    _check_choice("format", format, READERS)
    _check_choice("tag column", tags, _TAG_COLUMNS)
    named = as_paths(paths)
    chosen = corpus_files(named, files)
    reader = _FileReader(format, encoding, tags, skipped, format_option)
    count = 0
    for path in chosen:
        before = count, len(skipped or ())
        for sentence in reader.read(path):
            count += 1
            yield sentence
        # A folder may hold an empty document, but an empty file that was named is a mistake.
        if before == (count, len(skipped or ())) and path in named:
            raise Error(f"{display_name(path)}: the corpus is empty")
    if reader.undecodable > count:
        raise Error(f"{display_name(named[0])}: most sentences are not {encoding}; set --encoding")
    if named and not count:
        why = f"every sentence is broken: {skipped[-1]}" if skipped else "the corpus is empty"
        raise Error(f"{display_name(named[0])}: {why}")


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
    _check_choice("tag column", tags, _TAG_COLUMNS)
    with open_output(path) as file:
        for number, sentence in enumerate(corpus, 1):
            try:
                if format == "conllu":
                    text = conllu.write_conllu(sentence, number, tags)
                else:
                    text = WRITERS[format](sentence)
            except FormatError as error:
                raise Error(f"{sentence.place}: {error}") from None
            file.write(text.encode())
