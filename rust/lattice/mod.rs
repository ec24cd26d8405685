//! Tag sets and paths through them (sections 2.3 and 3.1).

mod boundaries;
mod likelihood;
mod names;
mod tags;
#[cfg(test)]
mod tests;
mod viterbi;

pub use boundaries::{BoundaryDecoder, Trace, decode_gaps};
pub use likelihood::Likelihood;
pub use names::{NameDecoder, NameScores};
pub use tags::{B, E, ENDS, I, S, STARTS, TagSet, position};
pub use viterbi::Viterbi;
