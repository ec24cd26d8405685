//! What marks set apart as one thing: a title in 《》, and a coined term in quotes, such as “双减”.

use std::ops::Range;

use crate::text::character;
use crate::text::class::is_space;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Enclosed {
    Title,
    Term,
}

/// An opening mark, its closing one, what they enclose, and the most characters that it has. More in
/// quotes is usually speech, and a longer title is a sentence.
const MARKS: [(char, char, Enclosed, usize); 3] = [
    ('《', '》', Enclosed::Title, 12),
    ('“', '”', Enclosed::Term, 4),
    ('「', '」', Enclosed::Term, 4),
];

/// Call `visit` with what is between each pair of marks, if it has a letter or digit and no whitespace.
#[inline]
pub fn each_enclosed(text: &[u32], mut visit: impl FnMut(Range<usize>, Enclosed)) {
    let opens = |&code: &u32| MARKS.iter().map(move |marks| u32::from(code == marks.0 as u32));
    // With no early exit, this takes several characters at a time.
    if text.iter().flat_map(opens).fold(0, |any, own| any | own) == 0 {
        return;
    }
    for (start, &code) in (1..).zip(text) {
        let Some(&(_, closing, kind, longest)) = MARKS.iter().find(|marks| code == marks.0 as u32)
        else {
            continue;
        };
        let mut near = text[start..].iter().take(longest + 1).take_while(|&&code| !is_space(code));
        if let Some(len) = near.position(|&code| code == closing as u32)
            && text[start..start + len].iter().any(|&code| character(code).is_alphanumeric())
        {
            visit(start..start + len, kind);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code_points;

    fn enclosed(text: &str) -> Vec<(Range<usize>, Enclosed)> {
        let mut found = Vec::new();
        each_enclosed(&code_points(text), |own, kind| found.push((own, kind)));
        found
    }

    #[test]
    fn titles_and_short_quoted_terms_are_found() {
        assert_eq!(
            enclosed("看《我的祖国》和“双减”"),
            [(2..6, Enclosed::Title), (9..11, Enclosed::Term)]
        );
    }

    #[test]
    fn what_is_long_empty_spaced_or_unclosed_is_not() {
        for text in [
            "“大家一起走”",
            "《》",
            "《！》",
            "《a b》",
            "《我们",
            "《一二三四五六七八九十百千万》",
        ] {
            assert_eq!(enclosed(text), [], "{text}");
        }
    }
}
