//! Loops over f32 values, which the compiler vectorises once for each instruction set.

use super::ops::{Kernel, Ops, with_ops};
use super::simd::Simd;

/// 1.5 × 2²³. Plainly, `(x + ROUND).to_bits() as i16` is `x.round_ties_even() as i16`: the sum has
/// no bits left for a fraction, so the integer is in the low bits of its mantissa. It vectorises.
const ROUND: f32 = 12_582_912.0;

/// The factors of one AdamW update, with the bias corrections folded into `rate`.
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub rate: f32,
    pub shrink: f32,
    pub mean_decay: f32,
    pub square_decay: f32,
}

impl Kernel {
    /// Equation 5, in place, to about six digits.
    pub fn sigmoid(self, values: &mut [f32]) {
        with_ops!(self, |_ops| for value in values {
            // Plainly: `1 / (1 + exp(-x))`, but a call of `exp` would not vectorise.
            // exp(-x) = 2^whole × exp(rest), with `rest` small enough for six terms of the series.
            let exponent = (-*value).clamp(-30.0, 30.0);
            let shifted = exponent * std::f32::consts::LOG2_E + ROUND;
            let rest = exponent - (shifted - ROUND) * std::f32::consts::LN_2;
            let tail = 1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0));
            let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * tail));
            let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
            *value = 1.0 / (1.0 + power * series);
        })
    }

    /// Replace each of rows of units by `one` times the sigmoid of the unit times its column's scale,
    /// to about three digits. Every kernel gives the same bits.
    pub fn integer_sigmoid(self, units: &mut [i16], scales: &[f32], one: f32) {
        with_ops!(self, |_ops| for own in units.chunks_exact_mut(scales.len()) {
            let half = one / 2.0;
            for (unit, scale) in own.iter_mut().zip(scales) {
                // sigmoid(x) = (1 + tanh(x / 2)) / 2.
                // A Padé approximant of tanh(x / 2), which reaches 1 at the bound.
                let x = (f32::from(*unit) * scale).clamp(-7.29, 7.29);
                let square = x * x;
                let tanh = x * (15120.0 + square * (420.0 + square))
                    / (30240.0 + square * (3360.0 + square * 30.0));
                *unit = (tanh * half + (half + ROUND)).to_bits() as i16;
            }
        })
    }

    /// For each pair `(to, from)`, add `scale` times that row of `source` to that row of `target`.
    pub fn add_rows(
        self,
        target: &mut [f32],
        scale: f32,
        source: &[f32],
        width: usize,
        pairs: &[(u32, u32)],
    ) {
        with_ops!(self, |ops| for &(to, from) in pairs {
            let (to, from) = (to as usize * width, from as usize * width);
            ops.add_scaled(&mut target[to..][..width], scale, &source[from..]);
        })
    }

    /// One AdamW step up the gradient, which is cleared.
    pub fn adam(
        self,
        step: AdamStep,
        weights: &mut [f32],
        gradient: &mut [f32],
        mean: &mut [f32],
        square: &mut [f32],
    ) {
        // Keeps the moments of unused rows from decaying into subnormal numbers, which are slow.
        const FLOOR: f32 = 1e-18;
        with_ops!(self, |_ops| {
            let AdamStep { rate, shrink, mean_decay, square_decay } = step;
            let moments = mean.iter_mut().zip(square);
            for ((weight, gradient), (mean, square)) in
                weights.iter_mut().zip(gradient).zip(moments)
            {
                let slope = std::mem::take(gradient) + FLOOR;
                *mean = *mean * mean_decay + slope * (1.0 - mean_decay);
                *square = *square * square_decay + slope * slope * (1.0 - square_decay) + FLOOR;
                *weight = *weight * shrink + rate * *mean / (square.sqrt() + 1e-4);
            }
        })
    }

    /// Round rows of `values`, each column times its scale, into rows of `width` bytes.
    pub fn quantise(self, bytes: &mut [i8], width: usize, values: &[f32], scales: &[f32]) {
        let rows = bytes.chunks_exact_mut(width).zip(values.chunks_exact(scales.len()));
        with_ops!(self, |_ops| for (bytes, values) in rows {
            for ((byte, value), scale) in bytes.iter_mut().zip(values).zip(scales) {
                *byte = ((value * scale).clamp(-127.0, 127.0) + ROUND).to_bits() as i8;
            }
        })
    }
}

impl<S: Simd> Ops<S> {
    /// `to += scale × from`.
    #[inline(always)]
    fn add_scaled(self, to: &mut [f32], scale: f32, from: &[f32]) {
        let (from, whole) = (&from[..to.len()], to.len() - to.len() % S::FLOATS);
        for lane in (0..whole).step_by(S::FLOATS) {
            // SAFETY: `lane` is a whole vector short of both, and `self` exists.
            unsafe {
                let (to, from) = (to.as_mut_ptr().add(lane), from.as_ptr().add(lane));
                S::write(to, S::fma(S::read(to), S::splat(scale), S::read(from)));
            }
        }
        to[whole..].iter_mut().zip(&from[whole..]).for_each(|(to, from)| *to += scale * from);
    }
}
