"""No output costs a file: not an input, not an earlier output and not a log."""

import errno
import io
import resource
import signal
import subprocess
import sys

import pytest

import cwsrs
from conftest import COMMAND, CORPUS, error_of, output_of
from cwsrs._io.writing import is_closed_pipe
from cwsrs.cli.arguments import call
from cwsrs.cli.segment import segment

TEXT, CUT = "我们喜欢北京\n\n 今天 天气\n", "我们 喜欢 北京\n\n今天 天气\n"


def shell(script, folder):
    """Run `script`, in which `cwsrs` is the command."""
    defined = f'cwsrs() {{ "{sys.executable}" -m cwsrs "$@"; }}; {script}'
    return subprocess.run(["sh", "-c", defined], cwd=folder, capture_output=True, text=True)


def test_the_input_may_be_the_output_and_keeps_its_permissions(write):
    path = write(TEXT)
    path.chmod(0o600)
    output_of("segment", path, "-o", path)
    assert (path.read_text("utf-8"), path.stat().st_mode & 0o777) == (CUT, 0o600)


def test_a_failed_write_names_the_output_and_leaves_it(write):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    output = write("earlier", "out")
    assert "out: File too large" in error_of(
        "segment", write(TEXT * 999), "-o", output, preexec_fn=small_files
    )
    assert output.read_text() == "earlier"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_output(write, tmp_path, number):
    output = write("earlier", "out")
    with subprocess.Popen([*COMMAND, "segment", "-o", output], stdin=subprocess.PIPE) as process:
        process.stdin.write(TEXT.encode() * 50_000)
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait() == (-number if number == signal.SIGKILL else 128 + number)
    assert output.read_text() == "earlier"
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("arguments", [["segment"], ["segment", "-o/dev/stdout"], ["convert"]])
def test_a_command_ends_quietly_when_the_reader_leaves(write, arguments):
    command = [*COMMAND, *arguments, write(CUT * 200_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("output", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_an_output_that_the_shell_opened_is_written_where_it_stands(write, tmp_path, output):
    write(TEXT, "a")
    (tmp_path / "link").symlink_to("/dev/stdout")
    log = write("earlier\n", "log")
    shell(f"cwsrs segment a -o {output} >> log", tmp_path)
    assert log.read_text("utf-8") == f"earlier\n{CUT}"
    shell(f"{{ echo first; cwsrs segment a -o {output}; echo last; }} > log", tmp_path)
    assert log.read_text("utf-8") == f"first\n{CUT}last\n"


def test_a_model_and_embeddings_can_go_to_standard_output(write, tmp_path):
    write("我们喜欢北京\n" * 500, "raw")
    assert shell(f"cwsrs train {CORPUS} -o /dev/stdout > model", tmp_path).returncode == 0
    assert cwsrs.Segmenter(tmp_path / "model").cut("北京")
    assert shell("cwsrs pretrain raw -o - > vectors", tmp_path).returncode == 0
    assert "北" in cwsrs.Embeddings.load(tmp_path / "vectors").characters
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "raw", "vectors"]


@pytest.mark.parametrize(
    "command",
    [
        "segment a >> a",
        "segment < a >> a",
        "segment a -o /dev/stdout >> a",
        "segment corpus a -o a",
        "segment corpus --user-dict a -o a",
        "segment corpus --user-dict a -o link",
        "segment corpus --user-dict link -o a",
        "segment corpus --user-dict a -o hard",
        "segment a -m model -o model",
        "train corpus --entropy a -o a",
        "train corpus --accessor-variety texts -o texts/deep/chtb_0001.seg",
        "train corpus --lexicon a -o link",
        "train corpus --dev a -o a",
        "train corpus --init model -o model",
        "train - -o corpus < corpus",
        "pretrain texts -o texts/deep/chtb_0001.seg",
        "pretrain texts -o a",
        "convert texts -o texts/deep/chtb_0001.seg",
    ],
)
def test_no_output_harms_a_file_that_the_command_reads(write, tmp_path, seg_model, command):
    (tmp_path / "texts").mkdir()
    files = [
        write(CUT, "a"),
        write(CUT, "texts/deep/chtb_0001.seg"),
        write(CORPUS.read_bytes(), "corpus"),
    ]
    files.append(write(seg_model.read_bytes(), "model"))
    (tmp_path / "link").symlink_to("a")
    (tmp_path / "texts/link").symlink_to("../a")
    (tmp_path / "hard").hardlink_to(tmp_path / "a")
    before = [file.read_bytes() for file in files]
    done = shell(f"cwsrs {command}", tmp_path)
    [message] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "an input" in message
    assert [file.read_bytes() for file in files] == before


def test_a_new_file_may_go_into_a_folder_that_is_read(write, tmp_path):
    write("我们喜欢北京\n" * 500, "texts/a")
    cwsrs.pretrain(tmp_path / "texts", tmp_path / "texts/vectors")
    assert sorted(path.name for path in (tmp_path / "texts").iterdir()) == ["a", "vectors"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("segment a -o loop", "loop: Too many levels"),
        ("segment a -o loop/out", "loop/out: Too many levels"),
        ("segment loop", "loop: Too many levels"),
        ("train a -o loop", "loop: Too many levels"),
        ("pretrain a -o loop", "loop: Too many levels"),
        ("pretrain loop -o out", "loop: Too many levels"),
        ("convert a -o loop", "loop: Too many levels"),
        ("segment <&-", "standard input"),
        ("segment a >&-", "standard output"),
        ("segment a -o /dev/fd/9", "/dev/fd/9"),
        ("info >&-", "standard output"),
        ("info > /dev/full", "standard output: No space"),
    ],
)
def test_a_link_loop_or_a_closed_stream_gives_one_line(write, tmp_path, command, cause):
    write(CUT, "a")
    (tmp_path / "loop").symlink_to("loop")
    done = shell(f"cwsrs {command}", tmp_path)
    [message] = done.stderr.splitlines()
    assert done.returncode == 1
    assert cause in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "loop"]


