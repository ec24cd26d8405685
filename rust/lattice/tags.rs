//! Tags, and where the score of each transition between them is.
//!
//! A tag is `4 × label + position`. Segmentation has one label, joint tagging one per part of
//! speech. A position's two bits say whether a word starts and whether it ends at the character.

pub const ENDS: usize = 1;
pub const STARTS: usize = 2;

pub const I: usize = 0;
pub const E: usize = ENDS;
pub const B: usize = STARTS;
pub const S: usize = STARTS | ENDS;

/// The position of character `index` in a word of `len` characters.
pub fn position(index: usize, len: usize) -> usize {
    usize::from(index == 0) * STARTS + usize::from(index + 1 == len) * ENDS
}

/// The layout of the transition scores. Only possible transitions have one:
///
/// - into a sentence: one per *opener*, a tag that starts a word;
/// - across a boundary: from any *closer*, a tag that ends a word, to any opener;
/// - within a word: from B or I to I or E of the same label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TagSet {
    pub labels: usize,
}

impl TagSet {
    #[inline]
    pub const fn tags(self) -> usize {
        4 * self.labels
    }

    /// The number of openers, which is also that of closers.
    #[inline]
    pub(super) fn edges(self) -> usize {
        2 * self.labels
    }

    pub fn transitions(self) -> usize {
        self.edges() * (1 + self.edges()) + self.tags()
    }

    #[inline]
    pub(super) fn opener(index: usize) -> usize {
        index / 2 * 4 + STARTS + index % 2 * ENDS
    }

    #[inline]
    pub(super) fn closer(index: usize) -> usize {
        index / 2 * 4 + ENDS + index % 2 * STARTS
    }

    /// The scores from closer number `closer` to every opener.
    #[inline]
    pub(super) fn across(self, closer: usize) -> std::ops::Range<usize> {
        self.edges() * (1 + closer)..self.edges() * (2 + closer)
    }

    /// Where the score of `from` (`None` before the sentence) followed by `to` is, if it can be.
    #[inline]
    pub fn transition(self, from: Option<usize>, to: usize) -> Option<usize> {
        let opener = to / 4 * 2 + to % 2;
        match (from, to & STARTS != 0) {
            (None, true) => Some(opener),
            (Some(from), true) if from & ENDS != 0 => Some(self.across(from / 2).start + opener),
            (Some(from), false) if from & ENDS == 0 && from / 4 == to / 4 => {
                Some(self.within() + from + to % 2)
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn within(self) -> usize {
        self.edges() * (1 + self.edges())
    }

    /// Where the score of each step of a valid path is.
    pub fn steps(self, path: &[u16]) -> impl Iterator<Item = usize> {
        (0..path.len()).map(move |i| {
            let from = i.checked_sub(1).map(|before| usize::from(path[before]));
            self.transition(from, path[i].into()).expect("the path is valid")
        })
    }

    /// Equation 6.
    #[cfg(test)]
    pub fn path_score(self, scores: &[f32], transitions: &[f32], path: &[u16]) -> f64 {
        let emitted =
            scores.chunks_exact(self.tags()).zip(path).map(|(row, &t)| row[usize::from(t)]);
        emitted.chain(self.steps(path).map(|step| transitions[step])).map(f64::from).sum()
    }
}
