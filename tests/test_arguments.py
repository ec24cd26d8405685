"""The quick path and Typer read the same declarations."""

import inspect
import subprocess
import sys
from functools import wraps

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import run
from cwsrs.cli.app import for_typer
from cwsrs.cli.arguments import _parameters, call, read_quickly
from cwsrs.cli.evaluate import evaluate
from cwsrs.cli.segment import segment
from cwsrs.cli.train import train

OPTIONS = [p for p in _parameters(segment) if p.name != "files"]
FLAGS = [flag for option in OPTIONS for flag in option.flags()]
VALUES = ["a", "-", "", "--", "-o", "a=b", "0", "2", "1025", "２", " 2", "jsonl", "CSV", "tsv"]
DEFAULTS = {name: p.default for name, p in inspect.signature(segment).parameters.items()}


def recording(command):
    """A command that has the same parameters, and the values that it was last called with."""
    seen = {}
    return wraps(command)(lambda **values: seen.update(values)), seen


RECORDER, SEEN = recording(segment)
APP = typer.Typer(add_completion=False)
APP.command()(for_typer(RECORDER))
TYPER = typer.main.get_command(APP)


def assert_alike(quick, arguments):
    TYPER.main(arguments, standalone_mode=False)
    # Some versions of Typer give an empty list for a repeatable option that is left out.
    assert {name: None if v == [] else v for name, v in SEEN.items()} == DEFAULTS | quick


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_every_option_of_segment_takes_the_quick_path(option):
    value = [] if option.kind is bool else [next(v for v in VALUES[::-1] if option.convert(v))]
    for flag in option.flags():
        arguments = ["a", flag, *value, "b", flag, *value]
        assert_alike(read_quickly(segment, arguments), arguments)


FLAG, VALUE = st.sampled_from([*FLAGS, "--help", "--col", "-oa"]), st.sampled_from(VALUES)
PIECES = st.tuples(FLAG, VALUE) | st.tuples(FLAG, VALUE).map(lambda p: ["=".join(p)])


@given(st.lists(PIECES | st.tuples(FLAG | VALUE), max_size=4))
def test_what_the_quick_path_reads_typer_reads_alike(pieces):
    arguments = [argument for piece in pieces for argument in piece]
    if (quick := read_quickly(segment, arguments)) is not None:
        assert_alike(quick, arguments)


@pytest.mark.parametrize("arguments", [["--threads", 0], ["-o"], ["--format", "xml"], ["--pos=1"]])
def test_a_wrong_argument_is_left_to_typer(arguments):
    assert run("segment", *arguments).returncode == 2


def test_segment_imports_neither_typer_nor_numpy(write):
    options = ["--column", "text", "--user-dict", write("北京 3 ns", "words"), "--format=text"]
    command = [sys.executable, "-X", "importtime", "-m", "cwsrs", "segment", *options]
    done = subprocess.run([*command, write("text\n北京\n")], capture_output=True, check=True)
    assert b"cwsrs.cli" in done.stderr
    assert b"typer" not in done.stderr
    assert b"numpy" not in done.stderr


def test_every_option_of_train_is_one_that_the_library_takes():
    settings = cwsrs.train([["北京"]], epochs=1).segmenter.info()["settings"]
    taken = {*settings, *inspect.signature(cwsrs.train).parameters}
    assert set(inspect.signature(train).parameters) - taken <= set(
        inspect.getmodule(train)._READING
    )


@pytest.fixture
def windows(tmp_path, monkeypatch):
    for name in ("b.txt", "a.txt", "c[1].csv"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/me")
    monkeypatch.setattr(sys, "platform", "win32")


def test_on_windows_only_file_names_are_expanded(windows):
    command, seen = recording(segment)
    texts = ["--pattern", "*", "-d", "~", "--column", "*.txt"]
    files = ["*.txt", "c[1].*", "none*", "-", "~$a", "--user-dict", "~/d", "-m", "a.*", "-o", "b.*"]
    call(command, read_quickly(segment, texts + files))
    assert seen == {
        "pattern": ["*"],
        "delimiter": "~",
        "column": "*.txt",
        "files": ["a.txt", "b.txt", "c[1].csv", "none*", "-", "~$a"],
        "user_dict": ["/home/me/d"],
        "model": "a.txt",
        "output": "b.*",
    }


def test_on_windows_the_other_commands_expand_file_names_too(windows):
    command, seen = recording(evaluate)
    for_typer(command)(gold="a.*", words="~/words", tags="*")
    assert seen == {"gold": "a.txt", "words": "/home/me/words", "tags": "*"}
    with pytest.raises(cwsrs.Error, match="expected one file"):
        for_typer(command)(gold="*.txt")
