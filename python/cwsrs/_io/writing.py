"""Writing files that appear whole or not at all, and never in place of an input."""

# ruff: noqa: PTH101, PTH105, PTH108, PTH112, PTH114, PTH115, PTH116, PTH118, PTH123
# Importing pathlib would slow the start of `cwsrs segment`.

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO, cast

from .._core import Error
from .errors import STANDARD_STREAM, StrPath, display_name

# Linux gives up on a chain of links at this length.
_MOST_LINKS = 40


def _failure(code: int, path: StrPath) -> OSError:
    return OSError(code, os.strerror(code), _name(path))


def _name(output: StrPath) -> str:
    return "standard output" if output == STANDARD_STREAM else os.fspath(output)


def _status(path: StrPath) -> os.stat_result | None:
    """Of the file that `path` leads to, if there is one. A loop of links is an error."""
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _descriptor_link(path: StrPath) -> tuple[str, int] | None:
    """The folder, /dev/fd or /proc/N/fd, and the number that a path like /dev/stdout leads to."""
    for _ in range(_MOST_LINKS):
        parent, name = os.path.split(path)
        folder = os.path.realpath(parent)
        if name.isdecimal() and re.fullmatch(r"/dev/fd|/proc/.+/fd", folder):
            return folder, int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def is_stream(path: StrPath) -> bool:
    """Whether it is written as it stands: a device, a pipe or a file that the shell has opened."""
    if path == STANDARD_STREAM or _descriptor_link(path):
        return True
    status = _status(path)
    return status is not None and stat.S_IFMT(status.st_mode) not in (stat.S_IFREG, stat.S_IFDIR)


def _regular_file(path: StrPath, standard_descriptor: int) -> tuple[int, int] | None:
    """What tells the file at `path` from all others, whatever link leads to it."""
    with suppress(OSError):
        status = os.fstat(standard_descriptor) if path == STANDARD_STREAM else os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _files_of(source: StrPath) -> Iterable[StrPath]:
    if not os.path.isdir(source):
        return [source]
    from .folders import files_under

    return files_under(source)


def check_not_input(path: StrPath, inputs: Iterable[object]) -> None:
    """Fail if `path` is one of the `inputs` that are paths, or is in one that is a folder."""
    output = _regular_file(path, standard_descriptor=1)
    if output is None:
        return
    for source in inputs:
        if isinstance(source, str | os.PathLike):
            for file in _files_of(source):
                if _regular_file(file, standard_descriptor=0) == output:
                    harm = "write into" if is_stream(path) else "replace"
                    raise Error(
                        f"{_name(path)}: the output would {harm} an input ({display_name(file)})"
                    )


def check_writable(path: StrPath, inputs: Iterable[object] = ()) -> None:
    """Fail now if `path` cannot be written, or if `check_not_input` does."""
    check_not_input(path, inputs)
    if not is_stream(path):
        with _draft(path):
            pass


@contextmanager
def _draft(path: StrPath) -> Iterator[tuple[str, str, BinaryIO]]:
    """The file that `path` leads to, a new hidden one beside it, and that one opened."""
    status, target = _status(path), os.path.realpath(path)
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise _failure(errno.EISDIR, path)
    if status and not os.access(target, os.W_OK):
        raise _failure(errno.EACCES, path)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:40]}.{os.urandom(4).hex()}.part")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        try:
            descriptor = os.open(draft, flags, stat.S_IMODE(status.st_mode) if status else 0o666)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        with os.fdopen(descriptor, "wb") as file:
            yield target, draft, file
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _replacing(path: StrPath) -> Iterator[BinaryIO]:
    with _draft(path) as (target, draft, file):
        yield file
        if earlier := _status(target):
            os.chmod(draft, stat.S_IMODE(earlier.st_mode))
            file.flush()
            os.fsync(file.fileno())
        file.close()
        os.replace(draft, target)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise _failure(errno.EBADF, STANDARD_STREAM)
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


def _open_stream(path: StrPath) -> AbstractContextManager[BinaryIO]:
    if path == STANDARD_STREAM:
        return _standard_output()
    folder, descriptor = _descriptor_link(path) or (None, 0)
    if folder == os.path.realpath("/dev/fd"):
        # Opening it anew would lose the place that the shell has reached in the file.
        return open(descriptor, "wb", closefd=False)
    return open(path, "ab") if folder else open(path, "wb")


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone."""
    # Windows says EINVAL. It says so of a bad file name too, but that error has the name.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


@contextmanager
def _writing(path: StrPath) -> Iterator[BinaryIO]:
    stream = is_stream(path)
    try:
        with _open_stream(path) if stream else _replacing(path) as file:
            yield file
    except OSError as error:
        if stream and is_closed_pipe(error):
            raise _failure(errno.EPIPE, path) from None
        # A failed write, as on a full disk, does not say which file it was.
        error.filename = error.filename or _name(path)
        raise


@contextmanager
def open_output(path: StrPath) -> Iterator[BinaryIO]:
    """Write text to `path`, which is replaced only if the block ends well.

    `-` is standard output, and a name that ends in `.gz` is compressed.
    """
    with _writing(path) as file:
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


def write_bytes(path: StrPath, data: bytes) -> None:
    with _writing(path) as file:
        file.write(data)
