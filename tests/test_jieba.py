import copy
import io
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import cwsrs
import cwsrs.jieba as ours
from cwsrs.jieba import _tokenizer
from cwsrs.jieba.posseg import POSTokenizer, pair


@pytest.fixture
def own():
    return ours.Tokenizer()


def test_an_ordinary_program_runs():
    assert next(ours.cut("我们喜欢北京".encode(), HMM=False)) == "我们"
    assert ours.lcut("他来到中国科学院") == ["他", "来到", "中国科学院"]
    assert {"清华", "华大", "大学", "清华大学"} <= set(ours.lcut("我来到清华大学", cut_all=True))
    assert {"中国", "科学", "科学院", "中国科学院"} <= set(ours.cut_for_search("中国科学院"))
    assert list(ours.tokenize("我们喜欢")) == [("我们", 0, 2), ("喜欢", 2, 4)]
    pairs = ours.posseg.lcut("北京，Python")
    assert list(map(tuple, pairs)) == [("北京", "ns"), ("，", "x"), ("Python", "eng")]
    assert (str(pairs[0]), pairs[0].encode("gbk")) == ("北京/ns", "北京/ns".encode("gbk"))


def test_full_mode_gives_a_listed_word_that_is_the_whole_text():
    assert "做完" not in cwsrs.cut("做完")
    assert ours.lcut("做完", cut_all=True) == ["做完"]


def test_a_latin_name_is_eng_unless_it_was_given_a_tag(own):
    text = "Tom在IBM看NBA，喜欢Python和Rust"
    assert {flag for word, flag in POSTokenizer(own).cut(text) if word.isascii()} == {"eng"}
    own.add_word("ibm", tag="nt")
    assert pair("IBM", "nt") in POSTokenizer(own).cut(text)


def test_a_number_with_the_tag_of_a_name_is_not_eng(own):
    assert [own.flag(word, "nt") for word in ("360", "3M")] == ["nt", "eng"]


def test_pairs_are_ordinary_objects():
    first, again = ours.posseg.lcut("北京，北京")[::2]
    assert first == again == pair("北京", "ns") == pickle.loads(pickle.dumps(first))
    assert len({first, again}) == 1
    first.flag = "nz"
    assert vars(first) == {"word": "北京", "flag": "nz"}
    assert sorted([first, again]) == [pair("北京", "ns"), pair("北京", "nz")]


def test_words_are_added_and_deleted_in_one_tokenizer_only(own):
    own.add_word("一起来吃", tag="nz")
    own.load_userdict(io.BytesIO("\ufeff青禾云图 3 nt\r\n".encode()))
    assert [pair.flag for pair in POSTokenizer(own).cut("一起来吃青禾云图")] == ["nz", "nt"]
    assert "一起来吃" not in ours.lcut("一起来吃")
    own.del_word("一起来吃")
    assert "一起来吃" not in own.lcut("一起来吃")


@pytest.mark.parametrize(
    "teach",
    [
        lambda own, word: own.add_word(word, 20_000),
        lambda own, word: own.load_userdict([f"{word} 20000 n"]),
        lambda own, word: own.suggest_freq(word, True),
        lambda own, word: own.add_word(word, own.suggest_freq(word)),
        lambda own, word: (own.add_word(word, 10**12), own.add_word(word, tag="n")),
    ],
)
def test_a_high_count_makes_a_word_come_out(own, teach):
    teach(own, "贾政")
    assert own.lcut("贾政道：“来了。”")[:2] == ["贾政", "道"]


def test_an_everyday_word_breaks_no_name_and_no_common_word(own):
    for word in ("中国", "和服"):
        own.suggest_freq(word, True)
    assert own.lcut("中国科学院的产品和服务") == ["中国科学院", "的", "产品", "和", "服务"]


