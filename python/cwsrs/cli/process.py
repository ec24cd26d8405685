"""What a command needs of its process: the standard streams, signals and the exit status."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from .._io.writing import is_closed_pipe, open_output

# A kill, a terminal that is closed and Windows's Ctrl-Break, where the platform has them.
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


def _stand_in_for_closed_streams() -> None:
    """Make a closed input or output fail when it is used, and a closed standard error silent.

    Python makes each of them `None`, to which `print` writes nothing and reports success.
    """
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


@contextmanager
def standard_streams() -> Iterator[None]:
    """Write UTF-8, and leave nothing buffered that Python would fail to write on its way out."""
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace", write_through=False)
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def stop_signals() -> Iterator[None]:
    """Make the signals that stop a process do what Ctrl-C does, and exit with 128 + the signal."""
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        # A closed terminal sends two, and the second must not cut the saving of a model short.
        if len(received) == 1:
            raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        received.append(signal.SIGINT)
    finally:
        if received:
            sys.exit(128 + received[0])


@contextmanager
def checked_output() -> Iterator[None]:
    """Fail if what the block printed cannot be written, unless the reader has gone, like `head`."""
    try:
        yield
        with open_output("-"):
            pass
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def fail(message: str) -> NoReturn:
    with suppress(OSError):
        print(f"cwsrs: {message}", file=sys.stderr)
    sys.exit(1)
