import csv
import io
import json
import subprocess

import pytest

import cwsrs
from conftest import COMMAND, error_of, output_of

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
        ("a.jsonl", "[" * 100_000, "not a JSON object"),
        ("a.jsonl", '{"a":' * 100_000, "not valid JSON"),
        ("a.jsonl", '{"text": "北京"}\n{"text_segmented": 1}', "line 2: 'text_segmented' exists"),
        ("a.csv", "id,kind\nx,text\ny,text\n", "its columns are: id, kind"),
        ("a.csv", 'id,text\r1,"北\r京"\r2,"上"海\r', "line 4: a cell that starts"),
        ("a.tsv", 'id\ttext\n1\t"好吃\n2\t不错\n\n3\t一般"\n', "line 2: a quoted cell runs on"),
        ("a.tsv", 'text\tn\tm\n"好\t1\t2\n坏\t3"\t4\n', "tsv-unquoted"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_refused_with_its_cause(write, name, content, cause):
    assert cause in error_of("segment", write(content, name), "--column", "text")


@pytest.mark.parametrize(
    "head",
    [
        "评论,,\nid,评论,分\n",
        "评论\n,,\nid,评论,分\n",
        "导出,2024-01-15,第1页\nid,评论,分\n",
        "报表,门店,第一季\nid,评论,分\n",
        '"编\n号",评论,"分\r\n(满分5)"\n',
        'id,"评\n论",分\n',
        '"未完的标题\nid,评论,分\n',
    ],
)
def test_the_header_is_found_whatever_stands_above_it_or_in_it(write, head):
    got = output_of("segment", write(f"{head}7,喜欢北京,5\n", "a.csv"), "--column", "评论")
    assert got == f"{head[:-1]},评论_segmented\n7,喜欢北京,5,喜欢 北京\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_rows_are_the_same_with_any_ending_and_a_later_byte_order_mark(write, ending):
    rows = ["id,text", '\ufeff"1",喜欢北京', "", '2,"今天,天气"', "3"]
    got = output_of("segment", write(ending.join(rows), "a.csv"), "--column", "text")
    assert got.splitlines()[1:] == [
        '"1",喜欢北京,喜欢 北京',
        "",
        '2,"今天,天气","今天 , 天气"',
        "3,,",
    ]


def test_a_quoted_cell_of_a_tsv_may_hold_lines(write):
    got = output_of("segment", write('id\ttext\n1\t"北京\n上海"\n', "a.tsv"), "--column", "text")
    assert got == 'id\ttext\ttext_segmented\n1\t"北京\n上海"\t"北京 上海"\n'


@pytest.mark.parametrize("threads", [1, 2])
def test_cells_that_span_blocks_stay_whole(write, threads):
    texts = [f'第{n}位"学生",\r\n在看书' * (n % 7 if n != 9000 else 70_000) for n in range(20_000)]
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *enumerate(texts)])
    got = output_of(
        "segment", write(table.getvalue(), "a.csv"), "--column", "text", "--threads", threads
    )
    csv.field_size_limit(1 << 24)
    rows = list(csv.reader(io.StringIO(got, newline="")))[1:]
    words = cwsrs.cut_batch(texts)
    assert [row[1] for row in rows] == texts
    assert [row[2] for row in rows] == [" ".join(" ".join(own).split()) for own in words]


def test_json_lines_as_python_writes_them_are_read(write):
    line = json.dumps({"a": float("nan"), "text": 'NaN "北京"\t\ud83d', "b": float("-inf")})
    got = output_of(
        "segment", write(f"\ufeff{line}\n\ufeff{line}", "a.jsonl"), "--column", "text", "--pos"
    )
    words = [[word for word, _ in json.loads(row)["text_segmented"]] for row in got.splitlines()]
    assert words == [["NaN", '"', "北京", '"', "\ud83d"]] * 2


@pytest.mark.parametrize(
    ("kind", "head", "row", "answer"),
    [
        ("csv", "id,text\n", '1,"喜欢北京"\n', '1,"喜欢北京",喜欢 北京\n'),
        ("csv", "text\r\n", "喜欢北京\r\n", "喜欢北京,喜欢 北京\r\n"),
        ("jsonl", "", '{"text": "北京"}\n', '{"text": "北京", "text_segmented": ["北京"]}\n'),
    ],
)
def test_a_slow_pipe_is_answered_row_by_row(kind, head, row, answer):
    command = [*COMMAND, "segment", "--column", "text", "--input-format", kind]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as job:
        if head:
            job.stdin.write(head.encode())
            assert b"text_segmented" in job.stdout.readline()
        for _ in range(3):
            job.stdin.write(row.encode())
            assert job.stdout.readline().decode() == answer
