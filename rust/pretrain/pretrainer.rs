//! A pretraining run.
//!
//! Threads never write what another reads. In each step they all read the same weights and
//! collect the gradient of their share of a batch; then each updates its share of the weights.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use super::ranker::{Layers, Ranker};
use super::text::{BLOCK, RawText, Windows};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Aligned, Kernel, MAX_WINDOW};
use crate::model::network::{MAX_DIMENSION, MAX_HIDDEN};
use crate::text::vocabulary::RESERVED;
use crate::train::adam::{self, Moments};

/// The blocks of one step, and of one forward pass, whose layers should stay in cache.
const STEP_BLOCKS: u64 = 128;
const PASS_BLOCKS: usize = 8;
/// The weights are updated in shares of this many.
const SHARE: usize = 8192;

/// The deviation of the finished vectors, which is what the supervised network does best with.
const DEVIATION: f64 = 1.0;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PretrainSettings {
    pub window: usize,
    pub dimension: usize,
    pub hidden: usize,
    pub passes: u32,
    pub learning_rate: f32,
    pub seed: u64,
}

/// What one thread owns.
struct Shard {
    file: File,
    windows: Windows,
    scratch: Layers,
    gradient: Aligned<f32>,
    trained: u64,
}

pub struct Pretrainer {
    pub(super) settings: PretrainSettings,
    pub(super) text: RawText,
    ranker: Ranker,
    pub(super) weights: Aligned<f32>,
    pub(super) moments: Moments,
    shards: Vec<Shard>,
    pool: Arc<ThreadPool>,
    pub steps: u64,
}

