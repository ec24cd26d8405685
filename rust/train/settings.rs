//! Everything that can be set about a training run, and the two presets.

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::model::Task;
use crate::model::network::Activation;

/// What training maximises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// The perceptron-style algorithm of section 2.5.
    Psa,
    /// The sentence-level log-likelihood of section 2.4.1.
    Sll,
    /// The likelihood of each character's tag by itself.
    Softmax,
    /// The likelihood of each gap by itself. Its models need no Viterbi, and are the fastest.
    Logistic,
}

/// How a gradient changes the weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimizer {
    /// Equation 9.
    Sgd,
    /// AdamW, with one cycle of its rate.
    Adam,
}

/// The options of a run. docs/training.md compares the presets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The name of the preset that these began as.
    pub preset: String,
    /// What the model is to do.
    pub task: Task,
    /// The loss.
    pub algorithm: Algorithm,
    /// How many characters a position sees.
    pub window: usize,
    /// The length of a character's vector.
    pub dimension: usize,
    /// The number of hidden units.
    pub hidden: usize,
    /// Their function.
    pub activation: Activation,
    /// How weights are updated.
    pub optimizer: Optimizer,
    /// SGD's step, or the peak of Adam's.
    pub learning_rate: f32,
    /// An update follows the first sentence that brings a batch to this many characters.
    pub batch: usize,
    /// The number of passes over the corpus.
    pub epochs: usize,
    /// SGD multiplies its step by a factor for the embeddings,
    pub embedding_step: f32,
    /// for the output layer
    pub output_step: f32,
    /// and for the transitions,
    pub transition_step: f32,
    /// and divides it by `1 + decay × epoch`.
    pub decay: f32,
    /// Whether an epoch's result is the mean of the weights over it.
    pub average: bool,
    /// Adam's decoupled decay.
    pub weight_decay: f32,
    /// The share of characters that are masked in training.
    pub character_dropout: f32,
    /// The same for lexicon values.
    pub lexicon_dropout: f32,
    /// The same for hidden units.
    pub hidden_dropout: f32,
    /// Whether the corpus's own words and character pairs become lookup tables.
    pub corpus_lexicon: bool,
    /// Whether pretrained embeddings go on learning.
    pub tune_embeddings: bool,
    /// The same seed gives the same model.
    pub seed: u64,
}

impl Settings {
    /// The default preset: a small network with lookup tables, which is quick to train and to run.
    pub fn fast(task: Task) -> Self {
        Self {
            preset: "fast".into(),
            task,
            algorithm: Algorithm::Softmax,
            window: 5,
            dimension: 48,
            hidden: if task == Task::Joint { 192 } else { 64 },
            activation: Activation::Relu,
            optimizer: Optimizer::Adam,
            learning_rate: 0.008,
            batch: 1024,
            epochs: 16,
            embedding_step: 1.0,
            output_step: 1.0,
            transition_step: 1.0,
            decay: 0.0,
            average: false,
            weight_decay: 0.05,
            character_dropout: 0.1,
            lexicon_dropout: 0.05,
            hidden_dropout: 0.0,
            corpus_lexicon: true,
            tune_embeddings: true,
            seed: 0,
        }
    }

    /// Table 1, with the scaling and averaging that make it converge (docs/paper.md).
    pub fn paper(task: Task) -> Self {
        Self {
            preset: "paper".into(),
            algorithm: Algorithm::Psa,
            dimension: 50,
            hidden: 300,
            activation: Activation::Sigmoid,
            optimizer: Optimizer::Sgd,
            learning_rate: 0.02,
            batch: 1,
            epochs: 12,
            embedding_step: 10.0,
            output_step: 0.1,
            transition_step: 10.0,
            decay: 0.2,
            average: true,
            weight_decay: 0.0,
            character_dropout: 0.0,
            lexicon_dropout: 0.0,
            corpus_lexicon: false,
            tune_embeddings: false,
            ..Self::fast(task)
        }
    }

    /// The settings for the word tagger and the name finder of a `pos` model. They are as narrow as
    /// its segmenter, and a narrow network has no units to spare for dropout.
    pub(super) fn for_words(&self) -> Self {
        let usual = Self::fast(Task::Pos);
        let is_narrow = self.hidden < usual.hidden;
        Self {
            epochs: self.epochs,
            batch: self.batch.max(usual.batch),
            seed: self.seed,
            hidden: self.hidden.clamp(usual.hidden / 2, usual.hidden),
            hidden_dropout: if is_narrow { 0.0 } else { 0.1 },
            weight_decay: if is_narrow { 0.05 } else { 0.15 },
            ..usual
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let needs_tags = self.task == Task::Joint && self.algorithm == Algorithm::Logistic;
        ensure!(!needs_tags, Input, "the algorithm logistic cannot train the joint task");
        ensure!(self.epochs >= 1, Input, "epochs must be at least 1");
        ensure!((1..=1 << 16).contains(&self.batch), Input, "batch must be from 1 to 65536");
        ensure!(self.learning_rate > 0.0, Input, "learning_rate must be above 0");
        for (name, value) in [
            ("embedding_step", self.embedding_step),
            ("output_step", self.output_step),
            ("transition_step", self.transition_step),
            ("decay", self.decay),
            ("weight_decay", self.weight_decay),
        ] {
            ensure!(value >= 0.0, Input, "{name} must not be negative");
        }
        for (name, value) in [
            ("character_dropout", self.character_dropout),
            ("lexicon_dropout", self.lexicon_dropout),
            ("hidden_dropout", self.hidden_dropout),
        ] {
            ensure!((0.0..1.0).contains(&value), Input, "{name} must be at least 0 and below 1");
        }
        Ok(())
    }
}
