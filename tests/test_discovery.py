"""`discover` and its command."""

import csv
import gzip
import io
import itertools
import json
import os
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cwsrs
from conftest import COMMAND, error_of, output_of
from cwsrs import NewWord, Segmenter, Split

# Some are plainly names. The others are spelt with everyday words, or are one.
PLAIN = ["李明", "王建国", "张丽", "刘志强", "陈晓东"]
ODD = ["方知远", "柳如常", "杜衡", "琥珀"]
SCENES = [
    "{0}笑道：“你怎么才来？”",
    "{0}道：“我也不知道。”",
    "{0}听了，便去找{1}商量。",
    "{0}见天色已晚，忙叫人点灯。",
    "那丫头把信交给{0}，{1}也跟了进来。",
    "{0}问这个丫头：“{1}在哪里？”",
    "{0}说完就走了，院子里只剩下一个丫头。",
    "次日一早，{0}和{1}坐船过了河。",
    "大家都很高兴，因为今年的收成比去年好得多。",
]
CAST = PLAIN + ODD
STORY = [
    scene.format(name, CAST[(index + shift) % len(CAST)])
    for shift in (1, 2, 4)
    for index, name in enumerate(CAST)
    for scene in SCENES
]
TEXT = "\n".join(STORY) + "\n"


def words(found):
    return [new.word for new in found]


def share_tagged(segmenter, texts, names):
    tokens = itertools.chain.from_iterable(segmenter.tag_batch(texts))
    tagged = sum(word in names and tag == "nr" for word, tag in tokens)
    return tagged / sum(text.count(name) for text in texts for name in names)


def as_dictionary(found):
    return "".join(f"{word} {count} {tag}\n" for word, tag, count in found)


@pytest.fixture(scope="module")
def found():
    return cwsrs.discover(STORY)


def test_the_cast_of_a_story_is_found_and_then_tagged(found):
    assert share_tagged(Segmenter(), STORY, CAST) < 0.9
    assert share_tagged(Segmenter(user_words=found), STORY, CAST) > 0.98
    assert NewWord("琥珀", "nr", TEXT.count("琥珀")) in found
    assert {word for word, tag, _ in found if tag == "nr"} <= set(CAST)
    assert not any(name in word != name for word in words(found) for name in CAST)
    assert pickle.loads(pickle.dumps(found)) == found


def test_what_is_right_already_is_not_listed(found):
    assert all(share_tagged(Segmenter(), STORY, [name]) < 1 for name in {*words(found)} & {*CAST})
    assert not {"丫头", "知道", "商量", "收成"} & {*words(found)}
    assert Segmenter(user_words=found).discover(STORY) == []


@pytest.mark.parametrize("entry", [Split("琥", "珀"), ("琥珀", "n")])
def test_what_the_user_has_said_of_a_word_stands(found, entry):
    assert "琥珀" in words(found)
    assert "琥珀" not in words(Segmenter(user_words=[entry]).discover(STORY))


def test_an_entry_breaks_no_longer_name():
    texts = STORY + [scene.format("林杜衡", "李明") for scene in SCENES]
    assert Segmenter(user_words=cwsrs.discover(texts)).cut("林杜衡听了")[0] == "林杜衡"


@pytest.mark.parametrize(("repeats", "is_listed"), [(1, False), (3, True)])
def test_a_title_joins_a_surname_only_in_a_main_character(repeats, is_listed):
    texts = [scene.format("赵太守", "钱太守") for scene in SCENES] * repeats
    assert ("赵太守" in words(cwsrs.discover(STORY + texts))) == is_listed


def test_a_compound_that_is_cut_into_known_words_is_not_listed():
    texts = [
        "一位老将军来了。",
        "他去看望老将军，很高兴。",
        "老将军说完就走了。",
        "这是老将军的家。",
    ]
    assert sum("将军" in cwsrs.cut(text) for text in texts) > len(texts) / 2
    assert "老将军" not in words(cwsrs.discover(STORY + texts * 3))


def test_both_scripts_count_as_one_word_in_the_commoner_spelling():
    texts = [text.replace("琥珀", "鸚鵡" if at % 4 else "鹦鹉") for at, text in enumerate(STORY)]
    listed = [new for new in cwsrs.discover(texts) if new.word in ("鸚鵡", "鹦鹉")]
    assert listed == [("鸚鵡", "nr", TEXT.count("琥珀"))]


def test_top_gives_the_first(found):
    assert cwsrs.discover(STORY, top=1) == found[:1] != found
    assert cwsrs.discover(STORY, top=0) == []


