//! Loops over f32 values that the compiler vectorises by itself, once per instruction set.

// The type parameters only select the instruction set.
#![allow(clippy::extra_unused_type_parameters)]

use super::dispatch::{Kernel, dispatch};
use super::simd::Simd;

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
        // SAFETY: the loop is safe code.
        unsafe { sigmoid(self, values) }
    }

    /// Replace each of rows of units by `one` times the sigmoid of the unit times its column's scale,
    /// to about three digits. Every kernel gives the same bits.
    pub fn integer_sigmoid(self, units: &mut [i16], scales: &[f32], one: f32) {
        // SAFETY: the loop is safe code.
        unsafe { integer_sigmoid(self, units, scales, one) }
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
        // SAFETY: the loop slices each row with checks.
        unsafe { add_rows(self, target, scale, source, width, pairs) }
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
        // SAFETY: the loop is safe code.
        unsafe { adam(self, step, weights, gradient, mean, square) }
    }

    /// Round rows of `values`, each column times its scale, into rows of `width` bytes.
    pub fn quantise(self, bytes: &mut [i8], width: usize, values: &[f32], scales: &[f32]) {
        // SAFETY: the loop is safe code.
        unsafe { quantise(self, bytes, width, values, scales) }
    }
}

dispatch!(fn sigmoid(values: &mut [f32]) => sigmoid_loop);
dispatch!(fn integer_sigmoid(units: &mut [i16], scales: &[f32], one: f32) => integer_sigmoid_loop);
dispatch!(fn add_rows(
    target: &mut [f32], scale: f32, source: &[f32], width: usize, pairs: &[(u32, u32)],
) => add_rows_loop);
dispatch!(fn adam(
    step: AdamStep, weights: &mut [f32], gradient: &mut [f32], mean: &mut [f32], square: &mut [f32],
) => adam_loop);
dispatch!(fn quantise(
    bytes: &mut [i8], width: usize, values: &[f32], scales: &[f32],
) => quantise_loop);

/// 1.5 × 2²³. Plainly, `(x + ROUND).to_bits() as i16` is `x.round_ties_even() as i16`: the sum has
/// no bits left for a fraction, so the integer is in the low bits of its mantissa. It vectorises.
const ROUND: f32 = 12_582_912.0;

#[inline(always)]
fn sigmoid_loop<S: Simd>(values: &mut [f32]) {
    for value in values {
        // Plainly: `1 / (1 + exp(-x))`, but a call of `exp` would not vectorise.
        // exp(-x) = 2^whole × exp(rest), with `rest` small enough for six terms of the series.
        let exponent = (-*value).clamp(-30.0, 30.0);
        let shifted = exponent * std::f32::consts::LOG2_E + ROUND;
        let rest = exponent - (shifted - ROUND) * std::f32::consts::LN_2;
        let tail = 1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0));
        let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * tail));
        let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
        *value = 1.0 / (1.0 + power * series);
    }
}

#[inline(always)]
fn integer_sigmoid_loop<S: Simd>(units: &mut [i16], scales: &[f32], one: f32) {
    let half = one / 2.0;
    for own in units.chunks_exact_mut(scales.len()) {
        for (unit, scale) in own.iter_mut().zip(scales) {
            // sigmoid(x) = (1 + tanh(x / 2)) / 2.
            // A Padé approximant of tanh(x / 2), which reaches 1 at the bound.
            let x = f32::from(*unit) * scale;
            let x = if x > 7.29 { 7.29 } else { x };
            let x = if x < -7.29 { -7.29 } else { x };
            let square = x * x;
            let tanh = x * (15120.0 + square * (420.0 + square))
                / (30240.0 + square * (3360.0 + square * 30.0));
            *unit = (tanh * half + (half + ROUND)).to_bits() as i16;
        }
    }
}

/// # Safety
/// The processor has `S`.
#[inline(always)]
unsafe fn add_rows_loop<S: Simd>(
    target: &mut [f32],
    scale: f32,
    source: &[f32],
    width: usize,
    pairs: &[(u32, u32)],
) {
    for &(to, from) in pairs {
        let to = target[to as usize * width..][..width].as_mut_ptr();
        let from = source[from as usize * width..][..width].as_ptr();
        let whole = width - width % S::FLOATS;
        // SAFETY: both rows are `width` long: whole vectors, then what is left.
        unsafe {
            for lane in (0..whole).step_by(S::FLOATS) {
                let (to, from) = (to.add(lane), from.add(lane));
                S::write(to, S::fma(S::read(to), S::splat(scale), S::read(from)));
            }
            for lane in whole..width {
                *to.add(lane) += scale * *from.add(lane);
            }
        }
    }
}

#[inline(always)]
fn adam_loop<S: Simd>(
    step: AdamStep,
    weights: &mut [f32],
    gradient: &mut [f32],
    mean: &mut [f32],
    square: &mut [f32],
) {
    // Keeps the moments of unused rows from decaying into subnormal numbers, which are slow.
    const FLOOR: f32 = 1e-18;
    for ((weight, gradient), (mean, square)) in
        weights.iter_mut().zip(gradient).zip(mean.iter_mut().zip(square))
    {
        let slope = std::mem::take(gradient) + FLOOR;
        *mean = *mean * step.mean_decay + slope * (1.0 - step.mean_decay);
        *square = *square * step.square_decay + slope * slope * (1.0 - step.square_decay) + FLOOR;
        *weight = *weight * step.shrink + step.rate * *mean / (square.sqrt() + 1e-4);
    }
}

#[inline(always)]
fn quantise_loop<S: Simd>(bytes: &mut [i8], width: usize, values: &[f32], scales: &[f32]) {
    for (bytes, values) in bytes.chunks_exact_mut(width).zip(values.chunks_exact(scales.len())) {
        for ((byte, value), scale) in bytes.iter_mut().zip(values).zip(scales) {
            *byte = ((value * scale).clamp(-127.0, 127.0) + ROUND).to_bits() as i8;
        }
    }
}
