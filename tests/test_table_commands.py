"""`entities`, `keywords --column` and `segment --search` give what the calls in Python give."""

import csv
import io
import json

import pytest

import cwsrs
from conftest import FIXTURES, error_of, output_of

TEXTS = [
    "刘强东回到了宿迁，参观北京理工大学的图书馆",
    "",
    '=他说"卷积神经网络"很好用；iPhone 15 Pro也是',
    "的了",
    "中华人民共和国\t成立了",
]


def names(text):
    return [[name.word, name.tag] for name in cwsrs.entities(text)]


def keywords(text, **options):
    return [keyword for keyword, _ in cwsrs.keywords(text, **options)]


# The command, the new column's suffix, the delimiter, and the call that it stands for.
COMMANDS = [
    (["entities"], "entities", " ", names),
    (["keywords", "--top", 3], "keywords", "; ", lambda text: keywords(text, top=3)),
    (["segment", "--search", "--terms"], "segmented", " ", lambda t: cwsrs.terms(t, search=True)),
]


def joined(items, delimiter):
    return delimiter.join(item if isinstance(item, str) else "/".join(item) for item in items)


@pytest.mark.parametrize(("command", "suffix", "delimiter", "call"), COMMANDS)
def test_lines_csv_and_json_lines_agree_with_python(write, command, suffix, delimiter, call):
    by_line = ["--lines"] * (suffix == "keywords")
    got = output_of(*command, write("\r\n".join(TEXTS)), *by_line, "-d", "|")
    assert got == "".join(joined(call(text), "|") + "\n" for text in TEXTS)

    texts = [*TEXTS, "物流太慢\n质量很好", "我们在上海的图书馆看书。" * 40_000]
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *enumerate(texts)])
    got = output_of(*command, write(table.getvalue(), "a.csv"), "--column", "text")
    csv.field_size_limit(1 << 24)
    header, *rows = csv.reader(io.StringIO(got, newline=""))
    assert header == ["id", "text", f"text_{suffix}"]
    assert [row[1:] for row in rows] == [[text, joined(call(text), delimiter)] for text in texts]

    texts = [*TEXTS, None, "\u200b\ud83d北京的图书馆"]
    lines = "\n".join(json.dumps({"text": text}) for text in texts)
    got = output_of(*command, write(lines, "a.jsonl"), "--column", "text", "--new-column", "new")
    wanted = [None if text is None else call(text) for text in texts]
    assert [json.loads(line)["new"] for line in got.splitlines()] == wanted


@pytest.mark.parametrize(
    ("command", "call"),
    [
        (["entities"], cwsrs.entities),
        (
            ["segment", "--search", "--pos"],
            lambda text: cwsrs.tokenize(text, pos=True, search=True),
        ),
    ],
)
def test_offsets_are_those_of_python(write, command, call):
    got = output_of(*command, write("\n".join(TEXTS)), "--format", "jsonl").splitlines()
    wanted = [[token._asdict() for token in call(text)] for text in TEXTS]
    assert [json.loads(line)["tokens"] for line in got] == wanted


def test_the_options_of_keywords_hold_for_a_column(write):
    text, stop = "记者在上海和北京买了香蕉", write("上海", "stop.txt")
    table = write(json.dumps({"text": text}), "a.jsonl")
    got = output_of("keywords", table, "--column", "text", "--tags", "ns", "--stop-words", stop)
    assert json.loads(got)["text_keywords"] == ["北京"]


def test_only_a_cell_whose_first_word_is_a_formula_gets_an_apostrophe(write):
    words, table = write("@云图 nt !always", "words"), write("text\n去了@云图\n=上海\n", "a.csv")
    got = output_of("entities", table, "--column", "text", "--user-dict", words)
    assert got.splitlines()[1:] == ["去了@云图,'@云图/nt", "=上海,上海/ns"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["segment", "--search", "--format", "conllu"], "overlap"),
        (["entities", "--column", "text", "--format", "jsonl"], "the format that it reads"),
        (["keywords", "--column", "text", "--json"], "the format that it reads"),
        (["keywords", "--new-column", "new"], "need --column"),
        (["keywords", "-d", ","], "--delimiter needs"),
        (["keywords", "--column", "body"], "no column 'body'"),
        (["entities", "--column", "text"], "line 3: 2 cells"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(write, tmp_path, arguments, cause):
    table = write("text\n北京\n北京,上海\n", "a.csv")
    assert cause in error_of(*arguments, table, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_entities_need_a_name_finder_and_replace_no_text(write):
    text, model = write("北京"), FIXTURES / "format-1/pos.safetensors"
    assert "cannot find names" in error_of("entities", text, "-m", model)
    assert "replace" in error_of("entities", text, "-o", text)
