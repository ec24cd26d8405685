//! A text's tokens, each with what the vocabulary says of it.

use std::ops::Range;

use super::vocabulary::{Entry, Vocabulary};
use crate::error::Result;
use crate::segment::Spans;
use crate::text::keys::Keys;

#[derive(Clone, Copy, Default)]
pub struct Word {
    pub start: u32,
    pub end: u32,
    pub entry: Entry,
    /// The low bits of its key, which are enough to tell neighbours apart.
    pub id: u32,
    /// Its tag, if tags were asked for.
    pub tag: u16,
    /// Whether it may be in a keyword.
    pub usable: bool,
}

impl Word {
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Replace `words` by the `own` among `tokens`, which tile `text`. An empty word that is not usable
/// is put at each end, so that every other has two neighbours.
#[inline]
pub fn look_up(
    vocabulary: &Vocabulary,
    (text, keys): (&[u32], &Keys),
    (tokens, own): (&Spans, Range<usize>),
    words: &mut Vec<Word>,
) -> Result<()> {
    words.clear();
    words.try_reserve(own.len() + 2)?;
    words.push(Word::default());
    let spans = tokens.starts[own.clone()].iter().zip(&tokens.ends[own.clone()]);
    spans
        .clone()
        .for_each(|(&start, &end)| vocabulary.prefetch(keys.of(start as usize..end as usize)));
    words.extend(spans.map(|(&start, &end)| {
        let span = start as usize..end as usize;
        let key = keys.of(span.clone());
        let entry = vocabulary.get(key).unwrap_or_else(|| vocabulary.unlisted(&text[span]));
        Word { start, end, entry, id: key as u32, tag: 0, usable: entry.class.is_content() }
    }));
    for (word, &tag) in words[1..].iter_mut().zip(tokens.tags.get(own).unwrap_or_default()) {
        word.tag = tag;
    }
    words.push(Word { start: text.len() as u32, end: text.len() as u32, ..Word::default() });
    Ok(())
}
