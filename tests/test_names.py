"""Coarse mode and `entities`, on a tiny model and on the bundled one."""

import pickle
import random
from itertools import accumulate

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import cwsrs
from conftest import CORPUS, FIXTURES, error_of, output_of
from cwsrs import Segmenter, Split, UserWord
from cwsrs._io.models import BUNDLED
from cwsrs.formats import Compound, Sentence, read_corpus
from cwsrs.training import WordList

BRACKETED = list(read_corpus(FIXTURES / "names.pd")) * 10
TAGGED = list(read_corpus(CORPUS)) * 5
NAME_TAGS = ("nr", "ns", "nt", "nz")
NO_FINDER = "cannot find names and terms"

# The corpus has the words of this university, but not the university.
TEXT = "李明在南京理工大学工作，他们喜欢机器学习。"
WORDS = ["李明", "在", "南京理工大学", "工作", "，", "他们", "喜欢", "机器学习", "。"]
ENTITIES = [("李明", 0, 2, "nr"), ("南京理工大学", 3, 9, "nt")]

PIECES = [
    *sorted({word for sentence in BRACKETED for word in sentence.words}),
    *["南京理工大学", "上海科技公司", "機器學習", "大學", "·", "AI", "3.5%", "a.com", "𠮷"],
    *["《", "》", "“", "”", "市", "有限公司"],
    *[" ", "\n", "\u3000", "\u0301", "👨‍👩‍👧", "\0"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


def random_text(pieces, count, seed=0):
    return "".join(random.Random(seed).choices(pieces, k=count))


def boundaries(words):
    return set(accumulate(map(len, words)))


def trained(corpus, folder, **options):
    """The path of a new model."""
    cwsrs.train(corpus, folder / "model", **{"task": "pos", **options})
    return folder / "model"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return trained(BRACKETED, tmp_path_factory.mktemp("names"))


@pytest.fixture(scope="module", params=["tiny", "bundled"])
def model(request):
    return request.getfixturevalue("tiny") if request.param == "tiny" else None


@pytest.fixture(scope="module")
def fine(model):
    return Segmenter(model)


@pytest.fixture(scope="module")
def coarse(model):
    return Segmenter(model, coarse=True)


def test_names_and_terms_are_one_token_in_coarse_mode_only(fine, coarse):
    assert coarse.cut(TEXT) == WORDS
    assert {("南京理工大学", "nt"), ("机器学习", "n")} < set(coarse.tag(TEXT))
    assert "南京理工大学" not in fine.cut(TEXT)
    assert fine.entities(TEXT) == coarse.entities(TEXT) == ENTITIES


def test_the_package_finds_entities_with_the_bundled_model():
    person, university = cwsrs.entities(TEXT)
    assert (type(person), university.word, university.tag) == (cwsrs.TaggedToken, WORDS[2], "nt")
    assert cwsrs.entities_batch([TEXT, None, ""]) == [ENTITIES, None, []]


def assert_consistent(fine, coarse, text):
    words, tokens = coarse.cut(text), coarse.tokenize(text, pos=True)
    assert "".join(words) == text
    assert boundaries(words) <= boundaries(fine.cut(text))
    assert [text[token.start : token.end] for token in tokens] == words
    assert coarse.tag(text) == [(token.word, token.tag) for token in tokens]
    names = [token for token in tokens if token.tag in NAME_TAGS]
    assert fine.entities(text) == coarse.entities(text) == names


@given(TEXTS)
def test_coarse_mode_only_joins_tokens_and_entities_are_its_names(fine, coarse, text):
    assert_consistent(fine, coarse, text)


@pytest.mark.parametrize(
    "text",
    [
        random_text(PIECES, 20_000),
        random_text([piece for piece in PIECES if piece.isalpha()], 20_000),
        "南京理工大学" * 5000,
    ],
    ids=["lines", "no pause", "one name"],
)
def test_so_it_is_in_a_long_text(fine, coarse, text):
    assert_consistent(fine, coarse, text)
    assert coarse.cut_batch([text], threads=2) == [coarse.cut(text)]
    assert fine.entities_batch([text], threads=2) == [fine.entities(text)]


@given(TEXTS, st.lists(st.sampled_from([p for p in PIECES if p.strip()]), max_size=5))
def test_so_it_is_with_user_words_and_patterns(model, text, words):
    kinds = [
        lambda w: (w, "nz"),
        str,
        lambda w: UserWord(w, always=True),
        Split,
        lambda w: Split(*w),
    ]
    entries = [kind(word) for kind, word in zip(kinds, words, strict=False)]
    fine, coarse = (
        Segmenter(model, user_words=entries, patterns=["的.."], coarse=c) for c in (False, True)
    )
    assert_consistent(fine, coarse, text)


def test_a_word_that_is_longer_than_a_piece_stays_whole(coarse):
    words = ["李明", "，", "a" * 30_000, "，", "北京"]
    assert coarse.cut("".join(words)) == words


def test_no_name_is_lost_where_a_long_text_is_divided(coarse):
    assert coarse.cut(TEXT * 2000) == WORDS * 2000


@pytest.mark.parametrize("blank", [" ", "\n", "\u3000"])
def test_no_name_or_term_goes_on_across_whitespace(coarse, blank):
    assert coarse.cut(f"南京理工{blank}大学研究机器{blank}学习").count(blank) == 2


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"user_words": [("南京", None, 10**6)]}, "|南京|"),
        ({"user_words": [("南京", "nr")]}, "|南京|"),
        ({"user_words": [UserWord("机器", always=True)]}, "|机器|学习|"),
        ({"user_words": ["在南京"]}, "|在南京|"),
        ({"user_words": [UserWord("工大", always=True)]}, "|工大|"),
        ({"user_words": [Split("南京", "理工大学")]}, "南京|理工大学"),
        ({"user_words": [Split("机器", "学习")]}, "机器|学习"),
        ({"user_words": [Split("机器学习")]}, "机器|学习"),
        ({"user_words": [Split("南京理工大学")]}, "南京|理工"),
        ({"patterns": ["大学工作"]}, "|大学工作|"),
        ({"patterns": ["理工"]}, "|理工|"),
    ],
)
def test_user_words_splits_and_patterns_still_win(model, options, expected):
    assert expected in "|".join(Segmenter(model, coarse=True, **options).cut(TEXT))


