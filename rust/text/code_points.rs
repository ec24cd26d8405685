//! Text as code points.

use crate::error::{Result, ensure};

/// The longest text, in characters. Offsets, in bytes too, fit in 32 bits.
const MAX_TEXT: usize = 1 << 28;

#[inline]
pub fn check_length(len: usize) -> Result<()> {
    ensure!(len <= MAX_TEXT, Input, "a text is over the limit of {MAX_TEXT} characters; split it");
    Ok(())
}

pub fn code_points(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// The character at a code point; U+FFFD for a lone surrogate.
#[inline]
pub fn character(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Replace `codes` by the code points of `text`, and `offsets` by the byte at which each starts
/// and then the length.
pub fn decode_utf8(text: &str, codes: &mut Vec<u32>, offsets: &mut Vec<u32>) -> Result<()> {
    let count = text.chars().count();
    check_length(count)?;
    for (values, len) in [(&mut *codes, count), (&mut *offsets, count + 1)] {
        values.try_reserve(len.saturating_sub(values.len()))?;
        values.resize(len, 0);
    }
    let slots = codes.iter_mut().zip(offsets.iter_mut());
    for ((code, offset), (at, character)) in slots.zip(text.char_indices()) {
        (*code, *offset) = (character.into(), at as u32);
    }
    offsets[count] = text.len() as u32;
    Ok(())
}
