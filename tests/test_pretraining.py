import gzip
import random
import subprocess

import pytest
from gensim.models import KeyedVectors

import cwsrs
from conftest import COMMAND, error_of, output_of

ANIMALS, COLOURS = "狗猫牛羊", "红黄蓝绿"


def text(lines):
    rng = random.Random(0)
    return "".join(
        f"一只{rng.choice(ANIMALS)}在看{rng.choice(COLOURS)}色的花\n" for _ in range(lines)
    )


def test_characters_in_the_same_places_become_neighbours(write, tmp_path):
    write(text(1000), "raw/a.txt")
    write(gzip.compress(text(1000).encode()), "raw/b.txt.gz")
    output = tmp_path / "out.vec"
    assert cwsrs.pretrain(tmp_path / "raw", output).held_out_loss < 0.3
    assert set(ANIMALS) <= set(output_of("nearest", output, "狗", "-n", 3))
    loaded = KeyedVectors.load_word2vec_format(output)
    assert {char for char, _ in loaded.most_similar("红", topn=3)} == set(COLOURS[1:])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.vec", "raw"]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_killed_run_resumes_to_the_same_result(write, tmp_path, threads):
    arguments = ["pretrain", write(text(20_000)), "--threads", str(threads), "--passes", "10"]
    output_of(*arguments, "-o", tmp_path / "whole")
    command = [*COMMAND, *arguments, "-o", tmp_path / "parts", "--checkpoint-seconds", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert b"checkpoint" in process.stderr.readline()
        process.kill()
    assert not (tmp_path / "parts").exists()
    assert "other settings" in error_of(*arguments, "-o", tmp_path / "parts", "--seed", 1)
    assert b"resuming" in subprocess.run(command, capture_output=True, check=True).stderr
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()


def test_bad_text_is_named(write, tmp_path):
    assert "input.txt: the corpus is empty" in error_of(
        "pretrain", write("\n"), "-o", tmp_path / "v"
    )
    assert "input.txt, line 2" in error_of("pretrain", write(b"ok\n\xff\n"), "-o", tmp_path / "v")


@pytest.mark.parametrize(
    "content", ["2 2\r\n北 1 2 \r\n京 3 4 \r\n", "\ufeff北\t1\t2\n\n  5 6\n京 3e0 4\n"]
)
def test_other_tools_files_are_read(write, content):
    embeddings = cwsrs.Embeddings.load(write(content))
    assert (embeddings.characters, embeddings.vectors.tolist()) == ("北京", [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2 2\n北 1 2\n京 3\n", "line 3: .*dimension 2"),
        ("2 2\n北 nan 2\n京 3 4\n", "line 2: .*NaN"),
        ("2 2\n北 1 x\n", "line 2: .*'x'"),
        ("3 2\n北 1 2\n", "line 2: .*promises 3"),
        ("1 3\n北 1 2 3\n", "line 1: the dimension is 3"),
    ],
)
def test_a_bad_embedding_file_is_named_by_line(write, content, cause):
    with pytest.raises(cwsrs.Error, match=rf"input\.txt, {cause}"):
        cwsrs.Embeddings.load(write(content), dimension=2)
