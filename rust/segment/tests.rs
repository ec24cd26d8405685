//! Pieces, patterns and the thresholds of user words.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::draft::{Draft, Piece};
use super::judge::{Judge, Verdict};
use super::tagging::Tags;
use super::user_words::{UserSearch, UserWords};
use super::*;
use crate::predict::Model;
use crate::rules::scan;
use crate::testing::{JOINT_MODEL, POS_MODEL, seeded};
use crate::text::code_points;

static MODELS: LazyLock<[Model; 2]> =
    LazyLock::new(|| [POS_MODEL, JOINT_MODEL].map(|bytes| Model::from_bytes(bytes).unwrap()));

fn cut<'t>(segmenter: &Segmenter, text: &'t str) -> Vec<&'t str> {
    segmenter.worker().cut(text).unwrap().map(|token| token.text()).collect()
}

/// Whether `entry` wins in 我们喜欢北京, which the model knows as three words, once the lattice says
/// that each of those is joined by `margin` nats.
fn wins(entry: &str, margin: f32) -> bool {
    let (predictor, text) = (&*MODELS[0].0, code_points("我们喜欢北京"));
    let (mut draft, mut words, mut search) = <(Draft, UserWords, UserSearch)>::default();
    predictor.encode(&text, &mut draft.ids);
    scan(&text, &mut draft.marks);
    predictor.score(&draft.ids, &draft.marks, &mut draft.lattice);
    predictor.set_join_margins(&[0.0, margin, -9.0, margin, -9.0, margin], &mut draft.lattice);
    draft.tokens.ends = vec![2, 4, 6];
    draft.tokens.tile();
    words.add(&code_points(entry), None, Rule::Prefer).unwrap();
    words.find(&text, &mut search);
    let (piece, mut verdict) = (Piece { text: &text, matched: &[] }, Verdict::default());
    let tags = &Tags::new(&predictor.stored);
    Judge { predictor, tags, words: &words, search: &search, piece, draft: &draft }
        .decide(&mut verdict);
    !verdict.winners.is_empty()
}

#[test]
fn a_new_word_overrides_known_ones_up_to_a_margin_that_grows_with_its_length() {
    // It cuts through two words, whose margins add up, and then through one.
    assert_eq!([wins("们喜", 1.9), wins("们喜", 2.1)], [true, false]);
    assert_eq!([wins("我们喜", 11.9), wins("我们喜", 12.1)], [true, false]);
    assert!(wins("们喜欢北", 100.0));
    assert!(wins("我们喜欢", 100.0), "it cuts through no word");
    assert!(!wins("喜", 0.1), "one Han character never cuts a word");
}

#[test]
fn a_pattern_gives_the_regex_crates_matches_however_long() {
    let mut segmenter = Segmenter::new(&MODELS[0]);
    segmenter.add_pattern(r#"\B"[^"]*"|"[^"]*""#).unwrap();
    let long = format!("\"{}\"", "北京".repeat(20_000));
    assert_eq!(cut(&segmenter, &format!("{long}的\"书\"")), [&long, "的", "\"书\""]);
}

#[test]
fn a_pattern_that_would_take_quadratic_time_is_refused_by_name() {
    let mut segmenter = Segmenter::new(&MODELS[0]);
    segmenter.add_pattern(".*[^a]|a").unwrap();
    let error = segmenter.worker().cut(&"a".repeat(100_000)).err().unwrap();
    assert!(error.to_string().contains("'.*[^a]|a' is over the limit"));
}

proptest! {
    #![proptest_config(seeded(24))]

    /// No rule joins across a line's end, so a long text must come out as its lines do.
    #[test]
    fn a_long_text_is_cut_as_its_lines_are(
        lines in prop::collection::vec("(我们|北京|书|，|a@b\\.cn|3\\.5|x-y|👍🏽| 的){1,300}", 20..40),
    ) {
        let segmenter = Segmenter::new(&MODELS[0]);
        let lines: Vec<_> = lines.iter().map(|line| format!("{}\n", line.trim())).collect();
        let apart: Vec<_> = lines.iter().flat_map(|line| cut(&segmenter, line)).collect();
        let whole = lines.concat();
        prop_assert_eq!(cut(&segmenter, &whole), apart);
    }

    #[test]
    fn text_with_no_natural_break_is_divided_between_its_tokens(
        unit in "[a-z]{1,9}(,|=|👍🏽)",
        long in 0..20_000_usize,
        model in 0..2_usize,
    ) {
        let (segmenter, word) = (Segmenter::new(&MODELS[model]), "x".repeat(long + 3));
        let side = cut(&segmenter, &unit).repeat(2000);
        let text = format!("{0}{word}={0}", unit.repeat(2000));
        prop_assert_eq!(cut(&segmenter, &text), [&side[..], &[&word, "="], &side].concat());
    }
}
