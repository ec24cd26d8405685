//! Every kernel that this processor has against the scalar one, and that against the definition.

use fastrand::Rng;

use super::*;

fn floats(rng: &mut Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| rng.f32() * 2.0 - 1.0).collect()
}

fn assert_close(actual: &[f32], expected: &[f32], kernel: Kernel) {
    assert_eq!(actual.len(), expected.len());
    for (a, e) in actual.iter().zip(expected) {
        assert!((a - e).abs() <= 1e-4 * (1.0 + e.abs()), "{}: {a} is not {e}", kernel.name());
    }
}

#[test]
fn the_integer_network_gives_the_same_bits_on_every_kernel() {
    let mut rng = Rng::with_seed(1);
    for (width, window, groups, rows) in
        [(64, 5, 1, 4), (64, 5, 1, 5), (32, 5, 1, 4), (32, 5, 1, 5), (64, 1, 3, 6), (320, 7, 2, 4)]
    {
        let positions = 37;
        let table: Vec<i8> = (0..9 * window * width).map(|_| rng.i8(..)).collect();
        let entries: Vec<i8> = (0..3 * rows * width).map(|_| rng.i8(..)).collect();
        let bias: Vec<i16> = (0..width).map(|_| rng.i16(..)).collect();
        let weights: Vec<i16> = (0..groups * 4 * width).map(|_| rng.i16(..)).collect();
        let ids: Vec<u16> = (0..positions + window - 1).map(|_| rng.u16(..12)).collect();
        let hits: Vec<Hit> =
            (0..20).map(|_| Hit { at: rng.u32(..30), class: rng.u32(..3) }).collect();

        let mut units = bias.repeat(positions);
        for (i, unit) in units.iter_mut().enumerate() {
            for slot in 0..window {
                let id = usize::from(ids[i / width + slot]).min(8);
                let value = table[(id * window + slot) * width + i % width];
                *unit = unit.wrapping_add(value.into());
            }
        }
        for hit in &hits {
            for i in 0..rows * width {
                let unit = &mut units[hit.at as usize * width + i];
                *unit = unit.wrapping_add(entries[hit.class as usize * rows * width + i].into());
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

        for kernel in Kernel::available() {
            let mut actual = vec![0; positions * width];
            let mut scores = vec![[0; 4]; positions * groups];
            kernel.gather(&mut actual, &bias, &table, window, &ids);
            let row = |(slot, &id): (usize, &u16)| {
                ((usize::from(id).min(8) * window + slot) * width) as u32
            };
            let offsets: Vec<u32> =
                ids.windows(window).flat_map(|ids| ids.iter().enumerate().map(row)).collect();
            let mut summed = vec![0; actual.len()];
            kernel.sum_rows(&mut summed, &bias, &table, window, &offsets);
            assert_eq!(summed, actual, "{}", kernel.name());
            kernel.spread(&mut actual, width, &entries, rows * width, &hits);
            kernel.project(&actual, width, &weights, &vec![[7; 4]; groups], &mut scores);
            assert_eq!(actual, units, "{}", kernel.name());
            assert_eq!(scores.as_flattened(), expected, "{}", kernel.name());
        }
    }
}

#[test]
fn the_best_score_is_found_on_every_kernel() {
    for kernel in Kernel::available() {
        for winner in 0..45 {
            let mut scores: Vec<i32> = (0..48).map(|index| index * 1000 - 70_000).collect();
            scores[winner] += 50_000;
            assert_eq!(usize::from(kernel.best(scores.as_chunks().0)), winner);
        }
    }
}

#[test]
fn probes_find_what_was_inserted_on_every_kernel() {
    let class = |id: u16| id.is_multiple_of(3).then_some(id % 100);
    let words = (0..2999).filter_map(|id| Some((PrintTable::hash(&[id]), Some(class(id)?))));
    let prefixes = (0..2999).step_by(2).map(|id| (PrintTable::hash(&[id]), None));
    let entries: Vec<_> = words.chain(prefixes).collect();
    let ids: Vec<u16> = (0..2999).collect();
    for kernel in Kernel::available() {
        let mut table = PrintTable::with_capacities(&[10, entries.len()]);
        let mut pairs = [Candidate::default(); 77];
        kernel.aim_at_pairs(&table, 0, &ids, &mut pairs);
        assert!(pairs.iter().zip(0..).all(|(pair, at)| *pair
            == Candidate { hash: PrintTable::hash(&[at, at + 1]), at: at.into() }));
        kernel.insert(&mut table, 1, &entries);
        let mut candidates: Vec<_> = (0..2999).map(|at| Candidate { hash: 0, at }).collect();
        let mut hits = vec![Hit::default(); 2999];
        table.aim(1, &ids, &mut candidates);
        let (found, alive) = kernel.probe(&table, 1, &mut candidates, &mut hits);
        let expected: Vec<_> = (0..2999).step_by(3).map(|at| Hit { at, class: at % 100 }).collect();
        assert_eq!(hits[..found], expected, "{}", kernel.name());
        assert!(candidates[..alive].iter().map(|c| c.at).eq((0..2999).step_by(2)));
        assert_eq!(table.class(1, PrintTable::hash(&[303])), Some(3));
    }
}

#[test]
fn products_of_any_size_match_the_definition() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let (m, k, n) = (rng.usize(1..120), rng.usize(1..40), rng.usize(1..90));
        let (a, b, start) =
            (floats(&mut rng, m * k), floats(&mut rng, k * n), floats(&mut rng, m * n));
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
    let squashed = |kernel: Kernel| {
        let mut units: Vec<i16> = (-1600..1600).collect();
        kernel.squash(&mut units, &[0.01; 64], 2048.0);
        units
    };
    for (unit, x) in squashed(Kernel::SCALAR).into_iter().zip(-1600..) {
        assert!((f32::from(unit) - 2048.0 / (1.0 + (-0.01 * x as f32).exp())).abs() < 2.0);
    }
    assert!(
        Kernel::available().into_iter().all(|kernel| squashed(kernel) == squashed(Kernel::SCALAR))
    );
}

#[test]
fn updates_and_rounding_match_the_scalar_kernel() {
    let run = |kernel: Kernel| {
        let mut rng = Rng::with_seed(3);
        let (mut weights, mut gradient) = (floats(&mut rng, 150), vec![0.0; 150]);
        kernel.add_rows(&mut gradient, 2.0, &floats(&mut rng, 100), 50, &[(2, 0), (2, 1), (0, 1)]);
        let step = crate::adam::step(1, 5, 0.1, 0.01);
        crate::adam::Moments::new(150).ascend(kernel, step, &mut weights, &mut gradient);
        assert_eq!(gradient, [0.0; 150]);
        let mut bytes = vec![0; 192];
        kernel.quantise(&mut bytes, 64, &floats(&mut rng, 150), &[150.0; 50]);
        (weights, bytes)
    };
    let expected = run(Kernel::SCALAR);
    for kernel in Kernel::available() {
        let (weights, bytes) = run(kernel);
        assert_close(&weights, &expected.0, kernel);
        assert_eq!(bytes, expected.1);
    }
}
