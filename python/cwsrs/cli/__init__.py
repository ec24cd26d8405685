"""The `cwsrs` command."""

import os
import signal
import sys

from .._core import Error
from .arguments import plain_segment


def _run() -> None:
    if options := plain_segment(sys.argv[1:]):
        from .segmenting import segment_files

        segment_files(**options)
    else:
        from .app import app

        app(prog_name="cwsrs")


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception, unlike the default, lets unfinished files be cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (Error, OSError, MemoryError) as error:
        print(f"cwsrs: {_describe(error)}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            # Python would otherwise report the same failure again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
