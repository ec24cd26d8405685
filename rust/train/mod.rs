//! Supervised training. A [`Trainer`] uses one thread, so a seed always gives the same model.
//!
//! ```
//! use cwsrs::train::{Data, Sentence, Settings, Task, Trainer};
//!
//! let lines = ["我们 喜欢 北京", "他们 在 北京 工作"].repeat(10);
//! let sentences = lines.iter().map(|line| Sentence::from_words(line.split(' '))).collect();
//! let mut data = Data::default();
//! data.sentences = sentences;
//! let file = Trainer::new(data, Settings::fast(Task::Seg))?.finish()?;
//!
//! let mut worker = cwsrs::Segmenter::new(&cwsrs::Model::from_bytes(&file)?).worker();
//! assert_eq!(worker.cut("他们喜欢工作")?.len(), 3);
//! # Ok::<(), cwsrs::Error>(())
//! ```

pub(crate) mod adam;
mod alphabet;
mod backprop;
mod characters;
mod corpus;
mod learner;
mod loss;
mod names;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod trainer;
mod weights;
mod word_examples;
mod words;

pub use corpus::{Data, Embeddings, List, Name, NameData, Sentence};
pub use learner::Progress;
pub use settings::{Algorithm, Optimizer, Settings};
pub(crate) use text::MAX_WORD;
pub use trainer::Trainer;

pub use crate::lexicon::Listing;
pub use crate::model::Task;
pub use crate::model::network::Activation;
