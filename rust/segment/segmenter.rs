//! A model with a user's words and patterns: text in, tokens out.

use std::sync::Arc;

use super::draft::Piece;
use super::explain::Explanation;
use super::patterns::Pattern;
use super::pieces::{LONG_TEXT, OwnedPiece, Pieces};
use super::request::Request;
use super::spans::Spans;
use super::stages::{Scratch, Stages};
use super::tagging::Tags;
use super::user_words::{Rule, UserSearch, UserWord};
use crate::error::{Result, ensure};
use crate::predict::{Model, Predictor};
use crate::rules::Gap;
use crate::text::{character, check_length, code_points};

/// A model with your own words and patterns. Threads can share it, and a clone is cheap.
#[derive(Clone)]
pub struct Segmenter {
    stages: Stages,
    patterns: Arc<Vec<Pattern>>,
}

impl Segmenter {
    /// The model alone, with no words or patterns yet.
    pub fn new(model: &Model) -> Self {
        let tags = Arc::new(Tags::new(&model.0.stored));
        let stages = Stages { predictor: model.0.clone(), user_words: None, tags, coarse: false };
        Self { stages, patterns: Arc::default() }
    }

    /// A segmenter with [the bundled model](Model::bundled).
    #[cfg(feature = "bundled")]
    pub fn bundled() -> Result<Self> {
        Ok(Self::new(&Model::bundled()?))
    }

    /// The same segmenter in coarse mode: a name is one token, and so is a word that a
    /// dictionary would list. It fails if the model cannot find names.
    ///
    /// ```
    /// let mut worker = cwsrs::Segmenter::bundled()?.coarse()?.worker();
    /// let last = worker.tag("他考上了北京理工大学")?.last().unwrap();
    /// assert_eq!((last.text(), last.tag()), ("北京理工大学", Some("nt")));
    /// # Ok::<(), cwsrs::Error>(())
    /// ```
    pub fn coarse(mut self) -> Result<Self> {
        self.check(Request::entities())?;
        self.stages.coarse = true;
        Ok(self)
    }

    /// Add a word of at most 256 characters. The time that it takes does not grow with the number
    /// of words, unless a clone or a worker still shares those.
    pub fn add_word(&mut self, word: UserWord) -> Result<()> {
        self.add_code_points(&word.text, word.tag.as_deref(), word.rule)
    }

    /// Keep the matches of a pattern whole. It has the syntax of the `regex` crate.
    ///
    /// ```
    /// let mut segmenter = cwsrs::Segmenter::bundled()?;
    /// segmenter.add_pattern("#[^#]+#")?;
    /// assert_eq!(segmenter.worker().cut("#好吃不贵#")?.len(), 1);
    /// # Ok::<(), cwsrs::Error>(())
    /// ```
    pub fn add_pattern(&mut self, pattern: &str) -> Result<()> {
        Arc::make_mut(&mut self.patterns).push(Pattern::new(pattern)?);
        Ok(())
    }

    /// The model's tags, then those that only user words have.
    pub fn tags(&self) -> &[String] {
        &self.stages.tags.names
    }

    /// What decides each gap of `text`, and which of your words lose there.
    ///
    /// ```
    /// let gaps = cwsrs::Segmenter::bundled()?.explain("北京。")?.gaps;
    /// assert_eq!((gaps[0].cut, &gaps[0].cause), (false, &cwsrs::Cause::Network));
    /// assert_eq!((gaps[1].cut, &gaps[1].cause), (true, &cwsrs::Cause::Rule));
    /// # Ok::<(), cwsrs::Error>(())
    /// ```
    pub fn explain(&self, text: &str) -> Result<Explanation> {
        self.explain_code_points(&code_points(text))
    }

    pub(crate) fn explain_code_points(&self, text: &[u32]) -> Result<Explanation> {
        let (pieces, mut explanation) = (self.pieces(text)?, Explanation::default());
        explanation.gaps.try_reserve_exact(text.len())?;
        pieces.for_each(|piece| explanation.add(&self.stages, &piece));
        Ok(explanation)
    }

    pub(crate) fn add_code_points(
        &mut self,
        word: &[u32],
        tag: Option<&str>,
        rule: Rule,
    ) -> Result<()> {
        let tag = tag.map(|name| Arc::make_mut(&mut self.stages.tags).id(name)).transpose()?;
        Arc::make_mut(self.stages.user_words.get_or_insert_default()).add(word, tag, rule)
    }

    /// Whether the user has said anything of a word of several characters.
    pub(crate) fn has_entry(&self, word: &[u32]) -> bool {
        let mut search = UserSearch::default();
        self.stages.user_words.iter().for_each(|words| words.find(word, &mut search));
        search.found.last().is_some_and(|longest| longest.span() == (0..word.len()))
    }

