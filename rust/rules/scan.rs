//! The pass over a text that applies every rule, in time linear in its length.

use super::address::{address, ipv6};
use super::clusters;
use super::marks::{Gap, Marks, Shape};
use super::number::number;
use super::numeral::financial_numeral;
use super::reader::Reader;
use super::symbols::{join_runs, open_name_dot, open_sign};
use super::word::word;
use crate::kernel::{Mask, Sixteen, after_last, find_first};
use crate::text::Traits;

/// Replace `marks` by those of `text`.
pub fn scan(text: &[u32], marks: &mut Marks) {
    look_up_traits(text, marks);
    let mut seen = mark_by_neighbours(marks);
    if seen.is_unusual {
        seen = mark_unusual(text, marks);
    }
    if seen.repeats | seen.is_unsettled {
        let reader = &mut Reader::new(text, marks);
        if seen.repeats {
            join_runs(reader);
        }
        mark_shapes(reader);
    }
    (marks.gaps[0], marks.gaps[text.len()]) = (Gap::Cut, Gap::Cut);
}

#[inline]
fn look_up_traits(text: &[u32], marks: &mut Marks) {
    marks.gaps.scratch(text.len() + 1);
    marks.unsettled.scratch(text.len() + 1);
    marks.shapes.scratch(text.len());
    marks.lengths.scratch(text.len());
    marks.letters_after_han.clear();
    for (traits, &code) in marks.traits.scratch(text.len()).iter_mut().zip(text) {
        *traits = Traits::if_met(code);
    }
    marks.traits.pad_with(Traits::NONE);
}

/// What a text has, that takes more than [`mark_by_neighbours`].
struct Seen {
    /// A character that has not been met before, or that combines with others.
    is_unusual: bool,
    /// Two neighbours that may be a run of dots or dashes.
    repeats: bool,
    is_unsettled: bool,
}

/// What two neighbours settle between them. This is all that most Chinese and English need, and it
/// takes sixteen characters at a time.
#[inline]
fn mark_by_neighbours(Marks { traits, gaps, lengths, unsettled, .. }: &mut Marks) -> Seen {
    use Traits as T;
    let alone = |kinds: Sixteen| kinds.is(T::SYMBOL) | kinds.is(T::SPACE);
    let (mut unusual, mut repeats, mut any_open) = <(Mask, Mask, Mask)>::default();
    for first in (0..traits.len()).step_by(16) {
        let (left, right) = (Sixteen::load(traits, first), Sixteen::load(traits, first + 1));
        let (before, own) = (left.only(T::KIND), right.only(T::KIND));
        let (letters, digits) = (own.is(T::ASCII_LETTER), own.is(T::DIGIT));
        let goes_on = before.equals(own) & (letters | digits | own.is(T::SPACE));
        let apart = (alone(before) | alone(own)).choose(Gap::Cut, [Gap::Free; 16]);
        *gaps.chunk_mut(first + 1) = goes_on.choose(Gap::Join, apart);
        *lengths.chunk_mut(first) = [0; 16];

        // Letters are a word by themselves between signs that end words, and digits between spaces.
        let opens = letters & !alone(before) | digits & !before.is(T::SPACE);
        let closes = before.is(T::ASCII_LETTER) & !right.has(T::ENDS_WORDS)
            | before.is(T::DIGIT) & !own.is(T::SPACE);
        let open = (opens | closes) & !goes_on | right.has(T::NEEDS_RULE);
        *unsettled.chunk_mut(first + 1) = open.choose(true, [false; 16]);
        any_open = any_open | open;
        unusual = unusual | left.is(T::UNMET) | left.has(T::COMBINES);
        repeats = repeats | left.has(T::REPEATS) & right.has(T::REPEATS);
    }
    (gaps[0], unsettled[0]) = (Gap::Cut, traits.first().is_some_and(|own| own.has(T::NEEDS_RULE)));
    Seen {
        is_unusual: unusual.any(),
        repeats: repeats.any(),
        is_unsettled: any_open.any() | unsettled[0],
    }
}

