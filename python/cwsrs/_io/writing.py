"""Writing files that appear whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from .._core import Error
from .reading import STANDARD_STREAM, StrPath


def _is_special(path: StrPath) -> bool:
    """Whether it is a device or a pipe, which is written in place."""
    return Path(path).exists() and not Path(path).is_file()


def _create_beside(path: StrPath) -> tuple[Path, Path, BinaryIO]:
    """The file that `path` leads to, a new hidden one beside it, and that one opened."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        return target, draft, os.fdopen(os.open(draft, flags, mode), "wb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def check_writable(path: StrPath, inputs: Iterable[object] = ()) -> None:
    """Fail now if `path` cannot be written, or is one of the `inputs` that are paths."""
    for source in inputs:
        if isinstance(source, str | os.PathLike):
            with suppress(OSError):
                if Path(path).is_file() and Path(path).samefile(source):
                    raise Error(f"{os.fspath(path)}: the output would replace an input")
    if Path(path).is_dir() or not _is_special(path):
        _, draft, file = _create_beside(path)
        file.close()
        draft.unlink()


@contextmanager
def _replacing(path: StrPath) -> Iterator[BinaryIO]:
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    draft = None
    try:
        if _is_special(path):
            with Path(path).open("wb") as device:
                yield device
            return
        target, draft, file = _create_beside(path)
        with file:
            yield file
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # A failed write, as on a full disk, does not say which file it was.
        error.filename = error.filename or os.fspath(path)
        raise
    finally:
        if draft:
            draft.unlink(missing_ok=True)


@contextmanager
def open_output(path: StrPath) -> Iterator[BinaryIO]:
    """Write text to `path`, which is replaced only if the block ends well.

    `-` is standard output, and a name that ends in `.gz` is compressed.
    """
    with _replacing(path) as file:
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


def write_bytes(path: StrPath, data: bytes) -> None:
    with _replacing(path) as file:
        file.write(data)
