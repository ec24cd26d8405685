//! 256-bit vectors for x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::kernel::simd::{LAST_SLOT, Simd, operations};

pub struct Avx2;

/// Eight values read from index `8 - count` are a mask of the first `count` lanes.
static MASKS: [i32; 16] = [-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0];

impl Simd for Avx2 {
    const SHORTS: usize = 16;
    const FLOATS: usize = 8;
    const HAS_32_REGISTERS: bool = false;
    type Shorts = __m256i;
    type Sums = __m256i;
    type Floats = __m256;

    operations! {
        fn load(from: *const i16) -> __m256i { _mm256_loadu_si256(from.cast()) }
        fn widen(from: *const i8) -> __m256i { _mm256_cvtepi8_epi16(_mm_loadu_si128(from.cast())) }
        fn store(to: *mut i16, values: __m256i) { _mm256_storeu_si256(to.cast(), values) }
        fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi16(a, b) }
        fn relu(values: __m256i) -> __m256i { _mm256_max_epi16(values, _mm256_setzero_si256()) }
        fn zero_sums() -> __m256i { _mm256_setzero_si256() }
        fn dot(sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
        }
        // Plainly: `sums.map(|vector| vector.iter().sum())`. Interleaving two vectors and adding
        // the halves does a step of both sums at once; two such steps leave each 128-bit lane with
        // one partial total of each vector, and the lanes are then added.
        fn totals(sums: [__m256i; 4]) -> [i32; 4] {
            let [a, b, c, d] = sums;
            let ab = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let cd = _mm256_add_epi32(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let all = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
            let high = _mm256_extracti128_si256::<1>(all);
            transmute::<__m128i, [i32; 4]>(_mm_add_epi32(_mm256_castsi256_si128(all), high))
        }

        // All 16 are compared at once, to two bits each.
        fn position(values: &[u16; 16], wanted: u16) -> usize {
            let values = _mm256_loadu_si256(values.as_ptr().cast());
            let equal = _mm256_cmpeq_epi16(values, _mm256_set1_epi16(wanted as i16));
            (_mm256_movemask_epi8(equal) | 1 << (2 * LAST_SLOT)).trailing_zeros() as usize / 2
        }

        fn splat(value: f32) -> __m256 { _mm256_set1_ps(value) }
        fn read(from: *const f32) -> __m256 { _mm256_loadu_ps(from) }
        fn write(to: *mut f32, values: __m256) { _mm256_storeu_ps(to, values) }
        fn read_some(from: *const f32, count: usize) -> __m256 {
            _mm256_maskload_ps(from, _mm256_loadu_si256(MASKS.as_ptr().add(8 - count).cast()))
        }
        fn write_some(to: *mut f32, count: usize, values: __m256) {
            let mask = _mm256_loadu_si256(MASKS.as_ptr().add(8 - count).cast());
            _mm256_maskstore_ps(to, mask, values)
        }
        fn fma(sum: __m256, a: __m256, b: __m256) -> __m256 { _mm256_fmadd_ps(a, b, sum) }
        // As `totals`, with horizontal adds for the interleaving.
        fn float_totals(sums: [__m256; 4]) -> [f32; 4] {
            let [a, b, c, d] = sums;
            let all = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
            let high = _mm256_extractf128_ps::<1>(all);
            transmute::<__m128, [f32; 4]>(_mm_add_ps(_mm256_castps256_ps128(all), high))
        }
    }
}
