//! Viterbi over the positions of words in names of four kinds, with no transition scores.

use std::ops::Range;

use wide::i32x4;

use super::tags::{B, E, I, S};

/// No sum of a few scores is near this, and no sum of two of these overflows.
const FAR: i32 = 1 << 29;

/// For each position, by how much each kind of name beats being outside any.
pub type NameScores = [[i32; 4]; 4];

/// Some words that are a name, and its kind.
pub type DecodedName = (Range<usize>, usize);

/// Words come one by one, and any that do not are outside a name.
#[derive(Default)]
pub struct NameDecoder {
    /// By kind, by how much the best path that is inside a name beats the best that is in none,
    lead: i32x4,
    /// and where that name starts.
    starts: i32x4,
    /// The word after the latest.
    next: usize,
    /// Each name that is the end of the best path up to there.
    names: Vec<DecodedName>,
}

impl NameDecoder {
    #[inline]
    pub fn start(&mut self) {
        self.names.clear();
        self.next = usize::MAX;
    }

    /// `may_join` says whether the word may be in one name with the word before.
    #[inline(always)]
    pub fn push(&mut self, word: usize, may_join: bool, scores: &NameScores) {
        let goes_on = i32x4::splat(-i32::from(may_join & (word == self.next)));
        let (lead, here) =
            (goes_on.select(self.lead, i32x4::splat(-FAR)), i32x4::splat(word as i32));
        // The better of going on with a name and starting one, and where that starts.
        let better = |going_on: usize, starting: usize| {
            let (longer, new) = (lead + i32x4::new(scores[going_on]), i32x4::new(scores[starting]));
            (longer.max(new), longer.simd_gt(new).select(self.starts, here))
        };
        let ((ended, ended_starts), (mut open, open_starts)) = (better(E, S), better(I, B));
        if ended.simd_gt(i32x4::ZERO).any() {
            let ended = ended.to_array();
            let kind =
                (1..4).fold(0, |best, kind| if ended[kind] > ended[best] { kind } else { best });
            self.names.push((ended_starts.to_array()[kind] as usize..word + 1, kind));
            open -= i32x4::splat(ended[kind]);
        }
        (self.lead, self.starts, self.next) = (open.min(i32x4::splat(FAR)), open_starts, word + 1);
    }

    /// The names on the best path, in order.
    #[inline]
    pub fn finish(&mut self) -> &[DecodedName] {
        let (mut free, mut first) = (usize::MAX, self.names.len());
        for index in (0..self.names.len()).rev() {
            if self.names[index].0.end <= free {
                (free, first) = (self.names[index].0.start, first - 1);
                self.names.swap(index, first);
            }
        }
        &self.names[first..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform4;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::position;
    use crate::testing::seeded;

    /// Each word's scores if it has any, and whether it may join the one before.
    type Words = [(Option<NameScores>, bool)];

    fn score(words: &Words, (name, kind): &DecodedName) -> Option<i32> {
        let own = words[name.clone()].iter().enumerate();
        own.map(|(at, &(scores, joins))| {
            Some(scores.filter(|_| joins || at == 0)?[position(at, name.len())][*kind])
        })
        .sum()
    }

    fn best_score(words: &Words) -> i32 {
        let firsts = (1..=words.len()).flat_map(|len| (0..4).map(move |kind| (0..len, kind)));
        let named =
            firsts.filter_map(|name| Some(score(words, &name)? + best_score(&words[name.0.end..])));
        named.chain(words.get(1..).map(best_score)).max().unwrap_or(0)
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn no_other_names_score_higher(
            words in vec((prop::option::weighted(0.8, uniform4(uniform4(-99..40))), prop::bool::weighted(0.8)), 0..6),
        ) {
            let mut decoder = NameDecoder::default();
            decoder.start();
            for (word, (scores, joins)) in words.iter().enumerate() {
                scores.inspect(|scores| decoder.push(word, *joins, scores));
            }
            let names = decoder.finish();
            prop_assert!(names.is_sorted_by(|a, b| a.0.end <= b.0.start));
            let total: Option<i32> = names.iter().map(|name| score(&words, name)).sum();
            prop_assert_eq!(total, Some(best_score(&words)));
        }
    }
}
