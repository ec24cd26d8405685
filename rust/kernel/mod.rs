//! The inner loops, in scalar, AVX2, AVX-512 and NEON forms, chosen at run time.
//!
//! Each loop is written once, over the `Simd` trait. Its safe entry point, a method of
//! [`Kernel`] or of [`Ops`], checks every bound that the loop relies on.

mod aligned;
mod arch;
mod bits;
mod bytes;
mod elementwise;
mod fingerprints;
mod integer;
mod matrix;
mod ops;
mod padded;
mod prefetch;
mod simd;
#[cfg(test)]
mod tests;

pub use aligned::{Aligned, prefer_huge_pages};
pub use bits::{Bits, push_positions, push_set_bits};
pub use bytes::{Mask, Sixteen, after_last, find_first, first_position, positive};
pub use elementwise::AdamStep;
pub use fingerprints::{FingerprintTable, scaled};
pub use integer::{LANES, MAX_WINDOW, WindowRows};
pub use matrix::{Matrix, copy_row};
pub(crate) use ops::with_ops;
pub use ops::{Kernel, Ops};
pub use padded::Padded;
pub use prefetch::prefetch;
pub use simd::Simd;
