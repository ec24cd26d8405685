//! What starts with a digit: numbers, times, dates, versions and codes.

use std::ops::RangeInclusive;

use super::marks::{Gap, Shape};
use super::reader::Reader;
use super::word::{version_suffix, word};
use crate::text::class::is_han;

const ANY: usize = usize::MAX;

/// The end of up to `count` groups from `start`, each `separator` and then so many `digits`.
#[inline]
fn groups(
    reader: &Reader,
    start: usize,
    separator: char,
    digits: RangeInclusive<usize>,
    count: usize,
) -> usize {
    let mut end = start;
    for _ in 0..count {
        if reader.narrow(end) != separator {
            break;
        }
        let next = reader.skip_digits(end + 1);
        if !digits.contains(&(next - end - 1)) {
            break;
        }
        end = next;
    }
    end
}

/// The end of a clock time or a date in figures, whose first digits are `start..first`.
fn time(reader: &Reader, start: usize, first: usize) -> Option<usize> {
    match (reader.narrow(first), first - start) {
        (':', ..=2) => {
            let end = groups(reader, first, ':', 2..=2, 2);
            let has_seconds = end == first + 6;
            (end > first)
                .then(|| if has_seconds { groups(reader, end, '.', 1..=9, 1) } else { end })
        }
        (separator @ ('-' | '/'), 4) => {
            let month = groups(reader, first, separator, 1..=2, 1);
            let day = groups(reader, month, separator, 1..=2, 1);
            (day > month).then_some(day)
        }
        _ => None,
    }
}

/// The end of a whole number with its thousands, whose first digits are `start..first`.
fn thousands(reader: &Reader, start: usize, first: usize) -> usize {
    let mut end = first;
    // A full-width comma is a pause, not a separator.
    while first - start <= 3
        && reader.ascii(end) == b','
        && groups(reader, end, ',', 3..=3, 1) > end
    {
        end += 4;
    }
    end
}

/// The end of a version, or of an IPv4 address with its port or prefix length, if that is what
/// the number is whose whole part ends at `whole` and whose decimals end at `decimals`.
fn version(reader: &Reader, whole: usize, decimals: usize) -> Option<usize> {
    const STAGES: [&str; 7] = ["-alpha", "-beta", "-rc", "-dev", "-pre", "-snapshot", "rc"];
    let dotted = groups(reader, decimals, '.', 1..=ANY, ANY);
    let staged =
        || decimals > whole && STAGES.iter().any(|name| reader.starts_with(decimals, name));
    (dotted > decimals || staged()).then(|| {
        let has_port = reader.ascii(dotted) == b':';
        let port = if has_port { groups(reader, dotted, ':', 1..=5, 1) } else { dotted };
        version_suffix(reader, groups(reader, port, '/', 1..=2, 1))
    })
}

/// The end of a signed exponent at `at`, or `at`.
fn exponent(reader: &Reader, at: usize) -> usize {
    let signed =
        matches!(reader.narrow(at), 'e' | 'E') && matches!(reader.narrow(at + 1), '-' | '+');
    if signed && reader.traits(at + 2).is_digit() { reader.skip_digits(at + 2) } else { at }
}

/// Link a number that ends at `end` to the next, as in 1/3 and 010-1234. Leave it to the model whether
/// it goes on into a unit, or as 3∶0 and the 3·5 of older newspapers do.
fn open_what_follows(reader: &mut Reader, end: usize) {
    match reader.narrow(end) {
        '°' | '℃' | '℉' => reader.open(end),
        '/' | '-' if reader.ascii(end) != 0 && reader.traits(end + 1).is_digit() => {
            (end..=end + 1).for_each(|gap| reader.marks.raise(gap, Gap::Link));
        }
        '/' | '∶' | ':' | '·' | '-' if reader.traits(end + 1).is_digit() => {
            reader.open(end);
            reader.open(end + 1);
        }
        other if is_han(other.into()) || reader.traits(end).is_letter() => {}
        _ => reader.marks.raise(end, Gap::Cut),
    }
}

/// Mark what starts with the digit at `start`. Returns its end and its shape.
pub fn number(reader: &mut Reader, start: usize) -> (usize, Shape) {
    let first = reader.skip_digits(start);
    if let Some(end) = time(reader, start, first) {
        reader.isolate(start..end);
        return (end, Shape::Time);
    }
    let whole = thousands(reader, start, first);
    let decimals = groups(reader, whole, '.', 1..=ANY, 1);
    if let Some(end) = version(reader, whole, decimals) {
        reader.isolate(start..end);
        return (end, Shape::Number);
    }
    let end = exponent(reader, decimals);
    let unit = reader.skip(end, ANY, |at| reader.traits(at).is_letter());
    if unit > end && reader.traits(unit).is_digit() {
        // A code, such as 3fa85f64, rather than a number and its unit.
        let end = word(reader, start).max(reader.skip_alphanumerics(end));
        reader.isolate(start..end);
        return (end, Shape::Word);
    }
    let percent = matches!(reader.narrow(end), '%' | '‰');
    let end = end + usize::from(percent);
    reader.join(start..end);
    if !percent {
        open_what_follows(reader, end);
    }
    (end, Shape::Number)
}
