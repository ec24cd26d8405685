"""The bytes of a file, a gzip file, a pipe or a terminal, as they arrive."""

# ruff: noqa: PTH123
# Importing pathlib would slow the start of `cwsrs segment`.

import errno
import io
import os
import select
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from .errors import STANDARD_STREAM, StrPath

READ_BYTES = 1 << 18
# A pipe that stays empty for this long is taken to be waiting for an answer.
_PAUSE_SECONDS = 0.002
# Windows does not interrupt a wait for Ctrl-C, so no single wait is longer than this.
_SIGNAL_SECONDS = 0.1
_READS_AHEAD = 32

_File = io.RawIOBase | io.BufferedIOBase


def _open(path: StrPath) -> _File:
    if path == STANDARD_STREAM:
        if sys.stdin is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF), "standard input")
        # Unbuffered, since Python aborts at exit if a thread is still waiting in `sys.stdin`.
        return open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    if os.fspath(path).lower().endswith(".gz"):
        import gzip

        return gzip.open(path)
    return open(path, "rb", buffering=0)


def _to_the_end(file: _File) -> Iterator[bytes]:
    read = file.read1 if isinstance(file, io.BufferedIOBase) else file.read
    with file:
        while (data := read(READ_BYTES)) != b"":
            if data is None:  # an empty pipe that another program has made non-blocking
                time.sleep(_PAUSE_SECONDS)
            else:
                yield data
    yield b""


def _with_pauses(file: _File) -> Iterator[bytes | None]:
    source, data = _to_the_end(file), None
    while data != b"":
        if not select.select([file], [], [], _PAUSE_SECONDS)[0]:
            yield None
        data = next(source)
        yield data


def _read_ahead(file: _File) -> Iterator[bytes | None]:
    """`_with_pauses` for Windows, whose `select` takes no pipe: a thread reads into a queue."""
    import queue
    import threading

    arrived: queue.Queue[bytes | Exception] = queue.Queue(_READS_AHEAD)
    abandoned = threading.Event()

    def fill() -> None:
        try:
            for data in _to_the_end(file):
                arrived.put(data)
                if abandoned.is_set():
                    return
        except Exception as error:
            arrived.put(error)

    def take(seconds: float) -> bytes | None:
        try:
            item = arrived.get(timeout=seconds)
        except queue.Empty:
            return None
        if isinstance(item, Exception):
            raise item
        return item

    threading.Thread(target=fill, daemon=True).start()
    try:
        data = None
        while data != b"":
            data = take(_PAUSE_SECONDS)
            if data is None:
                yield None
            while data is None:
                data = take(_SIGNAL_SECONDS)
            # A pipe holds as little as 4 KiB, which is too small a job for a thread.
            while data and len(data) < READ_BYTES // 4 and (more := take(0)) is not None:
                if more:
                    data += more
                else:  # the end, which is a piece of its own
                    yield data
                    data = more
            yield data
    finally:
        abandoned.set()
        with suppress(queue.Empty):
            while True:
                arrived.get_nowait()


def reads(path: StrPath) -> Iterator[bytes | None]:
    """Open `path`. Its bytes come in pieces, the last of them empty, with `None` before a wait."""
    file = _open(path)
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        return _to_the_end(file)
    return _read_ahead(file) if sys.platform == "win32" else _with_pauses(file)
