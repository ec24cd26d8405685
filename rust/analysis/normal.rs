//! A cleaned text in one normal form, and the way back to the original. Latin letters lose their
//! accents, ligatures are spelt out, and kana are of full width.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible};

use super::cleaning::{LineBreaks, clean};
use crate::error::Result;
use crate::text::character;
use crate::text::class::{is_han, narrow};

/// The letters that Unicode does not decompose, as people type them.
fn typed(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' | 'ẞ' => "ss",
        'æ' | 'Æ' => "ae",
        'œ' | 'Œ' => "oe",
        'ø' | 'Ø' => "o",
        'đ' | 'Đ' => "d",
        'ł' | 'Ł' => "l",
        'ı' => "i",
        // Of pinyin.
        'ɑ' => "a",
        'ɡ' => "g",
        _ => return None,
    })
}

fn is_latin(code: u32) -> bool {
    matches!(narrow(code), ..0x2B0 | 0x1E00..0x1F00) && character(code).is_alphabetic()
}

#[derive(Default)]
pub struct NormalText {
    pub codes: Vec<u32>,
    /// What each character was made from.
    origins: Vec<Range<u32>>,
}

impl NormalText {
    pub fn of(word: &[u32]) -> Self {
        let mut normal = Self::default();
        clean(word, LineBreaks::Join, |at, code| normal.add(at as u32, code));
        normal
    }

    /// The same for a text that may be too long for memory, in these buffers.
    pub fn read(&mut self, text: &[u32]) -> Result<()> {
        self.codes.clear();
        self.origins.clear();
        self.codes.try_reserve(text.len())?;
        self.origins.try_reserve(text.len())?;
        clean(text, LineBreaks::Join, |at, code| self.add(at as u32, code));
        Ok(())
    }

    fn add(&mut self, at: u32, code: u32) {
        // Raised and lowered digits, ligatures, half-width kana, and the letters of mathematics.
        let is_styled = matches!(code, 0xB2 | 0xB3 | 0xB9 | 0x2070..=0x2079 | 0x2080..=0x2089
            | 0xFB00..=0xFB06 | 0xFF61..=0xFF9F | 0x1D400..=0x1D7FF);
        if code < 0x80 || is_han(code) {
            self.push(at, code);
        } else if is_styled || code < 0xFF00 && is_latin(code) {
            decompose_compatible(character(code), |part| match typed(part) {
                Some(letters) => letters.chars().for_each(|letter| self.push(at, letter.into())),
                None => self.combine(at, part.into()),
            });
        } else {
            self.combine(at, code);
        }
    }

    fn push(&mut self, at: u32, code: u32) {
        self.codes.push(code);
        self.origins.push(at..at + 1);
    }

    /// Add a character that may be a mark on the one before.
    fn combine(&mut self, at: u32, code: u32) {
        if let Some((last, origin)) = self.codes.last_mut().zip(self.origins.last_mut()) {
            let bare = ((0x300..0x370).contains(&code) && is_latin(*last)).then_some(*last);
            let composed = || compose(character(*last), character(code)).map(u32::from);
            if let Some(both) = bare.or_else(composed) {
                (*last, origin.end) = (both, at + 1);
                return;
            }
        }
        self.push(at, code);
    }

    /// Where a stretch that is not empty stands in the original.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        self.origins[span.start].start as usize..self.origins[span.end - 1].end as usize
    }
}