@pytest.mark.parametrize("entry", ["南京", ("南京", "ns", 100_000), "大学", "机器"])
def test_a_short_entry_breaks_no_name_or_term(model, entry):
    assert Segmenter(model, coarse=True, user_words=[entry]).cut(TEXT) == WORDS


def test_a_title_is_a_name_and_a_short_quoted_phrase_a_term():
    text = "《我的山和海》里的“臭水潭”"
    assert cwsrs.entities(text) == [("我的山和海", 1, 6, "nz")]
    assert Segmenter(coarse=True).cut(text)[-2] == "臭水潭"
    assert "的山和" in Segmenter(coarse=True, user_words=["的山和"]).cut(text)


@pytest.mark.parametrize("speech", ["快跑！", "我的"])
def test_quoted_words_with_punctuation_or_a_function_word_are_no_term(speech):
    assert speech not in Segmenter(coarse=True).cut(f"他说“{speech}”")


@pytest.mark.parametrize(
    "text",
    [
        "详见www.example.com。",
        "有问题请联系zhang@example.com",
        "这是👨‍👩‍👧‍👦的",
        "他叫😀，住在🏠市",
    ],
)
def test_an_address_or_an_emoji_is_in_no_name(text):
    assert [name.word for name in cwsrs.entities(text) if not name.word.isalpha()] == []


def test_training_drops_the_gate_so_that_new_terms_are_joined(tmp_path):
    tuned = trained(TAGGED, tmp_path, init="bundled", terms=["很好看"], epochs=1)
    assert "names.gate" in load_file(BUNDLED).keys() - load_file(tuned).keys()
    assert Segmenter(tuned, coarse=True).cut("衣服很好看") == ["衣服", "很好看"]


def test_a_shut_gate_joins_no_name_and_a_damaged_one_is_refused(tmp_path):
    with safe_open(BUNDLED, "numpy") as file:
        header, tensors, path = file.metadata(), load_file(BUNDLED), tmp_path / "model"
    text = "他在青禾云图科技有限公司读《我的祖国》"
    assert "青禾云图科技有限公司" in Segmenter(coarse=True).cut(text)
    tensors["names.gate"][:] = -99
    save_file(tensors, path, header)
    assert Segmenter(path, coarse=True).cut(text)[-5:] == ["有限公司", "读", "《", "我的祖国", "》"]
    save_file(tensors | {"names.gate": tensors["names.gate"][4:]}, path, header)
    with pytest.raises(cwsrs.ModelError, match="gate has the wrong size"):
        Segmenter(path)


