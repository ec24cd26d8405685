//! Decoding and the partition function against an enumeration of every valid path.

use fastrand::Rng;

use super::*;

fn valid_paths(set: TagSet, len: usize) -> Vec<Vec<u16>> {
    let mut paths = vec![Vec::new()];
    for _ in 0..len {
        let longer = |path: &Vec<u16>| {
            let from = path.last().map(|&tag| usize::from(tag));
            let next = (0..set.tags()).filter(|&to| set.transition(from, to).is_some());
            next.map(|to| [&path[..], &[to as u16]].concat()).collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(longer).collect();
    }
    paths.retain(|path| usize::from(path[len - 1]) & ENDS != 0);
    paths
}

/// Random lattices: the tag set, the tag scores, the transitions and all valid paths.
fn lattices(spread: f32) -> impl Iterator<Item = (TagSet, Vec<f32>, Vec<f32>, Vec<Vec<u16>>)> {
    let mut rng = Rng::with_seed(7);
    (0..150).map(move |round| {
        let (set, len) = (TagSet { labels: 1 + round % 3 }, rng.usize(1..6));
        let mut draw = |count, spread| (0..count).map(|_| (rng.f32() - 0.5) * spread).collect();
        (
            set,
            draw(len * set.tags(), spread),
            draw(set.transitions(), if round % 2 == 0 { 4.0 } else { 0.0 }),
            valid_paths(set, len),
        )
    })
}

#[test]
fn a_sentence_has_one_valid_path_per_segmentation() {
    assert_eq!(valid_paths(TagSet { labels: 1 }, 6).len(), 32);
}

#[test]
fn viterbi_finds_the_best_valid_path() {
    for (set, scores, transitions, paths) in lattices(10.0) {
        let score = |path: &[u16]| set.path_score(&scores, &transitions, path);
        let best = paths.iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
        let mut path = Vec::new();
        Viterbi::default().decode(set, &scores, &transitions, &mut path);
        assert_eq!(&path, best);

        if set.labels == 1 {
            let whole =
                |values: &[f32]| values.iter().map(|v| (v * 1e6) as i32).collect::<Vec<_>>();
            let mut ends = vec![9];
            let decoder = Boundaries::new(&whole(&transitions));
            decoder.decode(whole(&scores).as_chunks().0, 10, &mut Trace::default(), &mut ends);
            let expected = (0..best.len()).filter(|&i| usize::from(best[i]) & ENDS != 0);
            assert!(ends.into_iter().eq([9].into_iter().chain(expected.map(|i| i as u32 + 11))));
        }
    }
}

#[test]
fn the_integer_decoders_agree_with_the_general_one_on_long_sentences() {
    let (set, mut rng) = (TagSet { labels: 1 }, Rng::with_seed(5));
    for len in 1..200 {
        // Sums of these are exact in f32, and seldom tie.
        let scores: Vec<i32> = (0..4 * len).map(|_| rng.i32(-40_000..40_000)).collect();
        let transitions: Vec<i32> =
            (0..set.transitions()).map(|_| rng.i32(-9000..9000) * (len % 2)).collect();
        let floats = |values: &[i32]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
        let (mut path, mut ends) = (Vec::new(), Vec::new());
        Viterbi::default().decode(set, &floats(&scores), &floats(&transitions), &mut path);
        Boundaries::new(&transitions).decode(
            scores.as_chunks().0,
            0,
            &mut Trace::default(),
            &mut ends,
        );
        assert!(
            ends.into_iter().eq((1..=len as u32).filter(|&end| path[end as usize - 1] % 2 == 1))
        );
    }
}

#[test]
fn viterbi_gives_a_valid_path_for_scores_that_are_not_numbers() {
    for (set, scores, transitions, paths) in lattices(f32::NAN) {
        let mut path = Vec::new();
        Viterbi::default().decode(set, &scores, &transitions, &mut path);
        assert!(paths.contains(&path));
    }
}

#[test]
fn the_partition_function_and_its_gradient_match_brute_force() {
    // The wide scores would overflow any sum of exponentials outside log space.
    for (set, scores, transitions, paths) in lattices(6.0).chain(lattices(2000.0)) {
        let totals: Vec<f64> =
            paths.iter().map(|p| set.path_score(&scores, &transitions, p)).collect();
        let top = totals.iter().copied().fold(f64::MIN, f64::max);
        let expected = top + totals.iter().map(|total| (total - top).exp()).sum::<f64>().ln();

        let (mut by_score, mut by_step) = (vec![0.0; scores.len()], vec![0.0; transitions.len()]);
        let actual = Likelihood::default().subtract_expectations(
            set,
            &scores,
            &transitions,
            &mut by_score,
            &mut by_step,
        );
        assert!((actual - expected).abs() < 1e-3, "{actual} is not {expected}");
        for (path, total) in paths.iter().zip(totals) {
            let chance = (total - expected).exp() as f32;
            for (i, step) in set.steps(path).enumerate() {
                by_step[step] += chance;
                by_score[i * set.tags() + usize::from(path[i])] += chance;
            }
        }
        assert!(by_score.iter().chain(&by_step).all(|rest| rest.abs() < 1e-3));
    }
}
