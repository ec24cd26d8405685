//! The integer network against the f32 one.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::*;
use crate::kernel::Kernel;
use crate::model::StoredModel;
use crate::rules::{Marks, scan};
use crate::testing::{JOINT_MODEL, POS_MODEL, seeded};
use crate::text::code_points;

static PREDICTORS: LazyLock<Vec<Predictor>> = LazyLock::new(|| {
    let on_each_kernel = |bytes| {
        let stored = StoredModel::from_bytes(bytes).unwrap();
        Kernel::available().into_iter().map(move |k| Predictor::new(stored.clone(), k, false))
    };
    [POS_MODEL, JOINT_MODEL].into_iter().flat_map(on_each_kernel).collect()
});

proptest! {
    #![proptest_config(seeded(40))]

    /// Runs are long enough to span blocks, and each must be scored as if it stood alone.
    #[test]
    fn integer_scores_are_close_to_the_f32_ones(
        runs in prop::collection::vec("(我们|喜欢|北京|图书馆|的|看|书|𠮷){2,200}", 1..4),
    ) {
        let (text, mut marks) = (code_points(&runs.join(" ")), Marks::default());
        scan(&text, &mut marks);
        for predictor in PREDICTORS.iter() {
            let (stored, mut lattice) = (&predictor.stored, Lattice::default());
            predictor.score(&stored.vocabulary.encode(&runs.join(" ")), &marks, &mut lattice);
            let mut actual = lattice.scores.iter();
            for run in &runs {
                let expected = stored.exact_scores(Kernel::SCALAR, &stored.vocabulary.encode(run));
                let peak = expected.iter().fold(1_f32, |peak, score| peak.max(score.abs()));
                for (expected, &actual) in expected.iter().zip(&mut actual) {
                    let actual = actual as f32 / predictor.one();
                    prop_assert!((actual - expected).abs() < 0.03 * peak, "{actual} is not {expected}");
                }
                let separator = 2 * stored.tag_set().tags();
                actual.nth(separator - 1);
            }
        }
    }
}

impl Predictor {
    /// Overwrite the scores of one run, so that each character has this join margin.
    pub fn set_join_margins(&self, margins: &[f32], lattice: &mut Lattice) {
        for (scores, margin) in lattice.scores.as_chunks_mut().0.iter_mut().zip(margins) {
            let joined = (margin * self.one()) as i32;
            *scores = [joined, joined, 0, 0];
        }
    }
}
