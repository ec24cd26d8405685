//! The stages from a text to its keywords, in order.

use std::ops::Range;

use super::class::{Class, MOST_WORDS};
use super::names::Names;
use super::phrases::{Outline, Phrases};
use super::ranking::{Context, Weights, roles};
use super::textrank;
use super::tournament::Tournament;
use super::vocabulary::{Frequencies, Role, Vocabulary};
use super::words::{Word, look_up};
use crate::analysis::cleaning::clean_keeping_title;
use crate::error::Result;
use crate::segment::{Request, Scratch, Segmenter, Spans, StopWords};
use crate::text::character;
use crate::text::fold::for_matching;
use crate::text::keys::Keys;

/// How to find keywords. The default is phrases of any tags, by the shipped lists.
#[derive(Clone, Debug, Default)]
pub struct KeywordOptions {
    /// The words that are in no keyword, in place of the shipped ones.
    #[cfg_attr(not(feature = "bundled"), allow(dead_code))]
    pub stop_words: Option<Vec<String>>,
    /// Document frequencies, in place of the shipped ones.
    pub frequencies: Option<Frequencies>,
    /// If there are any, each word of a keyword has one of these tags.
    pub tags: Vec<String>,
    /// Whether a keyword is a single word or name, and never a phrase.
    pub words_only: bool,
    /// Whether words are ranked by which others they occur near. It implies `words_only`.
    pub textrank: bool,
}

#[derive(Clone)]
pub struct Extractor {
    vocabulary: Vocabulary,
    weights: Weights,
    tags: Vec<String>,
    most_words: usize,
    textrank: bool,
}

/// What a call wants.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub top: usize,
    /// Whether it wants each keyword's tag.
    pub tagged: bool,
    pub stop_lists: &'a [&'a StopWords],
}

impl Order<'_> {
    fn stops(&self, key: u64) -> bool {
        self.stop_lists.iter().any(|list| list.contains_key(key))
    }
}

/// A keyword: where it first occurs in the cleaned text, its last word's tag if the tokens have
/// tags, and a score that is 1 for the best.
#[derive(Clone)]
pub struct Found {
    pub span: Range<usize>,
    pub tag: u16,
    pub score: f32,
}

/// What the stages make of a text. The buffers are reused from text to text.
#[derive(Default)]
pub struct Extraction {
    pub text: Vec<u32>,
    tokens: Spans,
    stages: Stages,
}

#[derive(Default)]
struct Stages {
    keys: Keys,
    words: Vec<Word>,
    outline: Outline,
    phrases: Phrases,
    /// The logarithm of each phrase's score.
    ranked: Tournament,
    /// For each word, the count of the keyword whose first occurrence has it; else 0.
    taken: Vec<u32>,
    found: Vec<Found>,
}

impl Extraction {
    pub fn found(&self) -> &[Found] {
        &self.stages.found
    }
}

impl Extractor {
    /// From the text of the shipped frequencies and weights.
    pub fn parse(frequencies: &str, weights: &str) -> Result<Self> {
        let mut vocabulary = Vocabulary::parse(frequencies)?;
        let weights = Weights::parse(weights, &mut vocabulary)?;
        Ok(Self { vocabulary, weights, tags: Vec::new(), most_words: MOST_WORDS, textrank: false })
    }

    /// A copy with these options. The stop words come with each [`Order`].
    pub fn with_options(&self, options: KeywordOptions) -> Result<Self> {
        let KeywordOptions { frequencies, tags, words_only, textrank, .. } = options;
        let most_words = if words_only || textrank { 1 } else { MOST_WORDS };
        let mut copy = Self { tags, most_words, textrank, ..self.clone() };
        if let Some(frequencies) = frequencies {
            copy.vocabulary.set_frequencies(&frequencies)?;
        }
        Ok(copy)
    }

