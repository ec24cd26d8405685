"""Reading text files. Every reader of the package gets its lines from here."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from .._core import Error
from .decoding import LineDecoder
from .entries import Dictionary
from .errors import STANDARD_STREAM as STANDARD_STREAM
from .errors import OptionError
from .errors import StrPath as StrPath
from .errors import bad_line as bad_line
from .errors import display_name as display_name
from .sources import reads

MAX_LINE_BYTES = 1 << 28

Blocks = Iterator[bytes | None]

# What a decoding error tells the user to set: a command's flag, for which Python callers see
# `encoding=`, or a flag and the argument that they see instead.
EncodingOption = str | tuple[str, str]


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _undecodable(fault: Error, option: EncodingOption | None) -> Error:
    if option is None:
        return Error(f"{fault}; save the file as UTF-8")
    flag, argument = (option, "encoding=") if isinstance(option, str) else option
    advice = f"{fault}; name the file's encoding with"
    return OptionError(f"{advice} {argument}", f"{advice} {flag}")


class _UnfinishedLine:
    """What has been read of a line whose end has not come."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()

    def __len__(self) -> int:
        return self._buffer.tell()

    def add(self, text: bytes) -> None:
        self._buffer.write(text)

    def finish(self, text: bytes | memoryview) -> bytes:
        """The line with `text` after it. It is neither copied nor kept, since it may be huge."""
        buffer, self._buffer = self._buffer, io.BytesIO()
        buffer.write(text)
        return buffer.getvalue()


def _first_line_length(text: bytes) -> int:
    return min(text.find(ending) + 1 or len(text) for ending in (b"\n", b"\r"))


def blocks(
    path: StrPath,
    encoding: str = "utf-8",
    on_read: Callable[[bytes], object] | None = None,
    *,
    option: EncodingOption | None = "--encoding",
    keep_endings: bool = False,
) -> Blocks:
    """The file as UTF-8, in blocks of whole lines, none of which starts with a byte order mark.

    Every line ends in LF. With `keep_endings` it ends as in the file, so the last may have no
    ending. `None` comes before a read that has to wait, as on a terminal or a slow pipe.
    """
    import zlib

    decoder, unfinished = LineDecoder(encoding, keep_endings), _UnfinishedLine()
    source, raw = reads(path), None
    while raw != b"":
        line = decoder.line
        try:
            raw = next(source)
            text = b"" if raw is None else decoder.decode(raw)
        except Error as error:
            raise _undecodable(bad_line(path, decoder.line, str(error)), option) from None
        except (EOFError, OSError, zlib.error) as error:
            raise bad_line(path, line, f"cannot be read: {error}") from None
        if raw is None:
            yield None
            continue
        if on_read:
            on_read(raw)
        if len(unfinished) + _first_line_length(text) > MAX_LINE_BYTES:
            raise bad_line(path, line, f"longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
        end = text.rfind(b"\n") + 1
        end = text.rfind(b"\r", end) + 1 or end
        if end:
            yield unfinished.finish(memoryview(text)[:end])
        unfinished.add(text[end:])
    if unfinished:
        yield unfinished.finish(b"" if keep_endings else b"\n")


def _lines(path: StrPath, encoding: str, option: EncodingOption | None) -> Iterator[str]:
    found = filter(None, blocks(path, encoding, option=option))
    return chain.from_iterable(block.decode().split("\n")[:-1] for block in found)


def lines(
    path: StrPath, encoding: str = "utf-8", *, option: EncodingOption | None = "--encoding"
) -> Iterator[tuple[int, str]]:
    """Each line's number, and the line without its ending."""
    return enumerate(_lines(path, encoding, option), 1)


def read_dictionary(
    path: StrPath, encoding: str = "utf-8", *, option: EncodingOption | None = "--dict-encoding"
) -> Dictionary:
    """The entries of a user dictionary, and their counts."""
    from .dictionaries import parse_dictionary

    return parse_dictionary(_lines(path, encoding, option), path)


def read_words(
    path: StrPath, encoding: str = "utf-8", *, option: EncodingOption | None = "--dict-encoding"
) -> list[str]:
    """A word list: the first field of each line, so that any dictionary is one too."""
    from .dictionaries import parse_words

    return parse_words(_lines(path, encoding, option), path)


def read_stop_words(
    path: StrPath, encoding: str = "utf-8", *, option: EncodingOption | None = "--dict-encoding"
) -> frozenset[str]:
    """The words of a stop list."""
    from .stop_lists import parse_stop_words

    return parse_stop_words(_lines(path, encoding, option), path)
