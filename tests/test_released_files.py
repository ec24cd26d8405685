"""What users saved with a release opens for ever. The files in data/format-* are never remade."""

import math
import pickle

import pytest
import spacy

import cwsrs
from conftest import FIXTURES, output_of
from cwsrs.formats import read_corpus
from cwsrs.jieba import posseg

VERSION_1 = FIXTURES / "format-1"
VERSION_2 = FIXTURES / "format-2"

in_each_version = pytest.mark.parametrize("version", [VERSION_1, VERSION_2], ids=["1", "2"])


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


@in_each_version
def test_pickled_embeddings_keep_their_vectors(version):
    loaded, run = (
        cwsrs.Embeddings.load(VERSION_1 / "characters.vec"),
        unpickled("pretrained", version),
    )
    for each in (unpickled("embeddings", version), run.embeddings):
        assert (type(each), each.characters) == (cwsrs.Embeddings, loaded.characters)
        assert each.vectors.tolist() == loaded.vectors.tolist()
    assert run.held_out_loss == 0.25


@in_each_version
def test_pickled_scores_have_every_field(version):
    run = unpickled("trained", version)
    assert run.segmenter.cut("青禾云图") == ["青禾云图"]
    fresh = cwsrs.score([["我们", "喜欢", "北京"]], [["我们", "喜", "欢", "北京"]], {"我们"})
    unknown = {"straddles": math.nan} if version == VERSION_1 else {}
    for scores in (unpickled("scores", version), run.history[0].dev):
        assert (scores.as_dict(), scores.errors) == (fresh.as_dict() | unknown, fresh.errors)


@in_each_version
def test_other_pickled_functions_and_results_open(version):
    functions = [cwsrs.score, cwsrs.evaluate, cwsrs.train, cwsrs.pretrain, read_corpus, posseg.lcut]
    assert unpickled("functions", version) == functions
    words, sentence, error, pair, spans = unpickled("others", version)
    assert (words.classes, sentence.place) == ({"云图": 1}, "corpus.pd, line 1")
    assert (type(error), pair) == (cwsrs.Error, posseg.pair("北京", "ns"))
    assert (spans.ends.tolist(), spans.nulls.tolist()) == ([4], [False, True])
    assert unpickled("posseg", version).lcut("青禾云图") == [posseg.pair("青禾云图", "brand")]


def test_pickles_for_search_and_keywords_keep_their_settings():
    frequencies = unpickled("frequencies", VERSION_2)
    assert (frequencies.values, frequencies.documents) == ({"苹果": 800, "香蕉": 1}, 900)
    terms = unpickled("analyzer", VERSION_2)("我们，青禾云图")
    assert {"我们", "青禾云图", "青"} & set(terms) == {"青禾云图"}
    tfidf, textrank = unpickled("analyse", VERSION_2)
    assert tfidf.extract_tags("香蕉，苹果，梨子。" * 2) == ["苹果", "香蕉"]
    assert textrank.textrank("香蕉，梨子。" * 2, allowPOS=()) == ["香蕉"]
    assert [token.text for token in unpickled("whoosh", VERSION_2)("的，電腦")] == ["电脑"]
