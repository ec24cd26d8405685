"""The Penn Chinese Treebank: segmented, tagged and bracketed files, and folders of them."""

import re
from collections.abc import Iterator
from pathlib import Path

from .._core import Error
from .._io.folders import files_under
from .._io.reading import StrPath
from .flat import join_tokens, read_bakeoff, split_token
from .sentence import FormatError, Lines, Sentence, quoted

MAX_NESTING = 1000
SPLITS = {"train": "1-270,400-931,1001-1151", "dev": "301-325", "test": "271-300"}

_METADATA = re.compile(r"\s*<(DOCID|DOCNO|DOCTYPE|DATE|DATETIME|DATE_TIME|POSTER|POSTDATE)>", re.I)
_MARKUP = re.compile(r"(?<!\S)(?:</?[A-Za-z][^<>]{0,200}>)+(?!_)|</[A-Za-z]+>\s*$")
_TREE_TOKEN = re.compile(r"[()]|[^\s()]+")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")"}
_EMPTY = "-NONE-"


def without_markup(lines: Lines) -> Lines:
    for number, line in lines:
        if not line.lstrip().startswith("<"):
            yield number, line
        elif not _METADATA.match(line):
            yield number, _MARKUP.sub(" ", line)


def _plain_tag(tag: str) -> str:
    """NR for NR-SHORT."""
    return re.split("[-=]", tag, maxsplit=1)[0] or tag


def _sentence(pairs: list[tuple[str, str]], line: int) -> Iterator[Sentence]:
    if kept := [(word, _plain_tag(tag)) for word, tag in pairs if tag != _EMPTY]:
        yield Sentence([word for word, _ in kept], [tag for _, tag in kept], line=line)


def read_segmented(lines: Lines) -> Iterator[Sentence]:
    return read_bakeoff(without_markup(lines))


def read_tagged(lines: Lines) -> Iterator[Sentence]:
    for number, line in without_markup(lines):
        yield from _sentence([split_token(token, "_", number) for token in line.split()], number)


def write_tagged(sentence: Sentence) -> str:
    return join_tokens(sentence, "_")


def read_trees(lines: Lines) -> Iterator[Sentence]:
    depth = first_line = 0
    leaves: list[tuple[str, str]] = []
    # What has come since the last "(", or None after a ")".
    atoms: list[str] | None = None
    for number, line in without_markup(lines):
        for found in _TREE_TOKEN.finditer(line):
            token = found[0]
            if token == "(":
                if atoms and len(atoms) > 1:
                    raise FormatError(number, f"unbalanced brackets: no ) after {quoted(atoms[1])}")
                first_line = first_line if depth else number
                depth, atoms = depth + 1, []
                if depth > MAX_NESTING:
                    raise FormatError(number, f"brackets nest past the limit of {MAX_NESTING}")
            elif token == ")":
                if depth == 0:
                    raise FormatError(number, "unbalanced brackets: a ) closes nothing")
                if atoms and len(atoms) == 1:
                    raise FormatError(number, f"the leaf {quoted(atoms[0])} needs a tag and a word")
                if atoms:
                    leaves.append((_ESCAPES.get(atoms[1], atoms[1]), atoms[0]))
                depth, atoms = depth - 1, None
                if depth == 0:
                    yield from _sentence(leaves, first_line)
                    leaves = []
            elif atoms is None or len(atoms) == 2:
                raise FormatError(number, f"the word {quoted(token)} has no tag")
            else:
                atoms.append(token)
    if depth:
        raise FormatError(first_line, "unbalanced brackets: the tree that starts here never ends")


def select_files(folder: StrPath, files: str | None) -> list[Path]:
    """A folder's `chtb_*` files: all, those of a CTB5 split, or ranges such as `1-270,400`."""
    ranges = []
    for part in SPLITS.get(files.lower(), files).split(",") if files else ():
        if not (bounds := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", part)):
            raise Error(f"bad file range '{files}'; give train, dev, test, or such as 1-270,400")
        ranges.append(range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1))
    chosen: dict[int, Path] = {}
    for path in files_under(folder):
        name = re.match(r"chtb_(\d+)", path.name, re.IGNORECASE)
        if name and (not ranges or any(int(name[1]) in numbers for numbers in ranges)):
            other = chosen.setdefault(int(name[1]), path)
            if other != path:
                raise Error(f"{other} and {path} are the same document; name one kind's folder")
    if not chosen:
        raise Error(f"{folder}: no chtb_* files" + (f" numbered {files}" if files else ""))
    return [chosen[number] for number in sorted(chosen)]
