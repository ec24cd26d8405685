//! 128-bit vectors for AArch64.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::scalar::Scalar;
use crate::kernel::simd::{LAST_SLOT, Simd, operations};

pub struct Neon;

impl Simd for Neon {
    const SHORTS: usize = 8;
    const FLOATS: usize = 4;
    const HAS_32_REGISTERS: bool = true;
    type Shorts = int16x8_t;
    type Sums = int32x4_t;
    type Floats = float32x4_t;

    operations! {
        fn load(from: *const i16) -> int16x8_t { vld1q_s16(from) }
        fn widen(from: *const i8) -> int16x8_t { vmovl_s8(vld1_s8(from)) }
        fn store(to: *mut i16, values: int16x8_t) { vst1q_s16(to, values) }
        fn add(a: int16x8_t, b: int16x8_t) -> int16x8_t { vaddq_s16(a, b) }
        fn relu(values: int16x8_t) -> int16x8_t { vmaxq_s16(values, vdupq_n_s16(0)) }
        fn zero_sums() -> int32x4_t { vdupq_n_s32(0) }
        fn dot(sums: int32x4_t, a: int16x8_t, b: int16x8_t) -> int32x4_t {
            vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b)
        }
        // Plainly: `sums.map(|vector| vector.iter().sum())`, as two rounds of adding neighbours.
        fn totals(sums: [int32x4_t; 4]) -> [i32; 4] {
            let [a, b, c, d] = sums;
            transmute::<int32x4_t, [i32; 4]>(vpaddq_s32(vpaddq_s32(a, b), vpaddq_s32(c, d)))
        }

        // The 16 comparisons are narrowed to a byte each, and the first that is set is the answer.
        fn position(values: &[u16; 16], wanted: u16) -> usize {
            let low = vceqq_u16(vld1q_u16(values.as_ptr()), vdupq_n_u16(wanted));
            let high = vceqq_u16(vld1q_u16(values.as_ptr().add(8)), vdupq_n_u16(wanted));
            let bytes = vcombine_u8(vmovn_u16(low), vmovn_u16(high));
            (transmute::<uint8x16_t, u128>(bytes) | 1 << (8 * LAST_SLOT)).trailing_zeros() as usize / 8
        }

        fn splat(value: f32) -> float32x4_t { vdupq_n_f32(value) }
        fn read(from: *const f32) -> float32x4_t { vld1q_f32(from) }
        fn write(to: *mut f32, values: float32x4_t) { vst1q_f32(to, values) }
        fn read_some(from: *const f32, count: usize) -> float32x4_t {
            vld1q_f32(Scalar::read_some(from, count).as_ptr())
        }
        fn write_some(to: *mut f32, count: usize, values: float32x4_t) {
            Scalar::write_some(to, count, transmute::<float32x4_t, [f32; 4]>(values))
        }
        fn fma(sum: float32x4_t, a: float32x4_t, b: float32x4_t) -> float32x4_t {
            vfmaq_f32(sum, a, b)
        }
        fn float_totals(sums: [float32x4_t; 4]) -> [f32; 4] {
            let [a, b, c, d] = sums;
            transmute::<float32x4_t, [f32; 4]>(vpaddq_f32(vpaddq_f32(a, b), vpaddq_f32(c, d)))
        }
    }
}
