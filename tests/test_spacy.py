import pickle
import shutil

import pytest
import spacy
from spacy.training import Example

import cwsrs
from conftest import FIXTURES
from cwsrs.integrations.spacy import Tokenizer

TEXTS = ["我们喜欢青禾云图", " 今天  天气 很好 \n", "Hello world 你好", ""]
PRICES = "我们花$12买A$股和青禾云图"


def pipeline(**settings):
    tokenizer = {"@tokenizers": "cwsrs.Tokenizer.v1", **settings}
    return spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})


def words(nlp, text):
    return [token.text for token in nlp(text)]


def test_the_text_is_kept_in_two_processes():
    nlp = pipeline(pos=True, entities=True)
    assert [doc.text for doc in nlp.pipe(TEXTS * 5, n_process=2, batch_size=2)] == TEXTS * 5


def test_tags_and_entities_are_set_only_if_asked_for():
    text = "我们 喜欢  北京"
    assert not any(map(pipeline()(text).has_annotation, ["TAG", "POS", "ENT_IOB"]))
    assert [(token.text, token.tag_, token.pos_) for token in pipeline(pos=True)(text)] == [
        ("我们", "r", "PRON"),
        ("喜欢", "v", "VERB"),
        (" ", "w", "SPACE"),
        ("北京", "ns", "PROPN"),
    ]


@pytest.mark.parametrize("coarse", [False, True])
def test_entities_are_those_of_the_segmenter(coarse, tmp_path):
    text, segmenter = "王小明在北京的中国科学院工作", cwsrs.Segmenter(coarse=coarse)
    pipeline(entities=True, coarse=coarse).to_disk(tmp_path)
    doc = spacy.load(tmp_path)(text)
    assert [token.text for token in doc] == segmenter.cut(text)
    tags = {"PERSON": "nr", "LOC": "ns", "ORG": "nt", "MISC": "nz"}
    found = [(name.text, name.start_char, name.end_char, tags[name.label_]) for name in doc.ents]
    assert found == segmenter.entities(text) != []


def test_a_finer_tag_has_the_label_of_its_kind():
    nlp = pipeline(entities=True)
    nlp.tokenizer.segmenter = cwsrs.Segmenter(user_words={"阿尔瓦": "nrt", "青禾云图": "ntc"})
    found = [(name.text, name.label_) for name in nlp("阿尔瓦喜欢青禾云图").ents]
    assert found == [("阿尔瓦", "PERSON"), ("青禾云图", "ORG")]


def test_a_pipeline_scores_its_tokens():
    nlp = pipeline()
    gold = {"words": ["我们", "喜欢北京"], "spaces": [False, False]}
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("我们喜欢北京"), gold)])
    assert (scores["token_p"], scores["token_r"]) == pytest.approx((1 / 3, 1 / 2))


def test_a_saved_pipeline_needs_no_file_and_keeps_each_dollar(tmp_path, write, seg_model):
    model, dictionary = write(seg_model.read_bytes(), "model"), write("青禾云图\n")
    settings = {"user_words": ["买A$股"], "patterns": [r"\$\d+"]}
    nlp = pipeline(model=str(model), user_dict=str(dictionary), **settings)
    wanted = cwsrs.Segmenter(model, user_dict=dictionary, **settings).cut(PRICES)
    assert {"$12", "买A$股", "青禾云图"} <= set(wanted)
    model.unlink()
    dictionary.write_bytes(b"\xff")
    for _ in range(2):
        nlp.to_disk(tmp_path / "saved")
        nlp = spacy.load(tmp_path / "saved")
    from_bytes = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in nlp, from_bytes, pickle.loads(pickle.dumps(nlp)):
        assert words(copy, PRICES) == wanted
        assert copy.tokenizer.segmenter.info() == cwsrs.Segmenter(seg_model).info()


def test_a_segmenter_that_is_put_in_is_saved_with_its_tags_and_splits(tmp_path):
    own = [cwsrs.UserWord("云图", "BRAND", always=True), cwsrs.Split("我", "们")]
    nlp = pipeline(pos=True)
    nlp.tokenizer.segmenter = segmenter = cwsrs.Segmenter(user_words=own, patterns=[r"\${1}\d+"])
    spacy.blank("zh").to_disk(tmp_path)
    nlp.to_disk(tmp_path)
    got = [(token.text, token.tag_) for token in spacy.load(tmp_path)(PRICES)]
    assert got == segmenter.tag(PRICES) != cwsrs.tag(PRICES)


def test_bad_settings_and_a_damaged_file_are_named(tmp_path):
    with pytest.raises(cwsrs.Error, match="invalid pattern"):
        pipeline(patterns=["("])
    with pytest.raises(FileNotFoundError, match="absent"):
        pipeline(user_dict=str(tmp_path / "absent"))("北京")
    pipeline().to_disk(tmp_path)
    saved = tmp_path / "tokenizer" / "segmenter.msgpack"
    saved.write_bytes(saved.read_bytes()[:-3])
    with pytest.raises(cwsrs.Error, match="msgpack: cannot read"):
        spacy.load(tmp_path)


def test_a_pipeline_that_has_only_its_config_gets_its_dollars_back(tmp_path):
    shutil.copytree(FIXTURES / "format-1" / "spacy", tmp_path, dirs_exist_ok=True)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace("#[^#]+#", "花[$$]1|A\\\\$$股"))
    assert {"花$1", "A$股"} <= set(words(spacy.load(tmp_path), "花$1买A$股"))


def test_a_tokenizer_with_the_state_of_version_0_1_works():
    tokenizer = Tokenizer.__new__(Tokenizer)
    vars(tokenizer).update(vocab=spacy.Vocab(), segmenter=cwsrs.Segmenter(user_words=["青禾云图"]))
    assert words(pickle.loads(pickle.dumps(tokenizer)), TEXTS[0]) == ["我们", "喜欢", "青禾云图"]
