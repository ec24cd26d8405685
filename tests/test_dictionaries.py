"""Dictionaries, word lists and stop words, as people write them and pass them."""

import io
import json
import pickle
from pathlib import Path

import jieba
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
import cwsrs.jieba
from conftest import CORPUS, FIXTURES, error_of, output_of
from cwsrs import Segmenter
from cwsrs._io.dictionaries import parse_dictionary
from cwsrs._io.reading import read_dictionary, read_stop_words, read_words

CASES = list(map(json.loads, (FIXTURES / "dictionaries.jsonl").read_text("utf-8").splitlines()))


def full(entries):
    return [(entry, None, "prefer") if isinstance(entry, str) else entry for entry in entries]


def read(text):
    """The entries of `text` as `word=tag`, with any rule but the usual one."""
    return [
        word + f"={tag}" * bool(tag) + f"!{rule}" * (rule != "prefer")
        for word, tag, rule in full(parse_dictionary(text.split("\n"), "words.txt").entries)
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_cases_pass(write, case):
    words = {"user_dict": write(case.get("dictionary", "")), "user_words": case["user_words"]}
    tags = dict(Segmenter(**words).tag(case["text"]))
    assert set(case["whole"]) <= set(tags)
    assert case.get("tags", {}).items() <= tags.items()


LINES = {
    "云计算": "云计算",
    "  云计算   5  ": "云计算",
    "云计算 5 NZ": "云计算=NZ",
    "云计算 nz 5": "云计算=nz",
    "云计算\u3000brand": "云计算=brand",
    "云计算 3 brand": "云计算=brand",
    "云计算\t5\tnz\t": "云计算=nz",
    "云计算\t5 nz": "云计算=nz",
    "云计算\tBrand": "云计算=Brand",
    "云计算 3.5 n": "云计算=n",
    "云计算 1e-5": "云计算",
    "云计算 5 名词": "云计算=名词",
    "云计算 动词": "云计算=动词",
    "云计算 5 n 一种 技术": "云计算=n",
    "云计算 5 n # see 2": "云计算=n",
    "云计算 n 一种技术": "云计算=n",
    "云计算 v 2 n 1": "云计算=v",
    "云计算 ntc 0": "云计算=ntc",
    "云计算,3,n": "云计算=n",
    "云计算，3，n": "云计算=n",
    "云计算/nz": "云计算=nz",
    "云计算/3/nz": "云计算=nz",
    "云计算\t0": "云计算",
    "云计算\t-3\tn": "云计算=n",
    "\u200b云计算\u200b 3 n": "云计算=n",
    "Blue Heron": "Blue Heron",
    "machine learning": "machine learning",
    "real time": "real time",
    "Vitamin C": "Vitamin C",
    "Blue\xa0Heron\xa0nt": "Blue Heron=nt",
    "云计算\tNaN": "云计算",
    "Blue Heron nt": "Blue Heron=nt",
    "Nova Pad Mini 3 nz": "Nova Pad Mini=nz",
    "Nova 2 Pro": "Nova 2 Pro",
    "Nimbus 15 pro": "Nimbus 15 pro",
    "Python SDK 3": "Python SDK",
    "Windows 10\tnz": "Windows 10=nz",
    "Windows 10\t": "Windows 10",
    "Windows 10 3 nz": "Windows 10=nz",
    "TCP/IP": "TCP/IP",
    "km/h": "km/h",
    "公里/h": "公里/h",
    "1,000": "1,000",
    "１７：３５": "１７：３５",
    "八仙过海，各显神通": "八仙过海，各显神通",
    "#话题#": "#话题#",
    "和服 n !always": "和服=n!always",
    "和服\t!always": "和服!always",
    "中|将 !split": "中将!(1,)",
    "和服 n ！always": "和服=n!always",
    "中｜将 ！split": "中将!(1,)",
    "中将 0": "中将!never",
    "中将 0 n": "中将!never",
}


@pytest.mark.parametrize(("line", "entry"), LINES.items())
def test_a_line_is_read_alike_by_itself_and_among_jiebas(line, entry):
    assert read(line) == [entry]
    assert read(f"北京 3 ns\n{line}\n上海 5 ns\n天津 2 ns")[1:-2] == [entry]


def test_the_lines_of_the_docs_keep_their_meanings_in_one_file():
    lines = "云计算\n青禾云图 3 nt\nBlue Heron nt\n和服 n !always\n中|将 !split\nWindows 10\n好用 0"
    assert ",".join(read(lines)) == (
        "云计算,青禾云图=nt,Blue Heron=nt,和服=n!always,中将!(1,),Windows,好用!never"
    )


@pytest.mark.parametrize(
    "text",
    [
        "云图 3 nz\n书店 5 nt",
        "云图 nz 3\n书店 nt 5 n 1",
        "云图,3,nz\n书店,0,nt",
        "云图, nz, 3\n,,\n书店, nt, 5",
        '"云图";"0,5";"nz"\n"书店";"5";"nt"',
        "云图|3|nz\n书店|5|nt",
        "云图/nz\n书店/nt",
        "云图/nz 3\n书店/nt 5",
        "云图\tyun tu\tnz\n书店\tshudian\tnt",
        "# 我的 词典\n云图 0.25 nz 产品\n\n书店 1,000 nt",
        "word,freq,tag\n云图,3,nz\n书店,5,nt",
        "我的词典,,\n\n词语,词频,词性\n云图,3,nz\n书店,5,nt",
        "sep=,\nDetails,Values\ntag,word\nnz,云图\nnt,书店",
        "```csv\n,云图,NaN,nz\n,书店\0,5,nt\n```",
        "云图\t3\tnz\n书店\t5\tnt\t",
        ",word,tag\n0,云图,nz\n1,书店,nt",
        "序号\t词\t词性\n1\t云图\tnz\n2\t书店\tnt",
        "分类,关键词\nnz,云图\nnt,书店",
        "category,term\nnz,云图\nnt,书店",
        "tag word\nnz 云图\nnt 书店",
        "词语 词频 词性\n云图 3 nz\n书店 5 nt",
        "0,云图,3,nz\n1,书店,5,nt",
        ",0,1,2\n0,云图,3,nz\n1,书店,5,nt",
        "0,1,2\n云图,3,nz\n书店,5,nt",
        ";word;tag\n0;云图;nz\n1;书店;nt",
        ";云图;nz\n;书店;nt",
        "110101 云图 3 nz\n110102 书店 5 nt",
        "; 我的词典\n;第二版\n云图 3 nz\n// 店铺\n书店 5 nt",
        "# 2024 年版\n云图 3 nz\n书店 5 nt",
        "自定义词典\n云图 3 nz\n书店 5 nt",
        "第一季度,,\n,,\n云图,3,nz\n书店,5,nt\nTotal,8,",
        "词语,词频,词性\n云图,3,nz\n书店,5,nt\n合计,8,",
        "word,tag\n云图,nz\nword,tag\n书店,nt",
        "云图,3,nz\nword,freq,tag\n书店,5,nt",
        'word,note,tag\n云图,"两行，\n备注",nz\n,漏填,\n书店,,nt',
        "| 词 | 词性 |\n|---|---|\n| 云图 | nz |\n| 书店 | nt |",
        "云图：nz\n书店：nt",
    ],
)
def test_layouts_give_the_same_entries_and_word_lists(write, text):
    assert read(text) == ["云图=nz", "书店=nt"]
    assert read_words(write(text)) == ["云图", "书店"]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("云图 brand 3\n书店 shop 5 n 1", ["云图=brand", "书店=shop"]),
        ("云图 食品\n书店 店铺\n面包 食品", ["云图=食品", "书店=店铺", "面包=食品"]),
        ("云图,食品\n书店,店铺\n面包,食品", ["云图=食品", "书店=店铺", "面包=食品"]),
        ("云图 3 品牌\n书店 5 店铺", ["云图=品牌", "书店=店铺"]),
        ("云图,brand\nBlue Heron,shop", ["云图=brand", "Blue Heron=shop"]),
        ('"云图,书店",3\n面包,5\n北京', ["云图,书店", "面包", "北京"]),
        (
            "青禾云图/brand\nTCP/IP/nz\nC/C++\n书店/nt",
            ["青禾云图=brand", "TCP/IP=nz", "C/C++", "书店=nt"],
        ),
        (
            "云图\tyuntu\t3\n啊\ta\t0\n书店\tshū diàn\n面包\t7x\n北京",
            ["云图", "啊", "书店", "面包", "北京"],
        ),
        ("食品,云图\n食品,面包\n店铺,书店", ["云图=食品", "面包=食品", "书店=店铺"]),
        ("张三\tname\n北京\tplace", ["张三=name", "北京=place"]),
        ("Blue Heron\t品牌\nOrbit 10\t产品", ["Blue Heron=品牌", "Orbit 10=产品"]),
        ("5G 手机\nAI 芯片", ["5G 手机", "AI 芯片"]),
        ("八仙过海，各显神通\n麻雀虽小，五脏俱全", ["八仙过海，各显神通", "麻雀虽小，五脏俱全"]),
        ("云图 3 n\n合计 9 v", ["云图=n", "合计=v"]),
        ("云图 yuntu 3\n书店 shudian 5", ["云图", "书店"]),
        ("mmol/L\nkm/h\nm/s\n元/kg", ["mmol/L", "km/h", "m/s", "元/kg"]),
        ("360 浏览器\t\n360 卫士\t", ["360 浏览器", "360 卫士"]),
        ("Orbit 10\nNimbus 15", ["Orbit", "Nimbus"]),
        ("华为 mate 3\n云图 5\n书店 2", ["华为 mate", "云图", "书店"]),
    ],
)
def test_the_file_says_how_a_line_is_read(text, entries):
    assert read(text) == entries


