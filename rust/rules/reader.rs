//! A text as the recognisers of addresses, numbers and words read it.
//!
//! Each of them consumes what it reads or looks a bounded distance ahead, which keeps a scan linear.

use std::ops::Range;

use super::marks::{Gap, Marks, isolate, join};
use crate::kernel::{Mask, Sixteen, first_position};
use crate::text::class::narrow;
use crate::text::{Traits, character};

pub struct Reader<'a> {
    pub text: &'a [u32],
    pub marks: &'a mut Marks,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(text: &'a [u32], marks: &'a mut Marks) -> Self {
        for (byte, &code) in marks.ascii.scratch(text.len()).iter_mut().zip(text) {
            *byte = if code < 128 { code as u8 } else { 0 };
        }
        marks.ascii.pad_with(0);
        Self { text, marks }
    }

    /// The character at `at` if it is ASCII; otherwise, and past the end, NUL.
    #[inline]
    pub fn ascii(&self, at: usize) -> u8 {
        self.marks.ascii.get(at).copied().unwrap_or(0)
    }

    /// The same for sixteen characters from `at`, which is at most a few past the end.
    #[inline]
    pub fn sixteen(&self, at: usize) -> Sixteen {
        Sixteen::load(&self.marks.ascii, at)
    }

    /// As [`Self::skip`], with a test of the sixteen positions from the one that it is given.
    #[inline]
    pub fn skip_sixteens(&self, start: usize, limit: usize, test: impl Fn(usize) -> Mask) -> usize {
        first_position(start..self.text.len().min(start + limit).max(start), |at| !test(at))
    }

    /// The character at `at` as it is; NUL past the end.
    #[inline]
    pub fn raw(&self, at: usize) -> char {
        self.text.get(at).map_or('\0', |&code| character(code))
    }

    /// The character at `at` with its width folded; NUL past the end.
    #[inline]
    pub fn narrow(&self, at: usize) -> char {
        self.text.get(at).map_or('\0', |&code| character(narrow(code)))
    }

    /// No trait outside the text, so `at` may have wrapped below 0.
    #[inline]
    pub fn traits(&self, at: usize) -> Traits {
        self.marks.traits().get(at).copied().unwrap_or_default()
    }

    /// The first position from `start`, at most `limit` further on, at which `test` fails.
    #[inline]
    pub fn skip(&self, start: usize, limit: usize, test: impl Fn(usize) -> bool) -> usize {
        let end = self.text.len().min(start.saturating_add(limit));
        (start..end).find(|&at| !test(at)).unwrap_or(end.max(start))
    }

    #[inline]
    pub fn skip_digits(&self, start: usize) -> usize {
        self.marks.end_of_kind(start, Traits::DIGIT)
    }

    /// The end of letters and digits, with their combining marks.
    #[inline]
    pub fn skip_alphanumerics(&self, start: usize) -> usize {
        let is_plain = |kinds: Sixteen| kinds.is(Traits::ASCII_LETTER) | kinds.is(Traits::DIGIT);
        let plain = |at: usize| is_plain(Sixteen::load(&self.marks.traits, at).only(Traits::KIND));
        self.skip(self.skip_sixteens(start, self.text.len(), plain), usize::MAX, |at| {
            self.traits(at).is_alphanumeric() || at > start && self.marks.gaps[at] == Gap::Glue
        })
    }

    /// In any letter case. `prefix` is ASCII in lower case.
    #[inline]
    pub fn starts_with(&self, start: usize, prefix: &str) -> bool {
        prefix.bytes().zip(start..).all(|(byte, at)| self.ascii(at).to_ascii_lowercase() == byte)
    }

    /// Leave the gap before `at` to the model, if it is only cut because a symbol is beside it.
    #[inline]
    pub fn open(&mut self, at: usize) {
        if self.marks.gaps[at] == Gap::Cut {
            self.marks.gaps[at] = Gap::Free;
        }
    }

    #[inline]
    pub fn join(&mut self, span: Range<usize>) {
        join(&mut self.marks.gaps, span);
    }

    #[inline]
    pub fn isolate(&mut self, span: Range<usize>) {
        // A sign that linked it to what comes before then stands alone, as in 9-10:30.
        if let [.., before @ Gap::Link, Gap::Link] = &mut self.marks.gaps[..=span.start] {
            *before = Gap::Cut;
        }
        isolate(&mut self.marks.gaps, span);
    }
}
