//! Plain Rust: the reference for the other kernels, and the one that runs anywhere.

use std::array::from_fn;

use crate::kernel::simd::{LAST_SLOT, Simd, operations};

pub struct Scalar;

impl Simd for Scalar {
    const SHORTS: usize = 8;
    const FLOATS: usize = 4;
    const HAS_32_REGISTERS: bool = false;
    type Shorts = [i16; 8];
    type Sums = i32;
    type Floats = [f32; 4];

    operations! {
        fn load(from: *const i16) -> [i16; 8] { from.cast::<[i16; 8]>().read() }
        fn widen(from: *const i8) -> [i16; 8] { from.cast::<[i8; 8]>().read().map(i16::from) }
        fn store(to: *mut i16, values: [i16; 8]) { to.cast::<[i16; 8]>().write(values) }
        fn add(a: [i16; 8], b: [i16; 8]) -> [i16; 8] { from_fn(|i| a[i].wrapping_add(b[i])) }
        fn relu(values: [i16; 8]) -> [i16; 8] { values.map(|value| value.max(0)) }
        fn zero_sums() -> i32 { 0 }
        fn dot(sum: i32, a: [i16; 8], b: [i16; 8]) -> i32 {
            (0..8).fold(sum, |sum, i| sum.wrapping_add(i32::from(a[i]) * i32::from(b[i])))
        }
        fn totals(sums: [i32; 4]) -> [i32; 4] { sums }

        fn position(values: &[u16; 16], wanted: u16) -> usize {
            let equal = (0..16).fold(0, |bits, i| bits | u16::from(values[i] == wanted) << i);
            (equal | 1 << LAST_SLOT).trailing_zeros() as usize
        }

        fn splat(value: f32) -> [f32; 4] { [value; 4] }
        fn read(from: *const f32) -> [f32; 4] { from.cast::<[f32; 4]>().read() }
        fn write(to: *mut f32, values: [f32; 4]) { to.cast::<[f32; 4]>().write(values) }
        fn read_some(from: *const f32, count: usize) -> [f32; 4] {
            from_fn(|i| if i < count { *from.add(i) } else { 0.0 })
        }
        fn write_some(to: *mut f32, count: usize, values: [f32; 4]) {
            to.copy_from_nonoverlapping(values.as_ptr(), count)
        }
        fn fma(sum: [f32; 4], a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
            from_fn(|i| sum[i] + a[i] * b[i])
        }
        fn float_totals(sums: [[f32; 4]; 4]) -> [f32; 4] { sums.map(|lanes| lanes.iter().sum()) }
    }
}
