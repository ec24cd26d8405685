//! The commands: blocks of a file in, the bytes of some format out.

use std::cell::RefCell;

use super::cutter::{Cutter, Streaming};
use super::huge::{HUGE_TEXT, segment_huge};
use super::keywords::KeywordTask;
use super::pipeline::{Host, Next, Pipeline};
use super::task::BatchTask;
use crate::error::{Error, Result};
use crate::segment::Scratch;

/// Files are read in much smaller blocks than this, so a larger one holds a huge line.
const HUGE_BLOCK: usize = 4 * HUGE_TEXT;
const BYTES_PER_CHARACTER: usize = 3;

/// Whole lines, or whole rows of a table, in UTF-8.
pub struct Block {
    pub bytes: Box<dyn AsRef<[u8]> + Send>,
    pub first_line: u64,
}

impl Block {
    pub fn into_job(self) -> Next<Self> {
        let size = (*self.bytes).as_ref().len() / BYTES_PER_CHARACTER;
        Next::Job(self, size)
    }
}

pub trait Format: Sync {
    /// Append the output for a block whose first line has the number `first_line`.
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()>;
}

/// Segment the blocks that `next` gives, and `write` each one's output in order.
pub fn segment_blocks(
    pipeline: Pipeline<impl Host>,
    task: BatchTask,
    keywords: Option<KeywordTask>,
    format: &dyn Format,
    next: &mut dyn FnMut() -> Result<Next<Block>>,
    write: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    task.segmenter.check(task.request)?;
    let render = |block: &Block, streaming: Option<Streaming>| -> Result<Vec<u8>> {
        let text = simdutf8::basic::from_utf8((*block.bytes).as_ref())
            .map_err(|_| Error::Input("a block is not UTF-8".into()))?;
        let mut out = Vec::with_capacity(text.len().min(HUGE_BLOCK) * 5 / 2);
        Scratch::with(|scratch| {
            let mut cutter = Cutter::new(task, streaming, scratch).with_keywords(keywords);
            format.write(text, block.first_line, &mut cutter, &mut out)
        })?;
        Ok(out)
    };
    // A huge block comes back untouched, to be shared among all threads. So does every block, since
    // only the calling thread may be able to free it.
    let work = |block: Block| {
        let small = (*block.bytes).as_ref().len() <= HUGE_BLOCK;
        (small.then(|| render(&block, None)), block)
    };
    let write = RefCell::new(write);
    let flush = |out: &mut Vec<u8>| {
        out.chunks(HUGE_BLOCK).try_for_each(|some| write.borrow_mut()(some))?;
        out.clear();
        Ok(())
    };
    let segment = |text: &str, deliver: &mut dyn FnMut(&_) -> _| {
        segment_huge(pipeline, task, &mut task.segmenter.pieces_of_str(text)?, deliver)
    };
    pipeline.run(next, work, |(out, block)| {
        let streaming = || render(&block, Some(Streaming { segment: &segment, flush: &flush }));
        flush(&mut out.unwrap_or_else(streaming)?)
    })
}
