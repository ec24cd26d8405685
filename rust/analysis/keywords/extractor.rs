//! The stages from a text to its keywords, in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use super::glossary::{Frequencies, Glossary, MOST_WORDS, Role};
use super::ranking::{Document, KeyPhrases, NamedFeatures, RankWeights};
use super::textrank::{self, Mention};
use super::words::{CutText, GlossedWord, Longest, WordReader};
use crate::error::Result;
use crate::segment::{Request, Scratch, Segmenter, StopWords};
use crate::text::character;
use crate::text::fold::for_matching;
use crate::text::keys::Keys;

#[derive(Clone)]
pub struct Method {
    /// If there are any, each word of a keyword has one of these tags.
    pub tags: Vec<String>,
    pub longest: Longest,
    /// Whether single words are ranked by which others they occur near.
    pub textrank: bool,
}

#[derive(Clone)]
pub struct Extractor {
    glossary: Arc<Glossary>,
    weights: Arc<RankWeights>,
    method: Method,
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
pub struct Ranked {
    pub span: Range<usize>,
    pub tag: u16,
    pub score: f32,
}

/// What the stages make of a text. The buffers are reused from text to text.
#[derive(Default)]
pub struct Extraction {
    pub text: CutText,
    keys: Keys,
    words: Vec<GlossedWord>,
    candidates: KeyPhrases,
    /// The logarithm of each candidate's score in whole steps, and its index.
    queue: BinaryHeap<(i32, Reverse<u32>)>,
    /// For each word, the count of the keyword whose first occurrence has it; else 0.
    taken: Vec<u32>,
    pub found: Vec<Ranked>,
}

const SCORE_STEP: f32 = 1.0 / 65536.0;

impl Extractor {
    /// From the text of the shipped frequencies and weights.
    pub fn parse(frequencies: &str, weights: &str) -> Result<Self> {
        let mut glossary = Glossary::parse(frequencies)?;
        let weights = Arc::new(RankWeights::parse(weights, &mut glossary)?);
        let method = Method { tags: Vec::new(), longest: Longest::Phrase, textrank: false };
        Ok(Self { glossary: Arc::new(glossary), weights, method })
    }

    pub fn with(mut self, method: Method, frequencies: Option<Frequencies>) -> Result<Self> {
        if let Some(frequencies) = frequencies {
            Arc::make_mut(&mut self.glossary).set_frequencies(&frequencies)?;
        }
        Ok(Self { method, ..self })
    }

    /// Every stage, in order.
    pub fn extract(
        &self,
        segmenter: &Segmenter,
        scratch: &mut Scratch,
        original: &[u32],
        order: Order,
        extraction: &mut Extraction,
    ) -> Result<()> {
        let request = Request::with_tags(order.tagged || !self.method.tags.is_empty());
        extraction.text.read(original, self.method.longest)?;
        extraction.text.cut(segmenter, request, scratch)?;
        self.find_words(segmenter.tags(), order, extraction)?;
        self.rank(extraction)?;
        extraction.select(order);
        Ok(())
    }

    fn find_words(
        &self,
        names: &[String],
        order: Order,
        extraction: &mut Extraction,
    ) -> Result<()> {
        let (Extraction { text, keys, words, .. }, Method { tags, longest, .. }) =
            (extraction, &self.method);
        keys.reserve(text.codes.len())?;
        keys.read(&text.codes);
        let allows = |word: &GlossedWord| {
            let has_tag = || tags.contains(&names[usize::from(word.tag)]);
            (if tags.is_empty() { word.gloss.class.is_content() } else { has_tag() })
                && !order.stops(word.key)
        };
        WordReader { glossary: &self.glossary, text, keys, longest: *longest, allows }.read(words)
    }

    fn rank(&self, extraction: &mut Extraction) -> Result<()> {
        let Extraction { text, keys, words, candidates, queue, .. } = extraction;
        let document = Document::new(&text.codes, words, keys);
        let steps = |(score, index): (f32, u32)| ((score / SCORE_STEP) as i32, Reverse(index));
        queue.clear();
        if self.method.textrank {
            let mut occurrences = Vec::new();
            occurrences.try_reserve(words.len())?;
            document.count(1, candidates, |word, own| {
                occurrences.push(Mention { position: own.start as u32, word: word as u32 })
            })?;
            let ranks = textrank::ranks(&occurrences, candidates.all.len())?;
            queue.extend(ranks.iter().map(|rank| rank.ln() as f32).zip(0..).map(steps));
        } else {
            let most = if self.method.longest == Longest::Phrase { MOST_WORDS } else { 1 };
            document.count(most, candidates, |_, _| {})?;
            let scores =
                candidates.all.iter().map(|each| self.weights.score(&document, candidates, each));
            queue.try_reserve(scores.len())?;
            queue.extend(scores.zip(0..).map(steps));
        }
        Ok(())
    }
}

impl Extraction {
    /// Take the best candidates. One that overlaps a better one and occurs just as often, as 活血汤
    /// may in 补肾活血汤, says nothing new and is passed over. So is a phrase that is worse than each
    /// of its words.
    fn select(&mut self, order: Order) {
        let Self { keys, words, candidates, queue, taken, found, .. } = self;
        let mut best = None;
        found.clear();
        taken.clear();
        taken.resize(words.len(), 0);
        while found.len() < order.top
            && let Some((steps, Reverse(index))) = queue.pop()
        {
            candidates.all[index as usize].is_judged = true;
            let candidate = &candidates.all[index as usize];
            let (own, taken) = (&words[candidate.words()], &mut taken[candidate.words()]);
            let (first, last) = (own[0], own[own.len() - 1]);
            let span = first.start as usize..last.end as usize;
            let mut parts = own.iter().filter_map(|word| candidates.of(word)).peekable();
            let is_outdone =
                own.len() > 1 && parts.peek().is_some() && parts.all(|part| part.is_judged);
            // A stop word may have been cut into several words.
            if is_outdone || taken.contains(&candidate.count) || order.stops(keys.of(span.clone()))
            {
                continue;
            }
            taken.fill(candidate.count);
            let score = ((steps - *best.get_or_insert(steps)) as f32 * SCORE_STEP).exp();
            found.push(Ranked { span, tag: last.tag, score });
        }
    }

    /// For learning the weights: each candidate of the text last extracted from, and its features.
    pub fn features(&mut self) -> Result<Vec<(String, NamedFeatures)>> {
        let Self { text: CutText { codes, .. }, keys, words, candidates, .. } = self;
        let (document, mut occurrences) = (Document::new(codes, words, keys), Vec::new());
        document.count(MOST_WORDS, candidates, |index, own| occurrences.push((index, own)))?;
        let name = |word: usize, role: Role| {
            let folded =
                codes[words[word].span()].iter().map(|&code| character(for_matching(code)));
            format!("{role:?} {}", String::from_iter(folded))
        };
        let mut examples = Vec::new();
        for candidate in &candidates.all {
            let mut features = document.named_features(candidates, candidate);
            features.extend(candidate.roles().map(|(word, role)| (name(word, role), 1.0)));
            let own = &codes[document.span(candidate.words())];
            examples.push((own.iter().map(|&code| character(code)).collect(), features));
        }
        for (index, own) in occurrences {
            let share = 1.0 / candidates.all[index].count as f32;
            let neighbours = [(own.start - 1, Role::Before), (own.end, Role::After)];
            let neighbours = neighbours.into_iter().filter(|&(at, _)| !words[at].span().is_empty());
            examples[index].1.extend(neighbours.map(|(word, role)| (name(word, role), share)));
        }
        Ok(examples)
    }
}
