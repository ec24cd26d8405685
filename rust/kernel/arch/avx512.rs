//! 512-bit vectors for x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use crate::kernel::simd::{Simd, operations};

pub struct Avx512;

impl Simd for Avx512 {
    const SHORTS: usize = 32;
    const FLOATS: usize = 16;
    const HAS_32_REGISTERS: bool = true;
    type Shorts = __m512i;
    type Sums = __m512i;
    type Floats = __m512;

    operations! {
        fn load(from: *const i16) -> __m512i { _mm512_loadu_si512(from.cast()) }
        fn widen(from: *const i8) -> __m512i {
            _mm512_cvtepi8_epi16(_mm256_loadu_si256(from.cast()))
        }
        fn store(to: *mut i16, values: __m512i) { _mm512_storeu_si512(to.cast(), values) }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
        fn relu(values: __m512i) -> __m512i { _mm512_max_epi16(values, _mm512_setzero_si512()) }
        fn zero_sums() -> __m512i { _mm512_setzero_si512() }
        fn dot(sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sums, _mm512_madd_epi16(a, b))
        }
        // Plainly: `sums.map(|vector| vector.iter().sum())`. Interleaving two vectors and adding
        // the halves does a step of both sums at once; two such steps leave each 128-bit lane with
        // one partial total of each vector, and the lanes are then added.
        fn totals(sums: [__m512i; 4]) -> [i32; 4] {
            let [a, b, c, d] = sums;
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let all = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let half =
                _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
            let high = _mm256_extracti128_si256::<1>(half);
            transmute::<__m128i, [i32; 4]>(_mm_add_epi32(_mm256_castsi256_si128(half), high))
        }

        fn position(values: &[u16; 16], wanted: u16) -> usize { Avx2::position(values, wanted) }

        fn splat(value: f32) -> __m512 { _mm512_set1_ps(value) }
        fn read(from: *const f32) -> __m512 { _mm512_loadu_ps(from) }
        fn write(to: *mut f32, values: __m512) { _mm512_storeu_ps(to, values) }
        fn read_some(from: *const f32, count: usize) -> __m512 {
            _mm512_maskz_loadu_ps(((1u32 << count) - 1) as u16, from)
        }
        fn write_some(to: *mut f32, count: usize, values: __m512) {
            _mm512_mask_storeu_ps(to, ((1u32 << count) - 1) as u16, values)
        }
        fn fma(sum: __m512, a: __m512, b: __m512) -> __m512 { _mm512_fmadd_ps(a, b, sum) }
        // As `totals`.
        fn float_totals(sums: [__m512; 4]) -> [f32; 4] {
            let [a, b, c, d] = sums;
            let ab = _mm512_add_ps(_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let cd = _mm512_add_ps(_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
            let all = _mm512_add_ps(_mm512_shuffle_ps::<0x44>(ab, cd), _mm512_shuffle_ps::<0xEE>(ab, cd));
            let [a, b, c, d] = transmute::<__m512, [__m128; 4]>(all);
            transmute::<__m128, [f32; 4]>(_mm_add_ps(_mm_add_ps(a, b), _mm_add_ps(c, d)))
        }
    }
}
