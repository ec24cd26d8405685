//! A piece of text on its way through the stages.

use super::spans::Spans;
use crate::kernel::Padded;
use crate::predict::Lattice;
use crate::rules::{Gap, Marks};

/// A text, or a part of a long one, that is segmented by itself.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a [u32],
    /// What patterns say of each gap; empty if there are none.
    pub matched: &'a [Gap],
}

/// What the stages have made of a piece so far. Its buffers are reused from piece to piece.
#[derive(Default)]
pub struct Draft {
    pub marks: Marks,
    /// The model's id for each character.
    pub ids: Padded<u16>,
    pub lattice: Lattice,
    pub tokens: Spans,
}
