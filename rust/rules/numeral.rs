//! The numerals of cheques and contracts: 叁仟伍佰. Some of their characters have other uses, as in
//! 队伍, 大陆 and 收拾, so one alone proves nothing.

use super::reader::Reader;
use crate::text::class::{FINANCIAL_DIGITS, FINANCIAL_UNITS};

const ONLY_IN_NUMERALS: &str = "壹贰貳叁叄柒捌玖仟";
const CURRENCY: &str = "元圆圓角";

/// The end of the financial numeral that starts at `start`, if one does.
pub fn financial_numeral(reader: &Reader, start: usize) -> Option<usize> {
    let is = |at: usize, among: &str| among.contains(reader.raw(at));
    let goes_on = |at: usize| match is(at, FINANCIAL_DIGITS) {
        true => !is(at - 1, FINANCIAL_DIGITS),
        false => is(at, FINANCIAL_UNITS) || is(at, "零万萬亿億"),
    };
    if !is(start, FINANCIAL_DIGITS) && !is(start, FINANCIAL_UNITS) {
        return None;
    }
    // Nobody writes a longer sum, and the bound keeps a scan linear.
    let end = reader.skip(start + 1, 40, goes_on);
    let evidence = [
        end - start >= 2,
        end - start >= 4,
        is(end, CURRENCY),
        (start..end).any(|at| is(at, ONLY_IN_NUMERALS)),
    ];
    (evidence.into_iter().filter(|&holds| holds).count() >= 2).then_some(end)
}
