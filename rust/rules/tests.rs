use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::*;
use crate::testing::seeded;
use crate::text::code_points;

fn marks_of(text: &str) -> Marks {
    let mut marks = Marks::default();
    scan(&code_points(text), &mut marks);
    marks
}

/// The text with `|` at each cut and `?` at each gap that is left to the model.
fn drawn(text: &str) -> String {
    let gaps = marks_of(text).gaps;
    let sign = |at: usize| match gaps[at] {
        Gap::Cut if at > 0 => "|",
        Gap::Free => "?",
        _ => "",
    };
    text.chars().enumerate().map(|(at, character)| format!("{}{character}", sign(at))).collect()
}

#[test]
fn rules_settle_what_is_not_chinese() {
    assert_eq!(drawn("Hello,  it's a@b.cn (v1.2)"), "Hello|,|  |it's| |a@b.cn| |(|v1.2|)");
    assert_eq!(drawn("穿T恤花30元看Python书"), "穿?T?恤?花?30?元?看|Python|书");
}

#[test]
fn punctuation_stands_alone_but_for_runs_names_and_numbers() {
    assert_eq!(drawn("好~解...释。。。吧···呀—-！！"), "好|~|解|...|释|。。。|吧|···|呀|—|-|！|！");
    assert_eq!(drawn("马克·吐温说：-3℃，1/3，5·1"), "马?克?·?吐?温?说|：|-?3?℃|，|1/3|，|5?·?1");
}

#[test]
fn a_sign_between_numbers_is_never_cut_on_one_side_alone() {
    assert_eq!(
        drawn("138-0013-8000 3-5 9-10:30 1-2.0.0"),
        "138-0013-8000| |3-5| |9|-|10:30| |1|-|2.0.0"
    );
}

#[test]
fn raised_and_lowered_digits_belong_to_their_word() {
    assert_eq!(drawn("H₂O+x²"), "H₂O|+|x²");
}

#[test]
fn a_full_width_stop_joins_only_a_foreign_name() {
    assert_eq!(drawn("笑了．前儿"), "笑?了|．|前?儿");
    assert_eq!(drawn("馬克．吐溫．他说"), "馬?克．吐?溫|．|他?说");
}

#[test]
fn a_financial_numeral_needs_more_than_one_such_character() {
    assert_eq!(drawn("为贰万零陆佰元伍拾元"), "为|贰万零陆佰|元|伍拾|元");
    assert_eq!(drawn("队伍万岁收拾大陆"), "队?伍?万?岁?收?拾?大?陆");
}

#[test]
fn only_runs_with_a_free_gap_need_the_model() {
    let (marks, mut runs) = (marks_of("ab 北京 好 x上海"), Vec::new());
    marks.runs(false, &mut runs);
    assert_eq!(runs, [3..5, 8..11]);
    marks.runs(true, &mut runs);
    assert_eq!(runs, [0..2, 3..5, 6..7, 8..11]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn exactly_the_grapheme_clusters_are_glued(
        text in "[a1北，.#❤👨🏽🇧ᄀ가क\u{1161}\u{11A8}\u{94D}\u{301}\u{200D}\u{FE0F}\u{20E3}\u{600}]{0,20}",
    ) {
        let inside = text.graphemes(true).flat_map(|cluster| (0..cluster.chars().count()).map(|at| at > 0));
        let marks = marks_of(&text);
        prop_assert!(inside.zip(&*marks.gaps).all(|(inside, &gap)| inside == (gap == Gap::Glue)));
    }

    #[test]
    fn earlier_texts_leave_no_marks(first in "[a1北，. @:/-]{0,70}", text in "[a1北，. @:/-]{0,70}") {
        let (mut reused, fresh, len) = (marks_of(&first), marks_of(&text), text.chars().count());
        scan(&code_points(&text), &mut reused);
        prop_assert_eq!(&reused.gaps[..=len], &fresh.gaps[..=len]);
        let mut cuts = Vec::new();
        reused.push_cuts(1..len + 1, &mut cuts);
        let expected = (1..=len as u32).filter(|&at| fresh.gaps[at as usize] == Gap::Cut);
        prop_assert_eq!(cuts, expected.collect::<Vec<_>>());
    }
}
