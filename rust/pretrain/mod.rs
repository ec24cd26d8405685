//! Character embeddings from unsegmented text (section 3.4).

mod checkpoint;
mod pretrainer;
mod ranker;
mod text;

pub use pretrainer::Pretrainer;
