//! One huge text, shared among the threads of a pipeline.

use super::pipeline::{Host, Next, Pipeline};
use super::task::BatchTask;
use crate::error::Result;
use crate::segment::{OwnedPiece, Scratch, Spans};

/// A text of more characters than this is too long for one job.
pub const HUGE_TEXT: usize = 1 << 18;
const PIECES_PER_JOB: usize = 12;

/// Segment the pieces of a text, and `deliver` their tokens in order, some thousands at a time.
pub fn segment_huge(
    pipeline: Pipeline<impl Host>,
    BatchTask { segmenter, request }: BatchTask,
    pieces: &mut dyn Iterator<Item = OwnedPiece>,
    deliver: &mut dyn FnMut(&Spans) -> Result<()>,
) -> Result<()> {
    let next = || {
        let job: Vec<_> = pieces.take(PIECES_PER_JOB).collect();
        let size = job.iter().map(|piece| piece.text.len()).sum();
        Ok(if job.is_empty() { Next::End } else { Next::Job(job, size) })
    };
    let work = |job: Vec<OwnedPiece>| {
        let mut tokens = Spans::default();
        Scratch::with(|scratch| {
            job.iter()
                .try_for_each(|piece| segmenter.append_piece(piece, request, scratch, &mut tokens))
        })?;
        Ok((tokens, job[0].continues))
    };
    // A job's tokens are held until the next shows that its last one does not go on.
    let mut held = Spans::default();
    pipeline.run(next, work, |done: Result<(Spans, bool)>| {
        let (tokens, continues) = done?;
        if continues {
            let first = held.len();
            held.append(&tokens, 0)?;
            held.merge_with_previous(first);
            return Ok(());
        }
        deliver(&std::mem::replace(&mut held, tokens))
    })?;
    deliver(&held)
}