def test_a_failed_change_leaves_the_tokenizer_as_it_was(own):
    own.add_word("青禾云图", tag="nt")
    with pytest.raises(UnicodeError):
        own.add_word("一起来吃", tag="\ud800")
    with pytest.raises(cwsrs.Error, match="different tags"):
        own._add([(f"一起来吃{n or ''}", f"t{n}", "prefer") for n in range(1 << 16)], {})
    for each in (own, copy.deepcopy(own)):
        assert "一起来吃" not in [*each.lcut("一起来吃"), *each.lcut("一起来吃", True), *each.FREQ]
        each.add_word("一起来吃", tag="brand")
        assert [flag for _, flag in POSTokenizer(each).cut("青禾云图一起来吃")] == ["nt", "brand"]


def test_a_tag_that_is_written_into_the_table_is_given(own):
    tagger = POSTokenizer(own)
    own.add_word("青禾云图", tag="nt")
    own.user_word_tag_tab["青禾云图"] = "brand"
    tagger.word_tag_tab.update({"北京": "city", "我们喜欢": "l"})
    for each in (tagger, copy.deepcopy(tagger)):
        flags = [flag for _, flag in each.cut("我们喜欢青禾云图，北京")]
        assert flags == ["r", "v", "brand", "x", "city"]
    own.add_word("青禾云图", tag="nt")
    assert tagger.lcut("青禾云图") == [pair("青禾云图", "nt")]


class Spaced(ours.Tokenizer):
    def cut(self, sentence, HMM=True, mark=" "):
        return sentence.partition(mark)

    def lcut(self, *args, **kwargs):
        return super().lcut(*args, **kwargs)


def test_the_other_calls_go_through_a_subclasss_cut():
    own, text = Spaced(), "喜欢北京 我们"
    assert own.lcut(text) == ["喜欢北京", " ", "我们"]
    assert own.lcut(text, mark="北") == ["喜欢", "北", "京 我们"]
    assert list(own.tokenize(text)) == [("喜欢北京", 0, 4), (" ", 4, 5), ("我们", 5, 7)]
    assert own.lcut_for_search(text) == ["喜欢", "喜欢北京", "北京", " ", "我们"]
    assert [text[a:b] for _, a, b in own.tokenize(text, "search")] == own.lcut_for_search(text)


@pytest.mark.parametrize(
    ("base", "name"),
    [(ours.Tokenizer, "cut"), (ours.Tokenizer, "cut_for_search"), (POSTokenizer, "cut")],
)
def test_a_subclass_may_make_either_call_of_the_other(base, name):
    def backwards(self, text):
        return list(getattr(base, name)(self, text))[::-1]

    def listed(self, text):
        return list(getattr(self, name)(text))

    plain = getattr(base(), f"l{name}")("我们喜欢")
    assert getattr(type("Own", (base,), {name: backwards})(), f"l{name}")("我们喜欢") == plain[::-1]
    assert getattr(type("Own", (base,), {f"l{name}": listed})(), f"l{name}")("我们喜欢") == plain


LINES = ["一起来吃 30 nz", "", "Blue Heron 2 nt"]


@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        dict.fromkeys,
        lambda lines: (f"{line}\r\n".encode() for line in lines),
        lambda lines: io.StringIO("\ufeff" + "\n".join(lines)),
        lambda lines: io.BytesIO("\r".join(lines).encode()),
    ],
)
def test_a_dictionary_is_any_iterable_of_lines(own, form):
    own.load_userdict(form(LINES))
    assert POSTokenizer(own).lcut("一起来吃Blue Heron") == [
        pair("一起来吃", "nz"),
        pair("Blue Heron", "nt"),
    ]
    assert (own.FREQ["一起来吃"], own.FREQ["Blue Heron"]) == (30, 2)


def test_a_bad_line_is_named_and_nothing_is_added(own):
    with pytest.raises(cwsrs.Error, match="line 2: not valid UTF-8"):
        own.load_userdict(["一起来吃", "云图".encode("gbk")])
    assert "一起来吃" not in own.lcut("一起来吃")


