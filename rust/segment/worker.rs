//! The way in for Rust programs: `&str` in, tokens out.

use std::ops::Range;

use super::request::Request;
use super::segmenter::Segmenter;
use super::spans::Spans;
use super::stages::Scratch;
use crate::error::Result;
use crate::text::decode_utf8;

/// A segmenter with the buffers of one thread. Keep it, and a call allocates nothing.
///
/// A call fails if the text is over 2²⁸ characters or too large for memory, or if a pattern would
/// take quadratic time on it.
pub struct Worker {
    segmenter: Segmenter,
    scratch: Scratch,
    codes: Vec<u32>,
    /// The byte at which each character starts, and then the length.
    offsets: Vec<u32>,
    spans: Spans,
}

impl Segmenter {
    /// A worker for one thread. It does not see words or patterns that are added later.
    pub fn worker(&self) -> Worker {
        let (scratch, codes, offsets, spans) = Default::default();
        Worker { segmenter: self.clone(), scratch, codes, offsets, spans }
    }
}

impl Worker {
    /// The words of `text`. Joined, they are `text`.
    pub fn cut<'t>(&mut self, text: &'t str) -> Result<Tokens<'t, '_>> {
        self.tokens(text, Request::default())
    }

    /// The same words with their tags. It fails if the model has none.
    pub fn tag<'t>(&mut self, text: &'t str) -> Result<Tokens<'t, '_>> {
        self.tokens(text, Request::with_tags(true))
    }

    /// The names in `text`, with the tags `nr` (people), `ns` (places), `nt` (organisations) and `nz`
    /// (others). It fails if the model cannot find names.
    pub fn entities<'t>(&mut self, text: &'t str) -> Result<Tokens<'t, '_>> {
        self.tokens(text, Request::entities())
    }

    /// The words to index: no whitespace and no punctuation, and with `search` the known words
    /// and the parts inside long ones too, in order of start.
    ///
    /// ```
    /// let mut worker = cwsrs::Segmenter::bundled()?.worker();
    /// let terms: Vec<_> = worker.terms("图书馆，看书", true)?.map(|term| term.text()).collect();
    /// assert_eq!(terms[..2], ["图书", "图书馆"]);
    /// # Ok::<(), cwsrs::Error>(())
    /// ```
    pub fn terms<'t>(&mut self, text: &'t str, search: bool) -> Result<Tokens<'t, '_>> {
        self.tokens(text, Request::terms(search))
    }

    fn tokens<'t>(&mut self, text: &'t str, request: Request) -> Result<Tokens<'t, '_>> {
        self.segmenter.check(request)?;
        decode_utf8(text, &mut self.codes, &mut self.offsets)?;
        self.spans.clear();
        self.segmenter.segment(&self.codes, request, &mut self.scratch, &mut self.spans)?;
        Ok(Tokens { text, worker: self, indices: 0..self.spans.len() })
    }
}

/// The tokens of a text, in order. They borrow the text for `'t`, and the worker for `'w`.
#[derive(Clone)]
pub struct Tokens<'t, 'w> {
    text: &'t str,
    worker: &'w Worker,
    indices: Range<usize>,
}

impl<'t, 'w> Iterator for Tokens<'t, 'w> {
    type Item = Token<'t, 'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.indices.next().map(|index| Token { text: self.text, worker: self.worker, index })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Tokens<'_, '_> {}

/// A word of a text.
#[derive(Clone, Copy)]
pub struct Token<'t, 'w> {
    text: &'t str,
    worker: &'w Worker,
    index: usize,
}

impl<'t, 'w> Token<'t, 'w> {
    /// Its characters, as they stand in the text.
    #[inline]
    pub fn text(&self) -> &'t str {
        &self.text[self.byte_range()]
    }

    /// Where it is in the text, in bytes.
    #[inline]
    pub fn byte_range(&self) -> Range<usize> {
        let (characters, offsets) = (self.char_range(), &self.worker.offsets);
        offsets[characters.start] as usize..offsets[characters.end] as usize
    }

    /// Where it is in the text, in characters.
    #[inline]
    pub fn char_range(&self) -> Range<usize> {
        self.worker.spans.get(self.index)
    }

    /// Its part of speech, if it came from [`Worker::tag`] or [`Worker::entities`].
    #[inline]
    pub fn tag(&self) -> Option<&'w str> {
        let tag = *self.worker.spans.tags.get(self.index)?;
        Some(&self.worker.segmenter.tags()[usize::from(tag)])
    }
}

impl std::fmt::Debug for Token<'_, '_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Token");
        fields.field("text", &self.text()).field("chars", &self.char_range());
        fields.field("tag", &self.tag()).finish()
    }
}
