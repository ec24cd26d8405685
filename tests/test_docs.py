"""The examples of the READMEs, the docs and examples/ do what they show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


def blocks(language):
    found = [
        (page.name, re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S))
        for page in PAGES
    ]
    return [pytest.param("\n".join(texts), id=name) for name, texts in sorted(found) if texts]


@pytest.mark.parametrize("text", blocks("pycon"))
def test_python_examples(text):
    examples = doctest.DocTestParser().get_doctest(text, {}, "examples", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > failed == 0


@pytest.mark.parametrize("text", blocks("console"))
def test_shell_examples(text, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        got = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env={**os.environ, "PATH": path}
        )
        assert got.decode().strip() == shown.strip()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {link}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {link}"


@pytest.mark.parametrize(
    ("query", "found"),
    [("人民", "中华人民共和国成立于1949年。"), ("和服", "她穿着和服去看樱花。"), ('" OR *', "")],
)
def test_the_search_example(query, found):
    got = subprocess.check_output([sys.executable, ROOT / "examples/search_fts5.py", query])
    assert got.decode().strip() == found.replace(query, f"<b>{query}</b>")
