//! What the rules have found in a text.

use std::ops::Range;

use crate::kernel::{Padded, Sixteen, after_last, find_first, push_positions};
use crate::text::Traits;

/// What is known of the gap before a character. A later variant overrides an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Gap {
    /// The model decides.
    #[default]
    Free,
    Cut,
    /// Joined, unless a user word or pattern ends here: the hyphen in `Python-based`.
    Link,
    /// Inside a word, number, address or pattern.
    Join,
    /// Inside a grapheme cluster.
    Glue,
}

impl From<Gap> for u8 {
    #[inline]
    fn from(gap: Gap) -> u8 {
        gap as u8
    }
}

/// The kinds of token whose tag follows from how they look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Shape {
    /// Any other token.
    #[default]
    None,
    Space,
    Symbol,
    /// Of letters, not of Han characters.
    Word,
    Address,
    Number,
    Time,
}

impl Shape {
    pub const COUNT: usize = Self::Time as usize + 1;
}

/// Each list has an item for each character, and those of gaps one for the end of the text too.
#[derive(Default)]
pub struct Marks {
    /// Padded with [`Traits::NONE`].
    pub(super) traits: Padded<Traits>,
    pub gaps: Padded<Gap>,
    /// The shape and the length of what a rule has recognised from here. The length is 0 where none has
    /// begun, and at most 255.
    pub(super) shapes: Padded<Shape>,
    pub(super) lengths: Padded<u8>,
    /// For the recognisers, each character if it is ASCII, and otherwise NUL, as the padding is.
    pub(super) ascii: Padded<u8>,
    /// Whether the recognisers must look at a gap.
    pub(super) unsettled: Padded<bool>,
    /// The words of one or two letters whose gap after a Han character is free.
    pub letters_after_han: Vec<Range<usize>>,
    /// Scratch space for finding grapheme clusters.
    pub(super) utf8: String,
}

/// Make `span` one token, as far as stronger marks at its edges allow.
#[inline]
pub fn isolate(gaps: &mut [Gap], span: Range<usize>) {
    for edge in [span.start, span.end] {
        if gaps[edge] < Gap::Join {
            gaps[edge] = Gap::Cut;
        }
    }
    join(gaps, span);
}

/// Forbid a cut inside `span`.
#[inline]
pub(super) fn join(gaps: &mut [Gap], span: Range<usize>) {
    let inside = gaps[span].get_mut(1..).unwrap_or_default();
    inside.iter_mut().for_each(|gap| *gap = if *gap == Gap::Glue { Gap::Glue } else { Gap::Join });
}

impl Marks {
    #[inline]
    pub fn traits(&self) -> &[Traits] {
        &self.traits
    }

    #[inline]
    pub(super) fn raise(&mut self, at: usize, gap: Gap) {
        self.gaps[at] = self.gaps[at].max(gap);
    }

    #[inline]
    pub(super) fn set_shape(&mut self, span: Range<usize>, shape: Shape) {
        self.shapes[span.start] = shape;
        self.lengths[span.start] = span.len().try_into().unwrap_or(u8::MAX);
    }

    /// The shape of a token that is exactly what a rule has recognised, or that needs no rule: a
    /// whole run of letters, digits or whitespace, or nothing but symbols.
    #[inline]
    pub fn shape_of(&self, token: Range<usize>) -> Shape {
        const BY_KIND: [Shape; 8] = {
            let mut shapes = [Shape::None; 8];
            shapes[Traits::ASCII_LETTER as usize] = Shape::Word;
            shapes[Traits::DIGIT as usize] = Shape::Number;
            shapes[Traits::SPACE as usize] = Shape::Space;
            shapes[Traits::SYMBOL as usize] = Shape::Symbol;
            shapes
        };
        let (kind, length) = (self.traits[token.start].kind(), self.lengths[token.start]);
        let len = token.end.wrapping_sub(token.start);
        let shape = BY_KIND[usize::from(kind)];
        // Han words and single symbols take turns unpredictably, so one test covers both: 6% of `tag`.
        let is_plain = (kind == Traits::HAN) | (kind == Traits::SYMBOL) & (len == 1);
        if is_plain & (length == 0) {
            return shape;
        }
        self.shape_if_exact(token, kind, shape)
    }

    #[inline]
    fn shape_if_exact(&self, token: Range<usize>, kind: u8, shape: Shape) -> Shape {
        let (len, length) = (token.len(), self.lengths[token.start]);
        if usize::from(length) == len.min(u8::MAX.into()) {
            return self.shapes[token.start];
        }
        let end = self.end_of_kind(token.start, kind);
        let fits = match kind {
            Traits::SYMBOL => end >= token.end,
            _ => length == 0 && end == token.end && self.gaps[token.start] < Gap::Join,
        };
        if fits { shape } else { Shape::None }
    }

    /// Whether a token is an address, an emoji or a like sign, and so in no name.
    #[inline]
    pub fn is_nameless(&self, token: Range<usize>) -> bool {
        match self.shape_of(token.clone()) {
            Shape::Symbol => !self.traits[token.start].has(Traits::PUNCTUATION),
            shape => shape == Shape::Address,
        }
    }

    #[inline]
    pub fn has_han(&self) -> bool {
        find_first(&self.traits, 0..self.traits.len(), |traits| {
            traits.only(Traits::KIND).is(Traits::HAN)
        }) < self.traits.len()
    }

    /// Whether these characters are all of one kind of [`Traits`].
    #[inline]
    pub fn is_all(&self, kind: u8, span: Range<usize>) -> bool {
        self.first_other(kind, span.clone()) == span.end
    }

    /// The first of these characters that is of another kind, or their end.
    #[inline]
    pub fn first_other(&self, kind: u8, span: Range<usize>) -> usize {
        find_first(&self.traits, span, |traits| !traits.only(Traits::KIND).is(kind))
    }

    /// The end of the characters of one kind of [`Traits`] from `start`.
    #[inline]
    pub(super) fn end_of_kind(&self, start: usize, kind: u8) -> usize {
        self.first_other(kind, start..self.traits.len().max(start))
    }

    /// Add what patterns have marked, which is `Cut` at a match's edges and `Join` inside.
    pub fn add_matches(&mut self, matched: &[Gap]) {
        for (gap, &new) in self.gaps.iter_mut().zip(matched) {
            *gap = if new == Gap::Cut && *gap == Gap::Link { new } else { new.max(*gap) };
        }
    }

    /// Replace `runs` by the stretches between whitespace that have a free gap inside or, with
    /// `settled_too`, by all of them.
    #[inline]
    pub fn runs(&self, settled_too: bool, runs: &mut Vec<Range<usize>>) {
        let spaces = |traits: Sixteen| traits.only(Traits::KIND).is(Traits::SPACE);
        let free = |gaps: Sixteen| gaps.is(Gap::Free);
        runs.clear();
        let mut done = 0;
        loop {
            let inside = match settled_too {
                true => find_first(&self.traits, done..self.traits.len(), |traits| !spaces(traits)),
                false => find_first(&self.gaps, done + 1..self.traits.len(), free),
            };
            if inside == self.traits.len() {
                return;
            }
            let start = after_last(&self.traits, done..inside, spaces);
            done = find_first(&self.traits, inside..self.traits.len(), spaces);
            runs.push(start..done);
        }
    }

    /// Append each position in `range` whose gap is cut.
    #[inline]
    pub fn push_cuts(&self, range: Range<usize>, ends: &mut Vec<u32>) {
        push_positions(range, |at| Sixteen::load(&self.gaps, at).is(Gap::Cut).bits(), ends);
    }
}
