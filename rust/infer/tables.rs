//! Compiling a network: the first layer folded into 8-bit tables, the second in 16 bits.
//!
//! Each hidden unit has its own scale, chosen so that its largest table entry is ±127.

use crate::kernel::{Aligned, Kernel, LANES, Matrix};
use crate::model::Network;
use crate::model::network::Activation;
use crate::text::Lexicon;
use crate::text::lexicon::{LONGEST, first_rows, reach};

/// No score, transition or bias is larger than this, which leaves room for constraints in i32.
const MAX_SCORE: f32 = (1 << 25) as f32;
/// Far below any real score, and far above i32's limit.
pub const FORBIDDEN: i32 = -(1 << 29);
/// What a sigmoid unit outputs for 1.
const SIGMOID_ONE: f32 = 2048.0;
/// Table entries are folded this many at a time, so that no f32 copy of a table is ever held.
const CHUNK: usize = 128;

pub struct Tables {
    pub kernel: Kernel,
    /// The hidden layer's size, padded with units that do nothing.
    pub width: usize,
    /// First the lookup tables: entry after entry, one row per window position, and one more
    /// entry, a copy of the first, for the ids past the table. Then the lexicon, by length: class
    /// after class, one row per character that a match reaches.
    pub rows: Aligned<i8>,
    /// Where each of those tables starts, and where the last ends.
    pub starts: Vec<usize>,
    pub bias: Aligned<i16>,
    /// For a sigmoid, the factor from each unit to its input.
    sigmoid: Option<Vec<f32>>,
    /// Padded to a multiple of four rows, with rows that never win.
    output: Aligned<i16>,
    output_bias: Vec<i32>,
    pub transitions: Vec<i32>,
    /// What a score of 1 in the f32 network is here.
    pub unit: f32,
}

/// Pass `visit` the f32 rows of every table in turn, a chunk at a time, with the table's number.
fn fold(
    network: &Network,
    lexicon: &Lexicon,
    kernel: Kernel,
    mut visit: impl FnMut(usize, &[f32]),
) {
    let hidden = network.shape.hidden;
    let (mut rows, mut weights) = (Aligned::default(), &network.hidden[..]);
    for (number, (table, embeddings)) in
        network.shape.tables.iter().zip(&network.embeddings).enumerate()
    {
        let own;
        (own, weights) = weights.split_at(table.window * table.dimension * hidden);
        let entry = table.window * hidden;
        let mut side_by_side = Aligned::zeros(own.len());
        for (index, row) in own.chunks_exact(hidden).enumerate() {
            let (slot, input) = (index / table.dimension, index % table.dimension);
            side_by_side[input * entry + slot * hidden..][..hidden].copy_from_slice(row);
        }
        for vectors in
            embeddings.chunks(CHUNK * table.dimension).chain([&embeddings[..table.dimension]])
        {
            let rows = rows.room(vectors.len() / table.dimension * entry);
            rows.fill(0.0);
            kernel.multiply(
                rows,
                1.0,
                Matrix::new(vectors, table.dimension),
                Matrix::new(&side_by_side, entry),
            );
            visit(number, rows);
        }
    }
    for len in 1..=LONGEST {
        for class in 0..lexicon.class_count(len) {
            let rows = rows.room(reach(len) * hidden);
            rows.fill(0.0);
            for first in first_rows(&lexicon.sources, len, lexicon.values(len, class)) {
                rows.iter_mut()
                    .zip(&network.matches[first * hidden..])
                    .for_each(|(sum, w)| *sum += w);
            }
            visit(network.shape.tables.len() + len - 1, rows);
        }
    }
}

