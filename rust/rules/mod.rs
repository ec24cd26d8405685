//! What is settled about a text before any model sees it: where a word must end, where it cannot,
//! and which tokens have a tag by their shape.

mod address;
mod clusters;
mod marks;
mod number;
mod numeral;
mod reader;
mod scan;
mod symbols;
#[cfg(test)]
mod tests;
mod word;

pub use marks::{Gap, Marks, Shape, isolate};
pub use scan::scan;
