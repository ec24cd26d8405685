//! The sum over all valid paths in equation 10, in log space, and its gradient.

use super::tags::{B, I, STARTS, TagSet};

/// Scratch space for the forward and backward passes.
#[derive(Default)]
pub struct Likelihood {
    /// exp of the transitions across boundaries, less the largest of them.
    across: Vec<f32>,
    /// Per character, the weight of each closer before it, relative to the heaviest.
    closers: Vec<f32>,
    /// Per character and tag, how its mass divides among predecessors: for an opener, the total
    /// weight that enters; for I and E, the share that comes from B.
    shares: Vec<f32>,
}

/// A term this far below the largest of a sum does not change it in f32.
const NEGLIGIBLE: f32 = -30.0;

fn exp(x: f32) -> f32 {
    if x < NEGLIGIBLE { 0.0 } else { x.exp() }
}

/// ln(eᵃ + eᵇ), and the share of it that is eᵃ.
fn log_add(a: f32, b: f32) -> (f32, f32) {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low - high < NEGLIGIBLE || low == f32::NEG_INFINITY {
        return (high, f32::from(a > b));
    }
    let total = 1.0 + (low - high).exp();
    (high + total.ln(), if a > b { 1.0 / total } else { 1.0 - 1.0 / total })
}

impl Likelihood {
    /// The log of the partition function. Its gradient, the expected count of each tag and
    /// transition, is subtracted from `score_gradient` and `transition_gradient`.
    pub fn subtract_expectations(
        &mut self,
        set: TagSet,
        scores: &[f32],
        transitions: &[f32],
        score_gradient: &mut [f32],
        transition_gradient: &mut [f32],
    ) -> f64 {
        let (tags, edges) = (set.tags(), set.edges());
        let (log_partition, mut mass) = self.forward(set, scores, transitions);
        let mut earlier = vec![0.0; tags];
        let mut entering = vec![0.0; edges];
        for (index, gradient) in score_gradient.chunks_exact_mut(tags).enumerate().rev() {
            for (gradient, mass) in gradient.iter_mut().zip(&mut mass) {
                *mass = if *mass < 1e-10 { 0.0 } else { *mass };
                *gradient -= *mass;
            }
            if index == 0 {
                break;
            }
            let shares = &self.shares[index * tags..][..tags];
            earlier.fill(0.0);
            for tag in (0..tags).filter(|tag| tag & STARTS == 0) {
                let from_begin = mass[tag] * shares[tag];
                for (from, part) in [(B, from_begin), (I, mass[tag] - from_begin)] {
                    earlier[tag / 4 * 4 + from] += part;
                    transition_gradient[set.within() + tag + from] -= part;
                }
            }
            for (opener, entering) in entering.iter_mut().enumerate() {
                *entering = mass[TagSet::opener(opener)] / shares[TagSet::opener(opener)];
            }
            for (closer, &weight) in self.closers[index * edges..][..edges].iter().enumerate() {
                if weight > 0.0 {
                    let steps = self.across[closer * edges..][..edges].iter().zip(&entering);
                    let mut total = 0.0;
                    for (gradient, (step, entering)) in
                        transition_gradient[set.across(closer)].iter_mut().zip(steps)
                    {
                        *gradient -= weight * step * entering;
                        total += step * entering;
                    }
                    earlier[TagSet::closer(closer)] = weight * total;
                }
            }
            std::mem::swap(&mut mass, &mut earlier);
        }
        for (opener, gradient) in transition_gradient[..edges].iter_mut().enumerate() {
            *gradient -= mass[TagSet::opener(opener)];
        }
        log_partition
    }

    /// The log of the partition function, and the chance of each tag at the last character.
    fn forward(&mut self, set: TagSet, scores: &[f32], transitions: &[f32]) -> (f64, Vec<f32>) {
        let (tags, edges) = (set.tags(), set.edges());
        let (across, within) = (&transitions[edges..set.within()], &transitions[set.within()..]);
        let top_step = across.iter().copied().fold(f32::MIN, f32::max);
        self.across.clear();
        self.across.extend(across.iter().map(|step| (step - top_step).max(-60.0).exp()));
        self.closers.resize(scores.len() / 2, 0.0);
        self.shares.resize(scores.len(), 0.0);

        // `log` is kept relative to `offset`, so that f32 loses nothing on a long sentence.
        let mut offset = 0.0;
        let mut log = vec![f32::NEG_INFINITY; tags];
        for (opener, initial) in transitions[..edges].iter().enumerate() {
            log[TagSet::opener(opener)] = initial + scores[TagSet::opener(opener)];
        }
        let weigh = |log: &[f32], weights: &mut [f32]| {
            let top = (0..edges).map(|closer| log[TagSet::closer(closer)]).fold(f32::MIN, f32::max);
            for (closer, weight) in weights.iter_mut().enumerate() {
                *weight = exp(log[TagSet::closer(closer)] - top);
            }
            top
        };
        let mut entering = vec![0.0; edges];
        for (index, scores) in scores.chunks_exact(tags).enumerate().skip(1) {
            let weights = &mut self.closers[index * edges..][..edges];
            let top = weigh(&log, weights);
            offset += f64::from(top);
            entering.fill(0.0);
            for (&weight, steps) in weights.iter().zip(self.across.chunks_exact(edges)) {
                if weight > 0.0 {
                    entering.iter_mut().zip(steps).for_each(|(sum, step)| *sum += weight * step);
                }
            }
            let shares = &mut self.shares[index * tags..][..tags];
            for label in (0..tags).step_by(4) {
                let (begin, inside) = (log[label + B] - top, log[label + I] - top);
                for ends in 0..2 {
                    let (tag, opener) = (label + ends, label + STARTS + ends);
                    let (sum, share) = log_add(begin + within[tag + B], inside + within[tag + I]);
                    (log[tag], shares[tag]) = (sum + scores[tag], share);
                    shares[opener] = entering[label / 2 + ends];
                    log[opener] = shares[opener].ln() + top_step + scores[opener];
                }
            }
        }
        let top = weigh(&log, &mut entering);
        let total: f32 = entering.iter().sum();
        let mut last = vec![0.0; tags];
        for (closer, weight) in entering.iter().enumerate() {
            last[TagSet::closer(closer)] = weight / total;
        }
        (offset + f64::from(top + total.ln()), last)
    }
}