def test_a_user_words_tag_makes_or_unmakes_a_name(model):
    segmenter = Segmenter(model, user_words=[("机器学习", "nz"), ("南京理工大学", "school")])
    assert segmenter.entities(TEXT) == [ENTITIES[0], ("机器学习", 16, 20, "nz")]


def test_search_mode_gives_the_words_inside_a_name(coarse):
    assert {"南京理工大学", "南京", "大学", "机器", "学习"} < set(coarse.terms(TEXT, search=True))


def test_every_call_agrees(coarse):
    texts = [TEXT, "", *(random_text(PIECES, 20, seed) for seed in range(600))]
    words, tagged = list(map(coarse.cut, texts)), list(map(coarse.tag, texts))
    assert coarse.terms(TEXT) == [word for word in WORDS if word.isalpha()]
    assert coarse.cut_batch(pa.array(texts)).to_pylist() == words
    for threads in (1, 2):
        assert coarse.cut_batch(texts, threads=threads) == words
        assert coarse.tag_batch(texts, threads=threads) == tagged
        assert coarse.terms_batch(texts, threads=threads) == list(map(coarse.terms, texts))
        assert coarse.entities_batch(texts, threads=threads) == list(map(coarse.entities, texts))
    assert list(coarse.cut_stream(texts)) == words
    assert list(coarse.tag_stream(texts)) == tagged
    spans = coarse.spans(texts, pos=True)
    tags = [spans.tag_names[tag] for tag in spans.tags]
    assert list(zip(spans.starts, spans.ends, tags, strict=True)) == [
        token[1:] for text in texts for token in coarse.tokenize(text, pos=True)
    ]


def test_words_that_are_already_split_stay_so(coarse):
    words = ["南京", "理工", "大学"]
    assert [word for word, _ in coarse.tag(words)] == words


def test_a_pickle_keeps_the_mode(fine, coarse):
    for segmenter in (fine, coarse):
        copy = pickle.loads(pickle.dumps(segmenter))
        assert (copy.tag(TEXT), copy.entities(TEXT)) == (segmenter.tag(TEXT), ENTITIES)


def test_the_command_line_agrees(model, coarse):
    command = ["segment", "--coarse", *(["-m", model] if model else [])]
    assert output_of(*command, stdin=TEXT.encode()).split() == WORDS
    tagged = output_of(*command, "--pos", stdin=TEXT.encode())
    assert tagged.split() == [f"{word}/{tag}" for word, tag in coarse.tag(TEXT)]
    table = output_of(*command, "--column", "text", stdin=f"text\n{TEXT}\n".encode())
    assert table.splitlines()[1] == f"{TEXT},{' '.join(WORDS)}"


def test_info_describes_the_name_finder(tiny):
    facts = dict(line.split(maxsplit=1) for line in output_of("info", tiny).splitlines())
    assert int(facts["name_finder_parameters"]) > 0
    assert facts["listed_phrases"] == "2"


