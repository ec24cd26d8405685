"""Reading text files. Every reader of the package gets its lines from here."""

import codecs
import io
import os
import re
import select
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import cast

from .._core import Decoder, Error

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
MAX_LINE_BYTES = 1 << 28
_BLOCK_BYTES = 1 << 18

# Python's names for encodings that the WHATWG standard knows by others.
_LABELS = {
    "utf-8-sig": "utf-8",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    "cp950": "big5",
    "big5hkscs": "big5",
}


def display_name(path: StrPath) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def bad_line(path: StrPath, line: int, cause: str) -> Error:
    return Error(f"{display_name(path)}, line {line}: {cause}")


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _decoder(encoding: str) -> Decoder:
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        name = encoding
    return Decoder(_LABELS.get(name, name))


def _open(path: StrPath) -> AbstractContextManager[io.BufferedIOBase]:
    if path == STANDARD_STREAM:
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    if os.fspath(path).lower().endswith(".gz"):
        import gzip

        return gzip.open(path)
    return Path(path).open("rb")


def _would_wait(file: io.BufferedIOBase) -> bool:
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        return False
    return os.name == "nt" or not select.select([file], [], [], 0.002)[0]


def blocks(
    path: StrPath, encoding: str = "utf-8", on_read: Callable[[bytes], object] | None = None
) -> Iterator[bytes | None]:
    """The file as UTF-8, in blocks of whole lines, of which only the last may lack its newline.

    `None` comes before a read that may have to wait, as on a terminal or a slow pipe.
    """
    import zlib

    decoder, name = _decoder(encoding), display_name(path)
    unfinished: list[bytes] = []
    held, line = 0, 1
    with _open(path) as file:
        while True:
            if _would_wait(file):
                yield None
            try:
                raw = file.read1(_BLOCK_BYTES)
                text = decoder.decode(raw)
            except Error as error:
                raise Error(f"{name}, {error}") from None
            except (EOFError, OSError, zlib.error) as error:
                raise bad_line(path, line, f"cannot be read: {error}") from None
            if on_read:
                on_read(raw)
            end = text.rfind(b"\n") + 1 if raw else len(text)
            if held + (text.find(b"\n") + 1 or len(text)) > MAX_LINE_BYTES:
                raise bad_line(path, line, f"longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
            if end or (held and not raw):
                line = decoder.lines + 1
                unfinished[:], held = [b"".join([*unfinished, memoryview(text)[:end]])], 0
                if not raw and line == 1:  # with no LF in the whole file, CR is what ends its lines
                    unfinished[0] = unfinished[0].replace(b"\r", b"\n")
                yield unfinished.pop()
            if not raw:
                return
            unfinished.append(text[end:])
            held += len(text) - end


def lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line, without its ending, and its number."""
    number = 1
    for block in filter(None, blocks(path, encoding)):
        # Files that were joined with `cat` have a byte order mark in the middle.
        text = block.decode().replace("\n\ufeff", "\n").removeprefix("\ufeff")
        found = re.split(r"\r{0,2}\n|\r", text) if "\r" in text else text.split("\n")
        if not found[-1]:
            found.pop()
        yield from enumerate(found, number)
        number += len(found)


def read_words(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """A word list: the first field of each line, so that a jieba dictionary is one too."""
    return [fields[0] for _, line in lines(path, encoding) if (fields := line.split(None, 1))]