@pytest.mark.parametrize(
    "phrase",
    ["星澜 P40", "Orbit 10", "Orbit 2.0", "Nimbus 15 pro", "星澜 pro", "华为 Mate 60", "北京 大学"],
)
def test_among_bare_words_a_line_is_a_phrase(phrase):
    assert read(f"云图\n{phrase}") == ["云图", phrase]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("云图\n书店\n小米 14", ["云图", "书店", "小米 14", "小米"]),
        ("云图\n书店\n小米 brand", ["云图", "书店", "小米 brand", "小米=brand"]),
        ("云图\n书店\n维生素 C", ["云图", "书店", "维生素 C", "维生素"]),
        ("云图 3 n\n书店 5 n\n小米 7x", ["云图=n", "书店=n", "小米 7x", "小米"]),
        ("云图 yun tu\n书店 (5)", ["云图 yun tu", "云图", "书店 (5)", "书店"]),
    ],
)
def test_a_line_that_the_file_leaves_in_doubt_is_entered_both_ways(text, entries):
    assert read(text) == entries


@pytest.mark.parametrize(
    "text",
    [
        'code,name\n101,"云图"\n102,"书店"',
        'code,name,city\n3301,"云图",杭州\n3302,"书店",宁波',
        "name_en,name_zh\nAtlas,云图\nBookshop,书店",
        "货号,商品\n9001,云图\n9002,书店",
        "产品,销量\n云图,3\n书店,5",
        "brand,owner\n云图,青禾\n书店,松岚",
        '"","x"\n"1","云图"\n"2","书店"',
        ",0\n0,云图\n1,书店",
        "word\n云图\n书店",
        '"云图"\n""\n"书店"',
        "云图,\n书店,",
        "云图\tNaN\n书店\t3",
        "A01\t云图\nB02\t书店",
        "yun tu\t云图\nshu dian\t书店",
        "'yun'tu 云图\n'shu'dian 书店",
        "yt,云图,3\nsd,书店,5",
        "1、云图\n2、书店",
        "序号,名称\n1,云图\n2,书店\n合计,2\n来源：官网",
    ],
)
def test_the_words_are_found_in_their_column(text):
    assert [entry.partition("=")[0] for entry in read(text)] == ["云图", "书店"]


