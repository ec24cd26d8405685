//! Inference: a model compiled to integer tables, and everything between text and tokens.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use cwsrs::infer::{Predictor, Segmenter, Tokens, Worker};
//! use cwsrs::{kernel::Kernel, model::Model, text::code_points};
//!
//! let model = Model::from_bytes(&std::fs::read("model.safetensors")?)?;
//! let segmenter = Segmenter::new(Arc::new(Predictor::new(model, Kernel::chosen()?)));
//! let (mut worker, mut tokens) = (Worker::default(), Tokens::default());
//! segmenter.segment(&code_points("我们喜欢北京"), false, &mut worker, &mut tokens);
//! # Ok::<(), cwsrs::Error>(())
//! ```

pub mod batch;
mod patterns;
mod predictor;
pub mod render;
mod search;
mod segmenter;
mod tables;
mod tagger;
mod trie;
mod user;

pub use predictor::{Predictor, Scratch};
pub use segmenter::{MAX_TEXT, Segmenter, Tokens, Worker, spans};
pub use user::{MAX_USER_WORD, Rule, UserWord};
