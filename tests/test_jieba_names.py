"""The layer has what the installed jieba has, with the same signatures."""

import inspect
from importlib import import_module

import pytest

pytest.importorskip("whoosh", reason="needs whoosh, of the test group")

MODULES = ["", ".posseg", ".finalseg", ".analyse"]
MODULES += [".analyse.tfidf", ".analyse.textrank", ".analyse.analyzer"]
OBJECTS = [("", "dt"), (".posseg", "dt"), (".analyse", "default_tfidf")]
OBJECTS += [(".analyse", "default_textrank"), (".analyse.tfidf", "KeywordExtractor")]
OBJECTS += [(".analyse.tfidf", "IDFLoader"), (".posseg", "pair")]

# The workings of jieba's own algorithms, which have no underscore but no counterpart either.
HMM = """viterbi load_model start_P trans_P emit_P char_state_tab_P PrevStatus MIN_FLOAT
    PROB_START_P PROB_TRANS_P PROB_EMIT_P CHAR_STATE_TAB_P re_han re_skip re_eng re_eng1 re_num
    re_han_detail re_skip_detail re_han_internal re_skip_internal"""
WORKINGS = {
    "": "DICT_WRITING",
    ".posseg": HMM,
    ".finalseg": HMM,
    ".analyse.textrank": "UndirectWeightedGraph",
    ".analyse.analyzer": "accepted_chars",
    "default_textrank": "pairfilter",
}
# Of what each module takes from `_compat`, these are the interface. The rest serves Python 2.
FROM_COMPAT = {"default_logger", "enable_paddle", "log_console", "setLogLevel", "strdecode"}


def both(module):
    return import_module(f"jieba{module}"), import_module(f"cwsrs.jieba{module}")


def is_imported(value):
    home = getattr(value, "__module__", None) or "jieba"
    is_code = inspect.isclass(value) or inspect.isroutine(value) or home == "__future__"
    return inspect.ismodule(value) or (is_code and not home.startswith("jieba"))


def parameters(function):
    return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]


def assert_same(real, ours, names):
    assert names
    assert [name for name in sorted(names) if not hasattr(ours, name)] == []
    for name in sorted(names):
        theirs = getattr(real, name)
        # The `lcut` methods take `*args`, and pass them to `cut`.
        passes_on = name.startswith("lcut") and inspect.ismethod(theirs)
        if callable(theirs) and name != "ChineseAnalyzer" and not passes_on:
            assert parameters(getattr(ours, name)) == parameters(theirs), name


@pytest.mark.parametrize("module", MODULES)
def test_a_module_has_jiebas_names(module):
    real, ours = both(module)
    compat = set(vars(import_module("jieba._compat"))) - (set() if module else FROM_COMPAT)
    names = {
        name for name, value in vars(real).items() if name[0] != "_" and not is_imported(value)
    }
    assert_same(real, ours, names - compat - set(WORKINGS.get(module, "").split()))


@pytest.mark.parametrize(("module", "name"), OBJECTS)
def test_an_object_has_jiebas_attributes(module, name):
    real, ours = (getattr(each, name) for each in both(module))
    names = {attribute for attribute in dir(real) if attribute[0] != "_"}
    assert_same(real, ours, names - set(WORKINGS.get(name, "").split()))


def test_constants_are_jiebas():
    real, ours = both("")
    for name in ("__version__", "DEFAULT_DICT", "DEFAULT_DICT_NAME", "pool"):
        assert getattr(ours, name) == getattr(real, name)
    text = "".join(map(chr, [*range(128), 0x4DFF, 0x4E00, 0x9FD5, 0x9FD6])) + "\r\n云 3 n"
    for name in ("re_eng", "re_han_default", "re_skip_default"):
        assert getattr(ours, name).split(text) == getattr(real, name).split(text)
    real, ours = (dict(parameters(each.ChineseAnalyzer)) for each in both(".analyse"))
    assert ours == real
