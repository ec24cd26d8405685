"""Choosing the files of a corpus. The Chinese Treebank's are numbered, as in `chtb_0001.nw`."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from .._core import Error
from .._io.folders import files_under
from .._io.reading import StrPath, as_paths, display_name

SPLITS = {"train": "1-270,400-931,1001-1151", "dev": "301-325", "test": "271-300"}


def _ranges(files: str) -> list[range]:
    ranges = []
    for part in SPLITS.get(files.strip().lower(), files).split(","):
        if not (bounds := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", part)):
            raise Error(f"bad file range '{files}'; give train, dev, test, or such as 1-270,400")
        ranges.append(range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1))
    return ranges


def _number(path: StrPath) -> int | None:
    name = re.match(r"chtb_(\d+)", Path(path).name, re.IGNORECASE)
    return int(name[1]) if name else None


def _is_chosen(number: int | None, ranges: list[range]) -> bool:
    return number is None or not ranges or any(number in numbers for numbers in ranges)


def _in_folder(folder: StrPath, ranges: list[range]) -> list[Path]:
    numbered = [(n, path) for path in files_under(folder) if (n := _number(path)) is not None]
    if not numbered:
        raise Error(f"{os.fspath(folder)}: no chtb_* files")
    chosen: dict[int, Path] = {}
    for number, path in numbered:
        if _is_chosen(number, ranges) and (other := chosen.setdefault(number, path)) != path:
            raise Error(f"{other} and {path} are the same document; name one kind's folder")
    return [chosen[number] for number in sorted(chosen)]


def _check_choice_applies(named: list[StrPath], chosen: list[StrPath], files: str) -> None:
    """A file with no number is read whole, which must not bring back what `files` leaves out."""
    if all(_number(path) is None for path in chosen):
        where = display_name(named[0]) + (" and the rest" if len(named) > 1 else "")
        raise Error(f"{where}: no chtb_* files numbered {files}")
    treebank_folders = {Path(path).parent for path in named if _number(path) is not None}
    for path in chosen:
        if _number(path) is None and Path(path).parent in treebank_folders:
            raise Error(
                f"{display_name(path)} has no chtb_* number to say whether it is in {files}; "
                "leave it out, or name its folder"
            )


def corpus_files(paths: StrPath | Iterable[StrPath], files: str | None = None) -> list[StrPath]:
    """The files that `read_corpus` opens, in order.

    A folder gives its `chtb_*` files. `files` chooses among those, whether they are named or in
    a folder: `train`, `dev`, `test` or ranges such as `1-270,400`.
    """
    named, ranges = as_paths(paths), _ranges(files) if files else []
    chosen: list[StrPath] = []
    for path in named:
        if Path(path).is_dir():
            chosen += _in_folder(path, ranges)
        elif _is_chosen(_number(path), ranges):
            chosen.append(path)
    if files and named:
        _check_choice_applies(named, chosen, files)
    return chosen
