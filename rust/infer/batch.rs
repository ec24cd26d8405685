//! Many texts on many threads, in order and in bounded memory.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};

use super::segmenter::{Segmenter, Tokens, Worker};
use crate::error::Error;
use crate::text::rules::Kind;

/// A text this long is shared among threads.
pub const HUGE: usize = 1 << 18;

/// What the source of a pipeline has next.
pub enum Next<Job> {
    /// A job, and about how many characters it holds.
    Job(Job, usize),
    /// Deliver every result before asking again, because the next job may be long in coming.
    Pause,
    End,
}

/// The calling thread's side of a pipeline.
pub trait Ends {
    type Job: Send;
    type Done: Send;
    type Error: From<Error>;

    fn next(&mut self) -> Result<Next<Self::Job>, Self::Error>;
    /// Run a short job on this thread.
    fn run(&mut self, work: impl FnOnce() -> Self::Done + Send) -> Self::Done;
    /// Wait for a result; `None` if its job has panicked.
    fn wait(&mut self, result: Receiver<Self::Done>) -> Result<Option<Self::Done>, Self::Error>;
    fn deliver(&mut self, done: Self::Done) -> Result<(), Self::Error>;
}

/// What a job works with.
pub struct Context<'a> {
    worker: Worker,
    /// Set when the caller has given up. `None` outside the pool.
    stop: Option<&'a AtomicBool>,
}

impl Context<'_> {
    /// Whether the text last segmented has whitespace.
    pub fn saw_space(&self) -> bool {
        self.worker.marks.tokens.iter().any(|(_, kind)| *kind == Kind::Space)
    }

    pub fn segment(
        &mut self,
        segmenter: &Segmenter,
        text: &[u32],
        tags: bool,
        tokens: &mut Tokens,
    ) {
        match self.stop {
            Some(stop) if text.len() >= HUGE => {
                segmenter.segment_in_parallel(text, tags, stop, &mut self.worker, tokens)
            }
            _ => segmenter.segment(text, tags, &mut self.worker, tokens),
        }
    }
}

/// Do every job of `ends` on `threads` threads, while this one feeds them and takes the results.
pub fn pipeline<E: Ends>(
    threads: usize,
    ends: &mut E,
    work: impl Fn(E::Job, &mut Context) -> E::Done + Sync,
) -> Result<(), E::Error> {
    // The first job is done here, which spares a small batch the trip to the pool; with one
    // thread, so is every job that is short enough not to hold up Ctrl-C.
    let mut context = Context { worker: Worker::default(), stop: None };
    let mut first = true;
    loop {
        match ends.next()? {
            Next::End => return Ok(()),
            Next::Pause => {}
            Next::Job(job, size)
                if size < 4 * HUGE && threads == 1 || first && size < HUGE / 16 =>
            {
                let done = ends.run(|| work(job, &mut context));
                ends.deliver(done)?;
                first = false;
            }
            job => {
                if pooled(threads, job, ends, &work)? {
                    return Ok(());
                }
            }
        }
    }
}

/// Do `next` and what follows it in the pool, up to a pause. Returns whether the source has ended.
fn pooled<E: Ends>(
    threads: usize,
    mut next: Next<E::Job>,
    ends: &mut E,
    work: &(impl Fn(E::Job, &mut Context) -> E::Done + Sync),
) -> Result<bool, E::Error> {
    let stop = &AtomicBool::new(false);
    crate::pool::pool(threads)?.in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::new();
        let feed = || loop {
            let ended = matches!(next, Next::End);
            let room = match next {
                Next::Job(job, size) => {
                    let (sender, result) = channel();
                    scope.spawn_fifo(move |_| {
                        if !stop.load(Ordering::Relaxed) {
                            let mut context =
                                Context { worker: Worker::default(), stop: Some(stop) };
                            // The receiver is gone only when the caller has given up.
                            let _ = sender.send(work(job, &mut context));
                        }
                    });
                    pending.push_back(result);
                    if threads == 1 || size >= 16 * HUGE { 0 } else { 3 * threads }
                }
                _ => 0,
            };
            while pending.len() > room {
                let result = pending.pop_front().expect("it is not empty");
                let Some(done) = ends.wait(result)? else { return Ok(true) };
                ends.deliver(done)?;
            }
            if room == 0 {
                return Ok(ended);
            }
            next = ends.next()?;
        };
        let outcome = feed();
        stop.store(true, Ordering::Relaxed);
        outcome
    })
}
