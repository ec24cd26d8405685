//! 512-bit vectors for x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use super::probe::{CLASS, CONTINUES};
use super::{Candidate, Hit, Simd};

pub struct Avx512;

impl Simd for Avx512 {
    const SHORTS: usize = 32;
    const FLOATS: usize = 16;
    const ROOMY: bool = true;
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
        fn no_sums() -> __m512i { _mm512_setzero_si512() }
        fn dot(sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sums, _mm512_madd_epi16(a, b))
        }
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

        fn find(slots: &[u32; 8], mask: u32, print: u32) -> usize { Avx2::find(slots, mask, print) }


        fn sift(candidates: &mut [Candidate], hits: &mut [Hit]) -> (usize, usize) {
            let (len, candidates, hits) = (candidates.len(), candidates.as_mut_ptr(), hits.as_mut_ptr());
            let (class, continues) = (_mm512_set1_epi64(CLASS.into()), _mm512_set1_epi64(CONTINUES.into()));
            let (mut found, mut alive, mut first) = (0, 0, 0);
            // Both types are 64 bits with `at` in the upper half. Writes stay behind the reads.
            while first < len {
                let real = _bzhi_u32(0xFF, (len - first).min(8) as u32) as u8;
                let own = _mm512_maskz_loadu_epi64(real, candidates.add(first).cast());
                let slots = _mm512_maskz_loadu_epi64(real, hits.add(first).cast());
                let (words, longer) = (_mm512_test_epi64_mask(slots, class), _mm512_test_epi64_mask(slots, continues));
                let made = _mm512_mask_sub_epi32(own, 0x5555, _mm512_and_si512(slots, class), _mm512_set1_epi32(1));
                _mm512_mask_storeu_epi64(hits.add(found).cast(), real, _mm512_maskz_compress_epi64(words, made));
                _mm512_mask_storeu_epi64(candidates.add(alive).cast(), real, _mm512_maskz_compress_epi64(longer, own));
                found += words.count_ones() as usize;
                alive += longer.count_ones() as usize;
                first += 8;
            }
            (found, alive)
        }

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
