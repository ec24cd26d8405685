//! A text as its reader sees it: without invisible characters, and with wrapped lines joined.

use std::ops::Range;

use crate::error::Result;
use crate::text::character;
use crate::text::class::{is_han, is_space};
use crate::text::fold::for_matching;

/// Unicode's Default_Ignorable_Code_Point: zero-width spaces and joiners, the byte order mark, the
/// soft hyphen, marks of direction and variation selectors.
#[inline]
fn is_invisible(code: u32) -> bool {
    matches!(code, 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF
        | 0xFFA0 | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// If `rest` starts with one line break, perhaps between blanks, and goes on with a Han character:
/// how many characters come before that one.
#[cold]
fn wrapping(rest: &[u32]) -> Option<usize> {
    let len = rest.iter().position(|&code| !is_space(code) && !is_invisible(code))?;
    let count = |codes: &[u32]| rest[..len].iter().filter(|code| codes.contains(code)).count();
    // A carriage return is a break of its own only where there is no line feed.
    let breaks = match count(&[0xA, 0x85, 0x2028]) {
        0 => count(&[0xD]),
        breaks => breaks,
    };
    (breaks == 1 && is_han(rest[len])).then_some(len)
}

/// Whether nothing in `text` can need cleaning, as is usual. The test is rough, so as to vectorise.
#[inline]
fn is_clean(text: &[u32]) -> bool {
    let is_plain = |code: u32| {
        let within = |start: u32, end: u32| code.wrapping_sub(start) < end - start;
        within(0x3165, 0xFE00)
            | within(0x20, 0x7F)
            | within(0xFF00, 0xFFA0)
            | within(0x2070, 0x3164)
            | within(0x2010, 0x2028)
            | within(0xAE, 0x34F)
    };
    text.iter().fold(true, |plain, &code| plain & is_plain(code))
}

/// Append the characters that stay to `cleaned`, and call `note` with the position of each, unless
/// they all stay as they are. A control character becomes a space.
#[inline]
pub fn clean(text: &[u32], cleaned: &mut Vec<u32>, mut note: impl FnMut(usize)) {
    if is_clean(text) {
        return cleaned.extend_from_slice(text);
    }
    let (mut at, mut after_han) = (0, false);
    while let Some(&code) = text.get(at) {
        if after_han
            && is_space(code)
            && let Some(len) = wrapping(&text[at..])
        {
            at += len;
            continue;
        }
        if is_han(code) || !is_invisible(code) {
            let control = matches!(code, 0..0x20 | 0x7F..0xA0) && !is_space(code);
            cleaned.push(if control { ' '.into() } else { code });
            note(at);
            after_han = is_han(code);
        }
        at += 1;
    }
}

/// As [`clean`], but the break after a first line that looks like a title stays: one that has no
/// comma or full stop, and is shorter than the next line, which a wrapped line would not be.
#[inline]
pub fn clean_keeping_title(text: &[u32], cleaned: &mut Vec<u32>) {
    const LONGEST: usize = 80;
    if is_clean(text) {
        return cleaned.extend_from_slice(text);
    }
    let start = text.iter().take_while(|&&code| is_space(code) || is_invisible(code)).count();
    let mut lines =
        text[start..text.len().min(start + 2 * LONGEST)].split(|&code| code == u32::from('\n'));
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_title = first.len() + 2 < second.len()
        && !first.iter().any(|&code| "，。,".contains(character(code)));
    let (title, rest) = text.split_at(if is_title { start + first.len() } else { 0 });
    clean(title, cleaned, drop);
    clean(rest, cleaned, drop);
}

#[inline]
pub fn fold_all(text: &mut [u32]) {
    text.iter_mut().for_each(|code| *code = for_matching(*code));
}

/// A cleaned text, and the way back to the original.
#[derive(Default)]
pub struct Cleaned {
    pub codes: Vec<u32>,
    /// The position of each character in the original; empty if none has moved.
    origins: Vec<u32>,
}

impl Cleaned {
    #[inline]
    pub fn read(&mut self, text: &[u32]) -> Result<()> {
        let Self { codes, origins } = self;
        for values in [&mut *codes, &mut *origins] {
            values.clear();
            values.try_reserve(text.len())?;
        }
        clean(text, codes, |at| origins.push(at as u32));
        Ok(())
    }

    /// Where a stretch that is not empty stands in the original.
    #[inline]
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        let origin = |at: usize| self.origins.get(at).map_or(at, |&origin| origin as usize);
        origin(span.start)..origin(span.end - 1) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code_points;

    fn cleaned(text: &str) -> String {
        let mut kept = Vec::new();
        clean(&code_points(text), &mut kept, drop);
        kept.into_iter().map(character).collect()
    }

    #[test]
    fn one_line_break_between_han_characters_goes() {
        for gap in ["\n", "\r\n", "\r", "\r\r\n", " \n  ", "\u{200B}\n\u{FEFF}", "\u{2028}"] {
            assert_eq!(cleaned(&format!("交{gap}通")), "交通");
        }
        for text in ["交\n\n通", "交\r\n\r\n通", "交 通", "a\nb", "交\nb", "。\n通", "交\n"]
        {
            assert_eq!(cleaned(text), text);
        }
    }

    #[test]
    fn the_quick_test_passes_nothing_that_needs_cleaning() {
        for code in (0..0x11_0000).filter(|&code| is_clean(&[code])) {
            assert!(!is_invisible(code) && !character(code).is_control() && code != 0x2028);
        }
    }

    #[test]
    fn invisible_characters_go_and_control_characters_divide() {
        assert_eq!(cleaned("\u{FEFF}co\u{AD}op\0❤\u{FE0F}葛\u{E0100}"), "coop ❤葛");
    }
}
