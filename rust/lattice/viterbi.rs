//! Equation 7 for any tag set, over valid paths only.

use super::tags::{B, E, I, STARTS, TagSet};

/// Scratch space for decoding.
#[derive(Default)]
pub struct Viterbi {
    /// Per character and tag, the score of the best path that ends there.
    best: Vec<f32>,
    entering: Vec<f32>,
    /// Per closer, its lowest and highest transition score.
    bounds: Vec<(f32, f32)>,
}

fn argmax(count: usize, score: impl Fn(usize) -> f32) -> usize {
    let better = |(best, top): (usize, f32), index| match score(index) {
        score if score > top => (index, score),
        _ => (best, top),
    };
    (1..count).fold((0, score(0)), better).0
}

impl Viterbi {
    /// Write the best path to `path`. It is valid whatever the scores are, NaN included.
    pub fn decode(
        &mut self,
        set: TagSet,
        scores: &[f32],
        transitions: &[f32],
        path: &mut Vec<u16>,
    ) {
        let (tags, edges) = (set.tags(), set.edges());
        path.clear();
        if scores.is_empty() {
            return;
        }
        self.forward(set, scores, transitions);

        // Only the path's own back pointers are needed, so they are worked out here.
        let mut next: Option<usize> = None;
        for best in self.best.chunks_exact(tags).rev() {
            let through = |tag: usize| {
                let step = next.and_then(|next| set.transition(Some(tag), next));
                best[tag] + step.map_or(0.0, |step| transitions[step])
            };
            let tag = match next {
                Some(next) if next & STARTS == 0 => {
                    let (begin, inside) = (next / 4 * 4 + B, next / 4 * 4 + I);
                    if through(inside) > through(begin) { inside } else { begin }
                }
                _ => TagSet::closer(argmax(edges, |closer| through(TagSet::closer(closer)))),
            };
            path.push(tag as u16);
            next = Some(tag);
        }
        path.reverse();
        path[0] |= STARTS as u16;
    }

    fn forward(&mut self, set: TagSet, scores: &[f32], transitions: &[f32]) {
        let (tags, edges) = (set.tags(), set.edges());
        let within = &transitions[set.within()..];
        self.bounds.clear();
        self.bounds.extend((0..edges).map(|closer| {
            let row = transitions[set.across(closer)].iter();
            row.fold((f32::MAX, f32::MIN), |(low, high), &t| (low.min(t), high.max(t)))
        }));
        self.best.clear();
        self.best.extend_from_slice(scores);
        for label in self.best[..tags].chunks_exact_mut(4) {
            (label[I], label[E]) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
        }
        for (opener, initial) in transitions[..edges].iter().enumerate() {
            self.best[TagSet::opener(opener)] += initial;
        }
        self.entering.resize(edges, 0.0);
        for start in (tags..scores.len()).step_by(tags) {
            let (before, here) = self.best[start - tags..start + tags].split_at_mut(tags);
            // A closer whose best transition loses to another's worst cannot win any opener. Leaving
            // those out halves the time of a joint model's `cut`.
            let worst = |closer: usize| before[TagSet::closer(closer)] + self.bounds[closer].0;
            let floor = (0..edges).map(worst).fold(f32::NEG_INFINITY, f32::max);
            self.entering.fill(f32::NEG_INFINITY);
            for closer in 0..edges {
                let score = before[TagSet::closer(closer)];
                if score + self.bounds[closer].1 >= floor {
                    for (best, step) in
                        self.entering.iter_mut().zip(&transitions[set.across(closer)])
                    {
                        *best = if score + step > *best { score + step } else { *best };
                    }
                }
            }
            let labels = here.chunks_exact_mut(4).zip(before.chunks_exact(4));
            let steps = within.chunks_exact(4).zip(self.entering.chunks_exact(2));
            for ((here, before), (within, entering)) in labels.zip(steps) {
                for ends in 0..2 {
                    here[ends] += (before[I] + within[I + ends]).max(before[B] + within[B + ends]);
                    here[STARTS + ends] += entering[ends];
                }
            }
        }
    }
}
