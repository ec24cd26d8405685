//! Many texts on many threads, in order and in bounded memory.

pub mod columns;
pub mod cutter;
mod huge;
pub mod keywords;
mod pipeline;
mod pool;
pub mod render;
pub mod stream;
pub mod tables;
mod task;

pub use pipeline::{Host, Next, NoHost, Pipeline};
pub use pool::Threads;
pub use task::BatchTask;
