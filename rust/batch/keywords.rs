//! The keywords of a file's texts, which a format writes as it would their words.

use crate::analysis::keywords::{Extraction, Extractor, Order};
use crate::error::Result;
use crate::segment::{Scratch, Segmenter};
use crate::text::character;

#[derive(Clone, Copy)]
pub struct KeywordTask<'a> {
    pub extractor: &'a Extractor,
    pub order: Order<'a>,
}

/// A task, with the buffers that it reuses from text to text.
pub struct KeywordFinder<'a> {
    task: KeywordTask<'a>,
    extraction: Extraction,
    keyword: String,
}

impl<'a> KeywordFinder<'a> {
    pub fn new(task: KeywordTask<'a>) -> Self {
        Self { task, extraction: Extraction::default(), keyword: String::new() }
    }

    /// Call `visit` with each keyword of `text`, best first.
    pub fn find(
        &mut self,
        segmenter: &Segmenter,
        scratch: &mut Scratch,
        text: &[u32],
        mut visit: impl FnMut(&str),
    ) -> Result<()> {
        let Self { task, extraction, keyword } = self;
        task.extractor.extract(segmenter, scratch, text, task.order, extraction)?;
        for found in &extraction.found {
            keyword.clear();
            keyword.extend(
                extraction.text.codes[found.span.clone()].iter().map(|&code| character(code)),
            );
            visit(keyword);
        }
        Ok(())
    }
}
