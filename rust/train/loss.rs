//! The objectives, each as its gradient with respect to tag and transition scores.

use super::settings::Algorithm;
use crate::lattice::{B, E, Likelihood, S, STARTS, TagSet, Viterbi};

/// What a sentence should be tagged as.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Path(&'a [u16]),
    /// A teacher's probability of each tag at each position.
    Probabilities(&'a [f32]),
}

/// A sentence's tag scores, and the network's transition scores.
#[derive(Clone, Copy)]
pub struct PathScores<'a> {
    pub scores: &'a [f32],
    pub transitions: &'a [f32],
}

#[derive(Default)]
pub struct Loss {
    viterbi: Viterbi,
    likelihood: Likelihood,
    decoded: Vec<u16>,
}

/// Equations 11 and 12. Where the two paths agree, their counts cancel.
pub fn perceptron(
    set: TagSet,
    gold: &[u16],
    decoded: &[u16],
    by_score: &mut [f32],
    by_transition: &mut [f32],
) {
    count_path(set, gold, 1.0, by_score, by_transition);
    count_path(set, decoded, -1.0, by_score, by_transition);
}

fn count_path(
    set: TagSet,
    path: &[u16],
    weight: f32,
    by_score: &mut [f32],
    by_transition: &mut [f32],
) {
    for ((row, &tag), step) in by_score.chunks_exact_mut(set.tags()).zip(path).zip(set.steps(path))
    {
        row[usize::from(tag)] += weight;
        by_transition[step] += weight;
    }
}

/// Replace `row` by minus the softmax of `scores`.
fn negative_softmax(scores: &[f32], row: &mut [f32]) {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    for (value, score) in row.iter_mut().zip(scores) {
        *value = if score - top < -16.0 { 0.0 } else { (score - top).exp() };
    }
    let scale = -1.0 / row.iter().sum::<f32>();
    row.iter_mut().for_each(|value| *value *= scale);
}

/// A gap's logit is the E score of the character before it plus the B score of the one after. `cut`
/// gives the probability of a cut before a character.
fn logistic(scores: &[f32], cut: impl Fn(usize) -> f32, by_score: &mut [f32]) {
    for at in 1..scores.len() / 4 {
        let (before, after) = (4 * (at - 1) + E, 4 * at + B);
        let logit = (scores[before] + scores[after]).clamp(-16.0, 16.0);
        let slope = cut(at) - 1.0 / (1.0 + (-logit).exp());
        (by_score[before], by_score[after]) = (slope, slope);
    }
}

impl Loss {
    /// Add one sentence's gradient to `by_score`, which starts as zeros, and to `by_transition`.
    pub fn gradient(
        &mut self,
        algorithm: Algorithm,
        target: Target,
        PathScores { scores, transitions }: PathScores,
        by_score: &mut [f32],
        by_transition: &mut [f32],
    ) {
        match (algorithm, target) {
            (Algorithm::Logistic, Target::Path(gold)) => {
                logistic(scores, |at| f32::from(usize::from(gold[at]) & STARTS != 0), by_score);
            }
            (Algorithm::Logistic, Target::Probabilities(tags)) => {
                logistic(scores, |at| tags[4 * at + B] + tags[4 * at + S], by_score);
            }
            (_, Target::Probabilities(probabilities)) => {
                for (scores, row) in scores.chunks_exact(4).zip(by_score.chunks_exact_mut(4)) {
                    negative_softmax(scores, row);
                }
                by_score
                    .iter_mut()
                    .zip(probabilities)
                    .for_each(|(value, probability)| *value += probability);
            }
            (Algorithm::Softmax, Target::Path(gold)) => {
                let outputs = scores.len() / gold.len();
                let rows = scores.chunks_exact(outputs).zip(by_score.chunks_exact_mut(outputs));
                for ((scores, row), &tag) in rows.zip(gold) {
                    negative_softmax(scores, row);
                    row[usize::from(tag)] += 1.0;
                }
            }
            (Algorithm::Psa, Target::Path(gold)) => {
                let set = TagSet { labels: scores.len() / gold.len() / 4 };
                self.viterbi.decode(set, scores, transitions, &mut self.decoded);
                if self.decoded != gold {
                    perceptron(set, gold, &self.decoded, by_score, by_transition);
                }
            }
            (Algorithm::Sll, Target::Path(gold)) => {
                let set = TagSet { labels: scores.len() / gold.len() / 4 };
                // A network with no transition scores is one whose scores stay 0.
                let mut zeros = vec![0.0; 2 * (set.transitions() - transitions.len())];
                let (zeros, unused) = zeros.split_at_mut(set.transitions() - transitions.len());
                let (transitions, by_transition) = match transitions {
                    [] => (&*zeros, unused),
                    _ => (transitions, by_transition),
                };
                count_path(set, gold, 1.0, by_score, by_transition);
                self.likelihood.subtract_expectations(
                    set,
                    scores,
                    transitions,
                    by_score,
                    by_transition,
                );
            }
        }
    }
}
