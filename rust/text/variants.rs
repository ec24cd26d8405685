//! The traditional phrases whose simplified form does not follow from their characters: 瞭解 is
//! 了解, though 瞭望 stays. They are OpenCC's, and `recipes/simplified.py` writes the file.

use std::ops::Range;
use std::sync::LazyLock;

use super::code_points::code_points;

/// Both forms are folded [for matching](super::fold::for_matching), and differ in one character.
pub struct Respelling {
    pub old: Vec<u32>,
    pub new: Vec<u32>,
    offset: usize,
}

pub static RESPELLINGS: LazyLock<Vec<Respelling>> = LazyLock::new(|| {
    let parse = |entry: &str| {
        let [old, new] = <[_; 2]>::from(entry.split_once('>')?).map(code_points);
        let offset = old.iter().zip(&new).position(|(old, new)| old != new)?;
        Some(Respelling { old, new, offset })
    };
    include_str!("simplified_phrases.txt").split_whitespace().filter_map(parse).collect()
});

/// A character of a text that is written otherwise in the phrase around it.
pub struct Variant {
    pub at: usize,
    pub code: u32,
    pub phrase: Range<usize>,
}

/// The variants in a folded text, in order.
pub fn variants(text: &[u32]) -> impl Iterator<Item = Variant> {
    /// Whether some phrase changes a character, by the low bits of its code.
    static MAY_CHANGE: LazyLock<[bool; 4096]> = LazyLock::new(|| {
        let mut table = [false; _];
        RESPELLINGS.iter().for_each(|each| table[each.old[each.offset] as usize % 4096] = true);
        table
    });
    let may_change = &*MAY_CHANGE;
    (0..text.len()).filter(move |&at| may_change[text[at] as usize % 4096]).filter_map(move |at| {
        RESPELLINGS.iter().find_map(|Respelling { old, new, offset }| {
            let start = at.checked_sub(*offset).filter(|_| old[*offset] == text[at])?;
            let phrase = start..start + old.len();
            text[start..].starts_with(old).then(|| Variant { at, code: new[*offset], phrase })
        })
    })
}
