//! The list of new words: which are worth an entry, their tags and their order.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::candidate::{Candidate, Judgement};
use super::concordance::{Concordance, LONGEST_WORD, PERSON, jobs};
use super::sample::{LINE_FEED, Sample};
use crate::batch::{Host, NoHost, Pipeline, Threads};
use crate::error::Result;
use crate::model::names::NAME_TAGS;
use crate::segment::{Request, Scratch, Segmenter, Spans};
use crate::text::character;
use crate::text::class::is_han;

const FEWEST_OCCURRENCES: usize = 3;
/// So many occurrences of a word vote on its tag and its spelling.
const VOTERS: usize = 15;
/// In characters, on each side of a word.
const CONTEXT: usize = 10;

/// A word or name that [`Segmenter::discover`] has found.
#[derive(Clone, Debug, PartialEq)]
pub struct NewWord {
    /// As the texts mostly spell it.
    pub word: String,
    /// Nothing if the model has no tags.
    pub tag: Option<String>,
    /// How often it occurs.
    pub count: usize,
    /// One occurrence, with some of its line on each side.
    pub context: String,
}

impl Segmenter {
    /// The words and names that recur in `texts` and that this segmenter gets wrong, best first. It
    /// uses every core. Past 2²⁴ characters it reads an even sample, and counts are estimates.
    pub fn discover<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<NewWord>> {
        let mut sample = Sample::default();
        texts.into_iter().for_each(|text| sample.add(text.chars().map(u32::from)));
        let pipeline = Pipeline { host: NoHost, threads: Threads::new(None)? };
        discover(pipeline, self, sample, &mut |_| Ok(()))
    }
}

/// `report` is told now and then what share of the work is done.
pub fn discover(
    pipeline: Pipeline<impl Host>,
    segmenter: &Segmenter,
    sample: Sample,
    report: &mut dyn FnMut(f32) -> Result<()>,
) -> Result<Vec<NewWord>> {
    // Each character is segmented, sorted and judged.
    let (stride, steps, mut done) = (sample.stride, 3 * sample.len(), 0);
    let advance = &mut |characters: usize| {
        done += characters;
        report(done as f32 / steps.max(1) as f32)
    };
    let text = &Concordance::new(pipeline, segmenter, sample, advance)?;

    let mut words = Vec::new();
    let characters =
        text.positions.values().map(|starts| Candidate { text, segmenter, starts, len: 1 });
    let work = |character| {
        let mut found = Vec::new();
        find_longer_words(character, &mut found);
        (character.starts.len(), found)
    };
    pipeline.run(jobs(characters, |own| own.starts.len()), work, |(characters, found)| {
        words.extend(found);
        advance(characters)
    })?;

    let mut listed = Vec::new();
    let chosen = pipeline.host.run(|| choose(words));
    let work = |some: &[Judged]| -> Result<Vec<_>> {
        some.iter().map(|own| describe(own, stride)).collect()
    };
    pipeline.run(
        jobs(chosen.chunks(64), |some| some.len() * VOTERS * 2 * CONTEXT),
        work,
        |some| {
            listed.extend(some?.into_iter().filter(is_a_content_word));
            Ok(())
        },
    )?;
    Ok(listed)
}

/// A field adds no numerals, pronouns or particles, so what is tagged as one is a phrase: 多个.
fn is_a_content_word(new: &NewWord) -> bool {
    !matches!(new.tag.as_deref(), Some("m" | "q" | "r" | "d" | "p" | "c" | "u"))
}

struct Judged<'a> {
    word: Candidate<'a>,
    judgement: Judgement,
}

/// Add the words that start with `prefix`.
fn find_longer_words<'a>(prefix: Candidate<'a>, found: &mut Vec<Judged<'a>>) {
    let next = |start: &u32| prefix.text.folded[*start as usize + prefix.len];
    for starts in prefix.starts.chunk_by(|a, b| next(a) == next(b)) {
        if starts.len() >= FEWEST_OCCURRENCES && is_han(next(&starts[0])) {
            let word = Candidate { starts, len: prefix.len + 1, ..prefix };
            // What the user has said of a word stands.
            let judgement = word.judge().filter(|_| !word.segmenter.has_entry(word.folded()));
            found.extend(judgement.map(|judgement| Judged { word, judgement }));
            if word.len < LONGEST_WORD {
                find_longer_words(word, found);
            }
        }
    }
}

