"""What ends a line, and how files and pipes are read."""

import gzip
import os
import re
import select
import subprocess
import sys
import threading
import tracemalloc
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import output_of
from cwsrs._io import reading, sources
from cwsrs._io.reading import blocks, lines

TEXTS = st.lists(st.sampled_from(["北", "a", "\r", "\r", "\n", "\ufeff"]), max_size=12).map("".join)


def in_pieces(data, size, **options):
    pieces = [data[start : start + size] for start in range(0, len(data), size)]
    with mock.patch.object(reading, "reads", lambda path: iter([*pieces, b""])):
        return list(blocks("file", **options))


@given(TEXTS, st.integers(1, 9), st.sampled_from(["utf-8", "utf-16"]))
def test_lines_are_the_same_wherever_the_reads_end(text, size, encoding):
    found = [line.lstrip("\ufeff") for line in re.split(r"\r{0,2}\n|\r", text)]
    wanted = "".join(f"{line}\n" for line in (found if found[-1] else found[:-1]))
    got = in_pieces(text.encode(encoding), size)
    assert b"".join(got).decode() == wanted
    assert all(block.endswith(b"\n") for block in got)


@given(TEXTS, st.integers(1, 9))
def test_endings_can_be_kept_and_are_never_divided(text, size):
    got = in_pieces(text.encode(), size, keep_endings=True)
    assert b"".join(got).decode() == re.sub("(?<![^\r\n])\ufeff+", "", text)
    assert all(block.endswith((b"\n", b"\r")) for block in got[:-1])
    if "\ufeff" not in text:
        endings = [re.findall(rb"\r{0,2}\n|\r", part) for part in [*got, text.encode()]]
        assert sum(map(len, endings[:-1])) == len(endings[-1])


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r\r\n", b"\r"])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 100])
def test_a_bad_byte_is_named_by_line_whatever_ends_the_lines(ending, size):
    with pytest.raises(cwsrs.Error, match="file, line 4: not valid UTF-8"):
        in_pieces(ending.join([b"a", b"b", b"c", b"\xff", b"e"]), size)


def test_a_file_of_cr_endings_comes_in_small_blocks(write):
    found = list(blocks(write("北京\r" * 100_000)))
    assert len(found) > 2
    assert b"".join(found).decode() == "北京\n" * 100_000


def test_files_joined_with_cat_are_segmented_as_they_were_apart(write):
    joined = "北京\r\n".encode("utf-8-sig") + "上海\r天津\r\r\n".encode("utf-8-sig")
    assert output_of("segment", write(joined)) == "北京\n上海\n天津\n"


@pytest.mark.parametrize("ending", ["", "\r\n"])
def test_a_long_line_is_held_at_most_twice_and_then_let_go(write, ending):
    size = 12_000_000
    source = blocks(write("a\n\ufeff" + "北" * (size // 3) + ending))
    tracemalloc.start()
    try:
        assert next(length for length in map(len, source) if length > 2) == size + 1
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < size / 10
    assert peak < 2 * size


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("euc-jp", "euc_jp", "東京"),
        ("EUC-KR", "euc_kr", "서울"),
        ("iso-2022-jp", "iso2022_jp", "東京"),
        ("windows-1252", "cp1252", "€"),
        ("ks_c_5601-1987", "cp949", "똠"),
        ("macintosh", "mac_roman", "é"),
        ("iso-8859-8-i", "iso8859_8", "א"),
        ("x-gbk", "gbk", "北京"),
        ("utf_16_be", "utf_16_be", "北京"),
        ("cp950", "cp950", "臺北"),
    ],
)
def test_whatwg_labels_and_pythons_names_work(write, label, codec, text):
    assert list(lines(write(text.encode(codec)), label)) == [(1, text)]


def test_an_unknown_encoding_is_named_as_it_was_given(write):
    with pytest.raises(cwsrs.Error, match="unknown encoding 'ROT13'"):
        list(lines(write("a"), "ROT13"))


@pytest.fixture(params=["linux", "win32"])
def pipe(request, monkeypatch):
    """A pipe's name and its writing end. On Windows, `select` cannot be used on it."""
    monkeypatch.setattr(sys, "platform", request.param)
    if request.param == "win32":
        monkeypatch.delattr(select, "select")
    reader, writer = os.pipe()
    with os.fdopen(writer, "wb", buffering=0) as file:
        yield f"/dev/fd/{reader}", file
    os.close(reader)


def test_a_pipe_that_keeps_up_is_read_without_a_pause(pipe, monkeypatch):
    monkeypatch.setattr(sources, "_PAUSE_SECONDS", 60)
    name, writer = pipe

    def feed():
        with writer:
            writer.writelines([b"a" * 4095 + b"\n"] * 500)

    threading.Thread(target=feed).start()
    found = list(blocks(name))
    assert None not in found
    assert sum(map(len, found)) == 4096 * 500


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_pipe_that_waits_gives_its_line_and_then_a_pause(pipe, ending):
    name, writer = pipe
    source = blocks(name)
    for _ in range(3):
        writer.write(b"a" + ending)
        assert next(filter(None, source)) == b"a\n"
        assert next(source) is None


def test_a_fault_in_a_pipe_is_raised_where_it_is_read(pipe, tmp_path):
    name, writer = pipe
    (tmp_path / "a.gz").symlink_to(name)
    writer.write(gzip.compress(b"a\n")[:-4])
    writer.close()
    with pytest.raises(cwsrs.Error, match="cannot be read"):
        list(blocks(tmp_path / "a.gz"))


def test_on_windows_a_command_can_end_while_its_input_is_still_open():
    script = "import sys, cwsrs.cli; sys.platform = 'win32'; cwsrs.cli.main()"
    command = [sys.executable, "-c", script, "segment"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"\xff\n")
        process.stdin.flush()
        assert (len(process.stderr.readlines()), process.wait()) == (1, 1)
