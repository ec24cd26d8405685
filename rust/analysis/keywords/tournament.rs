//! The best of many scores, one at a time. A heap or a sort would guess wrongly at half of its
//! comparisons, which for a paragraph takes longer than scoring does.

use crate::error::Result;

/// Added to a score to make it positive: the bits of such floats sort as they do.
const SHIFT: f32 = 64.0;

/// A binary tree whose leaves are the players, and whose other nodes each hold the greater child.
/// Node `i` has the children `2i` and `2i + 1`. A player is its score above its inverted index, so
/// that the earlier of two equals wins, and 0 once it has been taken.
#[derive(Default)]
pub struct Tournament(Vec<u64>);

impl Tournament {
    #[inline]
    pub fn start(&mut self, scores: impl ExactSizeIterator<Item = f32>) -> Result<()> {
        let (nodes, players) = (&mut self.0, scores.len());
        nodes.clear();
        nodes.try_reserve(2 * players)?;
        nodes.resize(players, 0);
        nodes.extend(scores.enumerate().map(|(index, score)| {
            u64::from((score + SHIFT).max(0.0).to_bits()) << 32 | u64::from(!(index as u32))
        }));
        for node in (1..players).rev() {
            nodes[node] = nodes[2 * node].max(nodes[2 * node + 1]);
        }
        Ok(())
    }

    /// The index and the score of the best that is left.
    #[inline]
    pub fn take_best(&mut self) -> Option<(usize, f32)> {
        let (nodes, mut winner) = (&mut self.0[..], 0);
        let best = nodes.get(1).copied().filter(|&best| best != 0)?;
        let index = !(best as u32) as usize;
        let mut node = nodes.len() / 2 + index;
        while node > 1 {
            nodes[node] = winner;
            winner = winner.max(nodes[node ^ 1]);
            node /= 2;
        }
        nodes[1] = winner;
        Some((index, f32::from_bits((best >> 32) as u32) - SHIFT))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_gives_what_a_stable_sort_does(scores in prop::collection::vec(-9..9_i8, 0..40)) {
            let mut tournament = Tournament::default();
            tournament.start(scores.iter().map(|&score| f32::from(score))).unwrap();
            let mut sorted: Vec<_> = scores.into_iter().map(f32::from).enumerate().collect();
            sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
            prop_assert_eq!(std::iter::from_fn(|| tournament.take_best()).collect::<Vec<_>>(), sorted);
        }
    }
}
