//! AdamW and its schedule, for training and pretraining.

use crate::kernel::AdamStep;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;

/// The factors of update `number`, counted from 1, in a run of `total` updates.
/// The rate climbs to `peak` over the first tenth of the run, then falls to zero.
pub fn step(number: u64, total: u64, peak: f32, weight_decay: f32) -> AdamStep {
    let done = (number as f32 - 0.5) / total.max(number) as f32;
    let rate = peak * (done / 0.1).min((1.0 - done) / 0.9);
    let warm = |decay: f32| 1.0 - decay.powf(number as f32);
    AdamStep {
        rate: rate * warm(SQUARE_DECAY).sqrt() / warm(MEAN_DECAY),
        shrink: 1.0 - rate * weight_decay,
        mean_decay: MEAN_DECAY,
        square_decay: SQUARE_DECAY,
    }
}

/// The running moments of one block of parameters.
#[derive(Clone, Default)]
pub struct Moments {
    pub mean: Vec<f32>,
    pub square: Vec<f32>,
}

impl Moments {
    pub fn new(len: usize) -> Self {
        Self { mean: vec![0.0; len], square: vec![0.0; len] }
    }
}
