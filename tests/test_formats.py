import gzip

import pytest

import cwsrs
from conftest import error_of, output_of, run
from cwsrs.formats import WRITERS, Sentence, corpus_files, read_corpus, write_corpus
from cwsrs.tags import universal

WORDS, TAGS = ["张三", "买", "书"], ["NR", "VV", "NN"]
TREES = """<DOC>
<DOCID>TEST.0001</DOCID>
<S ID=1>
( (IP (NP-SBJ (NR-SHORT 张三))
      (VP (VV 买)
          (NP (-NONE- *pro*))
          (NP-OBJ (NN 书)))) )
</S>
</DOC>
"""
METADATA = """<?xml version="1.0"?>
<CTBID> 1 </CTBID>
<SRCID>XIN.0001</SRCID><DATE>1996-02-13</DATE>
<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>
<DATE>
1996-02-13
</DATE>
<HEADER>
新华社 (北京)
<DATE>1996-02-13</DATE>
</HEADER>
<PREAMBLE> 第一 版
要闻 </PREAMBLE>
<DOCNO> 7
"""
CONLLU = "# text = 张三买书\n" + "".join(
    f"{i}\t{word}\t_\tU{tag}\t{tag}\t_\t0\tdep\t_\t_\n"
    for i, (word, tag) in enumerate(zip(WORDS, TAGS, strict=True), 1)
)
SAMPLES = [
    ("张三  买\u3000书\t\n", None),
    ("<S ID=1>\n张三 买 书\n</S>\n", None),
    ("<S ID=1>\n张三_NR-SHORT *pro*_-NONE- 买_VV 书_NN\n</S>\n", TAGS),
    ("19980101-01-001-001/m  张三/NR  [买/VV  书/NN]nt\n", TAGS),
    (TREES, TAGS),
    (CONLLU, TAGS),
    ("张\tB\n三\tE\n买\tS\n书\tS\n", None),
    ("张 b-NR\n三 e-NR\n买 s-VV\n书 s-NN\n", TAGS),
    ("张\tB\n三\tI\n买\tB\n书\tB\n", None),
    ("张 B\n三 I\n买 O\n书 O\n", None),
    ("张 B-NR\n三 I-NR\n买 B-VV\n书 B-NN\n", TAGS),
    ("张三\tNR\n买\tVV\n书\tNN\n", TAGS),
    ("张三 NR\n买 VV\n书 NN\n", TAGS),
    ("张三/买/书\n", None),
    ("张三/ 买/ 书\n", None),
    ("张三 / 买 / 书\n", None),
    ("张三/NR [买{mai3}/VV 书/NN]/nz\n", TAGS),
    (METADATA + TREES.replace("-NONE-", "-NONE-1"), TAGS),
    (METADATA + "张三_NR *T*-1_-NONE-1 买_VV 书_NN\n", TAGS),
    (METADATA + "张三 买 书\n", None),
]
SAVED = {
    "plain": (str.encode, "utf-8"),
    "notepad": (lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(), "utf-8"),
    "utf-16": (lambda text: text.encode("utf-16"), "utf-8"),
    "gbk": (lambda text: text.replace("\n", "\r\r\n").encode("gbk"), "gbk"),
    "blank lines": (lambda text: f"\n \n{text.rstrip()}".encode(), "utf-8"),
}


def contents(path, **options):
    return [(sentence.words, sentence.tags) for sentence in read_corpus(path, **options)]


@pytest.mark.parametrize(("text", "tags"), SAMPLES)
@pytest.mark.parametrize("saved", SAVED)
def test_each_format_is_told_and_read_however_it_was_saved(write, text, tags, saved):
    encode, encoding = SAVED[saved]
    assert contents(write(encode(text)), encoding=encoding) == [(WORDS, tags)]


def test_gzip_and_the_upos_column_are_read(write):
    path = write(gzip.compress(CONLLU.encode()), "corpus.conllu.gz")
    assert contents(path, tags="upos") == [(WORDS, ["UNR", "UVV", "UNN"])]


@pytest.mark.parametrize("format", sorted(set(WRITERS) - {"raw"}))
def test_words_that_hold_separators_survive_a_round_trip(tmp_path, format):
    words = ["1/2", "/", "_", "a_b", "[", "[笑]", "#", "北京", "上海", "很", "大", "很", "美"]
    write_corpus([Sentence(words, ["n"] * len(words))], tmp_path / "out", format)
    tags = None if format in ("bakeoff", "ctb-seg") else ["n"] * len(words)
    assert contents(tmp_path / "out") == [(words, tags)]


