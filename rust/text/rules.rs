//! What is settled about a text before any model sees it: where a word must end and where it
//! cannot. These marks become constraints on the lattice.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::character;
use super::class::{Class, class, narrow};
use super::shapes::Shapes;

/// What is known of the gap before a character. A later variant overrides an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    Free,
    Cut,
    /// Joined, unless a user word or pattern ends here: the hyphen in `Python-based`.
    Link,
    /// Inside a word, number, address or pattern.
    Join,
    /// Inside a grapheme cluster.
    Glue,
}

/// Tokens whose tag follows from their shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    Symbol,
    Word,
    Address,
    Number,
    Time,
}

#[derive(Default)]
pub struct Marks {
    /// One per character, and one for the end of the text.
    pub gaps: Vec<Gap>,
    /// In order, and never overlapping.
    pub tokens: Vec<(Range<u32>, Kind)>,
    /// False if every gap is free.
    pub any: bool,
    utf8: String,
}

/// For each code point of the basic plane, whether it is no rule's business: Han characters and
/// Chinese punctuation.
static PLAIN: [bool; 0x10000] = {
    let mut plain = [false; 0x10000];
    let punctuation = [
        '，', '。', '、', '；', '：', '！', '？', '“', '”', '‘', '’', '（', '）', '《', '》', '「',
        '」', '『', '』', '—', '…', '·', '○', '〇',
    ];
    let mut index = 0;
    while index < punctuation.len() {
        plain[punctuation[index] as usize] = true;
        index += 1;
    }
    let mut code = 0x4E00;
    while code < 0xA000 {
        plain[code] = true;
        code += 1;
    }
    plain
};

#[inline]
fn is_plain(code: u32) -> bool {
    PLAIN[code.min(0xFFFF) as usize]
}

/// The number of plain characters that `text` starts with.
#[inline]
fn plain_run(text: &[u32]) -> usize {
    let all_plain = |eight: &&[u32; 8]| {
        let (plain, bits) = eight.iter().fold((true, 0), |(plain, bits), &code| {
            (plain & PLAIN[usize::from(code as u16)], bits | code)
        });
        plain && bits <= 0xFFFF
    };
    let whole = 8 * text.as_chunks().0.iter().take_while(all_plain).count();
    whole + text[whole..].iter().take_while(|&&code| is_plain(code)).count()
}

/// Whether the character may share a grapheme cluster with a neighbour.
fn may_combine(code: u32) -> bool {
    narrow(code) >= 0x300 && !is_plain(code) && code != 0x3000
}

impl Marks {
    /// Forget everything, and leave every gap of a text of `len` characters free.
    pub fn reset(&mut self, len: usize) {
        self.gaps.clear();
        self.gaps.resize(len + 1, Gap::Free);
        self.tokens.clear();
        self.any = false;
    }

    /// Apply every rule to `text`, in time linear in its length.
    pub fn scan(&mut self, text: &[u32]) {
        self.reset(text.len());
        let (mut at, mut clustered) = (0, 0);
        loop {
            at += plain_run(&text[at..]);
            if at == text.len() {
                return;
            }
            self.any = true;
            if at >= clustered {
                clustered = self.glue_clusters(text, at);
            }
            let end = self.token(text, at);
            // A token can reach over plain punctuation, as 10：30 does.
            while let Some(skip) = text[clustered.min(end)..end].iter().position(|&c| !is_plain(c))
            {
                clustered = self.glue_clusters(text, clustered + skip);
            }
            at = end;
        }
    }

    pub fn raise(&mut self, at: usize, gap: Gap) {
        self.gaps[at] = self.gaps[at].max(gap);
    }

    pub fn join(&mut self, span: Range<usize>) {
        (span.start + 1..span.end).for_each(|at| self.raise(at, Gap::Join));
    }

    /// Make `span` one token, as far as stronger marks at its edges allow.
    pub fn isolate(&mut self, span: Range<usize>) {
        for edge in [span.start, span.end] {
            if self.gaps[edge] < Gap::Join {
                self.gaps[edge] = Gap::Cut;
            }
        }
        self.join(span);
    }

    /// Glue the grapheme clusters in the stretch of characters from `start` that are not plain.
    /// Returns its end. Whitespace stays a token of its own even before a combining mark.
    fn glue_clusters(&mut self, text: &[u32], start: usize) -> usize {
        let end = start + text[start..].iter().take_while(|&&code| !is_plain(code)).count();
        if text[start..end].iter().any(|&code| may_combine(code)) {
            let mut at = start.saturating_sub(1);
            self.utf8.clear();
            self.utf8.extend(text[at..text.len().min(end + 1)].iter().map(|&code| character(code)));
            for cluster in self.utf8.graphemes(true) {
                for _ in cluster.chars().skip(1) {
                    at += 1;
                    if class(text[at - 1]) != Class::Space && class(text[at]) != Class::Space {
                        self.gaps[at] = Gap::Glue;
                    }
                }
                at += 1;
            }
        }
        end
    }

    fn cluster_end(&self, start: usize) -> usize {
        start + 1 + self.gaps[start + 1..].iter().take_while(|&&gap| gap == Gap::Glue).count()
    }

    /// Mark the token that starts at `start`, and return its end.
    fn token(&mut self, text: &[u32], start: usize) -> usize {
        let cluster = self.cluster_end(start);
        if self.gaps[start] == Gap::Glue {
            return cluster;
        }
        let keycap = text[cluster - 1] == 0x20E3;
        let (end, kind) = match class(text[start]) {
            Class::Han => return cluster,
            Class::Space => {
                let end =
                    start + text[start..].iter().take_while(|&&c| class(c) == Class::Space).count();
                self.isolate(start..end);
                (end, Kind::Space)
            }
            Class::Letter | Class::Digit if !keycap => Shapes::new(text, self).alphanumeric(start),
            _ => match Shapes::new(text, self).bare_ipv6(start) {
                Some(end) => (end, Kind::Address),
                None if cluster == start + 1 && may_be_in_a_word(text[start]) => return cluster,
                None => {
                    self.isolate(start..cluster);
                    (cluster, Kind::Symbol)
                }
            },
        };
        self.tokens.push((start as u32..end as u32, kind));
        end
    }
}

/// Whether it is left to the model if this symbol belongs to a word, as in 1/3, 5℃ and Ⅲ型.
fn may_be_in_a_word(code: u32) -> bool {
    let symbol = character(narrow(code));
    symbol.is_numeric() || "-./:'%+&~°±×∶‰℃℉•‧・─–―⋯".contains(symbol)
}
