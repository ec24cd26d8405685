//! A model's parts, and the checks that they fit together.

use serde::{Deserialize, Serialize};

use super::names::StoredNames;
use super::network::{self, Network};
use super::tagger::StoredTagger;
use crate::error::{Result, ensure};
use crate::kernel::Kernel;
use crate::lattice::TagSet;
use crate::lexicon::{LONGEST, Lexicon, first_rows, margin, reach};
use crate::text::Vocabulary;
use crate::text::vocabulary::{RESERVED, START, STOP, UNKNOWN};

pub const FORMAT_VERSION: u64 = 3;
pub const MAX_LABELS: usize = 512;
pub const PUNCTUATION_TAGS: [&str; 3] = ["w", "PU", "PUNCT"];
const MAX_COMPILED_BYTES: usize = 1 << 28;

/// What a model does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// It only segments.
    Seg,
    /// One network over boundary × part-of-speech tags.
    Joint,
    /// One network segments, and another tags the words.
    Pos,
}

#[derive(Clone)]
pub struct StoredModel {
    /// Characters with an embedding come first. The rest occur only in the lexicon.
    pub vocabulary: Vocabulary,
    pub lexicon: Lexicon,
    /// The network over characters.
    pub network: Network,
    /// Parts of speech: the tagger's if there is one, otherwise those of the joint tags.
    pub labels: Vec<String>,
    pub tagger: Option<StoredTagger>,
    /// Only beside a tagger.
    pub names: Option<StoredNames>,
    /// That of the file that it was read from.
    pub format_version: u64,
    /// How it was trained. Inference does not read this.
    pub settings: serde_json::Value,
}

impl StoredModel {
    #[inline]
    pub fn task(&self) -> Task {
        match (&self.tagger, self.labels.is_empty()) {
            (Some(_), _) => Task::Pos,
            (None, true) => Task::Seg,
            (None, false) => Task::Joint,
        }
    }

    /// The label for punctuation in People's Daily, the Chinese Treebank or Universal Dependencies.
    /// Rules give it to every symbol, so no network needs to.
    pub fn punctuation_label(&self) -> Option<u16> {
        let position = |name: &&str| self.labels.iter().position(|label| label == name);
        PUNCTUATION_TAGS.iter().find_map(position).map(|label| label as u16)
    }

    pub fn tag_set(&self) -> TagSet {
        TagSet { labels: if self.task() == Task::Joint { self.labels.len() } else { 1 } }
    }

    /// Check that all parts fit together, so that no later step needs to.
    pub fn validate(&self) -> Result<()> {
        ensure!(self.labels.len() <= MAX_LABELS, Model, "more than {MAX_LABELS} tags");
        self.lexicon.validate(self.vocabulary.size())?;
        self.network.validate()?;
        let (shape, set) = (&self.network.shape, self.tag_set());
        ensure!(
            matches!(&shape.tables[..], [table] if (RESERVED..=self.vocabulary.size()).contains(&table.rows))
                && shape.match_rows == self.lexicon.rows()
                && (shape.outputs, shape.transitions) == (set.tags(), set.transitions()),
            Model,
            "the network does not fit the vocabulary, lexicon and tags"
        );
        self.tagger
            .as_ref()
            .map_or(Ok(()), |tagger| tagger.validate(&self.lexicon, self.labels.len()))?;
        self.names.as_ref().map_or(Ok(()), StoredNames::validate)?;
        ensure!(
            self.names.is_none() || self.tagger.is_some(),
            Model,
            "a name finder needs a tagger"
        );
        // Small tensors can multiply out to huge tables.
        let tagger = self.tagger.as_ref();
        let names = self.names.as_ref().zip(tagger).map(|(names, tagger)| names.full_shape(tagger));
        let shapes = [Some(shape), tagger.map(|tagger| &tagger.network.shape), names.as_ref()];
        let own = shapes.into_iter().flatten().flat_map(|shape| {
            shape.tables.iter().map(|table| table.rows * table.window * shape.hidden.max(32))
        });
        let matches = (1..=LONGEST)
            .map(|len| self.lexicon.class_count(len) * reach(len) * shape.hidden.max(32));
        ensure!(
            own.chain(matches).sum::<usize>() <= MAX_COMPILED_BYTES,
            Model,
            "the compiled tables would be over the limit of 256 MiB; use a smaller window or hidden layer"
        );
        Ok(())
    }

    /// The tag scores of a run of character ids, in f32 and with exact lexicon matching: slow,
    /// and the standard that the compiled predictor is measured against.
    pub fn exact_scores(&self, kernel: Kernel, ids: &[u16]) -> Vec<f32> {
        let table = self.network.shape.tables[0];
        let radius = table.window / 2;
        let known = ids.iter().map(|&id| if usize::from(id) < table.rows { id } else { UNKNOWN });
        let padded = [vec![START; radius], known.collect(), vec![STOP; radius]].concat();
        let mut inputs = network::Inputs::default();
        inputs.rows.extend(padded.windows(table.window).flatten());
        for len in 1..=LONGEST {
            for (start, string) in ids.windows(len).enumerate() {
                let values = self.lexicon.find(string).unwrap_or_default();
                for row in first_rows(&self.lexicon.sources, len, values) {
                    inputs.add_match(
                        start as isize - margin(len) as isize,
                        reach(len),
                        row,
                        0..ids.len(),
                    );
                }
            }
        }
        let mut pass = network::Pass::default();
        self.network.forward(kernel, &inputs, &mut pass);
        pass.scores
    }
}