def test_empty_words_change_nothing_and_line_ends_are_no_part_of_one(own):
    for word in ("", " ", "\n", b""):
        own.add_word(word)
        own.del_word(word)
    own.suggest_freq("", True)
    own.suggest_freq((), True)
    own.suggest_freq(("", "北京"), True)
    own.load_userdict([])
    own.add_word("一起来吃\n".encode(), "5", float("nan"))
    assert own.lcut("一起来吃\n 北京") == ["一起来吃", "\n ", "北京"]


def test_a_split_affects_that_word_alone(own):
    text = "大学和北京大学，大学生在北京理工大学"
    before = own.lcut(text)
    assert own.suggest_freq(("大", "学"), True) == 0
    expected = ["大", "学", *before[1:]]
    assert {"北京大学", "大学生", "北京理工大学"} < set(expected)
    assert own.lcut(text) == [word for word, _ in POSTokenizer(own).cut(text)] == expected
    assert [text[start:end] for _, start, end in own.tokenize(text)] == expected
    assert "大学" not in own.lcut_for_search(text) + own.lcut(text, cut_all=True)
    own.suggest_freq("大学", True)
    assert own.lcut("大学") == ["大学"]


def test_a_split_is_where_it_was_asked_for(own):
    own.suggest_freq(["清", "华大", "学"], tune=True)
    own.suggest_freq(["华", "大"], tune=True)
    own.suggest_freq(["北", "京"])
    assert own.lcut("北京，清华大学") == ["北京", "，", "清", "华", "大", "学"]


def test_a_word_between_cuts_costs_no_rebuild(own, monkeypatch):
    builds, engine = [], _tokenizer.Engine
    monkeypatch.setattr(_tokenizer, "Engine", lambda *given: builds.append(1) or engine(*given))
    for number in range(300):
        own.add_word(word := f"青禾{number}号")
        assert own.lcut(word) == own.fine_engine.cut(word) == [word]
    assert len(builds) == 2


def test_replaced_entries_are_dropped_and_the_rest_kept(own, monkeypatch):
    monkeypatch.setattr(_tokenizer, "_MOST_REPLACED", 4)
    own.add_word("青禾云图", tag="brand")
    first = own.engine
    for _ in range(10):
        own.del_word("一起来吃")
        own.add_word("一起来吃", tag="nz")
    assert own.engine is not first
    assert [flag for _, flag in POSTokenizer(own).cut("青禾云图一起来吃")] == ["brand", "nz"]


def test_threads_add_and_cut_at_once(own):
    def add_and_cut(number):
        own.add_word(word := f"青禾{number}号")
        return own.lcut(word) == [word]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_cut, range(500)))


def test_set_dictionary_starts_afresh(own, write):
    own.add_word("一起来吃")
    with pytest.raises(FileNotFoundError):
        own.set_dictionary("missing.txt")
    assert own.lcut("一起来吃") == ["一起来吃"]
    own.set_dictionary(write("我们喜欢 9 l\n"))
    assert own.lcut("我们喜欢") == ["我们喜欢"]
    assert "一起来吃" not in own.lcut("一起来吃")
    assert own.gen_pfdict(own.get_dict_file()) == (
        {"我": 0, "我们": 0, "我们喜": 0, "我们喜欢": 9},
        9,
    )


def test_a_tokenizers_dictionary_need_not_exist_until_it_is_used(tmp_path, write):
    own = ours.Tokenizer(tmp_path / "input.txt")
    with pytest.raises(FileNotFoundError):
        own.lcut("一起来吃")
    write("一起来吃 3\n")
    assert own.lcut("一起来吃") == ["一起来吃"]


def test_the_table_of_words_follows_changes(own):
    assert (ours.get_FREQ("北京"), ours.get_FREQ("京我"), ours.get_FREQ("京我", 0)) == (1, None, 0)
    assert ours.get_FREQ("的") == ours.get_FREQ("京") == 1
    assert own.get_DAG("北京我们")[1] == [1]
    total, route = own.total, {}
    own.add_word("京我", 40)
    own.del_word("北京")
    assert (own.FREQ["京我"], own.FREQ["北京"], own.total) == (40, 0, total + 39)
    own.calc("北京我们", own.get_DAG("北京我们"), route)
    assert [route[start][1] for start in (0, 1, 3)] == [0, 2, 3]