def test_the_result_depends_on_neither_threads_nor_how_the_lines_come():
    expected = cwsrs.discover(STORY * 12, threads=1)
    assert expected
    assert cwsrs.discover(iter([None, *STORY] * 12), threads=3) == expected
    assert cwsrs.discover([TEXT * 12], threads=2) == expected


@pytest.mark.parametrize(
    "texts", [[], [""], [None], ["方知远笑道"], ["abc 123"] * 9, ["哈" * 20_000]]
)
def test_empty_or_tiny_input_gives_nothing(texts):
    assert cwsrs.discover(texts) == []


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="put it in a list"):
        cwsrs.discover(TEXT)
    with pytest.raises(TypeError, match="index 1 is int"):
        cwsrs.discover(["好", 1])
    with pytest.raises(cwsrs.Error, match="top"):
        cwsrs.discover(STORY, top=-1)
    with pytest.raises(cwsrs.Error, match="threads"):
        cwsrs.discover(STORY, threads=0)


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*ODD, *"道的，。\n a𠮷\ud800\u0301"]), max_size=200).map("".join))
def test_words_are_distinct_and_recur_in_any_text(text):
    listed = cwsrs.discover([text])
    assert len(set(words(listed))) == len(listed)
    assert all(new.count == text.count(new.word) >= 3 for new in listed)


def test_a_model_with_no_tags_gives_none(seg_model, write):
    listed = Segmenter(seg_model).discover(STORY)
    assert {new.tag for new in listed} == {None}
    lines = output_of("discover", write(TEXT), "-m", seg_model).splitlines()
    assert lines == [f"{word} {count}" for word, _, count in listed]


def test_the_command_writes_a_user_dictionary(found, write, tmp_path):
    path = tmp_path / "words.txt"
    assert output_of("discover", write(TEXT), "-o", path) == ""
    assert path.read_text("utf-8") == as_dictionary(found)
    assert Segmenter(user_dict=path).tag(TEXT) == Segmenter(user_words=found).tag(TEXT)
    assert output_of("discover", "--user-dict", path, stdin=TEXT.encode()) == ""
    assert output_of("discover", "--top", 1, stdin=TEXT.encode()) == as_dictionary(found[:1])


def test_the_command_reads_what_segment_does(found, write):
    table = io.StringIO()
    csv.writer(table).writerows([("who", "text"), *(("琥珀", text) for text in STORY)])
    records = "".join(json.dumps({"who": "琥珀", "text": text}) + "\n" for text in [None, *STORY])
    halves = write("\n".join(STORY[:50]), "a.txt"), write("\n".join(STORY[50:]), "b.txt")
    for arguments in [
        halves,
        (write(gzip.compress(TEXT.encode()), "story.gz"),),
        (write(TEXT.replace("\n", "\r\n").encode("gbk")), "--encoding", "gbk"),
        (write("\ufeff" + table.getvalue(), "story.csv"), "--column", "text"),
        (write(records, "story.jsonl"), "--column", "text"),
    ]:
        assert output_of("discover", *arguments) == as_dictionary(found)


def test_the_command_fails_with_nothing_written(write, tmp_path):
    path = tmp_path / "words.txt"
    assert "line 2" in error_of("discover", write(b"ok\n\xff\n"), "-o", path)
    table = write("id,text\n1,好\n2,好,好\n", "bad.csv")
    assert "line 3" in error_of("discover", table, "--column", "text", "-o", path)
    assert not path.exists()
    assert str(table) in error_of("discover", table, "-o", table)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("to_file", [False, True])
def test_a_terminal_shows_a_context_for_each_word(found, write, tmp_path, to_file):
    text = write(TEXT.replace("，", "，\x07"))
    options = ["-o", tmp_path / "words.txt"] if to_file else []
    ours, theirs = os.openpty()
    subprocess.run([*COMMAND, "discover", text, *options], stdout=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "\x07" not in shown
    lines = shown.splitlines()
    assert {line.split()[0] for line in lines} == set(words(found))
    assert all(f"【{line.split()[0]}】" in line for line in lines)


def test_the_main_characters_of_the_classics(data):
    texts = (data / "raw/fiction_classics.txt").read_text("utf-8").splitlines()
    cast = "宋江 武松 李逵 林冲 吴用 柴进 戴宗 石秀 时迁 西门庆 行者 三藏 八戒 沙僧 匡超人"
    listed = cwsrs.discover(texts)
    assert share_tagged(Segmenter(user_words=listed), texts, cast.split()) > 0.85
    assert not {"不敢", "那人", "听得", "宋江道", "行者笑道"} & {*words(listed)}
