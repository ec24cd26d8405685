"""Keywords, document frequencies and `cwsrs keywords`."""

import json
import pickle
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import FIXTURES, error_of, output_of
from cwsrs import Frequencies, Segmenter, _core, extraction
from cwsrs._io import models

ARTICLE = (
    "卷积神经网络在图像分类中的应用\n"
    "我们提出了一种用于图像分类的卷积神经网络，并在2024年的三个数据集上进行了实验。"
    "结果表明，卷积神经网络的准确率提高了12.5%。上海的团队也研究了图像分类。"
)
BITS = [
    *(
        "北京",
        "理工",
        "大学",
        "電腦",
        "的",
        "学习",
        "王",
        "小明",
        "·",
        "《",
        "》",
        "𠮷",
        "。",
        "，",
    ),
    *("New", "york", "15", "年", "-", "=", "👍", " ", "\t", "\n", "\u200b", "\0", "\ud800"),
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=30).map("".join)


def found(text, top=None, segmenter=cwsrs, **options):
    return [keyword for keyword, _ in segmenter.keywords(text, top=top, **options)]


def test_the_best_keywords_of_an_article_are_its_terms():
    assert set(found(ARTICLE, 2)) == {"卷积神经网络", "图像分类"}
    assert len(cwsrs.keywords(ARTICLE)) == 10
    assert found(ARTICLE, 0) == []


def test_nearly_every_case_of_fragments_junk_topics_and_negations_passes():
    def passes(case):
        best = found(case["text"], 5)
        unwanted = set(case.get("not_keywords", ()))
        return set(case.get("keywords", ())) <= set(best[:3]) and unwanted.isdisjoint(best)

    cases = map(json.loads, (FIXTURES / "keywords.jsonl").read_text("utf-8").splitlines())
    assert len([case["id"] for case in cases if not passes(case)]) <= 1


@pytest.mark.parametrize("denied", ["不干净", "不太干净", "不是很干净", "没有那么干净"])
def test_a_negation_stays_with_what_it_denies(denied):
    for options in {}, {"phrases": False}, {"textrank": True}:
        assert set(found(f"房间{denied}。", **options)) == {"房间", denied}


def test_wrapped_lines_are_joined_and_those_of_a_list_are_not():
    body = ARTICLE.partition("\n")[2] * 2
    for width in 9, 16, 25, 40:
        for end in "\n", "\r\n":
            assert found(end.join(textwrap.wrap(body, width))) == found(body)
    lines = ["这家店的物流实在太慢", "质量很好，下次还来。", "包装破损", "客服态度", "问题很多"]
    for text in "\n".join(lines * 3), "\n".join(lines[2:] * 3), "\n".join(lines[:2]):
        assert all(keyword in text for keyword in found(text))


def test_in_a_book_what_is_repeated_outranks_what_is_merely_rare():
    book = "宝玉来了。他们看见了一个鎏金香炉。" + "宝玉笑了，大家都看着宝玉。" * 2000
    assert found(book, 1) == ["宝玉"]


@given(TEXTS, st.booleans(), st.booleans())
def test_keywords_are_distinct_in_order_and_the_same_in_a_batch(text, phrases, textrank):
    options = {"top": None, "phrases": phrases, "textrank": textrank}
    keywords = cwsrs.keywords(text, **options)
    words, scores = [word for word, _ in keywords], [score for _, score in keywords]
    assert scores == sorted(scores, reverse=True)
    assert scores[:1] in ([], [1])
    assert all(score > 0 for score in scores)
    assert len(set(words)) == len(words)
    for word in words:
        assert len(word) > 1
        assert any(map(str.isalpha, word))
        assert word[0] not in "=+-@"
        assert not {"\t", "\n", "\0"} & set(word)
    assert cwsrs.keywords_batch([text, None], **options) == [keywords, None]
    assert cwsrs.keywords(text, **options | {"top": 2}) == keywords[:2]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "，。",
        "我们的",
        "2024年，12.5%，三千五百，第一，一九九八年，《1984》",
        "http://a.cn/b",
        "第63，第五百一十条，2024年5月1日，100mg",
    ],
)
def test_numbers_addresses_and_stop_words_are_no_keywords(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "name",
    [
        "北京理工大学",
        "中国人民银行",
        "深圳市腾讯计算机系统有限公司",
        "埃隆·马斯克",
        "iPhone 15 Pro",
        "iphone 15 pro",
        "RTX 4090",
    ],
)
def test_a_name_stays_whole(name):
    for options in {}, {"phrases": False}, {"textrank": True}:
        assert found(f"关于{name}的，和{name}。", **options) == [name]