def test_a_copy_has_the_words_and_splits(own):
    own.add_word("一起来吃", 7, "nz")
    own.suggest_freq(("北", "京"), True)
    for other in (copy.deepcopy(POSTokenizer(own)), pickle.loads(pickle.dumps(POSTokenizer(own)))):
        assert other.lcut("一起来吃")[0].flag == "nz"
        assert (other.tokenizer.lcut("北京"), other.FREQ["一起来吃"]) == (["北", "京"], 7)


def test_parallel_mode_gives_the_same_words():
    text = "他来到中国科学院。\n\n我们喜欢 Python，" * 4000
    alone = ours.lcut(text), ours.posseg.lcut(text)
    ours.enable_parallel(2)
    try:
        assert (ours.lcut(text), ours.posseg.lcut(text)) == alone
    finally:
        ours.disable_parallel()


def python(*arguments, **options):
    environment = os.environ | {"PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, **options
    )


def test_install_gives_each_module_a_second_name():
    done = python(
        "-Werror::RuntimeWarning",
        "-c",
        """
import cwsrs.jieba as ours
ours.install(); ours.install()
import jieba, jieba.posseg as pseg, jieba.finalseg
from jieba.analyse.tfidf import TFIDF
import jieba.analyse.textrank
from cwsrs.jieba import analyse
assert (jieba, pseg, jieba.analyse, TFIDF) == (ours, ours.posseg, analyse, analyse.TFIDF)
import jieba_fast, jieba_fast.analyse.tfidf
from jieba_fast.posseg import pair
assert (jieba_fast, jieba_fast.analyse.TFIDF, pair) == (ours, TFIDF, pseg.pair)
assert callable(jieba.analyse.textrank) and analyse.__spec__.name == "cwsrs.jieba.analyse"
import jieba.lac_small
""",
    )
    assert done.stderr.endswith("No module named 'jieba.lac_small'\n")


def test_install_warns_if_it_comes_too_late():
    program = "import jieba.finalseg, cwsrs.jieba as ours; ours.install(); import jieba.finalseg"
    done = python("-c", f"{program}; print(jieba.finalseg.__name__)")
    assert done.stdout == "cwsrs.jieba.finalseg\n"
    assert "jieba was imported before install()" in done.stderr


PROGRAM = """
import multiprocessing, sys
import jieba_fast, jieba.posseg
import beside

def name(_):
    return jieba.posseg.__name__

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(jieba.__name__, *pool.map(name, [0]), *sys.argv[1:])
    sys.exit(3)
"""


def test_a_program_and_its_workers_run_on_the_layer(write):
    script = write(PROGRAM, "program.py")
    write("", "beside.py")
    for done in (
        python("-m", "cwsrs.jieba", script, "-m", "*"),
        python("-m", "cwsrs.jieba", "-m", "program", "-m", "*", cwd=script.parent),
    ):
        assert (done.stdout, done.returncode) == ("cwsrs.jieba cwsrs.jieba.posseg -m *\n", 3)


UNFINISHED = """
import atexit, pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

def job(number):
    print(number, flush=True)

if __name__ == "__main__":
    atexit.register(lambda: pickle.loads(pickle.dumps(job))("end"))
    pool = ProcessPoolExecutor(1, get_context("fork"))
    for number in range(20):
        pool.submit(job, number)
"""


@pytest.mark.parametrize("program", ["app/__main__.py", "app", "-m app"])
def test_a_program_stays_main_until_the_interpreter_exits(write, tmp_path, program):
    write(UNFINISHED, "app/__main__.py")
    done = python("-m", "cwsrs.jieba", *program.split(), cwd=tmp_path)
    assert done.stdout.split() == [*map(str, range(20)), "end"], done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "usage:"), (["missing.py"], "no such file"), (["-m", "missing"], "no module named")],
)
def test_the_runner_explains_bad_arguments(arguments, message):
    done = python("-m", "cwsrs.jieba", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
