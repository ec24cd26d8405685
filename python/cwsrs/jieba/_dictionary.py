"""Dictionaries in the forms that jieba's functions take and give."""

import os
from collections.abc import Iterable
from functools import cache

from .. import _core
from .._io import models, reading
from .._io.decoding import LineDecoder
from .._io.entries import Dictionary
from .._io.reading import StrPath

Source = StrPath | Iterable[str] | Iterable[bytes]


def _lines(source: Iterable[str] | Iterable[bytes], name: str) -> list[str]:
    """The lines of an open file, or the items of a list, decoded as those of a named file are."""
    encoded = []
    for line in source:
        if not isinstance(line, str | bytes | bytearray):
            raise TypeError(f"a line of a dictionary is a str or bytes, not {line!r}")
        data = line.encode(errors="surrogatepass") if isinstance(line, str) else line
        encoded.append(data.rstrip(b"\r\n"))
    decoder = LineDecoder("utf-8", keep_endings=False)
    try:
        return (decoder.decode(b"\n".join(encoded)) + decoder.decode(b"")).decode().split("\n")
    except _core.Error as error:
        raise reading.bad_line(name, decoder.line, str(error)) from None


def read(source: Source) -> Dictionary:
    """A dictionary, which as in jieba is UTF-8."""
    from .._io.dictionaries import parse_dictionary

    if isinstance(source, str | os.PathLike):
        found = reading.read_dictionary(source, option=None)
    else:
        name = str(getattr(source, "name", None) or "the dictionary")
        found = parse_dictionary(_lines(source, name), name)
    return Dictionary(found.weighed(), found.counts)


@cache
def listed_words() -> dict[str, int]:
    """The bundled model's words. It keeps no counts, so each has 1."""
    return dict.fromkeys(_core.listed_words(models.bundled()), 1)
