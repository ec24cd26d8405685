//! A text as its reader sees it: without invisible characters, and with wrapped lines joined.

use std::ops::Range;

use crate::text::class::{is_han, is_space};

/// Unicode's Default_Ignorable_Code_Point: zero-width spaces and joiners, the byte order mark, the
/// soft hyphen, marks of direction and variation selectors.
fn is_invisible(code: u32) -> bool {
    matches!(code, 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF
        | 0xFFA0 | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// Whether a text is one line of the usual characters, and so clean.
#[inline]
pub fn is_plain(text: &[u32]) -> bool {
    const USUAL: [Range<u32>; 5] =
        [0x20..0x7F, 0x2010..0x2028, 0x3000..0x3040, 0x3400..0xA000, 0xFF00..0xFFA0];
    let is_usual = |code: &u32| USUAL.iter().fold(false, |any, own| any | own.contains(code));
    text.iter().map(|code| u32::from(!is_usual(code))).sum::<u32>() == 0
}

/// If `rest` starts with one line break, perhaps between blanks, and goes on with a Han character:
/// how many characters come before that one.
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

#[derive(Clone, Copy, PartialEq)]
pub enum LineBreaks {
    Keep,
    /// A single one between Han characters goes.
    Join,
}

/// Call `keep` with the position and the code of each character that stays. A control character
/// becomes a space.
pub fn clean(text: &[u32], breaks: LineBreaks, mut keep: impl FnMut(usize, u32)) {
    let (mut at, mut after_han) = (0, false);
    while let Some(&code) = text.get(at) {
        if breaks == LineBreaks::Join
            && after_han
            && is_space(code)
            && let Some(len) = wrapping(&text[at..])
        {
            at += len;
            continue;
        }
        if is_han(code) || !is_invisible(code) {
            let control = matches!(code, 0..0x20 | 0x7F..0xA0) && !is_space(code);
            keep(at, if control { ' '.into() } else { code });
            after_han = is_han(code);
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{character, code_points};

    fn cleaned(text: &str) -> String {
        let mut kept = String::new();
        clean(&code_points(text), LineBreaks::Join, |_, code| kept.push(character(code)));
        kept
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
    fn invisible_characters_go_and_control_characters_divide() {
        assert_eq!(cleaned("\u{FEFF}co\u{AD}op\0❤\u{FE0F}葛\u{E0100}"), "coop ❤葛");
    }
}
