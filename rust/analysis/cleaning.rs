//! A text as its reader sees it: without invisible characters, and with wrapped lines joined.

use crate::text::class::{is_han, is_space};

/// Unicode's Default_Ignorable_Code_Point: zero-width spaces and joiners, the byte order mark, the
/// soft hyphen, marks of direction and variation selectors.
fn is_invisible(code: u32) -> bool {
    matches!(code, 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF
        | 0xFFA0 | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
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

/// Whether the text has only characters that neither [`clean`] nor normalisation changes, as is
/// usual. The test is rough, so as to vectorise.
pub fn is_plain(text: &[u32]) -> bool {
    let is_plain = |code: u32| {
        let within = |start: u32, end: u32| code.wrapping_sub(start) < end - start;
        within(0x3165, 0xFB00)
            | within(0x20, 0x7F)
            | within(0xFF00, 0xFF61)
            | within(0x3000, 0x3099)
            | within(0x2010, 0x2028)
            | within(0xB6, 0xB8)
    };
    text.iter().fold(true, |plain, &code| plain & is_plain(code))
}

/// Call `keep` with the position and the code of each character that stays. A control character
/// becomes a space. A line break between Han characters goes if `joins` the line that ends there.
pub fn clean(text: &[u32], joins: impl Fn(usize) -> bool, mut keep: impl FnMut(usize, u32)) {
    let (mut at, mut after_han) = (0, false);
    while let Some(&code) = text.get(at) {
        if after_han
            && is_space(code)
            && let Some(len) = wrapping(&text[at..])
            && joins(at)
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

pub fn clean_keeping_title(text: &[u32], cleaned: &mut Vec<u32>) {
    const LONGEST: usize = 80;
    let start = text.iter().take_while(|&&code| is_space(code) || is_invisible(code)).count();
    let mut lines =
        text[start..text.len().min(start + 2 * LONGEST)].split(|&code| code == u32::from('\n'));
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_title = first.len() + 2 < second.len()
        && !first.iter().any(|&code| "，。,".contains(crate::text::character(code)));
    clean(text, |at| !is_title || at > start + first.len(), |_, code| cleaned.push(code));
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;
    use crate::text::{character, code_points};

    fn cleaned(text: &str) -> String {
        let mut kept = String::new();
        clean(&code_points(text), |_| true, |_, code| kept.push(character(code)));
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
    fn the_quick_test_passes_nothing_that_would_change() {
        for code in (0..0x11_0000).filter(|&code| is_plain(&[code])) {
            assert!(!is_invisible(code) && !character(code).is_control() && code != 0x2028);
            for before in ['e', 'か', '가'] {
                assert_eq!([before, character(code)].into_iter().nfc().next(), Some(before));
            }
        }
    }

    #[test]
    fn invisible_characters_go_and_control_characters_divide() {
        assert_eq!(cleaned("\u{FEFF}co\u{AD}op\0❤\u{FE0F}葛\u{E0100}"), "coop ❤葛");
    }
}
