import pickle

from sklearn.feature_extraction.text import TfidfVectorizer

import cwsrs


def test_a_fitted_vectorizer_pickles_with_its_segmenter():
    terms = cwsrs.Segmenter(user_words=["青禾云图"]).terms
    fitted = TfidfVectorizer(tokenizer=terms, token_pattern=None).fit(["我们喜欢青禾云图", ""])
    loaded = pickle.loads(pickle.dumps(fitted))
    assert loaded.transform(["青禾云图"])[0, loaded.vocabulary_["青禾云图"]] == 1
