import csv
import io
import json

import pytest

from conftest import error_of, output_of

ROWS = [
    ["id", "text", "note"],
    ["007", "我们喜欢北京", 'a "b"; c,\r\nd'],
    ["=1+1", "", ""],
    [],
    ["3", "今天\n天气", "x" * 200_000],
    ["4", "=北京", " kept "],
]
ADDED = ["text_segmented", "我们 喜欢 北京", "", None, "今天 天气", "'= 北京"]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("title", ["", "评论导出\r\n\r\n"])
def test_a_column_is_added_and_every_other_value_kept(write, name, separator, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(ROWS)
    got = output_of("segment", write(title + text.getvalue(), name), "--column", "text")
    assert got.startswith(title)
    csv.field_size_limit(1 << 20)
    rows = list(csv.reader(io.StringIO(got[len(title) :], newline=""), delimiter=separator))
    assert rows == [row and [*row, added] for row, added in zip(ROWS, ADDED, strict=True)]


def test_a_gbk_export_comes_back_so_that_excel_reads_it(write, tmp_path):
    source = write("Text\r\n我们喜欢\r\n".encode("gbk"), "a.csv")
    output_of(
        "segment",
        source,
        source,
        "--column",
        "text",
        "--encoding",
        "gbk",
        "--pos",
        "-o",
        tmp_path / "b",
    )
    assert (
        tmp_path / "b"
    ).read_bytes().decode() == "\ufeffText,text_segmented\r\n" + "我们喜欢,我们/r 喜欢/v\r\n" * 2


def test_quotation_marks_that_quote_nothing_stay_as_they_are(write):
    path = write('text\tnote\n"北京"很大\t5"\n', "a.tsv")
    assert "tsv-unquoted" in error_of("segment", path, "--column", "text")
    got = output_of("segment", path, "--column", "text", "--input-format", "tsv-unquoted")
    assert got.splitlines()[1] == '"北京"很大\t5"\t" 北京 " 很 大'


def test_json_lines_keep_their_spelling(write):
    lines = ['{"n": 1.10, "text":"我们喜欢"}', '{"text": null}', "", "{}", '{"text": "\\ud800"}']
    got = output_of("segment", write("\n".join(lines), "a.jsonl"), "--column", "text").split("\n")
    assert got[0] == '{"n": 1.10, "text":"我们喜欢", "text_segmented": ["我们", "喜欢"]}'
    assert [line and json.loads(line)["text_segmented"] for line in got[1:]] == [
        None,
        "",
        None,
        ["\ud800"],
        "",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id;body\n1;北京\n", "its columns are: id, body"),
        ("a.csv", 'id,text\n1,北京\n2,"上海\n3,天津\n', "line 3"),
        ("a.csv", "id,text\n1,北京,上海\n", "line 2: 3 cells"),
        ("a.csv", "id,kind\n1,text\n", "its columns are: id, kind"),
        ("a.csv", "text,text_segmented\n", "--new-column"),
        ("a.jsonl", '{"id": 1, "body": "北京"}\n', "its columns are: id, body"),
        ("a.jsonl", '{"text": "北京"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": 5}\n', "line 1"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_refused_with_its_cause(write, name, content, cause):
    assert cause in error_of("segment", write(content, name), "--column", "text")
