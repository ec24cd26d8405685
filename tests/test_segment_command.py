import gzip
import json
import os
import resource
import subprocess

import pytest

import cwsrs
from conftest import COMMAND, error_of, output_of
from cwsrs.formats import read_corpus

TEXT, CUT = "我们喜欢北京\n\n 今天 天气\n", "我们 喜欢 北京\n\n今天 天气\n"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (TEXT.encode(), ()),
        (TEXT.rstrip().encode(), ()),
        (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), ()),
        (TEXT.replace("\n", "\r").encode(), ()),
        (TEXT.encode("utf-16"), ()),
        (TEXT.encode("utf-8-sig"), ("--encoding", "gbk")),
        (TEXT.encode("gbk"), ("--encoding", "cp936")),
        (TEXT.encode("gb18030"), ("--encoding", "GB18030")),
    ],
)
def test_line_n_stays_line_n_however_the_file_was_saved(write, content, options):
    assert output_of("segment", write(content), *options) == CUT


def test_big5_is_read_and_the_locale_changes_nothing():
    locale = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    got = output_of(
        "segment", "--encoding", "big5", "-d", "／", stdin="我們上課".encode("big5"), env=locale
    )
    assert got == "我們／上課\n"


def test_files_gzip_and_standard_input_come_in_order(write):
    packed = write(gzip.compress("上海".encode()), "b.txt.gz")
    assert (
        output_of("segment", write("北京"), "-", packed, stdin="天津".encode())
        == "北京\n天津\n上海\n"
    )


def test_a_long_file_is_the_same_on_any_number_of_threads(write):
    lines = [f"第{number}位学生在图书馆看书" for number in range(60_000)]
    wanted = "".join(" ".join(words) + "\n" for words in cwsrs.cut_batch(lines))
    for threads in (1, 3):
        assert output_of("segment", write("\n".join(lines)), "--threads", threads) == wanted


def test_json_lines_and_conllu_show_a_user_word_with_a_space(write, tmp_path):
    options = (
        "segment",
        write("在Blue Heron 工作\r\n\n"),
        "--pos",
        "--user-dict",
        write("Blue Heron nt", "d"),
    )
    first, second = map(json.loads, output_of(*options, "--format", "jsonl").splitlines())
    assert first["tokens"][1] == {"word": "Blue Heron", "start": 1, "end": 11, "tag": "nt"}
    assert (len(first["tokens"]), second["tokens"]) == (4, [])
    output_of(*options, "--format", "conllu", "-o", tmp_path / "out")
    assert "2\tBlue Heron\t_\tPROPN\tnt\t_\t_\t_\t_\t_\n" in (tmp_path / "out").read_text("utf-8")
    assert [len(sentence.words) for sentence in read_corpus(tmp_path / "out")] == [3]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (
            TEXT.encode() * 50_000 + "北京".encode("gbk"),
            "a.txt",
            "a.txt, line 150001: not valid UTF-8",
        ),
        ("北京".encode()[:-1], "a.txt", "--encoding"),
        (gzip.compress(TEXT.encode())[:-9], "a.gz", "a.gz, line"),
    ],
    ids=["late", "cut short", "gzip"],
)
def test_bad_input_leaves_the_earlier_output(write, tmp_path, content, name, cause):
    output = write("earlier", "out")
    assert cause in error_of("segment", write(content, name), "-o", output)
    assert output.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_slow_pipe_is_answered_line_by_line():
    with subprocess.Popen(
        [*COMMAND, "segment"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for _ in range(3):
            process.stdin.write("我们喜欢北京\n".encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == "我们 喜欢 北京\n"


def test_an_endless_line_is_refused_under_a_memory_cap():
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    assert "line 1: longer than the limit" in error_of("segment", "/dev/zero", preexec_fn=capped)


def test_version_help_and_completion_are_there():
    assert output_of("--version") == f"cwsrs {cwsrs.__version__}\n"
    assert "--install-completion" in output_of("--help")
    for command in ("segment", "train", "pretrain", "nearest", "evaluate", "convert", "info"):
        assert f"  cwsrs {command} " in output_of(command, "--help")
