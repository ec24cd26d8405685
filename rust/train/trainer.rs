//! A training run, stage by stage.

use super::characters::CharacterExamples;
use super::corpus::{Data, Embeddings, NameData, Sentence};
use super::learner::{Learner, Progress};
use super::settings::{Algorithm, Settings};
use super::text::TrainingText;
use super::word_examples::WordExamples;
use super::words::TaggerData;
use super::{alphabet, names, sources, weights, words};
use crate::error::{Error, Result, ensure};
use crate::kernel::Kernel;
use crate::lattice::TagSet;
use crate::model::names::StoredNames;
use crate::model::network::{NetworkShape, Table};
use crate::model::{FORMAT_VERSION, MAX_LABELS, Network, StoredModel, Task};

/// A run that its caller steps, and so decides when to look at the result and when to stop.
pub struct Trainer {
    kernel: Kernel,
    settings: Settings,
    /// The best networks so far: what [`Self::keep`] last kept.
    kept: StoredModel,
    learner: Learner,
    stage: Stage,
    /// If the word tagger is still to be trained.
    tagger_data: Option<TaggerData>,
}

/// The network that is being trained.
enum Stage {
    Characters,
    Tagger,
    Names,
}

/// Put the initial model's labels first, and renumber the corpus's to match.
fn merge_labels(data: &mut Data) -> Result<()> {
    let mut labels = data.initial.as_ref().map(|model| model.labels.clone()).unwrap_or_default();
    ensure!(data.labels.len() <= MAX_LABELS, Input, "more than {MAX_LABELS} different tags");
    let number = |label: &String| {
        labels.iter().position(|known| known == label).unwrap_or_else(|| {
            labels.push(label.clone());
            labels.len() - 1
        }) as u16
    };
    let numbers: Vec<u16> = data.labels.iter().map(number).collect();
    for label in data
        .sentences
        .iter_mut()
        .chain(&mut data.teacher_tagged)
        .flat_map(|sentence| &mut sentence.labels)
    {
        *label = numbers[usize::from(*label)];
    }
    ensure!(labels.len() <= MAX_LABELS, Input, "more than {MAX_LABELS} different tags");
    data.labels = labels;
    Ok(())
}

fn check(data: &Data, settings: &Settings) -> Result<()> {
    settings.validate()?;
    ensure!(data.sentences.iter().any(|s| !s.text.is_empty()), Input, "the corpus is empty");
    let tagged =
        data.sentences.iter().chain(&data.teacher_tagged).all(|s| s.labels.len() == s.ends.len());
    ensure!(tagged || settings.task == Task::Seg, Input, "this task needs a tag on every word");
    ensure!(
        data.distilled.is_empty() || settings.task != Task::Joint,
        Input,
        "a teacher's scores cannot train the joint task"
    );
    ensure!(
        data.distilled.iter().all(|s| s.probabilities.len() == s.text.len()),
        Input,
        "the teacher must score every character"
    );
    if let Some(Embeddings { characters, vectors }) = &data.embeddings {
        ensure!(
            Some(vectors.len()) == characters.len().checked_mul(settings.dimension),
            Input,
            "the embeddings do not have dimension {}",
            settings.dimension
        );
    }
    if let Some(initial) = &data.initial {
        let (shape, table) = (&initial.network.shape, initial.network.shape.tables[0]);
        for (name, agrees) in [
            ("task", (initial.task() == Task::Joint) == (settings.task == Task::Joint)),
            ("window", table.window == settings.window),
            ("dimension", table.dimension == settings.dimension),
            ("hidden", shape.hidden == settings.hidden),
            ("activation", shape.activation == settings.activation),
            ("embeddings", data.embeddings.is_none()),
            ("folding", data.folds.is_empty()),
        ] {
            ensure!(agrees, Input, "the setting {name} contradicts the starting model");
        }
    }
    Ok(())
}

