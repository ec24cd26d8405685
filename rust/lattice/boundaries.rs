//! Viterbi over B, I, E and S alone, in integers and without a branch: the path of every `cut`.

use std::hint::select_unpredictable;

use super::{B, E, ENDS, I, S, STARTS, TagSet};

pub struct Boundaries {
    /// Per tag, the score of coming from the tag that does not start a word, then from the one
    /// that does. Whether that tag ends a word follows from this one.
    into: [[i64; 2]; 4],
    first: [i64; 4],
}

const IMPOSSIBLE: i64 = i64::MIN / 4;

impl Boundaries {
    /// `bias` is added to the score of each tag at every character.
    pub fn new(transitions: &[i32], bias: [i32; 4]) -> Self {
        let score = |from: Option<usize>, to: usize| {
            let at = TagSet { labels: 1 }.transition(from, to);
            at.map_or(IMPOSSIBLE, |at| i64::from(transitions[at]) + i64::from(bias[to]))
        };
        let into = |to: usize| [0, STARTS].map(|starts| score(Some(starts | to >> 1), to));
        Self { into: [I, E, B, S].map(into), first: [I, E, B, S].map(|to| score(None, to)) }
    }

    /// Append `offset` plus the end of each word of the best valid path to `ends`.
    pub fn decode(
        &self,
        scores: &[[i32; 4]],
        offset: u32,
        choices: &mut Vec<u8>,
        ends: &mut Vec<u32>,
    ) {
        let Some((first, rest)) = scores.split_first() else { return };
        choices.resize(rest.len(), 0);
        let mut best = [I, E, B, S].map(|tag| self.first[tag] + i64::from(first[tag]));
        for (scores, choice) in rest.iter().zip(choices.iter_mut()) {
            let before = best;
            let mut bits = 0;
            for tag in [S, B, E, I] {
                let longer = before[tag >> 1] + self.into[tag][0];
                let started = before[STARTS | tag >> 1] + self.into[tag][1];
                let from_start = started > longer;
                bits = bits * 2 + u8::from(from_start);
                best[tag] =
                    select_unpredictable(from_start, started, longer) + i64::from(scores[tag]);
            }
            *choice = bits * 2;
        }

        let mut tag = if best[S] > best[E] { S } else { E };
        let kept = ends.len();
        ends.resize(kept + scores.len() + 1, 0);
        let found = &mut ends[kept..];
        found[0] = offset + scores.len() as u32;
        let mut count = 1;
        for (before, &choice) in choices.iter().enumerate().rev() {
            tag = usize::from(choice) >> tag & STARTS | tag >> 1;
            found[count] = offset + before as u32 + 1;
            count += tag & ENDS;
        }
        found[..count].reverse();
        ends.truncate(kept + count);
    }
}