def test_a_title_is_one_keyword_and_foreign_words_make_phrases():
    assert found("和《流浪的地球》") == ["流浪的地球"]
    assert found("the machine learning of machine learning", 1) == ["machine learning"]


def test_a_year_or_an_amount_is_not_part_of_a_latin_name():
    assert found("NBA 2024，Spotify 3 月") in (["NBA", "Spotify"], ["Spotify", "NBA"])


def test_variants_count_together_and_the_first_is_given():
    assert found("雨伞，電\u200b腦，电脑，电脑。", 2) == ["電腦", "雨伞"]


def test_a_title_is_not_joined_to_the_line_after_it():
    assert "图像分类" not in found("关于图像\n分类是一件需要很多耐心的事情。")


def test_stop_words_take_the_place_of_the_shipped_ones():
    assert isinstance(cwsrs.STOP_WORDS, frozenset)
    assert {"的", "我们", "the"} <= cwsrs.STOP_WORDS
    assert "结果" not in found(ARTICLE)
    assert "结果" in found("结果。", stop_words=())
    stop_words = {"團隊"}
    assert "团队" in found(ARTICLE)
    assert not any("团队" in word for word in found(ARTICLE, stop_words=stop_words))
    stop_words = cwsrs.STOP_WORDS | {"图像分类"}
    assert "图像分类" not in found(ARTICLE, stop_words=stop_words)


def test_tags_keep_only_some_words(seg_model):
    text = "记者张艺谋在上海参观了北京理工大学的图书馆。"
    assert found(text, tags=["ns"]) == ["上海"]
    assert set(found(text, tags={"nr", "nt"})) == {"张艺谋", "北京理工大学"}
    assert cwsrs.keywords_batch([text], tags=["ns"]) == [[("上海", 1.0)]]
    with pytest.raises(cwsrs.Error, match="unknown tag 'noun'"):
        found(text, tags=["noun"])
    assert found(text, segmenter=Segmenter(seg_model))
    with pytest.raises(cwsrs.Error, match="no part-of-speech tags"):
        found(text, segmenter=Segmenter(seg_model), tags=["n"])


def test_textrank_prefers_the_word_with_the_most_neighbours():
    text = "苹果和香蕉。。，。，苹果和葡萄，。，。，苹果和西瓜，。，。，" + "火车，。，。，" * 5
    assert found(text, 1, textrank=True) == ["苹果"]
    assert found(text, textrank=True)[-1] == "火车"


def test_user_words_hold_and_an_engine_may_gain_them():
    assert found("看云图青禾", segmenter=Segmenter(user_words=["云图青禾"]))[0] == "云图青禾"
    engine, extractor = _core.Engine(models.bundled(), (), ()), extraction.extractor(phrases=False)
    assert extractor.extract(engine, "在上海的", 1, True, ()) == [("上海", 1.0, "ns")]
    engine.add_words([("上海的外滩", "spot", "always")])
    assert extractor.extract(engine, "在上海的外滩", 1, True, ()) == [("上海的外滩", 1.0, "spot")]


def test_a_batch_shares_a_huge_text():
    texts = [ARTICLE, "", ARTICLE * 3000, "上海"] * 2
    assert cwsrs.keywords_batch(texts, threads=2) == [cwsrs.keywords(text) for text in texts]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"top": -1}, cwsrs.Error),
        *(({name: "的"}, TypeError) for name in ("top", "tags", "stop_words", "frequencies")),
    ],
)
def test_bad_options(options, error):
    with pytest.raises(error):
        cwsrs.keywords("北京", **options)


def test_a_word_that_is_common_in_the_users_corpus_falls(tmp_path):
    for common, rare in ("香蕉", "葡萄"), ("葡萄", "香蕉"):
        counted = Frequencies.count([f"{common}和{common}", None, "", *[f"{common}，電腦"] * 20])
        assert (counted.documents, counted.values[common], counted.values["电脑"]) == (21, 21, 20)
        idf = Frequencies({common: 1, rare: 9, "火车": 9})
        for frequencies in counted, idf:
            frequencies.save(tmp_path / "saved.txt")
            loaded = Frequencies.load(tmp_path / "saved.txt")
            assert (loaded.documents, loaded.values) == (frequencies.documents, frequencies.values)
            for same in frequencies, loaded, pickle.loads(pickle.dumps(frequencies)):
                assert found("香蕉，葡萄", frequencies=same) == [rare, common]