impl Pretrainer {
    /// `text` is a file of UTF-32LE code points.
    pub fn new(
        text: &Path,
        settings: PretrainSettings,
        threads: usize,
        kernel: Kernel,
    ) -> Result<Self> {
        let PretrainSettings { window, dimension, hidden, .. } = settings;
        ensure!(
            window % 2 == 1 && (3..=MAX_WINDOW).contains(&window),
            Input,
            "window must be an odd number from 3 to {MAX_WINDOW}"
        );
        ensure!(
            (1..=MAX_DIMENSION).contains(&dimension),
            Input,
            "dimension must be from 1 to {MAX_DIMENSION}"
        );
        ensure!((1..=MAX_HIDDEN).contains(&hidden), Input, "hidden must be from 1 to {MAX_HIDDEN}");
        ensure!(
            settings.passes >= 1 && settings.learning_rate > 0.0,
            Input,
            "passes and learning_rate must be above 0"
        );
        let text = RawText::open(text)?;
        let ranker = Ranker { kernel, rows: text.vocabulary.size(), dimension, window, hidden };
        let shard = |_| {
            let gradient = Aligned::zeros(ranker.parameters());
            Ok(Shard {
                file: text.reader()?,
                windows: Windows::default(),
                scratch: Layers::default(),
                gradient,
                trained: 0,
            })
        };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::Input(format!("cannot start threads: {error}")))?;
        Ok(Self {
            shards: (0..threads.min(STEP_BLOCKS as usize / 4)).map(shard).collect::<Result<_>>()?,
            pool: Arc::new(pool),
            weights: ranker.random(settings.seed),
            moments: Moments::new(ranker.parameters()),
            steps: 0,
            settings,
            text,
            ranker,
        })
    }

    /// A small text gets smaller batches, so that a pass is still a good many steps.
    fn step_blocks(&self) -> u64 {
        STEP_BLOCKS.min(self.text.pass() / 200 + 1)
    }

    fn total_blocks(&self) -> u64 {
        self.text.pass() * u64::from(self.settings.passes)
    }

    pub fn total_steps(&self) -> u64 {
        self.total_blocks().div_ceil(self.step_blocks())
    }

    /// The pairs of windows trained on since this object was made.
    pub fn windows(&self) -> u64 {
        self.shards.iter().map(|shard| shard.trained).sum()
    }

    /// The positions of text that one step takes.
    pub fn step_windows(&self) -> u64 {
        self.step_blocks() * BLOCK as u64
    }

    /// Take steps until the run is over or `enough` says so.
    pub fn advance(&mut self, mut enough: impl FnMut() -> bool + Send) -> Result<()> {
        self.pool.clone().install(|| {
            while self.steps < self.total_steps() {
                self.step()?;
                if enough() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn step(&mut self) -> Result<()> {
        let first = self.steps * self.step_blocks();
        let blocks: Vec<u64> =
            (first..self.total_blocks().min(first + self.step_blocks())).collect();
        self.steps += 1;
        let step = adam::step(self.steps, self.total_steps(), self.settings.learning_rate, 0.0);
        let Self { text, ranker, weights, moments, shards, settings, .. } = self;
        let shares = blocks.par_chunks(blocks.len().div_ceil(shards.len()));
        shards.par_iter_mut().zip(shares).try_for_each(|(shard, blocks)| {
            for blocks in blocks.chunks(PASS_BLOCKS) {
                shard.windows.contexts.clear();
                shard.windows.centres.clear();
                for &index in blocks {
                    // Seeded by the block, so that neither threads nor resuming change the draws.
                    let mut rng = Rng::with_seed(
                        settings.seed.rotate_left(40) ^ index.wrapping_mul(0x9E37_79B9),
                    );
                    text.read(
                        &mut shard.file,
                        text.training_block(index),
                        ranker.window / 2,
                        &mut rng,
                        &mut shard.windows,
                    )?;
                }
                if !ranker.loss(weights, &shard.windows, &mut shard.scratch).is_finite() {
                    return Err(Error::Diverged);
                }
                shard.trained += shard.windows.centres.len() as u64 / 2;
                ranker.descend(
                    weights,
                    &mut shard.windows,
                    &mut shard.scratch,
                    &mut shard.gradient,
                );
            }
            Ok(())
        })?;

        let mut gradients: Vec<Vec<&mut [f32]>> =
            weights.chunks(SHARE).map(|_| Vec::new()).collect();
        for shard in shards {
            gradients
                .iter_mut()
                .zip(shard.gradient.chunks_mut(SHARE))
                .for_each(|(all, own)| all.push(own));
        }
        let moments = moments.mean.par_chunks_mut(SHARE).zip(moments.square.par_chunks_mut(SHARE));
        weights.par_chunks_mut(SHARE).zip(moments).zip(gradients).for_each(
            |((weights, (mean, square)), mut all)| {
                let sum = all.swap_remove(0);
                for other in all {
                    sum.iter_mut()
                        .zip(other)
                        .for_each(|(sum, slope)| *sum += std::mem::take(slope));
                }
                ranker.kernel.adam(step, weights, sum, mean, square);
            },
        );
        Ok(())
    }

    /// The mean of equation 13 over windows that training does not see, always the same ones.
    pub fn held_out_loss(&mut self) -> Result<f64> {
        let (Shard { file, scratch, .. }, mut rng) = (&mut self.shards[0], Rng::with_seed(0));
        let (mut loss, mut pairs) = (0.0, 0);
        for block in self.text.held_out_blocks() {
            let mut windows = Windows::default();
            self.text.read(file, block, self.ranker.window / 2, &mut rng, &mut windows)?;
            loss += self.ranker.loss(&self.weights, &windows, scratch);
            pairs += windows.centres.len() / 2;
        }
        Ok(loss / pairs.max(1) as f64)
    }

    /// The characters, commonest first, and their vectors, centred and scaled.
    pub fn embeddings(&self) -> Result<(&[u32], Vec<f32>)> {
        let (characters, dimension) = (self.text.vocabulary.characters(), self.ranker.dimension);
        let table = &self.weights[self.ranker.dense() + RESERVED * dimension..];
        let mean = |column: usize| {
            table.iter().skip(column).step_by(dimension).map(|&v| f64::from(v)).sum::<f64>()
                / characters.len() as f64
        };
        let means: Vec<f64> = (0..dimension).map(mean).collect();
        let centred =
            || table.iter().zip(means.iter().cycle()).map(|(&value, mean)| f64::from(value) - mean);
        let deviation =
            (centred().map(|value| value * value).sum::<f64>() / table.len() as f64).sqrt();
        if !deviation.is_normal() {
            return Err(Error::Diverged);
        }
        Ok((characters, centred().map(|value| (value * DEVIATION / deviation) as f32).collect()))
    }
}
