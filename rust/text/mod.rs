//! Characters and strings: classes, folding, the lexicon, runs that must stay whole, decoding.

pub mod class;
mod decode;
mod index;
pub mod lexicon;
pub mod rules;
mod shapes;
pub mod vocabulary;

pub use decode::Decoder;
pub use index::{Index, Probes};
pub use lexicon::Lexicon;
pub use vocabulary::Vocabulary;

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
pub fn decode_utf8(text: &str, codes: &mut Vec<u32>, offsets: &mut Vec<u32>) {
    let count = text.chars().count();
    codes.resize(count, 0);
    offsets.resize(count + 1, 0);
    for ((code, offset), (at, c)) in
        codes.iter_mut().zip(offsets.iter_mut()).zip(text.char_indices())
    {
        (*code, *offset) = (c.into(), at as u32);
    }
    offsets[count] = text.len() as u32;
}
