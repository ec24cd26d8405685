//! Viterbi over B, I, E and S alone, in integers and without a branch: the path of every `cut`.

use std::ops::Range;

use super::tags::{B, E, I, S, STARTS, TagSet};
use crate::kernel::{Padded, Sixteen, positive, push_positions, push_set_bits};
use crate::rules::Gap;

pub struct BoundaryDecoder {
    /// Per tag, the score of coming from the tag that does not start a word, then from the one
    /// that does. Whether that tag ends a word follows from this one.
    into: [[i64; 2]; 4],
    first: [i64; 4],
    /// False for a model trained with the softmax loss.
    has_transitions: bool,
}

/// Scratch space: what the way back needs to know of each character after the first.
#[derive(Default)]
pub struct Trace {
    /// With four states: for each tag, a bit that says whether the best tag before it starts a word.
    back_pointers: Vec<u8>,
    /// With two states, for 64 characters at a time.
    choices: Vec<Choices>,
    /// A bit for each character but the last, set where a word ends. The last 64 come first.
    cuts: Vec<u64>,
}

/// For up to 64 characters, the last in the lowest bit: whether a word starts at the character,
/// given that one ends there, and given that none does.
#[derive(Clone, Copy, Default)]
struct Choices {
    if_ends: u64,
    if_not: u64,
}

const IMPOSSIBLE: i64 = i64::MIN / 4;

/// What a rule adds to the score of a word's starting after this gap. It outweighs any network.
#[inline]
fn bonus_for_a_cut(gap: Gap) -> i64 {
    const CERTAIN: i64 = 1 << 36;
    [0, CERTAIN, -CERTAIN, -CERTAIN, -CERTAIN][gap as usize]
}

/// For a model that scores each gap by itself, the best path cuts every free gap whose score is above
/// 0. Append each of the gaps in `range` that is cut. The score of the first is at `position`.
#[inline]
pub fn decode_gaps(
    scores: &Padded<i32>,
    position: usize,
    gaps: &Padded<Gap>,
    range: Range<usize>,
    ends: &mut Vec<u32>,
) {
    let first = range.start;
    let sixteen = |at| {
        let (gaps, scores) = (Sixteen::load(gaps, at), scores.chunk(position + at - first));
        gaps.is(Gap::Cut).bits() | gaps.is(Gap::Free).bits() & positive(scores)
    };
    push_positions(range, sixteen, ends);
}

impl BoundaryDecoder {
    pub fn new(transitions: &[i32]) -> Self {
        let score = |from: Option<usize>, to: usize| {
            let at = TagSet { labels: 1 }.transition(from, to);
            at.map_or(IMPOSSIBLE, |at| transitions[at].into())
        };
        let into = |to: usize| [0, STARTS].map(|starts| score(Some(starts | (to >> 1)), to));
        Self {
            into: [I, E, B, S].map(into),
            first: [I, E, B, S].map(|to| score(None, to)),
            has_transitions: transitions.iter().any(|&score| score != 0),
        }
    }

    /// Find the best path that agrees with `gaps`, the gap before each character. Append `offset`
    /// plus the end of each of its words but the last.
    #[inline]
    pub fn decode(
        &self,
        scores: &[[i32; 4]],
        gaps: &[Gap],
        offset: u32,
        trace: &mut Trace,
        ends: &mut Vec<u32>,
    ) {
        let Some((first, rest)) = scores.split_first() else { return };
        let gaps = &gaps[1..scores.len()];
        trace.cuts.clear();
        if self.has_transitions {
            self.four_states(first, rest, gaps, trace);
        } else {
            two_states(first, rest, gaps, trace);
        }
        for (&bits, first) in trace.cuts.iter().rev().zip((offset + 1..).step_by(64)) {
            push_set_bits(bits, first, ends);
        }
    }

    fn four_states(&self, first: &[i32; 4], rest: &[[i32; 4]], gaps: &[Gap], trace: &mut Trace) {
        let mut best = [I, E, B, S].map(|tag| self.first[tag] + i64::from(first[tag]));
        trace.back_pointers.clear();
        trace.back_pointers.extend(rest.iter().zip(gaps).map(|(scores, &gap)| {
            let (before, mut bits) = (best, 0);
            for tag in [S, B, E, I] {
                // The tag before ends a word if this one starts one.
                let longer = before[tag >> 1] + self.into[tag][0];
                let started = before[STARTS | (tag >> 1)] + self.into[tag][1];
                let bonus = if tag & STARTS != 0 { bonus_for_a_cut(gap) } else { 0 };
                bits = bits * 2 + u8::from(started > longer);
                best[tag] = started.max(longer) + i64::from(scores[tag]) + bonus;
            }
            bits
        }));
        let mut tag = if best[S] > best[E] { S } else { E };
        for pointers in trace.back_pointers.chunks(64).rev() {
            trace.cuts.push(pointers.iter().rev().fold(0, |cuts, &pointer| {
                tag = (usize::from(pointer >> tag & 1) * STARTS) | (tag >> 1);
                cuts * 2 + (tag % 2) as u64
            }));
        }
    }
}

/// With no transition scores, all that matters of a path is whether it has just ended a word. That
/// takes 8% off `cut` with a model of the default algorithm.
#[inline]
fn two_states(first: &[i32; 4], rest: &[[i32; 4]], gaps: &[Gap], trace: &mut Trace) {
    // The best score of the paths that have just ended a word, and of those that are inside one.
    let (mut ended, mut open) = (i64::from(first[S]), i64::from(first[B]));
    trace.choices.clear();
    for (some, gaps) in rest.chunks(64).zip(gaps.chunks(64)) {
        let mut choices = Choices::default();
        for (scores, &gap) in some.iter().zip(gaps) {
            let (scores, bonus) = (scores.map(i64::from), bonus_for_a_cut(gap));
            let (single, end) = (ended + (scores[S] + bonus), open + scores[E]);
            let (begin, inside) = (ended + (scores[B] + bonus), open + scores[I]);
            choices.if_ends = choices.if_ends * 2 + u64::from(single > end);
            choices.if_not = choices.if_not * 2 + u64::from(begin > inside);
            (ended, open) = (single.max(end), begin.max(inside));
        }
        trace.choices.push(choices);
    }
    let mut ends = true;
    for (&choices, some) in trace.choices.iter().zip(rest.chunks(64)).rev() {
        let cuts = choices.follow(ends).reverse_bits() >> (64 - some.len());
        ends = cuts & 1 != 0;
        trace.cuts.push(cuts);
    }
}

impl Choices {
    /// Whether a word starts at each character, given whether one ends at the last.
    #[inline]
    fn follow(self, ends: bool) -> u64 {
        // Plainly, from the last character back: `starts[i] = if ends { if_ends[i] } else
        // { if_not[i] }; ends = starts[i]`. Each choice hangs on the next character's. Composing
        // them by doubling makes all 64 hang on the last one alone, in six steps.
        let Self { mut if_ends, mut if_not } = self;
        for shift in [1, 2, 4, 8, 16, 32] {
            let given = |next: u64| (next & if_ends) | (!next & if_not);
            (if_ends, if_not) = (given(!(!if_ends << shift)), given(if_not << shift));
        }
        if ends { if_ends } else { if_not }
    }
}
