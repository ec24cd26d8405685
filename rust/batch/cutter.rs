//! Turning the texts of a file into words, which a format then writes.

use std::ops::Range;

use super::huge::HUGE_TEXT;
use super::keywords::{KeywordFinder, KeywordTask};
use super::task::BatchTask;
use crate::error::Result;
use crate::segment::{Scratch, Spans};
use crate::text::decode_utf8;

/// A token as a format sees it.
pub struct CutWord<'a> {
    /// The text from the word's start to the text's end.
    rest: &'a str,
    len: usize,
    /// Where it is in the text, in characters.
    pub span: Range<usize>,
    /// An index into the segmenter's tags.
    pub tag: Option<usize>,
}

impl<'a> CutWord<'a> {
    #[inline]
    pub fn text(&self) -> &'a str {
        &self.rest[..self.len]
    }

    /// Where it is in the `text` that was cut, in bytes.
    pub fn byte_range(&self, text: &str) -> Range<usize> {
        let start = text.len() - self.rest.len();
        start..start + self.len
    }

    /// The word and all that follows it.
    pub fn onwards(&self) -> &'a str {
        self.rest
    }

    pub fn next_character(&self) -> Option<char> {
        self.rest[self.len..].chars().next()
    }

    /// Plainly: `out.extend_from_slice(self.text().as_bytes())`. A copy of a fixed size takes no
    /// call, so a short word is copied with what follows it, which saves `cwsrs segment` 12%.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>) {
        match self.rest.as_bytes().first_chunk::<16>() {
            Some(sixteen) if self.len <= 16 => {
                out.extend_from_slice(sixteen);
                out.truncate(out.len() - 16 + self.len);
            }
            _ => out.extend_from_slice(self.text().as_bytes()),
        }
    }
}

/// What lets a huge text take little memory: its tokens come a part at a time, and the output is
/// written in between.
pub struct Streaming<'a> {
    #[allow(clippy::type_complexity)]
    pub segment: &'a dyn Fn(&str, &mut dyn FnMut(&Spans) -> Result<()>) -> Result<()>,
    /// Write the bytes, and clear them.
    pub flush: &'a dyn Fn(&mut Vec<u8>) -> Result<()>,
}

pub struct Cutter<'a> {
    task: BatchTask<'a>,
    streaming: Option<Streaming<'a>>,
    scratch: &'a mut Scratch,
    codes: Vec<u32>,
    offsets: Vec<u32>,
    tokens: Spans,
    keywords: Option<KeywordFinder<'a>>,
}

impl<'a> Cutter<'a> {
    pub fn new(
        task: BatchTask<'a>,
        streaming: Option<Streaming<'a>>,
        scratch: &'a mut Scratch,
    ) -> Self {
        let (codes, offsets, tokens) = Default::default();
        Self { task, streaming, scratch, codes, offsets, tokens, keywords: None }
    }

    /// With a task, a text's words are its keywords, which are cleaned and have no spans.
    pub fn with_keywords(self, task: Option<KeywordTask<'a>>) -> Self {
        Self { keywords: task.map(KeywordFinder::new), ..self }
    }

    /// Whether each word is a part of the text that was cut.
    pub fn gives_parts(&self) -> bool {
        self.keywords.is_none()
    }

    /// Append part of the input to `out`. If it is huge, it is written as it goes.
    pub fn copy(&self, bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
        for some in bytes.chunks(HUGE_TEXT) {
            out.extend_from_slice(some);
            if let Some(streaming) = self.streaming.as_ref().filter(|_| out.len() > HUGE_TEXT) {
                (streaming.flush)(out)?;
            }
        }
        Ok(())
    }

    /// Call `write` with each word of `text`. What is in `out` may be written and cleared between
    /// two calls.
    #[inline]
    pub fn cut(
        &mut self,
        text: &str,
        out: &mut Vec<u8>,
        mut write: impl FnMut(CutWord, &mut Vec<u8>),
    ) -> Result<()> {
        if let Some(keywords) = &mut self.keywords {
            decode_utf8(text, &mut self.codes, &mut self.offsets)?;
            return keywords.find(self.task.segmenter, self.scratch, &self.codes, |rest| {
                write(CutWord { rest, len: rest.len(), span: 0..0, tag: None }, out)
            });
        }
        if let Some(streaming) = self.streaming.as_ref().filter(|_| text.len() > HUGE_TEXT) {
            return stream(streaming, text, out, &mut write);
        }
        decode_utf8(text, &mut self.codes, &mut self.offsets)?;
        self.tokens.clear();
        self.task.segmenter.segment(
            &self.codes,
            self.task.request,
            self.scratch,
            &mut self.tokens,
        )?;
        each_word(text, &self.tokens, |at| self.offsets[at] as usize, |word| write(word, out));
        Ok(())
    }
}

/// `byte` turns a position in characters into one in bytes.
#[inline]
fn each_word(
    text: &str,
    tokens: &Spans,
    byte: impl Fn(usize) -> usize,
    mut visit: impl FnMut(CutWord),
) {
    for (index, span) in tokens.iter().enumerate() {
        let (start, end) = (byte(span.start), byte(span.end));
        let tag = tokens.tags.get(index).map(|&tag| tag.into());
        visit(CutWord { rest: &text[start..], len: end - start, span, tag });
    }
}

fn stream(
    streaming: &Streaming,
    text: &str,
    out: &mut Vec<u8>,
    write: &mut dyn FnMut(CutWord, &mut Vec<u8>),
) -> Result<()> {
    // A position in characters and in bytes, which moves along the text with the tokens.
    let cursor = std::cell::Cell::new((0, 0));
    let byte = |wanted: usize| {
        let (character, byte) = cursor.get();
        let moved = if wanted >= character {
            let ahead = text[byte..].char_indices().nth(wanted - character);
            ahead.map_or(text.len(), |(at, _)| byte + at)
        } else {
            text[..byte].char_indices().nth_back(character - wanted - 1).map_or(0, |(at, _)| at)
        };
        cursor.set((wanted, moved));
        moved
    };
    (streaming.segment)(text, &mut |tokens| {
        each_word(text, tokens, byte, |word| write(word, out));
        (streaming.flush)(out)
    })
}
