//! The language model of section 3.4: a window network with one output, and equation 13.

use fastrand::Rng;

use super::text::Windows;
use crate::kernel::{Aligned, Kernel, Matrix, copy_row};

/// The sizes of the network, whose parameters lie in one array: first the dense layers, then the
/// embeddings. The output has no bias, which would cancel in equation 13.
#[derive(Clone, Copy)]
pub struct Ranker {
    pub kernel: Kernel,
    pub rows: usize,
    pub dimension: usize,
    pub window: usize,
    pub hidden: usize,
}

#[derive(Default)]
pub struct Layers {
    contexts: Vec<f32>,
    centres: Vec<f32>,
    shared: Aligned<f32>,
    /// Per pair, the hidden units of the true window and then of the corrupt one.
    units: Aligned<f32>,
    scores: Vec<f32>,
    by_input: Vec<f32>,
    pairs: Vec<(u32, u32)>,
}

impl Ranker {
    fn context(self) -> usize {
        (self.window - 1) * self.dimension
    }

    /// The lengths of the context's weights, the centre's, the bias and the output's.
    fn layers(self) -> [usize; 4] {
        [self.context() * self.hidden, self.dimension * self.hidden, self.hidden, self.hidden]
    }

    pub fn dense(self) -> usize {
        self.layers().iter().sum()
    }

    pub fn parameters(self) -> usize {
        self.dense() + self.rows * self.dimension
    }

    fn split(self, mut all: &[f32]) -> ([&[f32]; 4], &[f32]) {
        (self.layers().map(|len| all.split_off(..len).expect("the array is whole")), all)
    }

    fn split_mut(self, mut all: &mut [f32]) -> ([&mut [f32]; 4], &mut [f32]) {
        (self.layers().map(|len| all.split_off_mut(..len).expect("the array is whole")), all)
    }

    pub fn random(self, seed: u64) -> Aligned<f32> {
        let (mut rng, mut weights) = (Rng::with_seed(seed), Aligned::zeros(self.parameters()));
        let ([context, centre, _, output], embeddings) = self.split_mut(&mut weights);
        for (block, bound) in [(context, 0.3), (centre, 0.6), (output, 0.3), (embeddings, 0.3)] {
            block.fill_with(|| (2.0 * rng.f32() - 1.0) * bound);
        }
        weights
    }

    /// The summed loss of `windows`. The two windows of a pair share their context's product.
    pub fn loss(self, weights: &[f32], windows: &Windows, scratch: &mut Layers) -> f64 {
        let Self { kernel, dimension, hidden, .. } = self;
        let ([context, centre, bias, output], embeddings) = self.split(weights);
        for (vectors, ids) in
            [(&mut scratch.contexts, &windows.contexts), (&mut scratch.centres, &windows.centres)]
        {
            vectors.clear();
            ids.iter().for_each(|&id| {
                vectors.extend_from_slice(&embeddings[usize::from(id) * dimension..][..dimension])
            });
        }
        let pairs = windows.centres.len() / 2;
        let shared = scratch.shared.scratch(pairs * hidden);
        shared.chunks_exact_mut(hidden).for_each(|own| own.copy_from_slice(bias));
        kernel.multiply(
            shared,
            1.0,
            Matrix::new(&scratch.contexts, self.context()),
            Matrix::new(context, hidden),
        );
        let units = scratch.units.scratch(2 * pairs * hidden);
        for (index, own) in units.chunks_exact_mut(hidden).enumerate() {
            own.copy_from_slice(&shared[index / 2 * hidden..][..hidden]);
        }
        kernel.multiply(
            units,
            1.0,
            Matrix::new(&scratch.centres, dimension),
            Matrix::new(centre, hidden),
        );
        kernel.sigmoid(units);
        scratch.scores.clear();
        scratch.scores.resize(2 * pairs, 0.0);
        kernel.multiply(
            &mut scratch.scores,
            1.0,
            Matrix::new(output, hidden),
            Matrix::new(units, hidden).transpose(),
        );
        scratch
            .scores
            .chunks_exact(2)
            .map(|pair| f64::from((1.0 - pair[0] + pair[1]).clamp(0.0, f32::MAX)))
            .sum()
    }

