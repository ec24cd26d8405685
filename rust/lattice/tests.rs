//! Decoding and the partition function against an enumeration of every valid path.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::rules::Gap;
use crate::testing::seeded;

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

/// A tag set, tag scores within ±`bound`, and transitions, which are all 0 half of the time.
fn lattice(bound: f32) -> impl Strategy<Value = (TagSet, Vec<f32>, Vec<f32>)> {
    (1..4_usize, 1..6_usize).prop_flat_map(move |(labels, len)| {
        let set = TagSet { labels };
        let none = Just(vec![0.0; set.transitions()]);
        let transitions = prop_oneof![none, vec(-2_f32..2.0, set.transitions())];
        (Just(set), vec(-bound..bound, len * set.tags()), transitions)
    })
}

#[test]
fn a_sentence_has_one_valid_path_per_segmentation() {
    assert_eq!(valid_paths(TagSet { labels: 1 }, 6).len(), 32);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn viterbi_finds_the_best_valid_path((set, scores, transitions) in lattice(5.0)) {
        let score = |path: &[u16]| set.path_score(&scores, &transitions, path);
        let paths = valid_paths(set, scores.len() / set.tags());
        let best = paths.iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
        let mut path = Vec::new();
        Viterbi::default().decode(set, &scores, &transitions, &mut path);
        prop_assert_eq!(&path, best);

        Viterbi::default().decode(set, &vec![f32::NAN; scores.len()], &transitions, &mut path);
        prop_assert!(paths.contains(&path), "scores that are not numbers gave an invalid path");
    }

    /// Sums of these scores are exact in f32, and seldom tie.
    #[test]
    fn the_integer_decoders_agree_with_the_general_one(
        characters in vec((prop::array::uniform4(-40_000..40_000), 0..8_usize), 1..200),
        transitions in prop_oneof![Just(vec![0; 10]), vec(-9000..9000, 10)],
    ) {
        let gap = |draw: usize| [Gap::Cut, Gap::Link, Gap::Glue].get(draw).copied().unwrap_or_default();
        let (scores, gaps): (Vec<_>, Vec<_>) = characters.iter().map(|&(s, draw)| (s, gap(draw))).unzip();
        let floats = |values: &[i32]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
        let mut allowed = floats(scores.as_flattened());
        for (index, score) in allowed.iter_mut().enumerate().skip(4) {
            if gaps[index / 4] != Gap::Free && (gaps[index / 4] == Gap::Cut) != (index & STARTS != 0) {
                *score = f32::NEG_INFINITY;
            }
        }
        let (mut path, mut ends) = (Vec::new(), Vec::new());
        Viterbi::default().decode(TagSet { labels: 1 }, &allowed, &floats(&transitions), &mut path);
        BoundaryDecoder::new(&transitions).decode(&scores, &gaps, 10, &mut Trace::default(), &mut ends);
        let expected = (1..path.len()).filter(|&at| usize::from(path[at]) & STARTS != 0);
        prop_assert_eq!(ends, expected.map(|at| at as u32 + 10).collect::<Vec<_>>());
    }

    /// The wide scores would overflow any sum of exponentials outside log space.
    #[test]
    fn the_partition_function_and_its_gradient_match_brute_force(
        (set, scores, transitions) in prop_oneof![lattice(3.0), lattice(1000.0)],
    ) {
        let paths = valid_paths(set, scores.len() / set.tags());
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
            let probability = (total - expected).exp() as f32;
            for (i, step) in set.steps(path).enumerate() {
                by_step[step] += probability;
                by_score[i * set.tags() + usize::from(path[i])] += probability;
            }
        }
        assert!(by_score.iter().chain(&by_step).all(|rest| rest.abs() < 1e-3));
    }
}
