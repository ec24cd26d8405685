import gzip

import pytest

import cwsrs
from conftest import error_of, output_of
from cwsrs.formats import WRITERS, Sentence, read_corpus, write_corpus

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
        ("好 书\n".encode() + "好 书\n".encode("gbk"), 2, "--encoding"),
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
