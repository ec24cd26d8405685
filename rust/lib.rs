//! Chinese word segmentation and part-of-speech tagging with a window network, after
//! Zheng, Chen and Xu (2013). Equation numbers in comments are that paper's.
//!
//! Data flows one way: corpus → [`train`] → [`model`] → [`infer`] → tokens.
//! Text is a slice of code points, as in Python, so it may hold lone surrogates.

mod adam;
mod error;
pub mod infer;
#[allow(unsafe_code)]
pub mod kernel;
pub mod lattice;
pub mod model;
pub mod pool;
pub mod pretrain;
#[cfg(feature = "python")]
#[allow(unsafe_code)]
mod py;
pub mod text;
pub mod train;

pub use error::{Error, Result};
