//! Viterbi over B, I, E and S alone, in integers and without a branch: the path of every `cut`.

use super::{B, E, I, S, STARTS, TagSet};
use crate::kernel::Bits;

pub struct Boundaries {
    /// Per tag, the score of coming from the tag that does not start a word, then from the one
    /// that does. Whether that tag ends a word follows from this one.
    into: [[i64; 2]; 4],
    first: [i64; 4],
    /// Whether every transition scores 0, as in a model trained with the softmax loss.
    even: bool,
}

/// Scratch space for decoding.
#[derive(Default)]
pub struct Trace {
    /// What the way back needs to know of each character after the first: with four states, and
    /// with two.
    steps: Vec<i32>,
    choices: Vec<[u64; 2]>,
    /// A bit for each character but the last, set where a word ends. The last 64 come first.
    cuts: Vec<u64>,
}

const IMPOSSIBLE: i64 = i64::MIN / 4;

impl Boundaries {
    pub fn new(transitions: &[i32]) -> Self {
        let score = |from: Option<usize>, to: usize| {
            let at = TagSet { labels: 1 }.transition(from, to);
            at.map_or(IMPOSSIBLE, |at| transitions[at].into())
        };
        let into = |to: usize| [0, STARTS].map(|starts| score(Some(starts | (to >> 1)), to));
        Self {
            into: [I, E, B, S].map(into),
            first: [I, E, B, S].map(|to| score(None, to)),
            even: transitions.iter().all(|&score| score == 0),
        }
    }

    /// Append `offset` plus the end of each word of the best valid path to `ends`.
    pub fn decode(&self, scores: &[[i32; 4]], offset: u32, trace: &mut Trace, ends: &mut Vec<u32>) {
        let Some((first, rest)) = scores.split_first() else { return };
        let Trace { steps, choices, cuts } = trace;
        cuts.clear();
        if self.even {
            two_states(first, rest, choices, cuts);
        } else {
            steps.resize(rest.len(), 0);
            self.four_states(first, rest, steps, cuts);
        }
        for (&bits, first) in cuts.iter().rev().zip((offset + 1..).step_by(64)) {
            let mut each = Bits(bits);
            ends.extend((0..bits.count_ones()).map(|_| first + each.next().unwrap_or(0) as u32));
        }
        ends.push(offset + scores.len() as u32);
    }

    #[inline(always)]
    fn four_states(
        &self,
        first: &[i32; 4],
        rest: &[[i32; 4]],
        choices: &mut [i32],
        cuts: &mut Vec<u64>,
    ) {
        let mut best = [I, E, B, S].map(|tag| self.first[tag] + i64::from(first[tag]));
        for (scores, choice) in rest.iter().zip(choices.iter_mut()) {
            let (before, mut bits) = (best, 0);
            for tag in [S, B, E, I] {
                let longer = before[tag >> 1] + self.into[tag][0];
                let started = before[STARTS | (tag >> 1)] + self.into[tag][1];
                bits = bits * 2 + i32::from(started > longer);
                best[tag] = started.max(longer) + i64::from(scores[tag]);
            }
            *choice = bits * 2;
        }
        let mut tag = if best[S] > best[E] { S } else { E };
        for choices in choices.chunks(64).rev() {
            cuts.push(choices.iter().rev().fold(0, |bits, &choice| {
                tag = ((choice as usize >> tag) & STARTS) | (tag >> 1);
                bits * 2 + (tag % 2) as u64
            }));
        }
    }
}

/// With no transition scores, all that matters of a path is whether it has just ended a word.
#[inline(always)]
fn two_states(
    first: &[i32; 4],
    rest: &[[i32; 4]],
    choices: &mut Vec<[u64; 2]>,
    cuts: &mut Vec<u64>,
) {
    let (mut ended, mut open) = (i64::from(first[S]), i64::from(first[B]));
    choices.clear();
    for some in rest.chunks(64) {
        // Whether a word starts at each character: if one ends there, and if none does.
        let (mut if_ends, mut if_not) = (0, 0);
        for scores in some {
            let (single, end) = (ended + i64::from(scores[S]), open + i64::from(scores[E]));
            let (begin, inside) = (ended + i64::from(scores[B]), open + i64::from(scores[I]));
            if_ends = if_ends * 2 + u64::from(single > end);
            if_not = if_not * 2 + u64::from(begin > inside);
            (ended, open) = (single.max(end), begin.max(inside));
        }
        choices.push([if_ends, if_not]);
    }
    let mut ends = true;
    for (&[mut if_ends, mut if_not], some) in choices.iter().zip(rest.chunks(64)).rev() {
        // Each choice hangs on the next character's. Composing them by doubling makes all 64
        // hang on the last one alone.
        for shift in [1, 2, 4, 8, 16, 32] {
            let given = |next: u64| (next & if_ends) | (!next & if_not);
            (if_ends, if_not) = (given(!(!if_ends << shift)), given(if_not << shift));
        }
        let bits = if ends { if_ends } else { if_not }.reverse_bits() >> (64 - some.len());
        ends = bits & 1 != 0;
        cuts.push(bits);
    }
}
