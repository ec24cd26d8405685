"""Memory follows the longest line, and running out of it is an ordinary error."""

import json
import resource
import subprocess
import sys

import pytest

import cwsrs
from conftest import COMMAND, output_of

# A child's peak starts at its parent's size, so the parent has to be a small process.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""
LINE_BYTES = 16_000_000


def peak(*arguments):
    command = [sys.executable, "-S", "-c", PEAK, *COMMAND, "segment", "--threads", "2", *arguments]
    return int(subprocess.check_output(command))


@pytest.mark.parametrize("unit", ["我们喜欢北京。", "a,", "7"])
@pytest.mark.parametrize("format", ["text", "jsonl", "conllu", "csv", "json"])
def test_a_long_line_takes_at_most_five_times_its_size(write, unit, format):
    def measure(text):
        if format in ("csv", "json"):
            row = f'text\n"{text}"\n' if format == "csv" else f'{{"text": "{text}"}}\n'
            return peak(write(row, f"a.{format}"), "--column", "text", "--pos")
        return peak(write(text), "--format", format, "--pos")

    assert measure(unit * (LINE_BYTES // len(unit.encode()))) - measure(unit) < 4 * LINE_BYTES


def test_a_long_line_gives_the_tokens_that_python_does(write):
    text = "".join(f"第{n}位学生 在 Blue Heron看书" for n in range(40_000)) + "7" * 300_000 + "本"
    options = ("--pos", "--format", "jsonl", "--pattern", "Blue [A-Z][a-z]+")
    got = json.loads(output_of("segment", write(text), *options))["tokens"]
    wanted = cwsrs.Segmenter(patterns=options[-1:]).tokenize(text, pos=True)
    assert got == [token._asdict() for token in wanted]


@pytest.mark.parametrize(
    "call", ["cut(text)", "tokenize(text, pos=True)", "cut_batch([text])", "spans([text])"]
)
def test_a_text_too_large_for_memory_raises_memory_error(call):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    script = f"""
import cwsrs
for text in ("a," * 120_000_000, "a," * 45_000_000):
    try:
        cwsrs.{call}
    except MemoryError:
        print(cwsrs.cut("北京"))
"""
    got = subprocess.check_output([sys.executable, "-c", script], preexec_fn=capped)
    assert got.decode() == "['北京']\n" * 2
