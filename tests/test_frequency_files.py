"""Files of frequencies, as spreadsheets and pandas save them."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from cwsrs import Frequencies
from cwsrs._io.frequencies import format_frequencies

COUNTS = {"北京": 30, "New York": 3}


def load(path):
    loaded = Frequencies.load(path)
    return dict(loaded.values), loaded.documents


@pytest.mark.parametrize(
    "text",
    [
        pd.DataFrame(COUNTS.items(), columns=["word", "count"]).to_csv(),
        pd.DataFrame(COUNTS.items(), columns=["word", "n"]).to_csv(sep=";"),
        pd.DataFrame(COUNTS.items()).to_csv(),
        pd.DataFrame(COUNTS.items()).to_csv(index=False),
        pd.DataFrame(COUNTS.items()).to_csv(header=False, sep="\t"),
        pd.Series(COUNTS).to_csv(),
        pd.Series(COUNTS, name="count", dtype=float).to_csv(),
        "word,count\n北京,30.0\nNew York,3.0",
        "词语;词频\n北京;30,0\nNew York;3,0",
        "count,word\n30,北京\n3,New York",
        "rank word tf df\n1 北京 99 30\n2 New York 7 3",
        "     30 北京\n      3 New York",
        "北京 30 ns\nNew York 3 ns",
        "北京: 30\nNew York: 3",
        "城市,篇数\n北京,30\nNew York,3\n合计,33",
        "Sales report,\n,\n北京,30\nNew York,3\nTotal,33",
    ],
)
def test_counts(write, text):
    assert load(write(text)) == (COUNTS, 30)


@pytest.mark.parametrize(
    "text",
    [
        "北京;2,5\n上海;11",
        "北京\t2,5\n上海\t11,0",
        "北京 2,5\n上海 11,0",
        '北京,"2,5"\n上海,"11,000"',
        "word;IDF\n北京;2,500\n上海;11,000",
        ",word,df,idf\n0,北京,80,2.5\n1,上海,1,11",
    ],
)
def test_idf(write, text):
    assert load(write(text)) == ({"北京": 2.5, "上海": 11}, None)


@pytest.mark.parametrize(
    ("text", "loaded"),
    [
        ("北京\t12.000\n上海\t3", ({"北京": 12_000, "上海": 3}, 12_000)),
        ("北京 2.340\n上海 7.125\n云图 50", ({"北京": 2.34, "上海": 7.125, "云图": 50}, None)),
        ("word;count\n北京;2.345\n上海;3", ({"北京": 2345, "上海": 3}, 2345)),
        ("北京\t2.345\n上海\t3", ({"北京": 2.345, "上海": 3}, None)),
        ("北京\t12.000\n上海\t3.500", ({"北京": 12, "上海": 3.5}, None)),
        ("word\tidf\n北京\t12.000\n上海\t3", ({"北京": 12, "上海": 3}, None)),
    ],
)
def test_the_column_says_whether_a_point_divides_thousands(write, text, loaded):
    assert load(write(text)) == loaded


def test_the_header_or_the_type_says_what_whole_numbers_are(write):
    assert load(write("word,idf\n北京,2\n上海,50")) == ({"北京": 2, "上海": 50}, None)
    assert (Frequencies(Counter(COUNTS)).documents, Frequencies(COUNTS).documents) == (30, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("北京,3,5\n上海,7,25", "line 1: several numbers"),
        ("word,idf\n北京,3\n上海,7,25", "line 3: expected a word and a number"),
        ("北京;2,345\n上海;7,125", "line 1: 2,345 may be a count or an IDF"),
        ("word,freq\n北京,0.03", "line 2: 0.03 is not a count"),
    ],
)
def test_what_cannot_be_settled_is_refused(write, text, message):
    with pytest.raises(cwsrs.Error, match=message):
        Frequencies.load(write(text))


@pytest.mark.parametrize("name", ["saved.tsv", "saved.tsv.gz"])
def test_what_is_counted_and_saved_loads(tmp_path, name):
    counted = Frequencies.count(["合计见 https://a.cn/" + "a,b" * 70_000, "合计 1,000 word"])
    counted.save(tmp_path / name)
    assert load(tmp_path / name) == (counted.values, 2)


WORDS = st.sampled_from(["合计", "word", "nan", "-", "sep=", "# a"]) | st.text(
    '云a1,;"#|', min_size=1, max_size=4
)


@given(st.dictionaries(WORDS, st.sampled_from([1, 2.5, 50]), min_size=1), st.booleans())
def test_any_words_are_read_back(tmp_path_factory, values, counted):
    path, documents = tmp_path_factory.getbasetemp() / "saved.tsv", 50 if counted else None
    path.write_text(format_frequencies(values, documents), "utf-8")
    assert load(path) == (values, documents)
