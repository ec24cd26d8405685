//! The candidates for keywords: each run of up to three usable words, with how it occurs.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::class::MOST_WORDS;
use super::vocabulary::Role;
use super::words::Word;
use crate::error::Result;
use crate::text::keys::Keys;
use crate::text::{Traits, character};

/// A longer line is not taken for a title.
const LONGEST_TITLE: usize = 80;

/// One side of a phrase, over all of its occurrences.
#[derive(Clone, Copy, Default)]
pub struct Side {
    /// How often the neighbour there could be in no phrase, or was another than the time before.
    /// A phrase whose neighbour never changes is part of a longer one.
    pub changes: u32,
    latest: u32,
    /// The sum of the neighbours' weights.
    pub weight: f32,
}

impl Side {
    #[inline(always)]
    fn add(&mut self, neighbour: &Word, role: Role) {
        self.changes += u32::from(!neighbour.usable | (neighbour.id != self.latest));
        self.latest = neighbour.id;
        self.weight += f32::from(neighbour.entry.weights[role as usize]);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Phrase {
    key: u64,
    /// The index of the first word of its first occurrence.
    pub first: u32,
    pub count: u32,
    pub left: Side,
    pub right: Side,
    /// How many words it has.
    pub len: u8,
    /// Bit 0 is set if it ever starts a run of usable words, bit 1 if it ever ends one, and bit 2
    /// if it is ever a whole one.
    pub edges: u8,
    pub in_title: bool,
}

impl Phrase {
    /// Count an occurrence between these neighbours.
    #[inline(always)]
    fn add(&mut self, before: &Word, after: &Word, in_title: bool) {
        let (opens, closes) = (u8::from(!before.usable), u8::from(!after.usable));
        self.count += 1;
        self.left.add(before, Role::Before);
        self.right.add(after, Role::After);
        self.edges |= opens | closes << 1 | (opens & closes) << 2;
        self.in_title |= in_title;
    }

    #[inline]
    pub fn words(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.len)
    }

    /// Where it first occurs in the text.
    #[inline]
    pub fn span(&self, words: &[Word]) -> Range<usize> {
        words[self.first as usize].start as usize..words[self.words().end - 1].end as usize
    }
}

/// The parts of a text that tend to say what it is about.
#[derive(Clone, Default)]
pub struct Outline {
    /// A short first line or, failing that, a short last one, with no full stop after it.
    pub title: Range<usize>,
    /// Where the first sentence ends.
    pub lead: usize,
}

impl Outline {
    pub fn of(text: &[u32]) -> Self {
        let is_blank = |&code: &u32| Traits::of(code).is_space();
        let start = text.iter().position(|code| !is_blank(code)).unwrap_or(0);
        let end = text.iter().rposition(|code| !is_blank(code)).map_or(0, |last| last + 1);
        let is_stop = |&at: &usize| match character(text[at]) {
            '.' | '．' => text.get(at + 1).is_none_or(|&next| !Traits::of(next).is_alphanumeric()),
            other => matches!(other, '。' | '\n'),
        };
        let lead = (start..end).find(is_stop).unwrap_or(end);
        let title = if lead == end || text[lead] == u32::from('\n') {
            start..lead
        } else {
            (lead..end).rfind(is_stop).map_or(end, |stop| stop + 1)..end
        };
        Self { title: if title.len() <= LONGEST_TITLE { title } else { 0..0 }, lead }
    }
}

#[derive(Default)]
pub struct Phrases {
    /// The first `len` are in use: words first, then pairs, then triples, each kind in order of
    /// first occurrence. The rest is room.
    room: Vec<Phrase>,
    len: usize,
    /// A hash table of indices into `room`, counted from 1. Its seed is random, so that no text can
    /// be made to fill one part of it.
    slots: Vec<u32>,
    seed: foldhash::fast::RandomState,
    /// The words at which a run of each length starts, length after length.
    starts: Vec<u32>,
}

impl Phrases {
    #[inline]
    pub fn all(&self) -> &[Phrase] {
        &self.room[..self.len]
    }

    /// Count the phrases of up to `most` words and at least two characters. `observe` is told each
    /// occurrence: the index of its phrase, and those of its words.
    #[inline]
    pub fn count(
        &mut self,
        (words, keys): (&[Word], &Keys),
        title: &Range<usize>,
        most: usize,
        mut observe: impl FnMut(usize, Range<usize>),
    ) -> Result<()> {
        let ends = self.find_runs(words)?;
        self.make_room(ends[most])?;
        let (room, slots, seed) =
            (&mut self.room[..], &mut self.slots[..], self.seed.hash_one(0) | 1);
        let (mut count, last_slot) = (0, slots.len() - 1);
        for len in 1..=most {
            for first in self.starts[ends[len - 1]..ends[len]].iter().map(|&first| first as usize) {
                let [before, own @ .., after] = &words[first - 1..=first + len] else { continue };
                let span = own[0].start as usize..own[len - 1].end as usize;
                let key = keys.of(span.clone());
                // No branch could guess whether the phrase is new. So it is written down as new, and
                // that copy is overwritten if it is not.
                room[count] =
                    Phrase { key, first: first as u32, len: len as u8, ..Phrase::default() };
                let mut slot = (key.wrapping_mul(seed) >> 32) as usize & last_slot;
                let index = loop {
                    let index = select_unpredictable(
                        slots[slot] == 0,
                        count,
                        (slots[slot] as usize).wrapping_sub(1),
                    );
                    if room[index].key == key {
                        break index;
                    }
                    slot = (slot + 1) & last_slot;
                };
                slots[slot] = index as u32 + 1;
                count += usize::from(index == count);
                room[index].add(
                    before,
                    after,
                    (title.start <= span.start) & (span.start < title.end),
                );
                observe(index, first..first + len);
            }
        }
        self.len = count;
        Ok(())
    }

    /// Fill `starts`. Returns where those of each length end, from 0 on.
    #[inline]
    fn find_runs(&mut self, words: &[Word]) -> Result<[usize; MOST_WORDS + 1]> {
        grow(&mut self.starts, MOST_WORDS * words.len())?;
        let (starts, mut count, mut ends) = (&mut self.starts[..], 0, [0; MOST_WORDS + 1]);
        // As in `count`, each is written down, and overwritten if it is not wanted.
        for (first, word) in words.iter().enumerate() {
            starts[count] = first as u32;
            count += usize::from(word.usable & (word.end - word.start > 1));
        }
        ends[1] = count;
        for (first, pair) in words.windows(2).enumerate() {
            starts[count] = first as u32;
            count += usize::from(pair[0].usable & pair[1].usable);
        }
        ends[2] = count;
        for len in 3..=MOST_WORDS {
            for shorter in ends[len - 2]..ends[len - 1] {
                starts[count] = starts[shorter];
                count += usize::from(words[starts[shorter] as usize + len - 1].usable);
            }
            ends[len] = count;
        }
        Ok(ends)
    }

    /// The table is kept nearly empty, so that the search of it seldom takes a second step.
    #[inline]
    fn make_room(&mut self, occurrences: usize) -> Result<()> {
        const SMALL: usize = 1 << 12;
        let slots = (2 * occurrences + 14 * occurrences.min(SMALL)).next_power_of_two();
        self.slots.clear();
        grow(&mut self.slots, slots)?;
        grow(&mut self.room, occurrences)
    }
}

#[inline]
fn grow<T: Clone + Default>(values: &mut Vec<T>, len: usize) -> Result<()> {
    if values.len() < len {
        values.try_reserve(len - values.len())?;
        values.resize(len, T::default());
    }
    Ok(())
}