/// Start again, with the traits of every character worked out, and glue the clusters.
#[inline(never)]
fn mark_unusual(text: &[u32], marks: &mut Marks) -> Seen {
    for (at, traits) in marks.traits.iter_mut().enumerate() {
        *traits = Traits::of(text[at]);
        if traits.is_digit() && clusters::has_keycap(text, at) {
            *traits = Traits::from_bits(Traits::SYMBOL);
        }
    }
    let seen = mark_by_neighbours(marks);
    clusters::glue(text, marks);
    seen
}

/// Run the recognisers on whatever is beside an unsettled gap, and is in no token yet.
fn mark_shapes(reader: &mut Reader) {
    let (mut done, mut from, len) = (0, 0, reader.text.len());
    let is_in_a_run =
        |traits: Traits| matches!(traits.kind(), Traits::ASCII_LETTER | Traits::DIGIT);
    loop {
        let gap = find_first(&reader.marks.unsettled, from..len, |gaps| gaps.is(true));
        if gap >= len {
            return;
        }
        let (mut start, before) = (gap, reader.traits(gap.wrapping_sub(1)));
        if gap > done && is_in_a_run(before) {
            let is_other = |traits: Sixteen| !traits.only(Traits::KIND).is(before.kind());
            start = after_last(&reader.marks.traits, done..gap, is_other);
        }
        let mut is_unsettled = true;
        while is_unsettled
            && (is_in_a_run(reader.traits(start)) || reader.traits(start).has(Traits::NEEDS_RULE))
        {
            let (end, shape) = token(reader, start);
            reader.marks.set_shape(start..end, shape);
            // What a token leaves of a run is looked at too.
            is_unsettled = reader.marks.unsettled[end] | reader.traits(end - 1).is_alphanumeric();
            (done, start) = (end, end);
        }
        from = start + 1;
    }
}

/// Mark the token that starts at `start`. Returns its end and its shape.
#[inline]
fn token(reader: &mut Reader, start: usize) -> (usize, Shape) {
    let kind = reader.traits(start).kind();
    if reader.marks.gaps[start] == Gap::Glue {
        return (start + 1, Shape::None);
    }
    if kind == Traits::DIGIT {
        open_sign(reader, start);
    }
    match kind {
        Traits::SPACE => return (reader.marks.end_of_kind(start, kind), Shape::Space),
        Traits::HAN | Traits::SYMBOL => return symbol(reader, start),
        _ => {}
    }
    if reader.ascii(start) != 0
        && let Some(end) = address(reader, start)
    {
        reader.isolate(start..end);
        return (end, Shape::Address);
    }
    if kind == Traits::DIGIT { number(reader, start) } else { (word(reader, start), Shape::Word) }
}

/// As [`token`], for what is no letter, digit or space.
fn symbol(reader: &mut Reader, start: usize) -> (usize, Shape) {
    let is_han = reader.traits(start).kind() == Traits::HAN;
    let recognised = match is_han {
        true => financial_numeral(reader, start).map(|end| (end, Shape::Number)),
        false if reader.starts_with(start, "::") => {
            ipv6(reader, start).map(|end| (end, Shape::Address))
        }
        false => None,
    };
    if let Some((end, shape)) = recognised {
        reader.isolate(start..end);
        return (end, shape);
    }
    // A cluster, or a run of dots.
    let end = reader.skip(start + 1, usize::MAX, |at| reader.marks.gaps[at] >= Gap::Join);
    if is_han {
        return (end, Shape::None);
    }
    if end > start + 1 {
        reader.isolate(start..end);
    } else if reader.traits(start).has(Traits::PUNCTUATION) {
        open_name_dot(reader, start);
    }
    (end, Shape::Symbol)
}
