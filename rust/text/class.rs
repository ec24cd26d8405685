//! Character classes.

use super::code_points::character;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Han,
    /// A letter of any other script.
    Letter,
    /// 0 to 9, in either width.
    Digit,
    Space,
    Other,
}

/// The forms of 1 to 9, and of 10, 100 and 1,000, that cheques and contracts use.
pub const FINANCIAL_DIGITS: &str = "壹贰貳叁叄參肆伍陆陸柒捌玖";
pub const FINANCIAL_UNITS: &str = "拾佰仟";

/// The radicals count too, since PDFs use them for the characters that they look like.
#[inline]
pub fn is_han(code: u32) -> bool {
    matches!(code, 0x4E00..=0x9FFF | 0x3400..=0x4DBF | 0x2E80..=0x2FDF | 0x3005..=0x3007 | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

/// What Python's `str.isspace` accepts: Unicode's White_Space and the four ASCII separators.
#[inline]
pub fn is_space(code: u32) -> bool {
    matches!(code, 0x9..=0xD | 0x1C..=0x20 | 0x85 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000)
}

/// The ASCII form of a full-width character.
#[inline]
pub fn narrow(code: u32) -> u32 {
    if (0xFF01..=0xFF5E).contains(&code) { code - 0xFEE0 } else { code }
}

#[inline]
pub fn class(code: u32) -> Class {
    let narrow = character(narrow(code));
    match narrow {
        '0'..='9' => Class::Digit,
        'a'..='z' | 'A'..='Z' => Class::Letter,
        _ if is_han(code) => Class::Han,
        _ if is_space(code) => Class::Space,
        // Punctuation, arrows, dingbats, circled letters and emoji, some of which are Alphabetic.
        '\0'..='\u{A9}'
        | '\u{2000}'..='\u{2BFF}'
        | '\u{3000}'..='\u{303F}'
        | '\u{1F000}'..='\u{1FFFF}' => Class::Other,
        _ if narrow.is_alphabetic() => Class::Letter,
        _ => Class::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_are_unicodes_and_the_separators() {
        for code in 0..0x10000 {
            assert_eq!(
                is_space(code),
                character(code).is_whitespace() || (0x1C..=0x1F).contains(&code)
            );
        }
    }
}
