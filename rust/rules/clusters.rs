//! Grapheme clusters, which nothing may cut: 👨‍👩‍👧‍👦, 🇧🇷, 1️⃣, é.

use unicode_segmentation::UnicodeSegmentation;

use super::marks::{Gap, Marks};
use crate::kernel::{Sixteen, find_first};
use crate::text::{Traits, character};

const KEYCAP: u32 = 0x20E3;

/// Whether the character at `at` is the 1 of 1️⃣, and so no digit.
pub fn has_keycap(text: &[u32], at: usize) -> bool {
    matches!(text[at + 1..], [KEYCAP, ..] | [0xFE0F, KEYCAP, ..])
}

/// Glue the characters of each cluster, and have the rules look at its first. Whitespace stays a
/// token of its own even before a combining mark.
pub fn glue(text: &[u32], marks: &mut Marks) {
    let (mut done, len) = (0, text.len());
    loop {
        let combining = |traits: Sixteen| traits.has(Traits::COMBINES);
        let first = find_first(&marks.traits, done..len, combining);
        if first == len {
            return;
        }
        // Two characters in a row that do not combine are in different clusters.
        let plain = |at: usize| !marks.traits[at].has(Traits::COMBINES);
        done = (first + 1..len).find(|&at| plain(at) && plain(at - 1)).unwrap_or(len);
        let mut start = first.saturating_sub(1);
        let mut utf8 = std::mem::take(&mut marks.utf8);
        utf8.clear();
        utf8.extend(text[start..done].iter().map(|&code| character(code)));
        for cluster in utf8.graphemes(true) {
            let end = start + cluster.chars().count();
            for at in start + 1..end {
                if !marks.traits[at - 1].is_space() && !marks.traits[at].is_space() {
                    marks.gaps[at] = Gap::Glue;
                    let bits = u8::from(marks.traits[at - 1]) | Traits::NEEDS_RULE;
                    marks.traits[at - 1] = Traits::from_bits(bits);
                    marks.unsettled[at - 1] = true;
                }
            }
            start = end;
        }
        marks.utf8 = utf8;
    }
}
