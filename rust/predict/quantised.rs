//! A network in integers: the first layer as rows of 8 bits, the second in 16 bits.
//!
//! Embedding × weights is *premultiplied* for each entry of a lookup table and each slot of the
//! window, so the first layer is only a sum of rows. Each hidden unit has its own scale, chosen so
//! that its largest value in any row is ±127.

use crate::kernel::{Aligned, Kernel, LANES, Matrix, Ops, Simd};
use crate::lexicon::{LONGEST, Lexicon, first_rows, reach};
use crate::model::Network;
use crate::model::network::Activation;

/// No score, transition or bias is larger than this, so that sums of a few fit in i32.
const MAX_SCORE: f32 = (1 << 25) as f32;
/// The bias of the outputs that are only padding: far below any real score.
const NEVER: i32 = -(1 << 29);
/// The hidden bias gets 16 bits, and may be this many times a unit's largest value in a row.
const BIAS_RANGE: usize = 8;
/// What a sigmoid unit outputs for 1.
const SIGMOID_ONE: f32 = 2048.0;
/// Entries are premultiplied this many at a time, so that no f32 copy of them all is ever held.
const CHUNK: usize = 128;

pub struct Quantised {
    pub kernel: Kernel,
    /// The hidden layer's size, padded with units that do nothing.
    pub width: usize,
    /// In *sections*. First one for each lookup table: entry after entry, a row for each slot of
    /// the window, and then a copy of the first entry, for the ids past the table. Then one for
    /// each length of lexicon string: class after class, a row for each character that it reaches.
    pub rows: Aligned<i8>,
    /// Where each section starts, and where the last ends.
    pub section_starts: Vec<usize>,
    pub bias: Aligned<i16>,
    /// For a sigmoid, the factor from each unit to its input.
    sigmoid_scales: Option<Vec<f32>>,
    pub output: OutputLayer,
}

pub struct OutputLayer {
    /// A row for each output, padded to a multiple of four with outputs that never win.
    weights: Aligned<i16>,
    bias: Vec<i32>,
    pub transitions: Vec<i32>,
    /// What a score of 1 in the f32 network is here.
    pub one: f32,
}

