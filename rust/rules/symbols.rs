//! Punctuation and other symbols. Each is a token by itself, but for the cases here and for those
//! that are part of an address, a number or a word.

use super::marks::{Gap, Shape};
use super::reader::Reader;
use crate::text::Traits;
use crate::text::class::is_han;

/// Make one token of each run of the same dot or dash: `...`, `——`.
pub fn join_runs(reader: &mut Reader) {
    let mut start = 0;
    for run in reader.text.chunk_by(|a, b| a == b) {
        let span = start..start + run.len();
        if run.len() > 1 && reader.traits(start).has(Traits::REPEATS) {
            reader.join(span.clone());
            reader.marks.set_shape(span.clone(), Shape::Symbol);
        }
        start = span.end;
    }
}

/// Leave it to the model whether a dot between Han characters is that of a name such as 马克·吐温.
pub fn open_name_dot(reader: &mut Reader, at: usize) {
    let han = |at: usize| reader.text.get(at).is_some_and(|&code| is_han(code));
    if reader.raw(at) != ':' && han(at.wrapping_sub(1)) && han(at + 1) {
        reader.open(at);
        reader.open(at + 1);
    }
}

/// Leave it to the model whether a sign belongs to the number at `start`, as in -12℃.
#[inline]
pub fn open_sign(reader: &mut Reader, start: usize) {
    let sign = start.wrapping_sub(1);
    if matches!(reader.narrow(sign), '-' | '+' | '±' | '—' | '−')
        && reader.marks.gaps[sign] == Gap::Cut
        && !reader.traits(sign.wrapping_sub(1)).is_alphanumeric()
    {
        reader.open(start);
    }
}
