//! Where a query's words stand in a text.

use std::ops::Range;

use foldhash::HashMap;

use super::terms::{Analysis, Purpose, TermMaker};
use crate::error::Result;
use crate::segment::Scratch;

/// A word of three characters or more is required as pairs that overlap. It is marked only from one
/// that opens it to one that closes it, so that 服务员 marks nothing in 公务员.
#[derive(Clone, Copy, Default)]
struct Ends {
    opens: bool,
    closes: bool,
}

impl TermMaker<'_> {
    /// The ranges of `text` to mark, in order. No two touch. The analyses are scratch space.
    pub fn highlight(
        self,
        text: &[u32],
        query: &[u32],
        scratch: &mut Scratch,
        [required, whole, document]: &mut [Analysis; 3],
    ) -> Result<Vec<Range<usize>>> {
        self.analyze(query, Purpose::Query, scratch, required)?;
        self.analyze(query, Purpose::Index, scratch, whole)?;
        self.analyze(text, Purpose::Index, scratch, document)?;

        let mut wanted = HashMap::<&[u32], Ends>::default();
        for (index, term) in required.terms.iter().enumerate() {
            let (before, after) = (required.terms[..index].last(), required.terms.get(index + 1));
            let ends = wanted.entry(&required.text.codes[term.characters()]).or_default();
            ends.opens |= before.is_none_or(|before| before.span().end <= term.span().start);
            ends.closes |= after.is_none_or(|after| term.span().end <= after.span().start);
        }
        // With these, Wi-Fi is marked as one, with its hyphen.
        for term in whole.terms.iter().filter(|term| term.characters().len() < term.span().len()) {
            wanted.insert(&whole.text.codes[term.characters()], Ends { opens: true, closes: true });
        }

        let (mut marked, mut open) = (Vec::<Range<usize>>::new(), 0..0);
        for term in &document.terms {
            let Some(ends) = wanted.get(&document.text.codes[term.characters()]) else { continue };
            let mut span = document.text.origin(term.span());
            if span.start < open.end && !ends.opens {
                span.start = open.start;
            } else if !ends.opens {
                continue;
            }
            open = if span.start < open.end {
                open.start..open.end.max(span.end)
            } else {
                span.clone()
            };
            if ends.closes {
                while let Some(last) = marked.pop_if(|last| span.start <= last.end) {
                    span = last.start.min(span.start)..last.end.max(span.end);
                }
                marked.push(span);
            }
        }
        Ok(marked)
    }
}