@pytest.mark.parametrize(
    "line", ["词 词频", "word count", "关键词,权重", "关键词", "合计", "Total"]
)
def test_a_line_like_a_header_or_a_total_is_a_word_among_words(line):
    assert read(f"云图\n书店\n{line}\n面包\n北京") == ["云图", "书店", line, "面包", "北京"]
    assert read(f"云图\n书店\n{line}") == ["云图", "书店", line]


@pytest.mark.parametrize(
    "text",
    [
        "云图 20000 nz\n书店\nBlue Heron 3",
        "云图 nz 20000\n书店 nt\nBlue Heron nt 3",
        '云图,"20,000"\n书店,\nBlue Heron,3.0',
        "id,word,freq\n7,云图,20000\n8,书店,\n9,Blue Heron,3",
        "7\t云图\t2e4\n8\t书店\t0\n9\tBlue Heron\t3",
        "云图\t20.000\nBlue Heron\t3",
        "云图\t20.000,00\nBlue Heron\t3,00",
        "云图 20.000 nz\nBlue Heron 3 nt",
        "云图\t20\u202f000\nBlue Heron\t3",
    ],
)
def test_counts_are_kept_and_codes_are_none(text):
    assert parse_dictionary(text.split("\n"), "").counts == {"云图": 20000, "Blue Heron": 3}
    assert parse_dictionary(["name,code", "云图,110101"], "") == (["云图"], {})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("云图\t1.200.000\n书店\t2.345", [1_200_000, 2345]),
        ("word\tcount\n云图\t2.345\n书店\t3", [2345, 3]),
        ("云图;12.000\n书店;2.345", [12_000, 2345]),
        ("云图;12.000\n书店;0.125", [12]),
        ("云图\t12.000\n书店\t2.5", [12, 2]),
        ("word\tweight\n云图\t12.000\n书店\t2.345", [12, 2]),
    ],
)
def test_the_column_says_whether_a_point_divides_thousands(text, counts):
    assert list(parse_dictionary(text.split("\n"), "").counts.values()) == counts


