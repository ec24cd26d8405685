//! Jobs in, results out in the same order. The calling thread feeds a pool and takes its results.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};

use super::pool::{Threads, pool};
use crate::error::Result;

/// A first job of fewer characters is done by the calling thread. With the trip to the pool, a
/// batch of four texts takes ten times as long.
const SMALL_JOB: usize = 1 << 14;
/// So many jobs wait for each thread, so that none runs dry,
const JOBS_PER_THREAD: usize = 3;
/// unless they hold more characters than this.
const CHARACTERS_PER_THREAD: usize = 1 << 20;

/// What the source of a pipeline has next.
pub enum Next<Job> {
    /// A job, and about how many characters it holds.
    Job(Job, usize),
    /// Deliver every result before asking again, because the next job may be long in coming.
    Pause,
    End,
}

/// The program whose thread calls the pipeline.
pub trait Host: Copy {
    /// Fails if the user has interrupted it.
    fn check_interrupt(self) -> Result<()>;
    /// Do work on this thread while the program's other threads go on.
    fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T;
    /// Wait for a result, or for an interrupt. `None` if the sender is gone.
    fn wait<T: Send>(self, result: Receiver<T>) -> Result<Option<T>>;
}

/// For a Rust program, which has no lock to let go of and no interrupt to check.
#[derive(Clone, Copy)]
pub struct NoHost;

impl Host for NoHost {
    fn check_interrupt(self) -> Result<()> {
        Ok(())
    }

    fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        work()
    }

    fn wait<T: Send>(self, result: Receiver<T>) -> Result<Option<T>> {
        Ok(result.recv().ok())
    }
}

#[derive(Clone, Copy)]
pub struct Pipeline<H> {
    pub host: H,
    pub threads: Threads,
}

impl<H: Host> Pipeline<H> {
    /// Do `work` on each job that `next` gives, and `deliver` the results in order. Jobs should be
    /// short, since an interrupt waits for those that have begun.
    pub fn run<Job: Send, Done: Send>(
        self,
        mut next: impl FnMut() -> Result<Next<Job>>,
        work: impl Fn(Job) -> Done + Sync,
        mut deliver: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        let mut next = || self.host.check_interrupt().and_then(|()| next());
        let (mut first, threads) = (true, LazyCell::new(|| self.threads.count()));
        loop {
            match next()? {
                Next::End => return Ok(()),
                Next::Pause => first = true,
                Next::Job(job, size) if first && size < SMALL_JOB || *threads == 1 => {
                    deliver(self.host.run(|| work(job)))?;
                    first = false;
                }
                job => {
                    if let Next::End =
                        self.run_in_pool(*threads, job, &mut next, &work, &mut deliver)?
                    {
                        return Ok(());
                    }
                    first = true;
                }
            }
        }
    }

    /// Do `item` and the jobs after it in the pool, up to a pause or the end, which is returned.
    fn run_in_pool<Job: Send, Done: Send>(
        self,
        threads: usize,
        mut item: Next<Job>,
        next: &mut dyn FnMut() -> Result<Next<Job>>,
        work: &(dyn Fn(Job) -> Done + Sync),
        deliver: &mut dyn FnMut(Done) -> Result<()>,
    ) -> Result<Next<Job>> {
        let given_up = &AtomicBool::new(false);
        pool(threads)?.in_place_scope_fifo(|scope| {
            let (mut pending, mut characters) = (VecDeque::new(), 0);
            let mut feed = || loop {
                let last = match std::mem::replace(&mut item, Next::End) {
                    Next::Job(job, size) => {
                        let (sender, result) = channel();
                        scope.spawn_fifo(move |_| {
                            if !given_up.load(Ordering::Relaxed) {
                                // The receiver is gone only if the caller has given up since.
                                let _ = sender.send(work(job));
                            }
                        });
                        pending.push_back((result, size));
                        characters += size;
                        None
                    }
                    last => Some(last),
                };
                while last.is_some()
                    || pending.len() > JOBS_PER_THREAD * threads
                    || characters > CHARACTERS_PER_THREAD * threads
                {
                    let Some((result, size)) = pending.pop_front() else { break };
                    // No result means that the job panicked, and the scope passes that on.
                    let Some(done) = self.host.wait(result)? else { return Ok(Next::End) };
                    characters -= size;
                    deliver(done)?;
                }
                match last {
                    Some(last) => return Ok(last),
                    None => item = next()?,
                }
            };
            let outcome = feed();
            given_up.store(true, Ordering::Relaxed);
            outcome
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::testing::seeded;

    fn pipeline(threads: usize) -> Pipeline<NoHost> {
        Pipeline { host: NoHost, threads: Threads::new(Some(threads)).unwrap() }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        /// Each item is a job's size, or a pause.
        #[test]
        fn results_come_in_order_before_each_pause_and_few_are_held(
            items in prop::collection::vec(prop::option::weighted(0.9, 0..1_usize << 21), 0..60),
            threads in 1..4_usize,
        ) {
            let (given, delivered, paused) = (Cell::new(0), Cell::new(0), Cell::new(false));
            let mut rest = items.iter();
            let next = || {
                let most = if paused.take() { 0 } else { JOBS_PER_THREAD * threads };
                assert!(given.get() - delivered.get() <= most);
                Ok(match rest.next() {
                    None => Next::End,
                    Some(None) => {
                        paused.set(true);
                        Next::Pause
                    }
                    Some(&Some(size)) => Next::Job(given.replace(given.get() + 1), size),
                })
            };
            let deliver = |done: usize| {
                assert_eq!(done, 2 * delivered.replace(delivered.get() + 1));
                Ok(())
            };
            pipeline(threads).run(next, |job| 2 * job, deliver).unwrap();
            prop_assert_eq!(delivered.get(), items.iter().flatten().count());
        }
    }

    #[test]
    fn a_failed_delivery_ends_an_endless_source() {
        let refuse = |()| Err(Error::Input("full".into()));
        let outcome = pipeline(2).run(|| Ok(Next::Job((), SMALL_JOB)), |()| (), refuse);
        assert_eq!(outcome.unwrap_err().to_string(), "full");
    }

    #[test]
    #[should_panic(expected = "a job failed")]
    fn a_panic_in_a_job_reaches_the_caller() {
        let work = |()| panic!("a job failed");
        pipeline(2).run(|| Ok(Next::Job((), SMALL_JOB)), work, |(): ()| Ok(())).unwrap();
    }
}
