import json
import random
import resource
import struct

import pytest

import cwsrs
from conftest import CORPUS, FIXTURES, error_of, output_of

VERSION_1 = FIXTURES / "format-1"


def rewritten(data, change):
    """The model with `change` applied to its header."""
    (length,) = struct.unpack("<Q", data[:8])
    outer = json.loads(data[8 : 8 + length])
    header = json.loads(outer["__metadata__"]["cwsrs"])
    change(header)
    outer["__metadata__"]["cwsrs"] = json.dumps(header)
    encoded = json.dumps(outer).encode()
    return struct.pack("<Q", len(encoded)) + encoded + data[8 + length :]


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def test_a_saved_model_is_the_trained_one(tmp_path):
    trained = cwsrs.train(CORPUS, tmp_path / "model", task="pos", folding={"書": "书"}).segmenter
    loaded = cwsrs.Segmenter(tmp_path / "model")
    assert loaded.info() == trained.info()
    assert loaded.tag("学生在图書馆看書") == trained.tag("学生在图書馆看書")
    assert json.loads(output_of("info", tmp_path / "model", "--json"))["format_version"] == 3


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a cwsrs model"),
        (lambda data: b"just some text, long enough", "not a cwsrs model"),
        (lambda data: struct.pack("<Q", 2) + b"{}", "another program"),
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: struct.pack("<Q", 1 << 60) + data[8:], "limit"),
        (lambda data: rewritten(data, lambda h: h.update(format_version=4)), "format version 4"),
        (lambda data: rewritten(data, lambda h: h["network"].update(hidden=63)), "has shape"),
        (lambda data: rewritten(data, lambda h: h["network"].update(hidden=1 << 40)), "hidden"),
        (
            lambda data: rewritten(data, lambda h: h["network"].update(match_rows=1 << 50)),
            "has shape",
        ),
        (lambda data: rewritten(data, lambda h: h.update(labels=["a", "b"])), "does not fit"),
        (lambda data: data[:20_000] + b"\xff" * 64 + data[20_064:], "not a number"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause_under_a_memory_cap(seg_model, write, damage, cause):
    path = write(damage(seg_model.read_bytes()), "bad.model")
    message = error_of("segment", "-m", path, preexec_fn=capped)
    assert "bad.model" in message
    assert cause in message


def test_a_missing_or_oversized_model_is_named(tmp_path):
    assert "none.model: No such file" in error_of("info", tmp_path / "none.model")
    assert "/dev/null: not a cwsrs model" in error_of("info", "/dev/null")
    with (tmp_path / "huge.model").open("wb") as file:
        file.truncate(1 << 31)
    assert "limit" in error_of("info", tmp_path / "huge.model", preexec_fn=capped)


def test_a_damaged_model_is_refused_or_loses_no_text(write):
    original, rng, refused = (VERSION_1 / "pos.safetensors").read_bytes(), random.Random(0), 0
    for _ in range(300):
        data = bytearray(original)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            tagged = cwsrs.Segmenter(write(data)).tag("老师在图书馆看300本书")
        except cwsrs.ModelError:
            refused += 1
        else:
            assert "".join(word for word, _ in tagged) == "老师在图书馆看300本书"
    assert 0 < refused < 300
