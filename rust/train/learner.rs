//! The loop of Figure 2: one network, some examples, an update after each batch.

use std::ops::Range;

use fastrand::Rng;

use super::adam::{self, Moments};
use super::backprop::{Backward, Rates};
use super::loss::{Loss, PathScores, Target};
use super::settings::{Algorithm, Optimizer, Settings};
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::lattice::B;
use crate::model::Network;
use crate::model::network::{Inputs, Pass};

/// An epoch's mean weights are taken over about this many evenly spaced updates.
const SNAPSHOTS: usize = 200;

#[derive(Default)]
pub struct Batch {
    pub inputs: Inputs,
    /// The right tag at each position. Under a teacher, the likeliest one.
    pub tags: Vec<u16>,
    /// Each sentence's positions and, under a teacher, where in `probabilities` its own start.
    pub sentences: Vec<(Range<usize>, Option<usize>)>,
    pub probabilities: Vec<f32>,
}

pub trait Examples: Send + Sync {
    /// The examples of one epoch, each with its number of positions.
    fn epoch(&self) -> Vec<(u32, u32)>;

    /// Append an example, with fresh dropout.
    fn add(&self, example: usize, rng: &mut Rng, batch: &mut Batch);
}

/// How far the current epoch has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The characters, or for a tagger the words, that it has learnt from.
    pub positions: usize,
    /// How many the epoch has.
    pub total: usize,
    /// Positions that were tagged right, before the update.
    pub correct: usize,
}

pub struct Learner {
    kernel: Kernel,
    settings: Settings,
    examples: Box<dyn Examples>,
    network: Network,
    frozen: Vec<bool>,
    /// For Adam, the gradient and each block's moments.
    adam: Option<(Network, Vec<Moments>)>,
    /// When averaging, the mean of the weights over this epoch, and how many it is the mean of.
    mean: Option<(Network, usize)>,
    rng: Rng,
    order: Vec<(u32, u32)>,
    next: usize,
    epoch: usize,
    updates: u64,
    progress: Progress,
    batch: Batch,
    pass: Pass,
    backward: Backward,
    loss: Loss,
}

impl Learner {
    pub fn new(
        kernel: Kernel,
        settings: Settings,
        mut network: Network,
        frozen: Vec<bool>,
        examples: Box<dyn Examples>,
    ) -> Result<Self> {
        if settings.algorithm == Algorithm::Logistic {
            network.keep_only_gap_scores();
        }
        let moments = || network.blocks().map(|block| Moments::new(block.len())).collect();
        let adam = match settings.optimizer {
            Optimizer::Adam => Some((Network::zeros(network.shape.clone())?, moments())),
            Optimizer::Sgd => None,
        };
        let order = examples.epoch();
        let total = order.iter().map(|&(_, len)| len as usize).sum();
        Ok(Self {
            kernel,
            rng: Rng::with_seed(settings.seed ^ 0x5EED),
            mean: settings.average.then(|| (network.clone(), 0)),
            settings,
            examples,
            frozen,
            adam,
            next: order.len(),
            order,
            epoch: 0,
            updates: 0,
            progress: Progress { total, ..Progress::default() },
            network,
            batch: Batch::default(),
            pass: Pass::default(),
            backward: Backward::default(),
            loss: Loss::default(),
        })
    }

    /// The result so far.
    pub fn network(&self) -> Network {
        let mut network = self.mean.as_ref().map_or(&self.network, |(mean, _)| mean).clone();
        if self.settings.algorithm == Algorithm::Logistic {
            network.keep_only_gap_scores();
        }
        network
    }

    /// Learn from one batch. The call after the last batch of an epoch begins the next.
    pub fn step(&mut self) -> Result<Progress> {
        if self.next == self.order.len() {
            self.rng.shuffle(&mut self.order);
            (self.next, self.epoch) = (0, self.epoch + 1);
            self.progress = Progress { total: self.progress.total, ..Progress::default() };
            self.mean.iter_mut().for_each(|(_, count)| *count = 0);
        }
        let before = self.progress.positions;
        self.fill_batch();
        self.differentiate()?;
        self.update();
        self.progress.positions += self.batch.tags.len();
        let tick = |positions: usize| positions * SNAPSHOTS / self.progress.total;
        if let Some((mean, count)) = &mut self.mean
            && tick(self.progress.positions) > tick(before)
        {
            *count += 1;
            let share = 1.0 / *count as f32;
            for (mean, block) in mean.blocks_mut().zip(self.network.blocks()) {
                mean.iter_mut()
                    .zip(block)
                    .for_each(|(mean, weight)| *mean += share * (weight - *mean));
            }
        }
        if self.next == self.order.len() {
            self.network.validate().map_err(|_| Error::Diverged)?;
        }
        Ok(self.progress)
    }

