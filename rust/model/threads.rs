//! Sharing the work of loading a model between two cores.

use std::panic::resume_unwind;

/// Run `second` on a thread of its own, if the system gives one. No thread outlives the call, so a
/// process may fork afterwards.
pub fn side_by_side<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        match thread {
            Ok(thread) => (first, thread.join().unwrap_or_else(|panic| resume_unwind(panic))),
            Err(_) => (first, second()),
        }
    })
}
