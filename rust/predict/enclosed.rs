//! What marks set apart as one thing: a title in 《》, and a coined term in quotes, such as “双减”.

use std::ops::Range;

use crate::lexicon::PhraseWord;
use crate::text::character;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Enclosed {
    Title,
    Term,
}

/// An opening mark, its closing one, what they enclose, and the most characters that it has. More in
/// quotes is usually speech, and a longer title is a sentence.
const MARKS: [(char, char, Enclosed, u32); 3] = [
    ('《', '》', Enclosed::Title, 12),
    ('“', '”', Enclosed::Term, 4),
    ('「', '」', Enclosed::Term, 4),
];

/// Call `visit` with the words between each pair of marks, if no whitespace is among them. A term
/// has several words, and neither punctuation nor a function word.
#[inline]
pub fn each_enclosed(
    text: &[u32],
    words: &[PhraseWord],
    mut visit: impl FnMut(Range<usize>, Enclosed),
) {
    let first = |word: &PhraseWord| character(text[word.start as usize]);
    for (index, opening) in words.iter().enumerate() {
        let code = text[opening.start as usize];
        let Some(&(_, closing, kind, longest)) =
            MARKS.iter().find(|marks| code == u32::from(marks.0))
        else {
            continue;
        };
        let mut near = words[index..].windows(2).take_while(|pair| {
            pair[0].end == pair[1].start && pair[1].start - opening.end <= longest
        });
        let Some(count) = near.position(|pair| first(&pair[1]) == closing) else { continue };
        let own = index + 1..index + 1 + count;
        let is_one = match kind {
            Enclosed::Title => words[own.clone()].iter().any(|word| first(word).is_alphanumeric()),
            Enclosed::Term => {
                count > 1 && words[own.start + 1..own.end].iter().all(|word| word.joins)
            }
        };
        if is_one && opening.end - opening.start == 1 {
            visit(own, kind);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code_points;

    /// What is enclosed among words that are divided by `|`. 的 and the marks join nothing.
    fn enclosed(words: &str) -> Vec<(Range<usize>, Enclosed)> {
        let (text, mut found, mut end) = (code_points(&words.replace('|', "")), Vec::new(), 0);
        let word = |word: &str| {
            let start = end;
            end += word.chars().count() as u32;
            (word != " ").then_some(PhraseWord {
                start,
                end,
                joins: !"的！".contains(word),
                alone: false,
            })
        };
        let words: Vec<_> = words.split('|').filter_map(word).collect();
        each_enclosed(&text, &words, |own, kind| found.push((own, kind)));
        found
    }

    #[test]
    fn titles_and_short_quoted_terms_are_found() {
        assert_eq!(
            enclosed("看|《|我|的|祖国|》|和|“|双|减|”"),
            [(2..5, Enclosed::Title), (8..10, Enclosed::Term)]
        );
    }

    #[test]
    fn speech_and_what_is_long_empty_spaced_or_unclosed_are_not() {
        for words in [
            "“|快|跑|！|”",
            "“|我|的|”",
            "“|大家|一起|走|”",
            "《|》",
            "《|！|》",
            "《|a| |b|》",
            "《|我|们",
            "《|一二三四五六七|八九十百千万|》",
        ] {
            assert_eq!(enclosed(words), [], "{words}");
        }
    }
}