impl Trainer {
    /// Check the data and the settings, and set up the network that segments.
    pub fn new(mut data: Data, settings: Settings) -> Result<Self> {
        let kernel = Kernel::chosen()?;
        check(&data, &settings)?;
        merge_labels(&mut data)?;
        let (vocabulary, rows) = alphabet::choose(&data)?;
        let text = TrainingText::new(&data, &vocabulary, &settings)?;
        let (lexicon, matches) =
            sources::build(&data, &vocabulary, &text, settings.corpus_lexicon)?;
        let joint = settings.task == Task::Joint;
        let set = TagSet { labels: if joint { data.labels.len() } else { 1 } };
        let shape = NetworkShape {
            tables: vec![Table { rows, dimension: settings.dimension, window: settings.window }],
            match_rows: lexicon.rows(),
            hidden: settings.hidden,
            activation: settings.activation,
            outputs: set.tags(),
            transitions: set.transitions(),
        };
        let mut network = weights::random(shape, settings.seed)?;
        let frozen = data
            .embeddings
            .as_ref()
            .map(|given| weights::install(&mut network, &vocabulary, given));
        let frozen = frozen.filter(|_| !settings.tune_embeddings).unwrap_or_default();
        let (mut labels, mut tagger, mut names, mut first_list) = (Vec::new(), None, None, 0);
        if let Some(initial) = data.initial {
            weights::inherit(&mut network, &initial.network);
            (labels, tagger, names, first_list) =
                (initial.labels, initial.tagger, initial.names, initial.lexicon.sources.len());
        }
        let names = names.map(|names| StoredNames { gate: None, ..names });
        let examples = CharacterExamples::new(text, matches, &vocabulary, rows, settings.clone());
        let kept = StoredModel {
            vocabulary,
            lexicon,
            network: network.clone(),
            labels: if joint { data.labels.clone() } else { labels },
            tagger,
            names,
            format_version: FORMAT_VERSION,
            // By way of text, which keeps 0.1 from becoming 0.10000000149.
            settings: serde_json::to_string(&settings)
                .and_then(|text| text.parse())
                .expect("settings are plain data"),
        };
        kept.validate()?;
        let lists = data.lists.iter().zip(first_list..).filter(|(list, _)| list.words);
        let lists = lists.map(|(_, source)| source).collect();
        let gold = data.sentences.len();
        data.sentences.append(&mut data.teacher_tagged);
        let tagger_data =
            TaggerData { sentences: data.sentences, gold, labels: data.labels, lists };
        let tagger_data = (settings.task == Task::Pos).then_some(tagger_data);
        let learner = Learner::new(kernel, settings.clone(), network, frozen, Box::new(examples))?;
        Ok(Self { kernel, settings, kept, learner, stage: Stage::Characters, tagger_data })
    }

    /// Learn from one batch. An epoch is over when its `positions` reach its `total`.
    pub fn step(&mut self) -> Result<Progress> {
        self.learner.step()
    }

    fn in_training<'a>(&self, model: &'a mut StoredModel) -> &'a mut Network {
        match (&self.stage, &mut model.tagger, &mut model.names) {
            (Stage::Tagger, Some(tagger), _) => &mut tagger.network,
            (Stage::Names, _, Some(names)) => &mut names.network,
            _ => &mut model.network,
        }
    }

    /// The model as it stands.
    pub(super) fn model(&self) -> StoredModel {
        let mut model = self.kept.clone();
        *self.in_training(&mut model) = self.learner.network();
        model
    }

    /// The content of the model's file as it stands.
    pub fn save(&self) -> Result<Vec<u8>> {
        let model = self.model();
        model.validate().map_err(|_| Error::Diverged)?;
        model.to_bytes()
    }

    /// Make the network as it stands the result of this stage.
    pub fn keep(&mut self) {
        self.kept = self.model();
    }

    /// Go on to the word tagger. Returns false if there is none left to train.
    pub fn start_tagger(&mut self) -> Result<bool> {
        let Some(data) = self.tagger_data.take() else { return Ok(false) };
        let (tagger, examples) = words::prepare(&self.kept, &data, &self.settings.for_words())?;
        self.start(self.kept.tagger.is_some(), Algorithm::Softmax, &tagger.network, examples)?;
        (self.kept.tagger, self.kept.labels, self.stage) =
            (Some(tagger), data.labels, Stage::Tagger);
        Ok(true)
    }

    /// The labels that the tagger has, once it has been started.
    pub fn labels(&self) -> &[String] {
        &self.kept.labels
    }

    /// Go on from the tagger to the name finder.
    pub fn start_names(&mut self, data: &NameData) -> Result<()> {
        let known = |&label: &u16| usize::from(label) < self.kept.labels.len();
        let tagged = |s: &Sentence| s.labels.len() == s.ends.len() && s.labels.iter().all(known);
        ensure!(
            data.sentences.iter().all(tagged),
            Input,
            "the name finder needs one of the model's tags on every word"
        );
        ensure!(data.sentences.iter().any(|s| !s.ends.is_empty()), Input, "the corpus is empty");
        let (names, examples) = names::prepare(&self.kept, data, &self.settings.for_words())?;
        // No word sees the whole of a long name. Weighing whole paths lets its end speak for the rest.
        self.start(self.kept.names.is_some(), Algorithm::Sll, &names.network, examples)?;
        (self.kept.names, self.stage) = (Some(names), Stage::Names);
        Ok(())
    }

    /// Start on a network over words. One that is only being tuned takes no larger steps than the first.
    fn start(
        &mut self,
        tuning: bool,
        algorithm: Algorithm,
        network: &Network,
        examples: WordExamples,
    ) -> Result<()> {
        let mut settings = Settings { algorithm, ..self.settings.for_words() };
        if tuning {
            settings.learning_rate = settings.learning_rate.min(self.settings.learning_rate);
        }
        self.learner =
            Learner::new(self.kernel, settings, network.clone(), Vec::new(), Box::new(examples))?;
        Ok(())
    }

    /// Run every epoch of the segmenter and the tagger, and return the content of the model's file.
    /// A name finder learns from their output, so it takes [`Self::start_names`].
    pub fn finish(mut self) -> Result<Vec<u8>> {
        loop {
            for _ in 0..self.settings.epochs {
                while self.step().map(|progress| progress.positions < progress.total)? {}
            }
            self.keep();
            if !self.start_tagger()? {
                return self.save();
            }
        }
    }
}