    /// Small corpora get smaller batches, so that an epoch is still a good many updates.
    fn batch_size(&self) -> usize {
        self.settings.batch.min(self.progress.total / 100 + 1)
    }

    fn fill_batch(&mut self) {
        let size = self.batch_size();
        let batch = &mut self.batch;
        batch.inputs.rows.clear();
        batch.inputs.matches.clear();
        batch.tags.clear();
        batch.sentences.clear();
        batch.probabilities.clear();
        while batch.tags.len() < size && self.next < self.order.len() {
            self.examples.add(self.order[self.next].0 as usize, &mut self.rng, batch);
            self.next += 1;
        }
    }

    fn differentiate(&mut self) -> Result<()> {
        let Self { kernel, network, batch, pass, backward, .. } = self;
        let (outputs, dropout) = (network.shape.outputs, self.settings.hidden_dropout);
        let kept = 1.0 / (1.0 - dropout);
        network.activate(*kernel, &batch.inputs, pass);
        if dropout > 0.0 {
            let threshold = (dropout * 256.0) as u8;
            for units in pass.units[..batch.tags.len() * network.shape.hidden].chunks_mut(8) {
                for (unit, draw) in units.iter_mut().zip(self.rng.u64(..).to_le_bytes()) {
                    *unit *= kept * f32::from(draw >= threshold);
                }
            }
        }
        network.score(*kernel, pass);
        if !pass.scores.iter().fold(true, |finite, score| finite & score.is_finite()) {
            return Err(Error::Diverged);
        }
        backward.reset(pass.scores.len(), network.transitions.len());
        for (positions, probabilities) in &batch.sentences {
            let scores = positions.start * outputs..positions.end * outputs;
            let target = match *probabilities {
                Some(start) => Target::Probabilities(&batch.probabilities[start..][..scores.len()]),
                None => Target::Path(&batch.tags[positions.clone()]),
            };
            let lattice = PathScores {
                scores: &pass.scores[scores.clone()],
                transitions: &network.transitions,
            };
            let by_score = &mut backward.by_score[scores];
            self.loss.gradient(
                self.settings.algorithm,
                target,
                lattice,
                by_score,
                &mut backward.by_transition,
            );
        }
        // The right tag's slope is 1 less its probability: under PSA, 0 if it was decoded and 1 if not.
        let slopes = backward.by_score.chunks_exact(outputs).zip(&batch.tags);
        self.progress.correct += match self.settings.algorithm {
            Algorithm::Logistic => slopes.filter(|(row, _)| row[B].abs() < 0.5).count(),
            _ => slopes.filter(|&(row, &tag)| row[usize::from(tag)] < 0.5).count(),
        };
        backward.propagate(*kernel, network, &mut batch.inputs, pass, kept);
        Ok(())
    }

    fn update(&mut self) {
        let size = self.batch_size();
        let Self { kernel, settings, network, frozen, batch, pass, backward, .. } = self;
        self.updates += 1;
        let Some((gradient, moments)) = &mut self.adam else {
            let rate = settings.learning_rate / (1.0 + settings.decay * (self.epoch - 1) as f32);
            let rates = Rates {
                embeddings: rate * settings.embedding_step,
                hidden: rate,
                output: rate * settings.output_step,
                transitions: rate * settings.transition_step,
            };
            return backward.add_to(*kernel, network, rates, frozen, &batch.inputs, pass);
        };
        backward.add_to(*kernel, gradient, Rates::WHOLE, frozen, &batch.inputs, pass);
        // Batches overshoot their size, so the length of the run is estimated from the rate so far.
        let done = (self.epoch - 1) * self.progress.total
            + self.progress.positions
            + batch.tags.len().max(size);
        let all = settings.epochs as f64 * self.progress.total as f64;
        let total = (self.updates as f64 * all / done as f64).ceil() as u64;
        let blocks = network.blocks_mut().zip(gradient.blocks_mut()).zip(moments);
        for (index, ((weights, gradient), moments)) in blocks.enumerate() {
            let decay = if index == 0 && !frozen.is_empty() { 0.0 } else { settings.weight_decay };
            let step = adam::step(self.updates, total, settings.learning_rate, decay);
            kernel.adam(step, weights, gradient, &mut moments.mean, &mut moments.square);
        }
    }
}
