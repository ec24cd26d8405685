"""The speed benchmark runs and fills its page. No time is checked."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import CORPUS

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/benchmarks.md").read_text("utf-8")
SOURCES = [
    "modern/queries_zhihu",
    "modern/reviews_asap",
    "modern/subtitles_cped",
    "raw/tech_javaguide",
]


@pytest.fixture
def speed(write, tmp_path):
    """Runs a copy of the benchmark, which has its own page, on a few lines of text."""
    write(CORPUS.read_bytes(), "pd1998/199801.txt")
    write(PAGE, "docs/benchmarks.md")
    for source in SOURCES:
        write("北京天气\n科学家正在研究生物的进化，用Python建模。\n", f"{source}.txt")
    script = shutil.copytree(ROOT / "benches", tmp_path / "benches") / "speed.py"

    def speed(*options):
        command = [sys.executable, "-X", "utf8", script, tmp_path, "--effort", "0", *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return speed


def test_every_section_gives_whole_tables_and_fills_the_pages_places(speed):
    done = speed("--scale", "0.001", "--kinds", "queries")
    assert done.returncode == 0, done.stderr
    places = set(re.findall(r"<!-- (\w+) -->", PAGE)) - {"newest", "training"}
    assert set(re.findall(r"^## (\w+)\n\n\|", done.stdout, re.M)) > places
    for table in re.findall(r"(?:^\|.*\n)+", done.stdout, re.M):
        header, _, *rows = (line.split(" | ") for line in table.splitlines())
        assert {len(row) for row in rows} == {len(header)}
        assert all(re.fullmatch(r"[\d,.]+ \|", row[-1]) for row in rows)


def test_writing_replaces_one_section_and_refuses_a_small_run(speed, write):
    before, after = "Before\n<!-- newest -->\n", "\n<!-- /newest -->\nAfter\n"
    page = write(stale := f"{before}stale{after}", "docs/benchmarks.md")
    assert "full size" in speed("--write", "--scale", "0.5").stderr
    assert page.read_text("utf-8") == stale
    printed = speed("--write", "--sections", "newest").stdout
    assert page.read_text("utf-8") == before + printed.removeprefix("## newest\n")[:-1] + after


def test_a_section_with_no_place_is_only_printed(speed, write):
    page = write(content := "<!-- calls -->stale<!-- /calls -->", "docs/benchmarks.md")
    assert speed("--write", "--sections", "newest").stdout.startswith("## newest")
    assert page.read_text("utf-8") == content
