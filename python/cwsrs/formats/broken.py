"""Reading on past broken sentences and undecodable bytes, for those who ask to."""

import re
from collections.abc import Callable, Iterable, Iterator

from .._core import Error
from .._io.decoding import decoder_for
from .._io.reading import StrPath
from .._io.reading import lines as read_lines
from .ctb import lines_by_tree
from .markup import without_markup
from .sentence import FormatError, Line, Lines, Sentence, paragraphs

UNDECODABLE = "the bytes cannot be decoded"

_REPLACEMENT = "\ufffd"
# This WHATWG encoding fails on no byte: it maps those above ASCII to U+F780 and up.
_ANY_BYTES = "x-user-defined"
_UNDECODED_LINE = re.compile("[\0-\x7f\uf780-\uf7ff]*")


def lines_with_replacement(path: StrPath, encoding: str) -> Iterator[Line]:
    """The lines. One that cannot be decoded keeps its ASCII, so brackets and markup still count."""
    decoder_for(encoding)  # an unknown encoding is an error, not a broken line
    for number, line in read_lines(path, _ANY_BYTES):
        # A byte order mark overrides any encoding, and then the line is already decoded.
        if not line.isascii() and _UNDECODED_LINE.fullmatch(line):
            raw, decoder = line.encode("utf-16-le")[::2], decoder_for(encoding)
            try:
                line = (decoder.decode(raw) + decoder.decode(b"")).decode()
            except Error:
                line = raw.decode("ascii", "replace")
        yield number, line


def _lines_by_sentence(lines: Lines, format: str) -> Iterable[list[Line]]:
    if format == "ctb-tree":
        return lines_by_tree(lines)
    if format in ("conllu", "vertical", "bmes", "bi"):
        return paragraphs(lines)
    return ([line] for line in (without_markup(lines) if format.startswith("ctb") else lines))


def read_past_faults(
    read: Callable[[Lines], Iterator[Sentence]],
    lines: Lines,
    format: str,
    on_fault: Callable[[FormatError], object],
) -> Iterator[Sentence]:
    """Read each sentence's lines apart, so that a fault costs that sentence alone."""
    for group in _lines_by_sentence(lines, format):
        try:
            for number, line in group:
                if _REPLACEMENT in line:
                    raise FormatError(number, UNDECODABLE)
            yield from list(read(group))
        except FormatError as fault:
            on_fault(fault)
