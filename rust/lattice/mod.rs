//! Tag sets and paths through them (sections 2.3 and 3.1).

mod boundaries;
mod likelihood;
mod tags;
#[cfg(test)]
mod tests;
mod viterbi;

pub use boundaries::{BoundaryDecoder, Trace};
pub use likelihood::Likelihood;
#[cfg(test)]
pub use tags::{B, E, I, S};
pub use tags::{ENDS, STARTS, TagSet, position};
pub use viterbi::Viterbi;