def test_a_treebank_folder_is_read_by_split_or_by_range(write, tmp_path):
    for number in (1, 271, 301, 400, 999):
        write(f"<S ID=1>\n第{number}_OD\n</S>\n", f"ctb/chtb_{number:04}.nw.pos")

    def numbers(files):
        return [int(words[0][1:]) for words, _ in contents(tmp_path / "ctb", files=files)]

    assert [numbers(name) for name in ("train", "dev", "test")] == [[1, 400], [301], [271]]
    assert numbers("300-400,999") == [301, 400, 999]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("我/r 爱/v\n北京/ns 天安门\n", 2, "not word/tag"),
        ("我/r 爱/v\n[北京/ns 大学/n\n", 2, "unbalanced"),
        ("\n( (IP (NN 书)\n", 2, "unbalanced"),
        ("(IP (NN 书))\n)\n", 2, "unbalanced"),
        ("(IP (NN 书)\n 本)\n", 2, "no tag"),
        ("(" * 100_000, 1, "limit of 1000"),
        (CONLLU + "4\t了\n", 5, "10 fields"),
        ("张\tB\n三\tB\n", 2, "inside a word"),
        ("张\tS\n三\tB\n", 2, "no E"),
        ("好 书\n".encode() + "好 书\n".encode("gbk"), 2, "encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_line_is_named_with_its_cause(write, text, line, cause):
    with pytest.raises(cwsrs.Error, match=rf"input\.txt, line {line}: .*{cause}"):
        contents(write(text))


def test_an_empty_or_ambiguous_corpus_is_refused(write):
    with pytest.raises(cwsrs.Error, match="empty"):
        contents(write("\n\n"))
    with pytest.raises(cwsrs.Error, match="--format"):
        contents(write("我/r 爱/v 北京 的 秋天\n"))


def test_convert_writes_all_or_nothing(write, tmp_path):
    assert output_of("convert", write(TREES), "--to", "pd") == "张三/NR  买/VV  书/NN\n"
    assert "line 1" in error_of(
        "convert", write("张三 买 书\n"), "--to", "pd", "-o", tmp_path / "out"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["input.txt"]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("北京\n", ["北京"]),
        ("中华人民共和国财政部\n", ["中华人民共和国财政部"]),
        ("目录\n钢铁是怎样炼成的\n红楼梦\n" * 300, ["目录", "钢铁是怎样炼成的", "红楼梦"] * 300),
        ("维生素 C\n苹果 iPhone\n卡拉 OK\n", ["维生素 C", "苹果 iPhone", "卡拉 OK"]),
        ("男/女\n", ["男/女"]),
        ("我 爱 你\n北京 / 上海\n他 来 了\n", ["我 爱 你", "北京 / 上海", "他 来 了"]),
        ("我\t爱\t北京\n很\t好\n", ["我 爱 北京", "很 好"]),
        ("我们\n来\n。\n\n好\n。\n", ["我们 来 。", "好 。"]),
        ("一 m\n个 q\n\n啊 e\n", ["一 个", "啊"]),
        ("纽约 时报\tnz\n说\tv\n", ["纽约时报 说"]),
        ("我们/用/Python\n和///或/\n目录\n", ["我们 用 Python", "和 / 或", "目录"]),
        ("占/ 1/2/ 左右/ // 不到\n", ["占 1/2 左右 / 不到"]),
        ("我们/用/Rust/ /1/写/代码\n", ["我们 用 Rust 1 写 代码"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_corpora_that_resemble_another_layout_are_read_rightly(write, text, sentences):
    assert [" ".join(words) for words, _ in contents(write(text))] == sentences


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("我们喜欢北京。\n", "not segmented"),
        ("我们喜欢北京\n他们在上海工作\n今天天气很好\n", "not segmented"),
        ("我们用 Python 写代码，很方便。\n", "not segmented"),
        ("北\tB-LOC\n京\tI-LOC\n很\tO\n大\tO\n", "named entities"),
        ("北 B-LOC\n京 E-LOC\n很 O\n大 O\n", "named entities"),
        ("我 O\n们 O\n喜 O\n欢 O\n北 B\n京 I\n", "named entities"),
        ("我们 O\n喜欢 O\n北京 B-LOC\n", "named entities"),
        ("北京\t3021\n上海\t2940\n", "columns"),
        ("北京\t地名\n很\t副词\n" * 5, "columns"),
        ("鲸鱼 animal\n游泳 action\n" * 5, "--format vertical"),
        ("北;B\n京;E\n好;S\n", "use tabs"),
        ('"北京"\t"ns"\n"很"\t"d"\n"大"\t"a"\n', "use tabs"),
        ("word\ttag\n北京\tns\n很\td\n", "header"),
        ("我们|喜欢|北京\n", "separated by"),
        ("<HEADER>\n<S ID=1>\n我 爱\n", "<HEADER> is never closed"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_does_not_mark_words_is_refused_with_the_cause(write, text, cause):
    with pytest.raises(cwsrs.Error, match=rf"input\.txt, line \d: .*{cause}"):
        contents(write(text))


LAYOUTS = {
    "bakeoff": "张三 买 书 。\n",
    "pd": "张三/nr 买/v 书/n 。/w\n",
    "ctb-pos": "张三_NR 买_VV 书_NN\n",
    "ctb-tree": "( (IP (NR 张三) (VV 买) (NN 书)))\n",
    "conllu": CONLLU + "\n",
    "vertical": "张三\tnr\n买\tv\n书\tn\n\n",
    "bmes": "张\tB\n三\tE\n买\tS\n书\tS\n\n",
    "bi": "张\tB\n三\tI\n买\tB\n书\tB\n\n",
    "slashes": "张三/买/书/。\n",
}
UNREADABLE = {"raw": "张三买了一本书。\n", "entities": "张\tB-PER\n三\tI-PER\n买\tO\n书\tO\n\n"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (first, second)
        for first in LAYOUTS
        for second in LAYOUTS | UNREADABLE
        if first != second and (first, second) != ("slashes", "bakeoff")  # which it reads rightly
    ],
)
def test_a_change_of_layout_is_refused_far_into_the_file(write, first, second):
    start, end = LAYOUTS[first] * 510, (LAYOUTS | UNREADABLE)[second]
    numbers = "|".join(str(start.count("\n") + n) for n in range(1, end.count("\n") + 1))
    with pytest.raises(cwsrs.Error, match=f"line ({numbers}): "):
        contents(write(start + end))


def test_a_named_format_is_taken_at_its_word(write):
    assert contents(write("我们喜欢北京。\n"), format="bakeoff") == [(["我们喜欢北京。"], None)]
    assert contents(write("北京\t地名\n"), format="vertical") == [(["北京"], ["地名"])]
    assert contents(write("我 O\n爱 O\n"), format="bi") == [(["我", "爱"], None)]


@pytest.mark.parametrize(
    ("text", "words", "compounds"),
    [
        ("[上海/ns 大学/n]/ntu 好/a", "上海 大学 好", [(0, 2, "ntu")]),
        ("[[上海/ns 大学/n]/ntu 校长/n]/nz", "上海 大学 校长", [(0, 2, "ntu"), (0, 3, "nz")]),
        ("[原/b [上海/ns 大学/n]/ntu]/nz", "原 上海 大学", [(1, 3, "ntu"), (0, 3, "nz")]),
        ("[原/b [上海/ns 大学/n]nt]nz", "原 上海 大学", [(1, 3, "nt"), (0, 3, "nz")]),
        ("[长{zhang3}大/v 的/ude1]/nz {a}/nx", "长大 的 {a}", [(0, 2, "nz")]),
        ("[/w [笑]/n ]/w [[/w 1/2/m ]/w]/mq", "[ [笑] ] [ 1/2 ]", [(3, 6, "mq")]),
    ],
)
def test_the_brackets_of_peoples_daily_become_compounds(write, text, words, compounds):
    (sentence,) = read_corpus(write(text))
    assert (" ".join(sentence.words), sentence.compounds) == (words, compounds)
    assert all(tag.isalnum() for tag in sentence.tags)


def test_files_are_chosen_among_those_named_too(write, tmp_path):
    named = [write(f"第{n}_OD\n", f"ctb/chtb_{n:04}.pos") for n in (1, 271, 400)]
    other = write("别_DT\n", "other.pos")
    assert output_of("convert", *named, "--files", "train") == "第1\n第400\n"
    assert corpus_files([tmp_path / "ctb", other], "test") == [named[1], other]
    for paths, cause in [
        (other, "no chtb_. files numbered train"),
        (named[1], "no chtb_. files numbered train"),
        ([*named, write("第271_OD\n", "ctb/all.pos")], "all.pos has no chtb_. number"),
    ]:
        with pytest.raises(cwsrs.Error, match=cause):
            corpus_files(paths, "train")


def test_convert_replaces_no_file_that_it_reads(write, tmp_path):
    source = write(TREES, "ctb/chtb_0001.nw")
    (tmp_path / "link").symlink_to(source)
    for output in (source, tmp_path / "link"):
        assert "replace" in error_of("convert", source.parent, "-o", output)
    assert source.read_text("utf-8") == TREES


@pytest.mark.parametrize("markup", ["", "<S ID=1>\n"])
@pytest.mark.parametrize(
    "broken",
    [
        "( (IP (NN 坏)\n  (NN 树))\n".encode("gbk"),
        "( (IP (NN 坏)))\n  (NN 树)))\n".encode("gbk"),
        "( (IP (NN 坏)\n  (NN)))\n".encode("gbk"),
        b"( (IP (NN \xff\xff)\n  (NN x)))\n",
    ],
    ids=["open", "closed twice", "no word", "bytes"],
)
def test_a_broken_tree_is_skipped_alone_if_asked(write, markup, broken):
    good = f"{markup}( (IP (NR 张三)\n  (VV 买) (NN 书)))\n".encode("gbk")
    path, skipped = write(good + broken + good), []
    assert contents(path, encoding="gbk", skipped=skipped) == [(WORDS, TAGS)] * 2
    assert len(skipped) == 1
    with pytest.raises(cwsrs.Error, match=r"line [3-5]"):
        contents(path, encoding="gbk")


def test_the_command_counts_what_it_skips_but_refuses_the_wrong_encoding(write):
    done = run(
        "convert", write("我/r 爱/v\n坏/a 行\n好/a\n".encode() + b"\xff/n\n"), "--skip-broken"
    )
    assert (done.returncode, done.stdout.decode()) == (0, "我  爱\n好\n")
    assert "line 2" in done.stderr.decode()
    assert "skipped 2 broken sentences" in done.stderr.decode()
    gbk = write("我们 喜欢\n北京 秋天\nok\n".encode("gbk"))
    assert "--encoding" in error_of("convert", gbk, "--skip-broken")


def test_written_conllu_has_ids_universal_tags_and_real_spaces(write):
    written = output_of("convert", write("在/p New/nx York/nx\n北京/ns\n"), "--to", "conllu")
    assert written == (
        "# sent_id = 1\n# text = 在New York\n"
        "1\t在\t_\tADP\tp\t_\t_\t_\t_\tSpaceAfter=No\n"
        "2\tNew\t_\tX\tnx\t_\t_\t_\t_\t_\n"
        "3\tYork\t_\tX\tnx\t_\t_\t_\t_\tSpaceAfter=No\n\n"
        "# sent_id = 2\n# text = 北京\n"
        "1\t北京\t_\tPROPN\tns\t_\t_\t_\t_\tSpaceAfter=No\n\n"
    )


@pytest.mark.parametrize("comment", ["# text = 在Blue Heron 工作\n", ""])
def test_the_spaces_of_conllu_survive_a_conversion(write, comment):
    rows = (
        "1\t在\t_\tADP\tp\t_\t_\t_\t_\tSpaceAfter=No\n"
        "2\tBlue Heron\t_\tPROPN\tnt\t_\t_\t_\t_\t_\n"
        "3\t工作\t_\tVERB\tv\t_\t_\t_\t_\tSpaceAfter=No\n\n"
    )
    written = output_of("convert", write(comment + rows), "--to", "conllu")
    assert written == "# sent_id = 1\n# text = 在Blue Heron 工作\n" + rows


@pytest.mark.parametrize(
    ("upos", "tags"),
    [
        ("PROPN", "nr nt ntu ntcb nrfg nsf nz NR NR-SHORT NNP PROPN"),
        ("NOUN", "n NT NN NNB M q t Ng ng nnt nis vn an gi"),
        ("NUM", "m mq Mg CD OD"),
        ("ADP", "p P pba IN f LC"),
        ("VERB", "v vi Vg vyou VV VE"),
        ("ADV", "d ad vd AD RB"),
        ("PART", "u uj ude1 uzhe y DEG AS"),
        ("PUNCT", "w wkz PU , `` HYPH"),
        ("CCONJ", "c cc CC CONJ"),
        ("X", "x nx eng FW X space SPACE city animal drug PER _ 名词"),
    ],
)
def test_each_tag_set_maps_to_universal_tags(upos, tags):
    assert {tag: universal(tag) for tag in tags.split()} == dict.fromkeys(tags.split(), upos)


def test_a_segmented_line_of_long_names_is_not_taken_for_raw_text(write):
    offices = [
        f"{city}市高新技术产业开发区管理委员会办公室" for city in ("北京", "上海", "广州", "成都")
    ]
    corpus = write("我们 喜欢 北京 。\n" + " 、 ".join(offices) + " 。\n")
    assert contents(corpus)[1][0][::2] == offices


@pytest.mark.parametrize(
    "lines", ["很好吃\n物流快\n不错\n", "好评 ！\n送货快 ， 质量好\n买了 2 个\n"]
)
def test_short_raw_lines_are_no_corpus_to_train_on(write, lines):
    segmented, raw = write("我们 喜欢 北京\n" * 50, "good.txt"), write(lines * 20)
    for corpus in raw, [segmented, raw]:
        with pytest.raises(cwsrs.Error, match=r"input\.txt, line 1: .*next to no boundaries"):
            cwsrs.train(corpus)