/// Pass `visit` the f32 rows of every section in turn, a chunk at a time, with its number.
fn premultiply(
    network: &Network,
    lexicon: &Lexicon,
    kernel: Kernel,
    mut visit: impl FnMut(usize, &[f32]),
) {
    let (hidden, tables) = (network.shape.hidden, &network.shape.tables);
    let (mut rows, mut weights) = (Aligned::default(), &network.hidden[..]);
    for (section, (table, embeddings)) in tables.iter().zip(&network.embeddings).enumerate() {
        let own = weights.split_off(..table.window * table.dimension * hidden).unwrap_or_default();
        // The weights of the window's slots side by side, so that one product gives whole entries.
        let (entry, mut side_by_side) = (table.window * hidden, Aligned::zeros(own.len()));
        for (index, row) in own.chunks_exact(hidden).enumerate() {
            let (slot, input) = (index / table.dimension, index % table.dimension);
            side_by_side[input * entry + slot * hidden..][..hidden].copy_from_slice(row);
        }
        let first = &embeddings[..table.dimension];
        for vectors in embeddings.chunks(CHUNK * table.dimension).chain([first]) {
            let rows = rows.scratch(vectors.len() / table.dimension * entry);
            rows.fill(0.0);
            let vectors = Matrix::new(vectors, table.dimension);
            kernel.multiply(rows, 1.0, vectors, Matrix::new(&side_by_side, entry));
            visit(section, rows);
        }
    }
    for len in 1..=LONGEST {
        for class in 0..lexicon.class_count(len) {
            let rows = rows.scratch(reach(len) * hidden);
            rows.fill(0.0);
            for first in first_rows(&lexicon.sources, len, lexicon.values(len, class)) {
                let weights = &network.matches[first * hidden..];
                rows.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
            visit(tables.len() + len - 1, rows);
        }
    }
}

/// Each hidden unit's scale, and the number of rows in each section.
fn measure(network: &Network, lexicon: &Lexicon, kernel: Kernel) -> (Vec<f32>, Vec<usize>) {
    let least_peak = |bias: &f32| (bias.abs() / BIAS_RANGE as f32).max(1e-6);
    let mut peaks: Vec<f32> = network.hidden_bias.iter().map(least_peak).collect();
    let mut counts = vec![0; network.shape.tables.len() + LONGEST];
    premultiply(network, lexicon, kernel, |section, rows| {
        counts[section] += rows.len() / network.shape.hidden;
        for row in rows.chunks_exact(network.shape.hidden) {
            for (peak, value) in peaks.iter_mut().zip(row) {
                // Unlike `max`, which must mind NaN, this vectorises.
                *peak = if value.abs() > *peak { value.abs() } else { *peak };
            }
        }
    });
    (peaks.iter().map(|peak| 127.0 / peak).collect(), counts)
}

/// The most that a hidden unit can be: every row that is added to it at its largest.
fn largest_sum(network: &Network, lexicon: &Lexicon) -> f32 {
    let match_rows = if lexicon.sources.is_empty() { 0 } else { (1..=LONGEST).map(reach).sum() };
    127.0 * (BIAS_RANGE + network.shape.lookups().len() + match_rows) as f32
}

fn peak(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(1e-12, |peak, value| peak.max(value.abs()))
}

impl OutputLayer {
    #[inline]
    pub fn weights(&self, output: usize, width: usize) -> &[i16] {
        &self.weights[output * width..][..width]
    }

    #[inline]
    pub fn bias(&self, output: usize) -> i32 {
        self.bias[output]
    }

    /// Every output at one position.
    #[inline(always)]
    pub fn project<S: Simd>(&self, ops: Ops<S>, units: &[i16], scores: &mut [[i32; 4]]) {
        // Where the number of scores is a constant, the loop then unrolls.
        let weights = &self.weights[..4 * scores.len() * units.len()];
        ops.project(units, weights, &self.bias.as_chunks().0[..scores.len()], scores);
    }

    /// Make an output lose to all others.
    pub fn forbid(&mut self, output: usize) {
        self.bias[output] = NEVER / 2;
    }

    /// Hidden unit `i` is `scales[i]` times its f32 activation, and at most `largest`.
    fn new(network: &Network, width: usize, scales: &[f32], largest: f32) -> Self {
        let rows = || {
            let rows = network.output.chunks_exact(network.shape.hidden);
            rows.map(|row| row.iter().zip(scales).map(|(weight, scale)| weight / scale))
        };
        // As fine as 16-bit weights and the bound on scores both allow.
        let largest_score = peak(rows().map(|row| row.map(f32::abs).sum::<f32>() * largest))
            .max(peak(network.output_bias.iter().chain(&*network.transitions).copied()));
        let one = (32_767.0 / peak(rows().flatten())).min(MAX_SCORE / largest_score);

        let outputs = network.shape.outputs.next_multiple_of(4);
        let mut weights = Aligned::zeros(outputs * width);
        for (to, from) in weights.chunks_exact_mut(width).zip(rows()) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = (from * one).round() as i16);
        }
        let rounded = |values: &[f32]| -> Vec<i32> {
            values.iter().map(|value| (value * one).round() as i32).collect()
        };
        let mut bias = rounded(&network.output_bias);
        bias.resize(outputs, NEVER);
        Self { weights, bias, transitions: rounded(&network.transitions), one }
    }
}

impl Quantised {
    pub fn new(network: &Network, lexicon: &Lexicon, kernel: Kernel) -> Self {
        let (hidden, width) = (network.shape.hidden, network.shape.hidden.next_multiple_of(LANES));
        let (scales, counts) = measure(network, lexicon, kernel);
        // Each section starts on a cache line.
        let start = |section: usize| {
            counts[..section].iter().map(|count| (count * width).next_multiple_of(64)).sum()
        };
        let section_starts: Vec<usize> = (0..=counts.len()).map(start).collect();
        let (mut rows, mut filled) =
            (Aligned::on_huge_pages(start(counts.len())), section_starts.clone());
        premultiply(network, lexicon, kernel, |section, floats| {
            kernel.quantise(&mut rows[filled[section]..], width, floats, &scales);
            filled[section] += floats.len() / hidden * width;
        });
        let mut bias = Aligned::zeros(width);
        for (unit, scale) in scales.iter().enumerate() {
            bias[unit] = (network.hidden_bias[unit] * scale).round() as i16;
        }
        let (output, sigmoid_scales) = match network.shape.activation {
            Activation::Relu => {
                (OutputLayer::new(network, width, &scales, largest_sum(network, lexicon)), None)
            }
            Activation::Sigmoid => {
                let mut inverses: Vec<f32> = scales.iter().map(|scale| scale.recip()).collect();
                inverses.resize(width, 0.0);
                let ones = vec![SIGMOID_ONE; hidden];
                (OutputLayer::new(network, width, &ones, SIGMOID_ONE), Some(inverses))
            }
        };
        Self { kernel, width, rows, section_starts, bias, sigmoid_scales, output }
    }

    /// The number of groups of four scores at each position.
    #[inline]
    pub fn groups(&self) -> usize {
        self.output.bias.len() / 4
    }

    /// Apply a sigmoid, if that is the activation. The output layer applies a ReLU itself.
    #[inline]
    pub fn activate(&self, units: &mut [i16]) {
        if let Some(scales) = &self.sigmoid_scales {
            self.kernel.integer_sigmoid(units, scales, SIGMOID_ONE);
        }
    }
}
