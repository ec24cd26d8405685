//! The pass over a text that applies every rule, in time linear in its length.

use super::address::{address, ipv6};
use super::clusters;
use super::marks::{Gap, Marks, Shape};
use super::number::number;
use super::numeral::financial_numeral;
use super::reader::Reader;
use super::symbols::{join_runs, open_name_dot, open_sign};
use super::word::{cut_around, word};
use crate::kernel::{Eight, find_first};
use crate::text::Traits;
use crate::text::class::is_han;

const CHUNK: usize = 16;

/// Replace `marks` by those of `text`.
pub fn scan(text: &[u32], marks: &mut Marks) {
    let flags = look_up_traits(text, marks);
    let has_clusters = flags.has(Traits::COMBINES);
    if has_clusters {
        for at in (0..text.len()).filter(|&at| clusters::has_keycap(text, at)) {
            if marks.traits[at].is_digit() {
                marks.traits[at] = Traits::from_bits(Traits::SYMBOL);
            }
        }
    }
    mark_by_neighbours(marks);
    if has_clusters {
        clusters::glue(text, marks);
    }
    let reader = &mut Reader { text, marks };
    if flags.has(Traits::REPEATS) {
        join_runs(reader);
    }
    if flags.has(Traits::NEEDS_RULE) {
        mark_shapes(reader);
    }
    (marks.gaps[0], marks.gaps[text.len()]) = (Gap::Cut, Gap::Cut);
}

/// Returns every flag that some character has, but `REPEATS` only if two neighbours have it.
#[inline]
fn look_up_traits(text: &[u32], marks: &mut Marks) -> Traits {
    marks.len = text.len();
    let room = text.len() + 1 + Marks::PADDING;
    if marks.traits.len() < room {
        marks.traits.resize(room, Traits::default());
        marks.gaps.resize(room, Gap::Free);
        marks.shapes.resize(room, Shape::None);
        marks.lengths.resize(room, 0);
    }
    marks.letters_after_han.clear();
    for (traits, &code) in marks.traits.iter_mut().zip(text) {
        *traits = Traits::if_met(code);
    }
    *chunk(&mut marks.traits, text.len()) = [Traits::NONE; CHUNK];
    *chunk(&mut marks.traits, text.len() + CHUNK) = [Traits::NONE; CHUNK];
    let (mut flags, mut first) = ([0; CHUNK], 0);
    while first < text.len() {
        if chunk(&mut marks.traits, first)
            .iter()
            .fold(false, |any, &own| any | (own == Traits::UNMET))
        {
            meet(&text[first..], &mut marks.traits[first..][..CHUNK + 1]);
        }
        let own = chunk(&mut marks.traits, first).map(u8::from);
        let next = chunk(&mut marks.traits, first + 1).map(u8::from);
        // One that has not been met may repeat too.
        let repeats = |i: usize| if next[i] == 0 { u8::MAX } else { next[i] | !Traits::REPEATS };
        flags = std::array::from_fn(|i| flags[i] | own[i] & repeats(i));
        first += CHUNK;
    }
    Traits::from_bits(flags.into_iter().fold(0, |all, flags| all | flags))
}

#[cold]
fn meet(text: &[u32], traits: &mut [Traits]) {
    traits.iter_mut().zip(text).for_each(|(traits, &code)| *traits = Traits::of(code));
}

#[inline(always)]
fn chunk<T>(values: &mut [T], at: usize) -> &mut [T; CHUNK] {
    (&mut values[at..at + CHUNK]).try_into().expect("it is a chunk")
}

/// What two neighbours settle between them. This is all that most Chinese text needs, and with no
/// branch, the loop takes a chunk of characters at a time.
#[inline]
fn mark_by_neighbours(marks: &mut Marks) {
    for first in (0..marks.len).step_by(CHUNK) {
        let own = chunk(&mut marks.traits, first).map(Traits::kind);
        let next = chunk(&mut marks.traits, first + 1).map(Traits::kind);
        let alone = |kind: u8| (kind == Traits::SYMBOL) | (kind == Traits::SPACE);
        let in_runs = |kind: u8| {
            (kind == Traits::ASCII_LETTER) | (kind == Traits::DIGIT) | (kind == Traits::SPACE)
        };
        *chunk(&mut marks.gaps, first + 1) = std::array::from_fn(|i| {
            let apart = if alone(own[i]) | alone(next[i]) { Gap::Cut } else { Gap::Free };
            if (own[i] == next[i]) & in_runs(own[i]) { Gap::Join } else { apart }
        });
        *chunk(&mut marks.shapes, first) =
            own.map(|kind| if kind == Traits::SYMBOL { Shape::Symbol } else { Shape::None });
        *chunk(&mut marks.lengths, first) = [1; CHUNK];
    }
    marks.gaps[0] = Gap::Cut;
}

/// Run the recognisers from each character that needs a rule and is in no token yet.
fn mark_shapes(reader: &mut Reader) {
    let (mut start, len) = (0, reader.text.len());
    loop {
        let needs_rule = |eight: Eight| !eight.matching(Traits::NEEDS_RULE, 0);
        start = find_first(&reader.marks.traits, start..len, needs_rule);
        if start == len {
            return;
        }
        let (end, shape) = token(reader, start);
        reader.marks.set_shape(start..end, shape);
        start = end;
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
    if !matches!(kind, Traits::ASCII_LETTER | Traits::DIGIT | Traits::SPACE | Traits::OTHER_LETTER)
    {
        return symbol(reader, start);
    }
    // Most tokens are a run of one kind, which is joined already, and then a space or a Han
    // character. They need no recogniser.
    let end = reader.skip_kind(start, kind);
    if kind == Traits::SPACE {
        return (end, Shape::Space);
    }
    if kind != Traits::OTHER_LETTER && nothing_goes_on(reader, end) {
        if kind == Traits::DIGIT {
            return (end, Shape::Number);
        }
        cut_around(reader, start, end);
        return (end, Shape::Word);
    }
    if reader.ascii(start) != 0
        && let Some(end) = address(reader, start)
    {
        reader.isolate(start..end);
        return (end, Shape::Address);
    }
    if kind == Traits::DIGIT { number(reader, start) } else { (word(reader, start), Shape::Word) }
}

/// Whether no shape can take in the character at `at`, which follows a letter or digit.
#[inline]
fn nothing_goes_on(reader: &Reader, at: usize) -> bool {
    match reader.text.get(at) {
        None | Some(0x20) => true,
        Some(&code) => {
            matches!(reader.ascii(at), b'"' | b'(' | b')' | b'=' | b'[' | b']' | b';' | b'?' | b'!')
                || reader.ascii(at) == b',' && !reader.traits(at + 1).is_digit()
                || is_han(code)
        }
    }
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