def test_streams_that_are_not_needed_may_be_closed(write, tmp_path):
    write(TEXT, "a")
    assert shell("cwsrs segment a -o out <&- >&- 2>&-", tmp_path).returncode == 0
    assert (tmp_path / "out").read_text("utf-8") == CUT
    assert shell("cwsrs segment none 2>&-", tmp_path).stdout == ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_the_best_model_even_if_the_terminal_has_gone(tmp_path, number):
    command = [*COMMAND, "train", CORPUS, "-o", tmp_path / "model", "--epochs", "100000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.stderr.close()
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]
    assert cwsrs.Segmenter(tmp_path / "model").cut("北京")


def test_a_signal_leaves_only_the_checkpoint_of_pretraining(write, tmp_path):
    raw = write("我们喜欢北京\n" * 5000, "raw")
    command = [*COMMAND, "pretrain", raw, "-o", tmp_path / "v", "--passes", "1000000"]
    with subprocess.Popen([*command, "--checkpoint-seconds=0"], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGHUP)
        assert b"resumes" in process.stderr.read()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["raw", "v.checkpoint"]


def test_under_nohup_a_closed_terminal_stops_nothing():
    with subprocess.Popen(
        [*COMMAND, "segment"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    ) as process:
        process.stdin.write(b"a\n")
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        assert process.communicate(b"b\n")[0] == b"b\n"


class ClosedWindowsPipe(io.BytesIO):
    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_on_windows_a_closed_pipe_is_einval(write, monkeypatch):
    values = {"files": [str(write(TEXT))]}
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(ClosedWindowsPipe()))
    with pytest.raises(OSError, match="Invalid argument"):
        call(segment, values)
    monkeypatch.setattr(sys, "platform", "win32")
    call(segment, values)
    assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.txt"))