/// The words that need an entry, by how many tokens that puts right and how surely.
fn choose(mut words: Vec<Judged>) -> Vec<Judged> {
    let is_missed = |Judged { word, judgement }: &Judged| {
        judgement.missed * if judgement.is_person { 50 } else { 10 } >= word.starts.len()
    };
    let missed: HashSet<_> =
        words.iter().filter(|own| is_missed(own)).map(|own| own.word.folded()).collect();
    words.retain_mut(|own| {
        // An entry for 智深 would break 鲁智深, unless that has one too.
        let mut parts = (2..own.word.len).flat_map(|len| own.word.folded().windows(len));
        if parts.any(|part| missed.contains(part)) {
            own.judgement.missed += own.judgement.right;
        }
        is_missed(own)
    });
    let worth = |own: &Judged| own.judgement.missed as f32 * own.judgement.confidence.min(4.0);
    words.sort_by(|a, b| worth(b).total_cmp(&worth(a)).then(a.word.folded().cmp(b.word.folded())));
    words
}

fn commonest<T: Ord + Copy>(votes: impl Iterator<Item = T>) -> Option<T> {
    let mut votes: Vec<_> = votes.collect();
    votes.sort_unstable();
    votes.chunk_by(T::eq).min_by_key(|same| Reverse(same.len())).map(|same| same[0])
}

fn describe(Judged { word, judgement }: &Judged, stride: usize) -> Result<NewWord> {
    let Concordance { text, readings, .. } = word.text;
    let voters = word.starts.iter().step_by(word.starts.len().div_ceil(VOTERS));
    let voters = voters.map(|&start| start as usize);
    let name = commonest(voters.clone().map(|start| {
        readings[start].name.filter(|_| readings[start].name == readings[start + word.len - 1].name)
    }));
    let tag = match name.flatten() {
        _ if word.segmenter.check(Request::with_tags(true)).is_err() => None,
        _ if judgement.is_person => Some(NAME_TAGS[usize::from(PERSON)]),
        Some(kind) if kind != PERSON => Some(NAME_TAGS[usize::from(kind)]),
        _ => {
            let tags: Result<Vec<_>> = voters.clone().map(|start| tag_at(*word, start)).collect();
            // The tagger takes many an unknown word for a person, so its neighbours must agree.
            commonest(tags?.into_iter())
                .map(|tag| if tag == "nr" && word.context() < -0.3 { "nz" } else { tag })
        }
    };
    let string = |codes: &[u32]| codes.iter().map(|&code| character(code)).collect();
    let spelling = commonest(voters.clone().map(|start| &text[start..][..word.len]));
    let spelt = voters.filter(|&start| Some(&text[start..][..word.len]) == spelling);
    let context = spelt.map(|start| &text[around(*word, start)]).max_by_key(|own| own.len());
    Ok(NewWord {
        word: string(spelling.unwrap_or_default()),
        tag: tag.map(str::to_owned),
        count: word.starts.len() * stride,
        context: string(context.unwrap_or_default()),
    })
}

/// The occurrence at `start`, with some of its line on each side.
fn around(word: Candidate, start: usize) -> std::ops::Range<usize> {
    let (text, end) = (&word.text.text, start + word.len);
    let in_line = |code: &&u32| **code != LINE_FEED;
    let before = text[..start].iter().rev().take(CONTEXT).take_while(in_line).count();
    start - before..end + text[end..].iter().take(CONTEXT).take_while(in_line).count()
}

/// The tag that the occurrence at `start` would have as one token.
fn tag_at<'a>(word: Candidate<'a>, start: usize) -> Result<&'a str> {
    let (context, end) = (around(word, start), start + word.len);
    let before = word.text.tokens(context.start..start).map(|token| token.end);
    let after = word.text.tokens(end..context.end).map(|token| token.end);
    let ends: Vec<_> =
        before.chain([end]).chain(after).map(|at| (at - context.start) as u32).collect();
    let index = ends.partition_point(|&at| context.start + (at as usize) < end);
    let (text, mut tokens) = (&word.text.text[context], Spans::default());
    Scratch::with(|scratch| word.segmenter.tag_words(text, &ends, scratch, &mut tokens))?;
    Ok(&word.segmenter.tags()[usize::from(tokens.tags[index])])
}