@pytest.mark.parametrize(
    "content",
    [
        "北京 1200\nNew York 3\n",
        "\ufeff北京\t1,200\r\n\r\nNew York\t3",
        '各词的文档数\n词,词频\n"北京","1,200"\n,\nNew York, 3\n',
        "北京,1.2e3\nNew York,3.0\n",
        "word;Count\n北京;1200;\nNew York;3\n",
        "# documents: 1200\nword df\n北京，1200\nNew York　3\n",
    ],
)
def test_frequency_files_as_people_save_them(write, content):
    loaded = Frequencies.load(write(content))
    assert (loaded.documents, loaded.values) == (1200, {"北京": 1200, "New York": 3})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("北京 很多\n上海 3", "line 1: expected a word and a number"),
        ("北京 3\n\n上海", "line 3: expected a word and a number"),
        ("北京 3\n上海 nan", "line 2: expected"),
        ("北京 3\n上海 3 ns", "line 2: expected"),
        ("北京 3\n上海 -1", "line 2: -1 is not a frequency"),
        ("北京;3\n上海;1 200", "line 2: expected"),
        ("北京 1e999", "line 1: 1e999 is not"),
        ("# documents: 2\n北京 3", "line 2: 3 is more than the 2 documents"),
        (b"a 1\n" + "北京 3".encode("gbk"), "line 2: not valid"),
        ("\n", "no frequencies"),
    ],
)
def test_a_bad_frequency_file_names_its_line(write, content, message):
    with pytest.raises(cwsrs.Error, match=f"input.txt.*{message}"):
        Frequencies.load(write(content))


def test_bad_frequencies():
    for values, documents in ({"北京": float("nan")}, None), ({"北京": 3}, 2), ({}, 0):
        with pytest.raises(cwsrs.Error):
            Frequencies(values, documents)


def test_the_command_takes_each_file_or_line_as_a_document(write):
    article, lines = (
        write(ARTICLE.replace("\n", "\r\n")),
        write("在上海\n\n香蕉和葡萄", "lines.txt"),
    )
    rows = [f"{word}\t{score:.4f}" for word, score in cwsrs.keywords(ARTICLE, top=3)]
    assert output_of("keywords", article, "--top", 3).splitlines() == rows
    assert output_of("keywords", "--top", 3, stdin=ARTICLE.encode()).splitlines() == rows
    both = output_of("keywords", article, lines, "--top", 1).splitlines()
    assert [row.split("\t")[0] for row in both] == [str(article), str(lines)]
    idf = write("香蕉 0.5\n葡萄 9.5", "idf.txt")
    assert output_of("keywords", lines, "--lines", "--frequencies", idf) == "上海\n\n葡萄\t香蕉\n"
    stop = write("香蕉\n", "stop.txt")
    assert output_of("keywords", lines, "--lines", "--stop-words", stop) == "上海\n\n葡萄\n"
    record = json.loads(output_of("keywords", lines, "--json", "--tags", "ns,nr"))
    assert record == {"file": str(lines), "keywords": [["上海", 1.0]]}


def test_the_command_fails_in_one_line_and_writes_nothing(write, tmp_path):
    text, bad, output = write("北京"), write(b"a 1\n\xff", "bad.txt"), tmp_path / "out.txt"
    for arguments in [bad], ["--frequencies", bad], ["--stop-words", bad]:
        assert "bad.txt, line 2" in error_of("keywords", text, *arguments, "-o", output)
    assert "missing.txt" in error_of("keywords", text, tmp_path / "missing.txt", "-o", output)
    assert "unknown tag" in error_of("keywords", text, "--tags", "noun", "-o", output)
    assert not output.exists()
    assert "input.txt" in error_of("keywords", text, "-o", text)
    assert text.read_text("utf-8") == "北京"


def test_frequencies_may_have_every_cell_in_quotes(write):
    path = write('"北京"\t"10"\n"上海"\t"3"\n')
    assert cwsrs.Frequencies.load(path).values == {"北京": 10, "上海": 3}
