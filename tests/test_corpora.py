"""The figures that need the public corpora."""

import json
from statistics import mean

import pytest
import rjieba

import corpora
import cwsrs
import labels
import measures
import names
from conftest import output_of
from cwsrs._io import models
from cwsrs._io.reading import read_words
from cwsrs.formats import read_corpus
from cwsrs.tags import universal

PKU = "bakeoff2005/pku_test_gold.utf8"
MSR = "bakeoff2005/msr_test_gold.utf8"
OTHERS = ["bakeoff2005/cityu_test_gold.utf8", "ud/zh_gsdsimp-ud-test.conllu"]
OTHERS += ["domains/novel_gold.txt", "domains/patent_gold.txt"]


def test_maximum_matching_gets_the_bakeoffs_own_figures(data, write):
    listed = data / "bakeoff2005/pku_training_words.utf8"
    words = set(read_words(listed))

    def longest_first(text):
        while text:
            word = next(text[:n] for n in range(30, 0, -1) if n == 1 or text[:n] in words)
            text = text[len(word) :]
            yield word

    lines = (" ".join(longest_first("".join(s.words))) for s in read_corpus(data / PKU))
    system = write("\n".join(lines))
    got = json.loads(
        output_of("evaluate", data / PKU, "--system", system, "--words", listed, "--json")
    )
    names = ("precision", "recall", "f_word", "oov_rate", "oov_recall", "iv_recall")
    assert [round(got[name], 3) for name in names] == [0.843, 0.907, 0.874, 0.058, 0.069, 0.958]


def test_the_bundled_model_keeps_its_scores(data):
    scores = [cwsrs.evaluate(data / name) for name in (PKU, MSR, *OTHERS)]
    assert mean(s.f_word for s in scores) >= 0.902
    assert mean(s.straddles for s in scores) <= 1.35
    published = corpora.read(data, corpora.PEOPLES_DAILY_PUBLISHED)[-corpora.HELD_OUT :]
    assert cwsrs.evaluate(list(map(names.join_names, published))).f_pos >= 0.934


def test_it_keeps_them_on_todays_text(data):
    genres, coarse = labels.read(data / corpora.TODAY).values(), cwsrs.Segmenter(coarse=True)
    texts = [text for genre in genres for text in genre]
    assert measures.errors(texts, cwsrs.cut) <= 5
    assert measures.errors(texts, coarse.cut) <= 7
    assert all(
        measures.errors(own, coarse.cut) < measures.errors(own, rjieba.cut) for own in genres
    )
    assert measures.whole(texts, coarse.cut) >= 79
    assert measures.kept(texts, coarse.cut, lambda text: rjieba.cut(text, False)) >= 97.5
    assert measures.labelled_names_f(texts, coarse.tag) >= 68


def test_it_keeps_them_on_names_and_terms(data):
    coarse = cwsrs.Segmenter(coarse=True)
    sets, (headlines, abstracts) = (
        [data / path.format(split="test") for path in own.values()]
        for own in (measures.NAME_SETS, measures.TERM_SETS)
    )
    assert mean(measures.names_f(path, coarse.tag) for path in sets) >= 70
    assert measures.terms_whole(headlines, coarse.cut) >= 75
    assert measures.terms_whole(abstracts, coarse.cut) >= 44


def test_the_integer_predictor_is_within_a_tenth_of_the_f32_network(data):
    exact = cwsrs.Segmenter(models.load(models.BUNDLED, exact=True))
    assert cwsrs.evaluate(data / PKU).f_word == pytest.approx(
        cwsrs.evaluate(data / PKU, exact).f_word, abs=0.001
    )


def test_the_defaults_learn_msr_from_a_tenth(data):
    trained = cwsrs.train(data / "bakeoff2005/msr_training.tenth.utf8")
    assert cwsrs.evaluate(data / MSR, trained.segmenter).f_word >= 0.93


def test_a_dictionary_and_tuning_each_help_on_medical_text(data):
    train, dev = (
        list(read_corpus(data / f"domains/medical_{part}.bmes")) for part in ("train", "dev")
    )
    listed = cwsrs.Segmenter(user_words={word for sentence in train for word in sentence.words})
    fresh, tuned = (cwsrs.train(train, init=init).segmenter for init in (None, "bundled"))
    stock, listed, fresh, tuned = (
        cwsrs.evaluate(dev, m).f_word for m in (None, listed, fresh, tuned)
    )
    assert listed > stock
    assert tuned >= max(stock, fresh) + 0.01


def test_a_gbk_file_gives_the_same_output_as_its_utf8_twin(data):
    twin = output_of("segment", data / "bakeoff2005/pku_test.txt", "--encoding", "gbk")
    assert twin == output_of("segment", data / "bakeoff2005/pku_test.utf8")


def test_peoples_daily_as_published_reads_as_its_plain_copy(data):
    published = list(read_corpus(data / "pd1998/199801.as-published.head.txt", encoding="gbk"))
    plain = {tuple(sentence.words) for sentence in read_corpus(data / "pd1998/199801.txt")}
    assert mean(tuple(sentence.words) in plain for sentence in published) > 0.98


def test_the_msr_input_is_scored_leniently(data, write):
    system = write(output_of("segment", data / "bakeoff2005/msr_test.utf8"))
    assert cwsrs.score(data / MSR, system, lenient=True).f_word == pytest.approx(
        cwsrs.evaluate(data / MSR).f_word, abs=0.002
    )


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("bakeoff2005/*_test.utf8", "not segmented"), ("names/*.bio", "entities")],
)
def test_raw_text_and_entity_files_are_refused(data, pattern, cause):
    paths = list(data.glob(pattern))
    assert paths
    for path in paths:
        with pytest.raises(cwsrs.Error, match=cause):
            list(read_corpus(path))


def test_universal_tags_mostly_agree_with_those_of_gsd(data):
    xpos, upos = (
        [tag for s in read_corpus(data / "ud/zh_gsdsimp-ud-dev.conllu", tags=t) for tag in s.tags]
        for t in ("xpos", "upos")
    )
    assert mean(universal(x) == u for x, u in zip(xpos, upos, strict=True)) > 0.9
