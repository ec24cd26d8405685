import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import cwsrs

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=300, database=None
)
settings.load_profile("seeded")

# Under nohup, commands would inherit an ignored SIGHUP, and the tests that send it would wait for
# ever. A handler is not inherited.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

FIXTURES = Path(__file__).parent / "data"
CORPUS = FIXTURES / "corpus.pd"
COMMAND = [sys.executable, "-m", "cwsrs"]


def run(*arguments, stdin=b"", **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **options
    )


def output_of(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def error_of(*arguments, **options):
    """The one line that a failing command prints."""
    done = run(*arguments, **options)
    lines = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert len(lines) == 1, lines
    return lines[0]


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("CWSRS_DATA")
    if not folder:
        pytest.skip("needs the public corpora: set CWSRS_DATA (see docs/data.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def seg_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "seg.safetensors"
    cwsrs.train(CORPUS, path, epochs=20)
    return path