impl Tables {
    pub fn new(network: &Network, lexicon: &Lexicon, kernel: Kernel) -> Self {
        let shape = &network.shape;
        let (hidden, width) = (shape.hidden, shape.hidden.next_multiple_of(LANES));
        // The bias gets 16 bits, and may be eight times the largest entry.
        let mut peaks: Vec<f32> =
            network.hidden_bias.iter().map(|b| (b.abs() / 8.0).max(1e-6)).collect();
        let mut sizes = vec![0; shape.tables.len() + LONGEST];
        fold(network, lexicon, kernel, |table, rows| {
            sizes[table] += rows.len() / hidden * width;
            for row in rows.chunks_exact(hidden) {
                peaks
                    .iter_mut()
                    .zip(row)
                    .for_each(|(peak, v)| *peak = if v.abs() > *peak { v.abs() } else { *peak });
            }
        });
        let scales: Vec<f32> = peaks.iter().map(|peak| 127.0 / peak).collect();
        let starts = (0..=sizes.len()).map(|table| sizes[..table].iter().sum()).collect();
        let (mut whole_rows, mut filled) = (Aligned::table(sizes.iter().sum()), 0);
        fold(network, lexicon, kernel, |_, rows| {
            kernel.quantise(&mut whole_rows[filled..], width, rows, &scales);
            filled += rows.len() / hidden * width;
        });
        let mut bias = Aligned::zeros(width);
        for (unit, scale) in scales.iter().enumerate() {
            bias[unit] = (network.hidden_bias[unit] * scale).round() as i16;
        }

        // Per unit, what its f32 activation is multiplied by here; and the most that any can be.
        let (activations, largest, sigmoid) = match shape.activation {
            Activation::Relu => {
                let match_rows =
                    if lexicon.sources.is_empty() { 0 } else { (1..=LONGEST).map(reach).sum() };
                (scales, 127.0 * (8 + shape.lookups().len() + match_rows) as f32, None)
            }
            Activation::Sigmoid => {
                let mut inverses: Vec<f32> = scales.iter().map(|scale| scale.recip()).collect();
                inverses.resize(width, 0.0);
                (vec![SIGMOID_ONE; hidden], SIGMOID_ONE, Some(inverses))
            }
        };
        let weights = || {
            network
                .output
                .chunks_exact(hidden)
                .map(|row| row.iter().zip(&activations).map(|(w, a)| w / a))
        };
        let peak = |values: &mut dyn Iterator<Item = f32>| {
            values.fold(1e-12_f32, |peak, v| peak.max(v.abs()))
        };
        let constants = peak(&mut network.output_bias.iter().chain(&*network.transitions).copied());
        let reach = peak(&mut weights().map(|row| row.map(f32::abs).sum::<f32>() * largest));
        let unit =
            (32_767.0 / peak(&mut weights().flatten())).min(MAX_SCORE / reach.max(constants));
        let mut output = Aligned::zeros(shape.outputs.next_multiple_of(4) * width);
        for (row, weights) in output.chunks_exact_mut(width).zip(weights()) {
            row.iter_mut()
                .zip(weights)
                .for_each(|(whole, weight)| *whole = (weight * unit).round() as i16);
        }
        let whole = |values: &[f32]| -> Vec<i32> {
            values.iter().map(|value| (value * unit).round() as i32).collect()
        };
        let mut output_bias = whole(&network.output_bias);
        output_bias.resize(shape.outputs.next_multiple_of(4), FORBIDDEN);
        Self {
            kernel,
            width,
            rows: whole_rows,
            starts,
            bias,
            sigmoid,
            output,
            output_bias,
            transitions: whole(&network.transitions),
            unit,
        }
    }

    #[inline]
    pub fn table(&self, number: usize) -> &[i8] {
        &self.rows[self.starts[number]..self.starts[number + 1]]
    }

    /// The number of groups of four scores at each position.
    pub fn groups(&self) -> usize {
        self.output_bias.len() / 4
    }

    /// The activation and the output layer.
    #[inline]
    pub fn score(&self, units: &mut [i16], scores: &mut [[i32; 4]]) {
        if let Some(scales) = &self.sigmoid {
            self.kernel.squash(units, scales, SIGMOID_ONE);
        }
        self.kernel.project(
            units,
            self.width,
            &self.output,
            self.output_bias.as_chunks().0,
            scores,
        );
    }
}
