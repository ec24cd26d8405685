"""What users saved with a release opens for ever. The files in data/format-* are never remade."""

import pickle

import pytest
import spacy

import cwsrs
from conftest import FIXTURES, output_of

VERSION_1 = FIXTURES / "format-1"
VERSION_2 = FIXTURES / "format-2"


def unpickled(name, version=VERSION_1):
    return pickle.loads((version / "pickles" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["pos", "joint"])
def test_models_give_the_output_that_they_always_have(name):
    got = output_of(
        "segment", VERSION_1 / "input.txt", "--pos", "-m", VERSION_1 / f"{name}.safetensors"
    )
    assert got == (VERSION_1 / f"{name}.expected.txt").read_text("utf-8")


def test_embeddings_give_the_output_that_they_always_have():
    got = output_of("nearest", VERSION_1 / "characters.vec", "北我", "-n", 3)
    assert got == (VERSION_1 / "characters.expected.txt").read_text("utf-8")


def test_pickles_of_the_bundled_model_and_its_functions_open():
    assert unpickled("bundled").tag("喜欢北京") == [("喜欢", "v"), ("北京", "ns")]
    assert (unpickled("cut"), unpickled("terms")) == (cwsrs.cut, cwsrs.terms)
    assert unpickled("method")("我们，青禾云图") == ["我们", "青禾云图"]


def test_a_pickled_segmenter_keeps_its_model_words_splits_and_patterns():
    tagged = unpickled("own").tag("我们明天去北京#看 朋友#学生在图书馆看NO 5老师喜欢上海的秋天")
    assert "|".join(word for word, _ in tagged) == (
        "我|们明天|去|北|京|#看 朋友#|学生|在|图书馆看|NO 5|老|师喜|欢|上海|的秋|天"
    )
    assert {("图书馆看", "BRAND"), ("师喜", "x"), ("在", "v"), ("欢", "p")} <= set(tagged)


def test_pickled_tokens_and_entries_open():
    token = unpickled("token")
    assert (type(token), token.word, token.start, token.end) == (cwsrs.Token, "北京", 3, 5)
    word, split = unpickled("entries")
    assert (word, split.parts) == (cwsrs.UserWord("和服", "n", always=True), ("中", "将"))


def test_a_pickled_jieba_tokenizer_keeps_its_words():
    tokenizer = unpickled("jieba")
    assert tokenizer.lcut("青禾云图在北京") == ["青禾云图", "在", "北", "京"]
    assert "图书馆" not in tokenizer.lcut("他在图书馆")


def test_a_spacy_pipeline_keeps_its_words_and_patterns():
    document = spacy.load(VERSION_1 / "spacy")("喜欢青禾云图#好吃不贵#")
    assert [token.text for token in document] == ["喜欢", "青禾云图", "#好吃不贵#"]


@pytest.mark.parametrize(("name", "options"), [("pos", []), ("coarse", ["--coarse"])])
def test_a_model_with_a_name_finder_gives_the_output_that_it_always_has(name, options):
    model = VERSION_2 / "names.safetensors"
    got = output_of("segment", VERSION_2 / "input.txt", "--pos", "-m", model, *options)
    assert got == (VERSION_2 / f"{name}.expected.txt").read_text("utf-8")


def test_a_pickled_coarse_segmenter_keeps_its_mode_model_and_words():
    segmenter = unpickled("own", VERSION_2)
    tagged = segmenter.tag_batch((VERSION_2 / "input.txt").read_text("utf-8").splitlines())
    got = "".join(" ".join(map("/".join, line)) + "\n" for line in tagged)
    assert got == (VERSION_2 / "own.expected.txt").read_text("utf-8")


def test_pickles_of_coarse_mode_and_of_entities_open():
    assert unpickled("bundled", VERSION_2).cut("他考上了北京理工大学")[-1] == "北京理工大学"
    assert unpickled("entities", VERSION_2) is cwsrs.entities
    token = unpickled("token", VERSION_2)
    assert (type(token), token) == (cwsrs.TaggedToken, ("北京", 3, 5, "ns"))
