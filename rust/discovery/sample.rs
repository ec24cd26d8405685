//! As much of a corpus as is held in memory: all of it, or an even share.

use crate::text::class::is_han;

/// In characters, which is 50 MB of Chinese. Discovery takes about 20 bytes for each.
const MOST_HELD: usize = 1 << 24;
/// A block ends at the first character past this that is in no word, or else at twice this.
const BLOCK: usize = 1 << 12;
pub const LINE_FEED: u32 = '\n' as u32;

/// Every `stride`th block of the texts, with a line feed after each text.
pub struct Sample {
    blocks: Vec<Vec<u32>>,
    /// The block that is being filled, and how many came before it.
    open: Vec<u32>,
    closed: usize,
    pub(super) stride: usize,
    most_blocks: usize,
}

impl Default for Sample {
    fn default() -> Self {
        let most_blocks = MOST_HELD / BLOCK;
        Self { blocks: Vec::new(), open: Vec::new(), closed: 0, stride: 1, most_blocks }
    }
}

impl Sample {
    /// Texts give the same sample one by one as they do as the lines of one.
    pub fn add(&mut self, text: impl IntoIterator<Item = u32>) {
        for code in text.into_iter().chain([LINE_FEED]) {
            if code != LINE_FEED || self.open.last().is_some_and(|&last| last != LINE_FEED) {
                self.open.push(code);
            }
            if self.open.len() >= BLOCK && !is_han(code) || self.open.len() == 2 * BLOCK {
                self.close_block();
            }
        }
    }

    fn close_block(&mut self) {
        if self.closed.is_multiple_of(self.stride) {
            self.blocks.push(self.open.clone());
        }
        self.open.clear();
        self.closed += 1;
        if self.blocks.len() > self.most_blocks {
            self.blocks = self.blocks.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum::<usize>() + self.open.len()
    }

    pub(super) fn into_blocks(mut self) -> Vec<Vec<u32>> {
        self.blocks.push(self.open);
        self.blocks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_corpus_is_sampled_evenly() {
        let mut sample = Sample { most_blocks: 8, ..Sample::default() };
        (0..50).for_each(|index| sample.add([0x4E00 + index; BLOCK]));
        assert_eq!(sample.stride, 8);
        let blocks = sample.into_blocks();
        let kept: Vec<_> =
            blocks.iter().filter_map(|block| Some(block.first()? - 0x4E00)).collect();
        assert_eq!(kept, [0, 8, 16, 24, 32, 40, 48]);
    }
}
