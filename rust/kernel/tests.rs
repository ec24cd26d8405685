//! Every kernel that this processor has against the definition, or against the scalar one.

use fastrand::Rng;
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn floats(rng: &mut Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| rng.f32() * 2.0 - 1.0).collect()
}

fn assert_close(actual: &[f32], expected: &[f32], kernel: Kernel) {
    assert_eq!(actual.len(), expected.len());
    for (a, e) in actual.iter().zip(expected) {
        assert!((a - e).abs() <= 1e-4 * (1.0 + e.abs()), "{}: {a} is not {e}", kernel.name());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_integer_network_matches_the_definition(
        width in prop::sample::select(vec![32, 64, 320]),
        window in prop::sample::select(vec![1, 5, 5, 7]),
        groups in 1..3_usize,
        reach in 4..7_usize,
        matched in prop::collection::vec(0..4_u16, 1..150),
        seed: u64,
    ) {
        let (mut rng, positions) = (Rng::with_seed(seed), matched.len() + reach);
        let rows: Vec<i8> = (0..9 * window * width).map(|_| rng.i8(..)).collect();
        let entries: Vec<i8> = (0..3 * reach * width).map(|_| rng.i8(..)).collect();
        let bias: Vec<i16> = (0..width).map(|_| rng.i16(..)).collect();
        let weights: Vec<i16> = (0..groups * 4 * width).map(|_| rng.i16(..)).collect();
        let ids: Vec<u16> = (0..positions + window - 1).map(|_| rng.u16(..12)).collect();
        let row = |(slot, &id): (usize, &u16)| (usize::from(id).min(8) * window + slot) * width;

        let mut units = bias.repeat(positions);
        for (i, unit) in units.iter_mut().enumerate() {
            for start in ids[i / width..][..window].iter().enumerate().map(row) {
                *unit = unit.wrapping_add(rows[start + i % width].into());
            }
        }
        for (at, &id) in matched.iter().enumerate().filter(|&(_, &id)| id > 0) {
            let entry = &entries[usize::from(id - 1) * reach * width..][..reach * width];
            for (unit, &value) in units[at * width..].iter_mut().zip(entry) {
                *unit = unit.wrapping_add(value.into());
            }
        }
        let dot = |own: &[i16], row: &[i16]| {
            let products = own.iter().zip(row).map(|(&u, &w)| i32::from(u.max(0)) * i32::from(w));
            products.fold(7, i32::wrapping_add)
        };
        let expected: Vec<i32> = units
            .chunks(width)
            .flat_map(|own| weights.chunks(width).map(move |row| dot(own, row)))
            .collect();

        let table = WindowRows { entries: &rows, window, last_id: 8 };
        for kernel in Kernel::available() {
            let mut actual = vec![0; positions * width];
            with_ops!(kernel, |ops| ops.sum_windows(&mut actual, &bias, table, &ids));
            let starts = ids.windows(window).flat_map(|ids| ids.iter().enumerate().map(row));
            let offsets: Vec<usize> = starts.collect();
            let mut summed = vec![0; actual.len()];
            for (own, offsets) in summed.chunks_mut(width).zip(offsets.chunks(window)) {
                with_ops!(kernel, |ops| ops.sum_rows(own, &bias, &rows, offsets.iter().copied()));
            }
            prop_assert_eq!(&summed, &actual, "{}", kernel.name());

            for (at, &id) in matched.iter().enumerate().filter(|&(_, &id)| id > 0) {
                let entry = &entries[usize::from(id - 1) * reach * width..][..reach * width];
                with_ops!(kernel, |ops| ops.add_rows(&mut actual[at * width..], entry));
            }
            prop_assert_eq!(&actual, &units, "{}", kernel.name());
            let mut scores = vec![[0; 4]; positions * groups];
            for (own, scores) in actual.chunks(width).zip(scores.chunks_mut(groups)) {
                with_ops!(kernel, |ops| ops.project(own, &weights, &vec![[7; 4]; groups], scores));
            }
            prop_assert_eq!(scores.as_flattened(), &expected, "{}", kernel.name());

            // With the carry of 3 first, outputs 0 and 1 stand for the two sides of a gap.
            let (sides, mut gaps) = ([&weights[..width], &weights[width..2 * width]], [[0; 4]; 1]);
            let carry = with_ops!(kernel, |ops| ops.project_gaps(&actual, sides, 7, 3, &mut gaps));
            let output = |at: usize, row: usize| expected[at * 4 * groups + row];
            let before = |at: usize| at.checked_sub(1).map_or(3, |at| output(at, 0).wrapping_sub(7));
            prop_assert_eq!(gaps[0], [0, 1, 2, 3].map(|at| before(at).wrapping_add(output(at, 1))));
            prop_assert_eq!(carry, before(4));
        }
    }

    #[test]
    fn sixteen_values_are_tested_as_each_would_be(values: [u8; 16], scores: [i32; 16]) {
        let bits = |test: &dyn Fn(usize) -> bool| (0..16).map(|i| u64::from(test(i)) << i).sum::<u64>();
        let sixteen = Sixteen::load(&Padded::from(&values[..]), 0);
        let mask = sixteen.only(3).is(1) | !sixteen.has(64);
        let passes = |i: usize| values[i] & 3 == 1 || values[i] & 64 == 0;
        prop_assert_eq!(mask.bits(), bits(&passes));
        prop_assert_eq!(mask.choose(7, values), std::array::from_fn(|i| if passes(i) { 7 } else { values[i] }));
        prop_assert_eq!(sixteen.within(48, 200).bits(), bits(&|i| (48..=200).contains(&values[i])));
        prop_assert_eq!(positive(&scores), bits(&|i| scores[i] > 0));
    }

    #[test]
    fn products_of_any_size_match_the_definition(
        (m, k, n) in (1..120_usize, 1..40_usize, 1..90_usize),
        seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let (a, b, start) = (floats(rng, m * k), floats(rng, k * n), floats(rng, m * n));
        let flip = |values: &[f32], rows: usize, columns: usize| -> Vec<f32> {
            (0..rows * columns).map(|i| values[i % rows * columns + i / rows]).collect()
        };
        let (flipped_a, flipped_b) = (flip(&a, m, k), flip(&b, k, n));
        let cell = |i: usize| (0..k).map(|j| a[i / n * k + j] * b[j * n + i % n]).sum::<f32>();
        let expected: Vec<f32> = (0..m * n).map(|i| start[i] + 0.5 * cell(i)).collect();
        for kernel in Kernel::available() {
            for (left, right) in [
                (Matrix::new(&a, k), Matrix::new(&b, n)),
                (Matrix::new(&flipped_a, m).transpose(), Matrix::new(&b, n)),
                (Matrix::new(&a, k), Matrix::new(&flipped_b, k).transpose()),
            ] {
                let mut sum = start.clone();
                kernel.multiply(&mut sum, 0.5, left, right);
                assert_close(&sum, &expected, kernel);
            }
        }
    }

    #[test]
    fn updates_and_rounding_match_the_scalar_kernel(seed: u64) {
        let run = |kernel: Kernel| {
            let rng = &mut Rng::with_seed(seed);
            let (mut weights, mut gradient) = (floats(rng, 150), vec![0.0; 150]);
            kernel.add_rows(&mut gradient, 2.0, &floats(rng, 100), 50, &[(2, 0), (2, 1), (0, 1)]);
            let step = AdamStep { rate: 0.1, shrink: 0.999, mean_decay: 0.9, square_decay: 0.99 };
            kernel.adam(step, &mut weights, &mut gradient, &mut [0.0; 150], &mut [0.0; 150]);
            assert_eq!(gradient, [0.0; 150]);
            let mut bytes = vec![0; 192];
            kernel.quantise(&mut bytes, 64, &floats(rng, 150), &[150.0; 50]);
            (weights, bytes)
        };
        let expected = run(Kernel::SCALAR);
        for kernel in Kernel::available() {
            let (weights, bytes) = run(kernel);
            assert_close(&weights, &expected.0, kernel);
            prop_assert_eq!(&bytes, &expected.1);
        }
    }
}

#[test]
fn a_full_bucket_overflows_into_the_next() {
    // These hashes all have the last bucket as their home, and the last of them is not inserted.
    let entries: Vec<_> =
        (2..42).map(|value| (u64::MAX << 32 | u64::from(value - 2) << 16, value)).collect();
    for kernel in Kernel::available() {
        let mut table = FingerprintTable::with_capacity(39);
        with_ops!(kernel, |ops| ops.insert(&mut table, &entries[..39], |_, value| value));
        let look_up =
            |&(hash, _): &(u64, u16)| with_ops!(kernel, |ops| ops.look_up(table.buckets(), hash));
        assert!(entries.iter().map(look_up).eq((2..41).chain([0])), "{}", kernel.name());
    }
}

#[test]
#[should_panic(expected = "checked_mul")]
fn a_product_whose_size_overflows_is_refused() {
    let side = 1 << (usize::BITS / 2);
    let (tall, wide) = (Matrix::new(&[], side).transpose(), Matrix::new(&[], side));
    Kernel::SCALAR.multiply(&mut [], 1.0, tall, wide);
}

#[test]
fn the_sigmoid_is_accurate_on_every_kernel() {
    let inputs: Vec<f32> = (-1000..1000).map(|i| i as f32 / 10.0).collect();
    let expected: Vec<f32> = inputs.iter().map(|x| 1.0 / (1.0 + (-x).exp())).collect();
    for kernel in Kernel::available() {
        let mut values = inputs.clone();
        kernel.sigmoid(&mut values);
        assert_close(&values, &expected, kernel);
    }
}

#[test]
fn the_integer_sigmoid_is_close_and_the_same_on_every_kernel() {
    let outputs = |kernel: Kernel| {
        let mut units: Vec<i16> = (-1600..1600).collect();
        kernel.integer_sigmoid(&mut units, &[0.01; 64], 2048.0);
        units
    };
    for (unit, x) in outputs(Kernel::SCALAR).into_iter().zip(-1600..) {
        assert!((f32::from(unit) - 2048.0 / (1.0 + (-0.01 * x as f32).exp())).abs() < 2.0);
    }
    assert!(Kernel::available().into_iter().all(|k| outputs(k) == outputs(Kernel::SCALAR)));
}
