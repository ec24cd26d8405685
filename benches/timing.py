"""What the Python benchmarks share."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cwsrs import Segmenter
from cwsrs.formats import read_corpus

# Runs a command and prints its time and peak memory. A child's peak starts at its parent's
# size, so the parent has to be a small process like this one.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
unit = 1 if sys.platform == "darwin" else 1024
print(time.perf_counter() - began, usage.ru_maxrss * unit / 1e6)
sys.exit(status != 0)
"""


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    name = names[0] if names else platform.processor()
    kernel = Segmenter().info()["kernel"]
    return f"{name}, {os.cpu_count()} cores, {kernel}, Python {platform.python_version()}"


def texts_of(corpus: Path) -> list[str]:
    return ["".join(sentence.words) for sentence in read_corpus(corpus)]


def fastest(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each job's best time in seconds. They take turns, so that a slow spell hits them all."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            result = job()
            best[name] = min(best[name], time.perf_counter() - began)
            del result
    return best


def each(function: Callable[[str], object], texts: Sequence[str]) -> Callable[[], None]:
    def job() -> None:
        for text in texts:
            function(text)

    return job


def process(*arguments: object, rounds: int = 3) -> tuple[float, float]:
    """The best seconds and megabytes of a new Python process with these arguments."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    runs = [subprocess.check_output(command).split()[-2:] for _ in range(rounds)]
    return min(float(run[0]) for run in runs), min(float(run[1]) for run in runs)
