import inspect
import io

import jieba as real
import jieba.posseg
import pytest

import cwsrs.jieba as ours

SAME = "add_word cut cut_for_search del_word initialize load_userdict setLogLevel suggest_freq"


def parameters(function):
    return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", [*SAME.split(), "tokenize", "Tokenizer"])
def test_signatures_are_jiebas(name):
    assert parameters(getattr(ours, name)) == parameters(getattr(real, name))


def test_list_forms_and_posseg_take_jiebas_arguments():
    assert parameters(ours.lcut) == parameters(real.cut)
    assert parameters(ours.lcut_for_search) == parameters(real.cut_for_search)
    for name in ("cut", "lcut", "POSTokenizer"):
        assert parameters(getattr(ours.posseg, name)) == parameters(getattr(jieba.posseg, name))


def test_an_ordinary_program_runs():
    assert next(ours.cut("我们喜欢北京".encode(), HMM=False)) == "我们"
    assert {"清华", "华大", "大学", "清华大学"} <= set(ours.lcut("我来到清华大学", cut_all=True))
    assert {"科学", "科学院"} <= set(ours.cut_for_search("中国科学院"))
    assert list(ours.tokenize("我们喜欢")) == [("我们", 0, 2), ("喜欢", 2, 4)]
    pairs = ours.posseg.lcut("北京，Python")
    assert [(word, flag) for word, flag in pairs] == [
        ("北京", "ns"),
        ("，", "x"),
        ("Python", "eng"),
    ]
    assert str(pairs[0]) == f"{pairs[0].word}/{pairs[0].flag}"


def test_words_are_added_deleted_and_split_in_one_tokenizer_only():
    own = ours.Tokenizer()
    own.add_word("一起来吃", tag="nz")
    own.load_userdict(io.BytesIO("\ufeff青禾云图 3 nt\r\n".encode()))
    assert [pair.flag for pair in ours.posseg.POSTokenizer(own).cut("一起来吃青禾云图")] == [
        "nz",
        "nt",
    ]
    assert "一起来吃" not in ours.lcut("一起来吃")
    own.del_word("一起来吃")
    own.suggest_freq(("北", "京"), tune=True)
    assert own.lcut("北京") == ["北", "京"]
    assert "一起来吃" not in own.lcut("一起来吃")


def test_many_changes_cost_one_rebuild(monkeypatch):
    builds, engine = [], ours.Engine
    monkeypatch.setattr(ours, "Engine", lambda *arguments: builds.append(1) or engine(*arguments))
    own = ours.Tokenizer()
    for number in range(10_000):
        own.add_word(f"青禾{number}号")
    assert own.lcut("青禾77号") == own.lcut("青禾77号") == ["青禾77号"]
    assert len(builds) == 1