def test_thousands_are_read_where_the_sample_has_none():
    lines = [f"词{at}\t3" for at in range(3000)]
    lines[1] = "云图\t12.000"
    assert parse_dictionary(lines, "").counts["云图"] == 12_000


def test_a_point_that_may_be_either_warns_once():
    with pytest.warns(UserWarning, match=r"words.txt: 12.000 is read as a decimal.*12000") as seen:
        counts = parse_dictionary(["云图\t12.000", "书店\t2.345"], "words.txt").counts
    assert (counts, len(seen)) == ({"云图": 12, "书店": 2}, 1)


def test_the_layout_is_found_among_many_blank_lines():
    assert read("\n" * 9001 + "云图 3" + "\n" * 9001) == ["云图"]


def test_a_column_of_remarks_makes_no_tags():
    words = [chr(0x4E00 + number) * 2 for number in range(500)]
    assert read("\n".join(f"{word}\t{word}的意思" for word in words)) == words


WORDS = st.sampled_from(["云图", "a", "1", "书店", "é", "云 图"])
FIELDS = st.lists(st.sampled_from(["3", "0", "03", "0.5", "n", "a", "nz", "x1", ""]), max_size=3)


@given(st.sampled_from(" \t,/"), st.lists(st.tuples(WORDS, FIELDS), max_size=4))
def test_the_commonest_lines_are_read_as_any_other_would_be(separator, rows):
    text = [separator.join([word, *fields]) for word, fields in rows]
    try:
        wanted = parse_dictionary([f" {line}" for line in text], "")
    except cwsrs.Error:
        return
    assert parse_dictionary(text, "") == wanted


