"""Timing calls and processes."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

Key = TypeVar("Key")
Job = Callable[[list[str]], object]
"""Does some work on every text of a list."""

# Runs a command and prints its time and peak memory. A child's peak starts at its parent's
# size, so the parent has to be a small process like this one.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
unit = 1 if sys.platform == "darwin" else 1024
print(time.perf_counter() - began, usage.ru_maxrss * unit / 1e6)
sys.exit(status != 0)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def each(function: Callable[[Any], object]) -> Callable[[Iterable[Any]], None]:
    """The job of calling `function` on each text, and dropping the result."""

    def job(texts: Iterable[Any]) -> None:
        for text in texts:
            function(text)

    return job


def fastest(jobs: Mapping[Key, Callable[[], object]], rounds: int) -> dict[Key, float]:
    """Each job's best time in seconds. They take turns, so that a slow spell hits them all."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            result = job()
            best[name] = min(best[name], time.perf_counter() - began)
            del result
    return best


def _usage(arguments: Sequence[object]) -> Usage:
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    return Usage(*map(float, subprocess.check_output(command).split()))


def processes(commands: Mapping[Key, Sequence[object]], rounds: int) -> dict[Key, Usage]:
    """The best run of a new Python process with each list of arguments. They take turns."""
    runs = [{name: _usage(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(run[name] for run in runs) for name in commands}