@pytest.mark.parametrize(
    ("corpus", "task"), [(TAGGED, "pos"), (BRACKETED, "seg"), (BRACKETED, "joint")]
)
def test_a_model_without_a_name_finder_says_so(corpus, task, tmp_path):
    path = trained(corpus, tmp_path, task=task, epochs=1)
    for call in (
        lambda: Segmenter(path, coarse=True),
        lambda: Segmenter(path).entities(""),
        lambda: Segmenter(path).entities_batch([TEXT]),
    ):
        with pytest.raises(cwsrs.Error, match=NO_FINDER):
            call()
    assert NO_FINDER in error_of("segment", "--coarse", "-m", path, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_command_trains_a_name_finder_and_a_seed_gives_the_same_file(tiny, write, tmp_path):
    corpus = write((FIXTURES / "names.pd").read_bytes() * 10)
    output_of("train", corpus, "--task", "pos", "-o", tmp_path / "model")
    assert (tmp_path / "model").read_bytes() == tiny.read_bytes()


@pytest.mark.parametrize(
    "corpus",
    [
        BRACKETED,
        TAGGED,
        [Sentence(["鲸鱼", "喜欢", "磷虾"], ["animal", "v", "animal"])] * 30,
        [sentence.words for sentence in TAGGED],
    ],
    ids=["brackets", "tags", "new tags", "neither"],
)
def test_tuning_keeps_the_name_finder_and_its_terms(model, corpus, tmp_path):
    path = trained(corpus, tmp_path, init=model or "bundled", task=None)
    assert Segmenter(path, coarse=True).cut(TEXT) == WORDS
    assert Segmenter(path).entities(TEXT) == ENTITIES


def test_tuning_learns_new_names_and_terms(model, write, tmp_path):
    corpus = write("他们/r 在/p [秋天/t 书/n 屋/n]nt 研究/v [天气/n 机器/n]l 。/w\n" * 60)
    tuned = Segmenter(trained(corpus, tmp_path, init=model or "bundled"), coarse=True)
    tagged = tuned.tag("他们在秋天书屋研究天气机器。")
    assert {("秋天书屋", "nt"), ("天气机器", "n")} < set(tagged)


@pytest.mark.parametrize("corpus", [TAGGED, [s.words for s in TAGGED]], ids=["tags", "no tags"])
def test_terms_are_added_to_a_starting_model_without_brackets(tiny, corpus, tmp_path):
    path = trained(corpus, tmp_path, init=tiny, task=None, terms=["\ufeff新书\r\n", ""])
    assert Segmenter(path, coarse=True).cut(f"{TEXT}看新书") == [*WORDS, "看", "新书"]


def test_a_listed_term_matches_in_any_script(tmp_path):
    path = trained(BRACKETED, tmp_path, terms=iter(["新書"]))
    assert Segmenter(path, coarse=True).cut("有新书") == ["有", "新书"]


def test_a_word_list_with_tags_gives_coarse_mode_its_words(tmp_path):
    listed = {"看新书": 1, "新书": 2, "大学工作": 2, "北京工作": 2}
    path = trained(BRACKETED, tmp_path, lexicon=[WordList("coarse", listed, ["v", "book"])])
    coarse = Segmenter(path, coarse=True)
    assert coarse.tag("他们看新书，有新书。")[1::3] == [("看新书", "v"), ("新书", "book")]
    assert "北京工作" in coarse.cut("李明在北京工作。"), "it may hold a name"
    assert coarse.cut(TEXT) == WORDS, "but no part of one"
    assert "新书" not in Segmenter(path).cut("有新书。")
    assert "新书" not in Segmenter(path, coarse=True, user_words=[Split("新书")]).cut("有新书。")


def test_a_term_may_hold_a_name_but_no_part_of_one(tmp_path):
    coarse = Segmenter(trained(BRACKETED, tmp_path, terms=["北京工作", "大学工作"]), coarse=True)
    assert coarse.tag("李明在北京工作。")[2] == ("北京工作", "n")
    assert coarse.cut(TEXT) == WORDS


def test_listed_names_teach_names_that_the_corpus_lacks(tmp_path):
    parts = "".join(map(chr, range(0x4E00, 0x4E20)))
    pairs = random.Random(0).sample([(a, b) for a in parts for b in parts], 500)
    listed = dict.fromkeys(map("".join, pairs[::2]), 1)
    corpus = [
        Sentence(["去", *pair], ["v", "n", "n"], compounds=[Compound(1, 3, "nt")] * (n % 2 == 0))
        for n, pair in enumerate(pairs[:400])
    ]
    segmenter = Segmenter(trained(corpus, tmp_path, listed_names=listed))
    texts = ["去" + "".join(pair) for pair in pairs[400:]]
    found = {name.word for text in texts for name in segmenter.entities(text)}
    assert found == set(list(listed)[200:])


def test_a_teachers_sentences_teach_tags_and_names(tmp_path):
    plain = [Sentence(s.words, ["n"] * len(s.words)) for s in BRACKETED[:14]]
    path = trained(plain, tmp_path, teacher_tagged=iter(BRACKETED))
    assert Segmenter(path).entities(TEXT) == ENTITIES


def retagged(words=None, compounds=None):
    """The bracketed corpus in another tag set."""
    return [
        s._replace(
            tags=list(map(words or str, s.tags)),
            compounds=[c._replace(tag=(compounds or str)(c.tag)) for c in s.compounds],
        )
        for s in BRACKETED
    ]


@pytest.mark.parametrize(
    "corpus",
    [
        retagged(str.upper, str.upper),
        retagged(compounds=lambda tag: {"nt": "ntu", "ns": "nsf"}.get(tag, tag)),
        retagged(compounds=lambda tag: {"nt": "ORG", "ns": "LOC"}.get(tag, tag)),
    ],
    ids=["capitals", "finer", "ORG"],
)
def test_a_kind_of_name_may_be_written_in_other_ways(corpus, tmp_path):
    assert Segmenter(trained(corpus, tmp_path)).entities(TEXT) == ENTITIES


@pytest.mark.parametrize(
    "tags",
    [{"t": "NT", "n": "NN", "nr": "NR", "ns": "NR"}, {"n": "NOUN", "nr": "PROPN", "ns": "PROPN"}],
)
def test_a_treebanks_time_is_no_name_and_its_proper_noun_is_of_no_known_kind(tags, tmp_path):
    segmenter = Segmenter(trained(retagged(lambda tag: tags.get(tag, tag.upper())), tmp_path))
    found = segmenter.entities("李明明天去上海科技公司工作。")
    assert [(name.word, name.tag) for name in found] == [("李明", "nz"), ("上海科技公司", "nt")]


def test_a_surname_and_a_given_name_that_the_corpus_keeps_apart_are_one_name(write, tmp_path):
    lines = "王/nr 小林/nr 张/nr 红/nr 在/p [北京/ns 大学/n]nt\n约翰/nr 玛丽/nr 在/p 工作/v\n"
    segmenter = Segmenter(trained(write(lines * 50), tmp_path), coarse=True)
    assert segmenter.cut("王小林张红在北京大学") == ["王小林", "张红", "在", "北京大学"]
    assert segmenter.cut("约翰玛丽在工作") == ["约翰", "玛丽", "在", "工作"]


@pytest.mark.parametrize(
    ("corpus", "options", "error", "cause"),
    [
        (TAGGED, {"terms": ["新书"]}, cwsrs.Error, "need a name finder"),
        (BRACKETED, {"listed_names": {"新书": 1}, "task": "seg"}, cwsrs.Error, "need a name"),
        (TAGGED, {"teacher_tagged": BRACKETED, "task": "joint"}, cwsrs.Error, "task 'pos'"),
        (BRACKETED, {"listed_names": {"新书": 128}}, cwsrs.Error, "'新书' has the class 128"),
        (BRACKETED, {"listed_names": {"新书": "nt"}}, cwsrs.Error, "'新书' has the class 'nt'"),
        (BRACKETED, {"listed_names": ["新书"]}, TypeError, "a mapping"),
        (BRACKETED, {"terms": "新书"}, TypeError, "a list of terms"),
        (BRACKETED, {"terms": [None]}, TypeError, "not None"),
        ([Sentence(["书"], ["n"], compounds=[Compound(0, 0, "nt")])], {}, cwsrs.Error, "line 1"),
        ([Sentence(["书"], ["n"], compounds=[Compound(0, 2, "nt")])], {}, cwsrs.Error, "line 1"),
    ],
)
def test_bad_requests_fail_before_training(corpus, options, error, cause, tmp_path, capsys):
    with pytest.raises(error, match=cause):
        trained(corpus, tmp_path, progress=True, **options)
    assert "epoch" not in capsys.readouterr().err


@pytest.mark.parametrize("length", [300, 4000, 9000, 20_000])
def test_no_part_of_an_overlong_token_is_an_entity(coarse, length):
    text = "北京" + "a" * length + "大学"
    assert set(coarse.entities(text)) <= set(coarse.tokenize(text, pos=True))


def test_a_user_word_with_a_finer_tag_of_a_name_is_an_entity(model):
    segmenter = Segmenter(model, user_words=[("南京理工大学", "ntu")])
    assert segmenter.entities(TEXT)[1] == ("南京理工大学", 3, 9, "ntu")


def test_the_parts_of_a_name_that_the_user_splits_keep_their_tags(model):
    segmenter = Segmenter(model, coarse=True, user_words=[Split("南京理工大学")])
    assert ("南京", "ns") in segmenter.tag(TEXT)


def test_search_mode_gives_the_words_that_a_name_was_made_of(fine, coarse):
    words = {word for word in fine.terms(TEXT) if len(word) > 1}
    assert words | {"南京理工大学"} <= set(coarse.terms(TEXT, search=True))