@given(st.lists(st.text('云图a3n0 \t,;/|"!#\u3000\ufeff', max_size=8), max_size=4))
def test_any_lines_give_entries_that_the_core_takes_or_an_error_with_its_line(lines):
    try:
        entries = parse_dictionary(lines, "words.txt").entries
    except cwsrs.Error as error:
        assert str(error).startswith("words.txt, line ")
    else:
        assert all(word and word == word.strip() for word, _, _ in full(entries))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("北京\n\t5\tn", 2),
        ("北京\n云计算\t!often", 2),
        ("北京\n !always", 2),
        ("北京\n中||将 !split", 2),
        ("北京\n" + "长" * 257, 2),
        ("北京\n" + "长 " * 5000, 2),
        ("\n     12 云图\n      3 书店", 2),
        ('北京,3\n"云图\n书店",5', 2),
        ("101,北京市,东城区\n201,上海市,黄浦区", 1),
        ("qing he yun tu 青禾云图\nshu dian 书店", 1),
        ("云图,书店,面包", 1),
        ("云图 书店 面包", 1),
        ("我们/r 喜欢/v 北京/ns", 1),
        ('["云图", "书店"]', 1),
        ('[\n"云图",\n"书店"\n]', 1),
        ("word,count\n,3\n,5", 2),
        ("code,name\n101,\n102,", 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_named(write, text, line):
    with pytest.raises(cwsrs.Error, match=rf"input\.txt, line {line}: "):
        Segmenter(user_dict=write(text))


def test_a_dictionary_from_notepad_works(write):
    path = write("\ufeff青禾云图 3 NT\r\n\r\nBlue Heron\r\n青禾云图\r\n")
    assert Segmenter(user_dict=path).tag("青禾云图和Blue Heron")[0] == ("青禾云图", "nt")
    assert "Blue Heron" in Segmenter(user_dict=path).cut("青禾云图和Blue Heron")


def test_jiebas_own_dictionary_is_read_exactly():
    path = Path(jieba.__file__).with_name("dict.txt")
    rows = map(str.split, path.read_text("utf-8").splitlines())
    assert read_dictionary(path).entries == [(word, tag, "prefer") for word, _, tag in rows]


@pytest.mark.parametrize("ending", ["\n", "\r"])
def test_thuocl_lists_give_their_first_fields(data, write, ending):
    paths = list(data.glob("words/thuocl_*.tsv"))
    assert paths
    for path in paths:
        lines = path.read_text("utf-8").splitlines()
        entries = read_dictionary(write("\ufeff" + ending.join(lines))).entries
        assert entries == [line.partition("\t")[0].strip() for line in lines]


def test_a_word_list_gives_the_first_field_of_each_line(write):
    text = "云图 yun tu\n，\n1/2\n\nBlue Heron\n中将 0\n书店\t3\n,\n#\n"
    assert read_words(write(text)) == ["云图", "，", "1/2", "Blue", "中将", "书店", ",", "#"]


def test_a_dictionary_is_utf8_whatever_the_text_is(write):
    text, words = write("一起来吃饭".encode("gbk")), write("一起来吃", "words")
    assert output_of("segment", text, "--encoding", "gbk", "--user-dict", words) == "一起来吃 饭\n"


def test_a_decoding_error_names_the_flag_or_the_argument(write, tmp_path):
    words = write("北京\n一起来吃".encode("gbk"), "words")
    cause = "words, line 1: not valid UTF-8; name the file's encoding with"
    assert error_of("segment", "--user-dict", words).endswith(f"{cause} --dict-encoding")
    assert error_of("segment", words).endswith(f"{cause} --encoding")
    training = ("train", CORPUS, "-o", tmp_path / "model", "--lexicon", words)
    assert error_of(*training).endswith(f"{cause} --dict-encoding")
    output_of(*training, "--dict-encoding", "gbk")
    with pytest.raises(cwsrs.Error, match=f"{cause} dict_encoding=$"):
        cwsrs.train(CORPUS, surnames=words)
    with pytest.raises(cwsrs.Error, match=f"{cause} encoding=$") as raised:
        Segmenter(user_dict=words)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    with pytest.raises(cwsrs.Error, match="line 1: not valid UTF-8; save the file as UTF-8"):
        cwsrs.jieba.Tokenizer(words)
    assert Segmenter(user_dict=words, encoding="gbk").cut("一起来吃") == ["一起来吃"]


def forms(words):
    text = "\ufeff" + "\r\n\r\n".join(words) + "\r\n"
    return [
        words,
        set(words),
        iter(words),
        io.StringIO(text),
        io.StringIO(text).readlines(),
        set(io.StringIO(text)),
        ("\ufeff" + "\n".join(words)).splitlines(),
        pd.Series([None, *words]),
        pd.Series([None, *words]).tolist(),
        pd.Series([None, *words], dtype="string").tolist(),
        pd.Series([None, *words], dtype="category"),
        pl.Series([None, *words]),
        pa.array([None, *words]),
    ]


@pytest.mark.parametrize("words", forms(["一起来吃", "青禾云图"]), ids=lambda w: type(w).__name__)
def test_user_words_come_in_any_form(words):
    assert Segmenter(user_words=words).cut("一起来吃青禾云图") == ["一起来吃", "青禾云图"]


def test_an_open_file_of_user_words_is_read_as_a_dictionary(write):
    with write("青禾云图 3 brand").open(encoding="utf-8") as file:
        assert Segmenter(user_words=file).tag("青禾云图") == [("青禾云图", "brand")]
    assert Segmenter(user_words=["Orbit 10"]).cut("Orbit 10") == ["Orbit 10"]


def test_stop_words_come_in_any_form():
    for words in forms(["的", "秋天"]):
        assert cwsrs.terms("北京的秋天", stop_words=words) == ["北京"]
    for words in forms(["的", "秋天"]):
        tokens = cwsrs.tokenize("北京的秋天\r\n", stop_words=words)
        assert [token.word for token in tokens] == ["北京", "\r\n"]
    assert len(cwsrs.tokenize("北京 的\n", stop_words={" ", "\n"})) == 2


@pytest.mark.parametrize(
    "words",
    [
        "北京",
        [3],
        [b"a\n"],
        *(make({"word": ["的"]}) for make in (pd.DataFrame, pl.DataFrame, pa.table)),
    ],
    ids=lambda words: type(words).__name__,
)
def test_a_str_or_a_whole_table_is_refused(words):
    with pytest.raises(TypeError, match="word"):
        Segmenter(user_words=words)
    with pytest.raises(TypeError, match="word"):
        cwsrs.terms("北京", stop_words=words)


def test_a_file_of_stop_words_may_hold_punctuation(write):
    path = write('\ufeff的\r\n,\r\n#\r\n\r\n"\r\n# a\r\n 了 \t3\r\n')
    assert read_stop_words(path) == {"的", ",", "#", '"', "了"}


@pytest.mark.parametrize(
    "text",
    [
        "的,了,of the",
        "的，了，of the\n",
        "的、了、of the",
        "的\t了\tof the",
        "的 了\nof the",
        '"的", "了",\n"of the"',
        '"的"\n"了"\n"of the"',
        "的,\n了,\nof the,",
        "的,,\n,,\n了,,\nof the,,",
        "的，\n了\nof the",
        '["的", "\\u4e86", "of the"]',
        '[\n  "的",\n  "了",\n  "of the"\n]\n',
        '// 虚词\n["的", "了", "of the"]',
        "停用词\n的\n了\nof the",
        "word\n的\n了\nof the",
        ",0\n0,的\n1,了\n2,of the",
        "1\t的\n2\t了\n3\tof the",
        "的 90\n了 50\nof the 7",
        "词,词频\n的,90\n了,50\nof the,7\n合计,147",
        "# 常用 虚词\n的\t助词\n了\nof the",
    ],
)
def test_stop_lists_as_people_save_them(write, text):
    assert read_stop_words(write(text)) == {"的", "了", "of the"}


def test_a_stop_list_of_punctuation_is_no_table(write):
    words = ['"', '",', ",", ";", "|", "||", "[", '"),', "，", "、", "1,000", "0", "a", "'ll", "]"]
    assert read_stop_words(write("\n".join(words))) == set(words)
    assert read_stop_words(write('的\n","\n""""')) == {"的", ",", '"'}


@pytest.mark.parametrize("text", ['{"zh": ["的"]}', "['的', '了']", '["的", ["了"]]'])
def test_other_json_is_no_stop_list(write, text):
    with pytest.raises(cwsrs.Error, match=r"line 1: .*JSON"):
        read_stop_words(write(text))
