//! Private thread pools. rayon's global pool would hang in a forked child, which inherits
//! the pool but none of its threads.

use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, ensure};

const MAX_THREADS: usize = 1024;

/// How many threads a caller wants: a number, or one for each core.
#[derive(Clone, Copy)]
pub struct Threads(Option<usize>);

impl Threads {
    pub fn new(count: Option<usize>) -> Result<Self> {
        let sound = count.is_none_or(|count| (1..=MAX_THREADS).contains(&count));
        ensure!(sound, Input, "threads must be from 1 to {MAX_THREADS}");
        Ok(Self(count))
    }

    /// Counting the cores reads files of the system, which takes as long as 1,000 characters do.
    /// So ask only when there is work for them.
    pub fn count(self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.0.unwrap_or_else(cores)
    }
}

/// A pool of `threads` threads that live in this process. The latest one is kept for reuse.
pub fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    static LATEST: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let build = || {
        let built = ThreadPoolBuilder::new().num_threads(threads).build();
        built.map(Arc::new).map_err(|error| Error::Input(format!("cannot start threads: {error}")))
    };
    // Never wait: in a forked child, the thread that holds the lock may not exist.
    let Ok(mut latest) = LATEST.try_lock() else { return build() };
    let process = std::process::id();
    match latest.take() {
        // Dropping it would signal threads that are not there.
        Some((owner, inherited)) if owner != process => std::mem::forget(inherited),
        Some((_, pool)) if pool.current_num_threads() == threads => {
            return Ok(latest.insert((process, pool)).1.clone());
        }
        _ => {}
    }
    Ok(latest.insert((process, build()?)).1.clone())
}
