//! Where the name finder may join words. A coarse `cut` runs it nowhere else, which saves it
//! a quarter of its time.

use std::ops::Range;

use super::draft::Draft;
use crate::model::gate::{GATE_WINDOW, GateWeights, gate_rows};
use crate::model::tagger::RADIUS;
use crate::predict::each_enclosed;

/// A gap opens if its score is above 0, and so do those next to an open one whose score is above
/// minus this. The inner gaps of a long name say little by themselves.
const SLACK: i32 = 64;

#[derive(Default)]
pub struct Gate {
    /// Of the gap before each token, after one that is unused.
    scores: Vec<i32>,
    /// The runs of tokens whose inner gaps are open, in order of start. They may overlap.
    pub open: Vec<Range<usize>>,
    /// Per position, whether no name may go on across it.
    pub barriers: Vec<bool>,
}

impl Gate {
    /// Find the open gaps of a text. With no weights, they all are.
    #[inline]
    pub fn read(&mut self, weights: Option<&GateWeights>, text: &[u32], draft: &Draft) {
        self.open.clear();
        let Some(weights) = weights else { return self.open.push(0..draft.tokens.len()) };
        self.score(weights, draft);
        let (scores, mut done) = (&self.scores[1..=draft.tokens.len()], 1);
        while let Some(gap) = (done..scores.len()).find(|&gap| scores[gap] > 0) {
            let is_closed = |&gap: &usize| scores[gap] <= -SLACK;
            let first = (1..gap).rfind(is_closed).unwrap_or(0);
            done = (gap..scores.len()).find(is_closed).unwrap_or(scores.len());
            self.open.push(first..done);
        }
        each_enclosed(text, |span, _| {
            let [first, last] = [span.start, span.end - 1].map(|at| draft.tokens.index_at(at));
            self.open.extend((last > first).then_some(first..last + 1));
        });
        self.open.sort_unstable_by_key(|run| run.start);
    }

    #[inline]
    fn score(&mut self, weights: &GateWeights, Draft { ids, tokens, .. }: &Draft) {
        // What the words so far add to the next three gaps.
        let mut pending = [0; GATE_WINDOW - 1];
        self.scores.clear();
        self.scores.extend(tokens.iter().map(|token| {
            let rows = gate_rows(ids, token).map(|row| &weights[row]);
            let own = |place: usize| rows.iter().map(|row| i32::from(row[place])).sum::<i32>();
            let complete = pending[0] + own(3);
            pending = [pending[1] + own(2), pending[2] + own(1), own(0)];
            complete
        }));
        self.scores.push(pending[0]);
    }

    /// Bar every position but the open gaps, and also those that `others` bar.
    #[inline]
    pub fn bar(&mut self, others: &[bool], Draft { ids, tokens, .. }: &Draft) {
        self.barriers.clear();
        self.barriers.resize(ids.len(), true);
        for run in &self.open {
            for at in tokens.starts[run.start + 1..run.end].iter().map(|&at| at as usize) {
                self.barriers[at] = others.get(at) == Some(&true);
            }
        }
    }

    /// The tokens that the name finder needs: the open runs and the words around them, in stretches
    /// that are apart.
    #[inline]
    pub fn with_context(&self, draft: &Draft) -> impl Iterator<Item = Range<usize>> {
        let (traits, tokens) = (draft.marks.traits(), &draft.tokens);
        let is_word = |&index: &usize| !traits[tokens.starts[index] as usize].is_space();
        let widened = self.open.iter().map(move |run| {
            let first = (0..run.start).rev().filter(is_word).nth(RADIUS - 1);
            let last = (run.end..tokens.len()).filter(is_word).nth(RADIUS - 1);
            first.unwrap_or(0)..last.map_or(tokens.len(), |last| last + 1)
        });
        let mut widened = widened.peekable();
        std::iter::from_fn(move || {
            let mut stretch = widened.next()?;
            while let Some(next) = widened.next_if(|next| next.start < stretch.end) {
                stretch.end = stretch.end.max(next.end);
            }
            Some(stretch)
        })
    }
}
