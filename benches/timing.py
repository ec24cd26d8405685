"""Timing calls and processes."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cwsrs import Segmenter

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


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    name = names[0] if names else platform.processor()
    kernel = Segmenter().info()["kernel"]
    return f"{name}, {os.cpu_count()} cores, `{kernel}` kernel, Python {platform.python_version()}"


def loop(function: Callable[..., object], call: str = "f(text)", **names: object) -> Job:
    """A loop over `call`, in which the function is `f`, compiled as if a user had written it.

    A lambda that passed the options would cost a short text a twentieth, on one side only.
    """
    scope: dict[str, Any] = {"f": function, **names}
    exec(f"def job(texts):\n    for text in texts:\n        {call}", scope)
    return scope["job"]


def each(function: Callable[[str], object], texts: list[str]) -> Callable[[], object]:
    return partial(loop(function), texts)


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
