//! Tokens as positions in a text.

use std::ops::Range;

use crate::error::Result;

/// Each token's start and end in characters, and its tag if tags were asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans {
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
    pub tags: Vec<u16>,
}

impl Spans {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.starts.truncate(len);
        self.ends.truncate(len);
        self.tags.truncate(len);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.ends[index] as usize
    }

    /// The index of the token that has character `at`, among tokens that tile a text.
    #[inline]
    pub fn index_at(&self, at: usize) -> usize {
        self.ends.partition_point(|&end| end as usize <= at)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        self.starts.iter().zip(&self.ends).map(|(&start, &end)| start as usize..end as usize)
    }

    #[inline]
    pub fn push(&mut self, span: Range<usize>, tag: Option<u16>) {
        self.starts.push(span.start as u32);
        self.ends.push(span.end as u32);
        self.tags.extend(tag);
    }

    /// Make the starts those of tokens that tile a text.
    #[inline]
    pub fn tile(&mut self) {
        self.starts.clear();
        self.starts.reserve(self.ends.len());
        self.starts.push(0);
        self.starts.extend_from_slice(&self.ends[..self.ends.len() - 1]);
    }

    /// Append `other`, moved along by `offset`.
    #[inline]
    pub fn append(&mut self, other: &Self, offset: u32) -> Result<()> {
        for (to, from) in [(&mut self.starts, &other.starts), (&mut self.ends, &other.ends)] {
            to.try_reserve(from.len())?;
            to.extend(from.iter().map(|position| position + offset));
        }
        self.tags.try_reserve(other.tags.len())?;
        self.tags.extend_from_slice(&other.tags);
        Ok(())
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Range<usize>) -> bool) {
        self.retain_tagged(|span, _| keep(span));
    }

    /// As [`Self::retain`], with each token's tag, or 0 if there are none.
    #[inline]
    pub fn retain_tagged(&mut self, mut keep: impl FnMut(Range<usize>, u16) -> bool) {
        let Self { starts, ends, tags } = self;
        let (starts, mut count) = (&mut starts[..ends.len()], 0);
        // No branch could guess which are kept. So each is copied down, and overwritten if it is not: 5%
        // of a coarse `cut`.
        for index in 0..ends.len() {
            let (start, end, tag) = (starts[index], ends[index], tags.get(index).copied());
            (starts[count], ends[count]) = (start, end);
            tag.inspect(|&tag| tags[count] = tag);
            count += usize::from(keep(start as usize..end as usize, tag.unwrap_or(0)));
        }
        self.truncate(count);
    }

    /// Make the token that starts where span `index` does one with the token before, if they
    /// touch. In search mode, shorter words with the same start come before that token.
    pub fn merge_with_previous(&mut self, index: usize) {
        if (1..self.len()).contains(&index) && self.ends[index - 1] == self.starts[index] {
            let shorter = self.starts[index + 1..].iter().take_while(|&&s| s == self.starts[index]);
            let token = index + shorter.count();
            self.starts.remove(token);
            self.ends[index - 1] = self.ends.remove(token);
            if !self.tags.is_empty() {
                self.tags.remove(token);
            }
        }
    }
}
