//! What a caller wants to know of a text.

use super::stop_words::StopWords;

/// Which words are given besides the tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Inner {
    #[default]
    None,
    /// Search mode: the known words inside each token, and the parts of a mixed one.
    InTokens,
    /// Every known word, wherever it is. A token is given only if those leave some of it uncovered,
    /// or if it is longer than any that the lexicon can hold.
    Anywhere,
}

/// By default the tokens alone, which tile the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    pub tags: bool,
    /// Coarse tokens, whether or not the segmenter is coarse, if the model can find names.
    pub coarse: bool,
    /// Only the names, whether or not the segmenter is coarse. It implies tags.
    pub only_names: bool,
    /// The piece's `matched` has every gap, as a caller has cut it.
    pub is_cut: bool,
    pub inner: Inner,
    pub drop_whitespace: bool,
    pub drop_punctuation: bool,
    pub stop_words: Option<&'a StopWords>,
}

impl Request<'_> {
    pub fn with_tags(tags: bool) -> Self {
        Self { tags, ..Self::default() }
    }

    pub fn entities() -> Self {
        Self { tags: true, only_names: true, ..Self::default() }
    }

    /// The words to index: no whitespace and no punctuation.
    pub fn terms(search: bool) -> Self {
        let inner = if search { Inner::InTokens } else { Inner::None };
        Self { inner, drop_whitespace: true, drop_punctuation: true, ..Self::default() }
    }
}