    /// After [`Self::loss`], add the direction in which it falls to `gradient`. Pairs whose margin
    /// holds have none, and are dropped from `windows` first.
    pub fn descend(
        self,
        weights: &[f32],
        windows: &mut Windows,
        scratch: &mut Layers,
        gradient: &mut [f32],
    ) {
        let Self { kernel, dimension, hidden, window, .. } = self;
        let ([context, centre, _, output], _) = self.split(weights);
        let ([by_context, by_centre, by_bias, by_output], by_embedding) = self.split_mut(gradient);
        let Layers { contexts, centres, shared, units, scores, by_input, pairs } = scratch;
        let mut kept = 0;
        for (pair, _) in scores.chunks_exact(2).enumerate().filter(|(_, s)| s[0] - s[1] < 1.0) {
            copy_row(contexts, self.context(), pair, kept);
            copy_row(centres, 2 * dimension, pair, kept);
            copy_row(units, 2 * hidden, pair, kept);
            copy_row(&mut windows.contexts, window - 1, pair, kept);
            copy_row(&mut windows.centres, 2, pair, kept);
            kept += 1;
        }
        windows.contexts.truncate(kept * (window - 1));
        windows.centres.truncate(kept * 2);

        // The units turn into their own gradient, and `shared` into that of the common part.
        let (units, shared) = (&mut units[..2 * kept * hidden], &mut shared[..kept * hidden]);
        for (both, shared) in
            units.chunks_exact_mut(2 * hidden).zip(shared.chunks_exact_mut(hidden))
        {
            let (real, corrupt) = both.split_at_mut(hidden);
            let (output, by_output, by_bias) =
                (&output[..hidden], &mut by_output[..hidden], &mut by_bias[..hidden]);
            for unit in 0..hidden {
                by_output[unit] += real[unit] - corrupt[unit];
                real[unit] *= output[unit] * (1.0 - real[unit]);
                corrupt[unit] *= output[unit] * (corrupt[unit] - 1.0);
                shared[unit] = real[unit] + corrupt[unit];
                by_bias[unit] += shared[unit];
            }
        }
        for (ids, inputs, width, by_unit, layer, by_layer) in [
            (&windows.contexts, &*contexts, self.context(), &*shared, context, by_context),
            (&windows.centres, &*centres, dimension, &*units, centre, by_centre),
        ] {
            let (inputs, by_unit) =
                (&inputs[..ids.len() * dimension], Matrix::new(by_unit, hidden));
            kernel.multiply(by_layer, 1.0, Matrix::new(inputs, width).transpose(), by_unit);
            by_input.clear();
            by_input.resize(inputs.len(), 0.0);
            kernel.multiply(by_input, 1.0, by_unit, Matrix::new(layer, hidden).transpose());
            pairs.clear();
            pairs.extend(ids.iter().map(|&id| u32::from(id)).zip(0..));
            kernel.add_rows(by_embedding, 1.0, by_input, dimension, pairs);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let ranker = Ranker {
            kernel: Kernel::chosen().unwrap(),
            rows: 6,
            dimension: 3,
            window: 3,
            hidden: 5,
        };
        let mut rng = Rng::with_seed(3);
        let weights: Vec<f32> = (0..ranker.parameters()).map(|_| rng.f32() * 4.0 - 2.0).collect();
        let mut windows = Windows::default();
        while windows.centres.len() < 24 {
            let [contexts, centres] = [(); 2].map(|()| vec![rng.u16(..6), rng.u16(..6)]);
            let (pair, mut scratch) = (Windows { contexts, centres }, Layers::default());
            ranker.loss(&weights, &pair, &mut scratch);
            // Pairs on either side of the hinge in turn. At the hinge there is no slope to measure.
            let side = if windows.centres.len() % 4 == 0 { 1.0 } else { -1.0 };
            if (scratch.scores[0] - scratch.scores[1] - 1.0) * side > 0.05 {
                windows.contexts.extend(pair.contexts);
                windows.centres.extend(pair.centres);
            }
        }
        let measured: Vec<f64> = (0..weights.len())
            .map(|index| {
                let nudged = |by: f32| {
                    let mut copy = weights.clone();
                    copy[index] += by;
                    ranker.loss(&copy, &windows, &mut Layers::default())
                };
                (nudged(-0.002) - nudged(0.002)) / 0.004
            })
            .collect();

        let (mut scratch, mut gradient) = (Layers::default(), vec![0.0; weights.len()]);
        ranker.loss(&weights, &windows, &mut scratch);
        ranker.descend(&weights, &mut windows, &mut scratch, &mut gradient);
        assert_eq!(windows.centres.len(), 12, "pairs whose margin holds are dropped");
        for (slope, measured) in gradient.iter().zip(measured) {
            assert!((f64::from(*slope) - measured).abs() < 5e-3, "{slope} is not {measured}");
        }
    }
}
