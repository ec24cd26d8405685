//! Words of letters: `résumé`, `don't`, `COVID-19`, `Node.js`, `C++`.

use super::marks::Gap;
use super::reader::Reader;
use crate::text::class::is_han;

/// Whether the character at `at` holds two parts of a word together. The first starts at `part`.
fn connects(reader: &Reader, part: usize, at: usize) -> bool {
    let capitals = || reader.narrow(at - 1).is_uppercase() && reader.narrow(at + 1).is_uppercase();
    match reader.raw(at) {
        '-' | '－' | '_' | '\u{AD}' => reader.traits(at + 1).is_alphanumeric(),
        '\'' | '’' => reader.traits(at + 1).is_letter(),
        '&' => capitals(),
        '.' | '．' if reader.traits(at - 1).is_digit() && reader.traits(at + 1).is_digit() => true,
        // Node.js, U.S.A and ASP.NET, but not the end of a sentence with its space left out.
        '.' => {
            reader.narrow(at + 1).is_ascii_lowercase()
                || capitals() && (at - part == 1 || reader.narrow(at + 2).is_uppercase())
        }
        _ => false,
    }
}

/// The end of what follows the figures of a version: `-rc1`, `b2`, `.post1`, `+build.5`.
pub fn version_suffix(reader: &Reader, mut end: usize) -> usize {
    loop {
        let part = end + usize::from(matches!(reader.ascii(end), b'-' | b'+' | b'.' | b'_'));
        // 1.0.0-2.0.0 is a range.
        let range = reader.ascii(end) == b'-'
            && reader.traits(part).is_digit()
            && reader.narrow(reader.skip_digits(part)) == '.';
        if range || reader.ascii(part) == 0 || !reader.traits(part).is_alphanumeric() {
            return end;
        }
        end = reader.skip_alphanumerics(part);
    }
}

/// Mark the word at `start`, and return its end.
pub fn word(reader: &mut Reader, start: usize) -> usize {
    let (mut part, mut joined) = (start, start);
    let mut end = reader.skip_alphanumerics(start).max(start + 1);
    let mut versioned = false;
    while connects(reader, part, end) {
        versioned |= reader.narrow(end) == '.' && reader.traits(end + 1).is_digit();
        if reader.narrow(end) == '-' && !versioned {
            reader.join(joined..end);
            reader.marks.raise(end, Gap::Link);
            reader.marks.raise(end + 1, Gap::Link);
            joined = end + 1;
        }
        part = end + 1;
        end = reader.skip_alphanumerics(part);
    }
    if versioned {
        end = version_suffix(reader, end);
    } else if reader.narrow(end) == '+' && reader.narrow(end + 1) == '+' {
        end = reader.skip_digits(end + 2);
    } else if reader.narrow(end) == '#' && end - start == 1 {
        end += 1;
    }
    reader.join(joined..end);
    cut_around(reader, start, end);
    end
}

/// Cut at both ends of a word, but for those that are the model's to decide: one or two letters
/// can be part of a Chinese word, as in T恤 and 卡拉OK, and a unit can join its number.
fn cut_around(reader: &mut Reader, start: usize, end: usize) {
    let short = end - start <= 2 && reader.traits(end - 1).is_alphanumeric();
    let may_join = |at: usize| short && reader.text.get(at).is_some_and(|&code| is_han(code));
    let (before, after) = (may_join(start.wrapping_sub(1)), may_join(end));
    if before {
        reader.marks.letters_after_han.push(start..end);
    } else if !reader.traits(start.wrapping_sub(1)).is_digit() {
        reader.marks.raise(start, Gap::Cut);
    }
    if !after {
        reader.marks.raise(end, Gap::Cut);
    }
}