    pub(crate) fn has_patterns(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub(crate) fn predictor(&self) -> &Predictor {
        &self.stages.predictor
    }

    /// Make room for user words of so many characters in all.
    pub(crate) fn reserve_words(&mut self, words: usize, characters: usize) {
        if words > 0 {
            Arc::make_mut(self.stages.user_words.get_or_insert_default())
                .reserve(words, characters);
        }
    }

    /// Check that the model can answer the request.
    #[inline]
    pub(crate) fn check(&self, request: Request) -> Result<()> {
        ensure!(
            !request.only_names || self.stages.predictor.stored.names.is_some(),
            Input,
            "this model cannot find names and terms; train one for the task pos, on a corpus that has them in brackets"
        );
        ensure!(
            !request.tags || !self.stages.predictor.stored.labels.is_empty(),
            Input,
            "this model has no part-of-speech tags; train one for the task pos or joint"
        );
        Ok(())
    }

    /// What the patterns say of each gap of a text; nothing if there are none.
    fn match_patterns(&self, text: &str) -> Result<Vec<Gap>> {
        let mut gaps = Vec::new();
        if !self.patterns.is_empty() {
            let len = text.chars().count() + 1;
            gaps.try_reserve_exact(len)?;
            gaps.resize(len, Gap::Free);
            self.patterns.iter().try_for_each(|pattern| pattern.mark(text, &mut gaps))?;
        }
        Ok(gaps)
    }

    #[inline]
    fn match_patterns_in_code_points(&self, text: &[u32]) -> Result<Vec<Gap>> {
        if self.patterns.is_empty() {
            return Ok(Vec::new());
        }
        let (mut utf8, characters) = (String::new(), text.iter().map(|&code| character(code)));
        utf8.try_reserve_exact(characters.clone().map(char::len_utf8).sum())?;
        utf8.extend(characters);
        self.match_patterns(&utf8)
    }

    /// The pieces of a long text, for [`Self::append_piece`].
    pub(crate) fn pieces<'a>(
        &'a self,
        text: &'a [u32],
    ) -> Result<impl Iterator<Item = OwnedPiece> + 'a> {
        check_length(text.len())?;
        let matched = self.match_patterns_in_code_points(text)?;
        Ok(Pieces::new(text.iter().copied(), matched, self.stages.user_words.as_deref()))
    }

    /// The same, decoded a piece at a time.
    pub(crate) fn pieces_of_str<'a>(
        &'a self,
        text: &'a str,
    ) -> Result<impl Iterator<Item = OwnedPiece> + 'a> {
        check_length(text.chars().count())?;
        let codes = text.chars().map(u32::from);
        Ok(Pieces::new(codes, self.match_patterns(text)?, self.stages.user_words.as_deref()))
    }

    /// Append the tokens of `text`. The request has been [checked](Self::check).
    #[inline]
    pub(crate) fn segment(
        &self,
        text: &[u32],
        request: Request,
        scratch: &mut Scratch,
        tokens: &mut Spans,
    ) -> Result<()> {
        if text.len() > LONG_TEXT {
            let mut append = |piece| self.append_piece(&piece, request, scratch, tokens);
            return self.pieces(text)?.try_for_each(&mut append);
        }
        if !text.is_empty() {
            let matched = &self.match_patterns_in_code_points(text)?;
            self.stages.run(Piece { text, matched }, request, scratch);
            match tokens.len() {
                0 => std::mem::swap(tokens, &mut scratch.draft.tokens),
                _ => tokens.append(&scratch.draft.tokens, 0)?,
            }
        }
        Ok(())
    }

    /// Append the tokens of a piece to those of the pieces before it.
    pub(crate) fn append_piece(
        &self,
        piece: &OwnedPiece,
        request: Request,
        scratch: &mut Scratch,
        tokens: &mut Spans,
    ) -> Result<()> {
        self.stages.run(piece.as_piece(), request, scratch);
        if piece.continues && request.only_names {
            // The end of a token that is too long to be a name.
            scratch.draft.tokens.retain(|token| token.start > 0);
        }
        let first = tokens.len();
        tokens.append(&scratch.draft.tokens, piece.offset)?;
        if piece.continues {
            tokens.merge_with_previous(first);
        }
        Ok(())
    }

    /// The [margin](Predictor::join_margin) before character `at` of the piece that `scratch` was last
    /// used for.
    pub(crate) fn join_margin(&self, at: usize, scratch: &Scratch) -> f32 {
        self.predictor().join_margin(at, scratch.draft.marks.gaps[at], &scratch.draft.lattice)
    }

    /// Append the words that `text` is made of, which end at `ends` and are not empty, with tags.
    pub(crate) fn tag_words(
        &self,
        text: &[u32],
        mut ends: &[u32],
        scratch: &mut Scratch,
        tokens: &mut Spans,
    ) -> Result<()> {
        let request = Request { is_cut: true, ..Request::with_tags(true) };
        let (mut start, mut gaps) = (0, Vec::new());
        while !ends.is_empty() {
            let count = ends.partition_point(|&end| (end - start) as usize <= LONG_TEXT).max(1);
            let own = ends.split_off(..count).unwrap_or_default();
            // A word that is longer than a piece is tagged by its start.
            let len = LONG_TEXT.min((own[count - 1] - start) as usize);
            gaps.clear();
            gaps.resize(len + 1, Gap::Join);
            gaps[0] = Gap::Cut;
            own.iter().for_each(|&end| gaps[len.min((end - start) as usize)] = Gap::Cut);
            let piece = Piece { text: &text[start as usize..][..len], matched: &gaps };
            self.stages.run(piece, request, scratch);
            scratch.draft.tokens.ends[count - 1] = own[count - 1] - start;
            tokens.append(&scratch.draft.tokens, start)?;
            start = own[count - 1];
        }
        Ok(())
    }
}