    /// What the segmenter is asked for, if the caller wants each keyword's tag or not.
    pub fn request(&self, tagged: bool) -> Request<'static> {
        Request::with_tags(tagged || !self.tags.is_empty())
    }

    /// Clean and cut a text, and find its `top` keywords.
    #[inline]
    pub fn extract(
        &self,
        (segmenter, scratch): (&Segmenter, &mut Scratch),
        original: &[u32],
        order: Order,
        Extraction { text, tokens, stages }: &mut Extraction,
    ) -> Result<()> {
        segmenter.check(self.request(order.tagged))?;
        text.clear();
        text.try_reserve(original.len())?;
        clean_keeping_title(original, text);
        tokens.clear();
        segmenter.segment(text, self.request(order.tagged), scratch, tokens)?;
        self.run(segmenter, text, (tokens, 0..tokens.len()), order, stages)
    }

    /// The same for a cleaned text whose tokens are the `own` among `tokens`.
    pub fn extract_from_tokens(
        &self,
        segmenter: &Segmenter,
        text: &[u32],
        tokens: (&Spans, Range<usize>),
        order: Order,
        extraction: &mut Extraction,
    ) -> Result<()> {
        self.run(segmenter, text, tokens, order, &mut extraction.stages)
    }

    fn run(
        &self,
        segmenter: &Segmenter,
        text: &[u32],
        tokens: (&Spans, Range<usize>),
        order: Order,
        stages: &mut Stages,
    ) -> Result<()> {
        self.find_words(segmenter, text, tokens, order, stages)?;
        stages.outline = Outline::of(text);
        match self.textrank {
            true => rank_by_neighbours(stages)?,
            false => self.rank_by_weights(segmenter, text, stages)?,
        }
        self.select(order, stages);
        Ok(())
    }

    #[inline]
    fn find_words(
        &self,
        segmenter: &Segmenter,
        text: &[u32],
        tokens: (&Spans, Range<usize>),
        order: Order,
        Stages { keys, words, .. }: &mut Stages,
    ) -> Result<()> {
        let tags = if tokens.0.tags.is_empty() { &[] } else { segmenter.tags() };
        keys.reserve(text.len())?;
        keys.read(text);
        look_up(&self.vocabulary, (text, keys), tokens, words)?;
        Names { vocabulary: &self.vocabulary, text, keys, tags }.join(words);
        for word in words.iter_mut().filter(|word| order.stops(keys.of(word.span()))) {
            (word.entry.class, word.usable) = (Class::Break, false);
        }
        if !self.tags.is_empty() {
            for word in words.iter_mut().filter(|word| word.entry.class != Class::Break) {
                word.usable = self.tags.contains(&tags[usize::from(word.tag)]);
            }
        }
        Ok(())
    }

    #[inline]
    fn rank_by_weights(
        &self,
        segmenter: &Segmenter,
        text: &[u32],
        stages: &mut Stages,
    ) -> Result<()> {
        let Stages { keys, words, outline, phrases, .. } = stages;
        phrases.count((words, keys), &outline.title, self.most_words, |_, _| {})?;
        let context = Context::new(text, words, outline, segmenter.predictor());
        let scores = phrases.all().iter().map(|phrase| self.weights.score(&context, phrase));
        stages.ranked.start(scores)
    }

    /// Take the best phrases. One that overlaps a better one and occurs just as often, as 活血汤
    /// may in 补肾活血汤, says nothing new and is passed over.
    #[inline]
    fn select(
        &self,
        order: Order,
        Stages { keys, words, phrases, ranked, taken, found, .. }: &mut Stages,
    ) {
        let mut best = None;
        found.clear();
        taken.clear();
        taken.resize(words.len(), 0);
        while found.len() < order.top
            && let Some((index, log_score)) = ranked.take_best()
        {
            let phrase = &phrases.all()[index];
            let (span, taken) = (phrase.span(words), &mut taken[phrase.words()]);
            // A stop word may have been cut into several words.
            if taken.contains(&phrase.count) || phrase.len > 1 && order.stops(keys.of(span.clone()))
            {
                continue;
            }
            taken.fill(phrase.count);
            let score = (log_score - *best.get_or_insert(log_score)).exp();
            found.push(Found { span, tag: words[phrase.words().end - 1].tag, score });
        }
    }

    /// For learning the weights: each phrase of the text last extracted from, and its features.
    pub fn features(
        &self,
        segmenter: &Segmenter,
        extraction: &mut Extraction,
    ) -> Result<Vec<Example>> {
        let Extraction { text, stages: Stages { keys, words, outline, phrases, .. }, .. } =
            extraction;
        let mut neighbours = Vec::new();
        phrases.count((words, keys), &outline.title, self.most_words, |phrase, own| {
            neighbours
                .extend([(phrase, own.start - 1, Role::Before), (phrase, own.end, Role::After)]);
        })?;
        let folded = |span: Range<usize>| -> String {
            text[span].iter().map(|&code| character(for_matching(code))).collect()
        };
        let name = |word: usize, role: Role| format!("{role:?} {}", folded(words[word].span()));
        let context = Context::new(text, words, outline, segmenter.predictor());
        let mut examples = Vec::new();
        for phrase in phrases.all() {
            let mut features = context.named_features(phrase);
            features.extend(roles(phrase).map(|(word, role)| (name(word, role), 1.0)));
            examples.push((
                text[phrase.span(words)].iter().map(|&code| character(code)).collect(),
                features,
            ));
        }
        for (phrase, word, role) in
            neighbours.into_iter().filter(|&(_, word, _)| !words[word].span().is_empty())
        {
            examples[phrase].1.push((name(word, role), 1.0 / phrases.all()[phrase].count as f32));
        }
        Ok(examples)
    }
}

/// A phrase, and the name and value of each of its features.
pub type Example = (String, Vec<(String, f32)>);

fn rank_by_neighbours(Stages { keys, words, phrases, ranked, .. }: &mut Stages) -> Result<()> {
    let mut occurrences = Vec::new();
    occurrences.try_reserve(words.len())?;
    phrases.count((words, keys), &(0..0), 1, |phrase, own| {
        occurrences.push((own.start as u32, phrase as u32))
    })?;
    let ranks = textrank::ranks(&occurrences, phrases.all().len())?;
    ranked.start(ranks.iter().map(|rank| rank.ln() as f32))
}
