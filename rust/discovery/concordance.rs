//! A segmented text in which every occurrence of a string can be looked up.

use std::ops::Range;

use foldhash::HashMap;

use super::sample::{LINE_FEED, Sample};
use crate::batch::{Host, Next, Pipeline};
use crate::error::Result;
use crate::model::names::NAME_TAGS;
use crate::segment::{Request, Scratch, Segmenter, Spans};
use crate::text::class::is_han;
use crate::text::fold;

/// In characters.
pub const LONGEST_WORD: usize = 8;
/// In nats. Margins are clipped to this, so that one sure gap cannot outvote many.
const SUREST: f32 = 8.0;
const STEPS_PER_NAT: f32 = 8.0;
/// An index into [`NAME_TAGS`].
pub const PERSON: u8 = 0;
/// Where fewer words than this are people, most of those are mistakes, such as the names of drugs.
const FEWEST_PEOPLE: f32 = 0.03;

/// What the segmenter made of a character.
#[derive(Clone, Copy)]
pub struct Reading {
    /// For the gap before it, in steps. It is negative exactly where a token starts.
    margin: i8,
    /// Whether its token is tagged as a person.
    pub is_person: bool,
    /// The kind of name that the name finder has put it in.
    pub name: Option<u8>,
}

impl Reading {
    const BREAK: Self =
        Self { margin: (-SUREST * STEPS_PER_NAT) as i8, is_person: false, name: None };

    /// By how much, in nats, joining it to the character before beats a cut.
    pub fn margin(self) -> f32 {
        f32::from(self.margin) / STEPS_PER_NAT
    }

    pub fn starts(self) -> bool {
        self.margin < 0
    }
}

/// How often a character stands on one side of a word, and of a person's name.
#[derive(Clone, Copy, Default)]
struct Beside {
    words: u32,
    people: u32,
}

#[derive(Default)]
pub struct Concordance {
    /// Line feeds stand at both ends, so that any word has neighbours.
    pub text: Vec<u32>,
    /// The same, as user words are matched.
    pub folded: Vec<u32>,
    pub readings: Vec<Reading>,
    /// For each Han character, where it occurs, in the order of what follows.
    pub positions: HashMap<u32, Vec<u32>>,
    /// For the character before a word, and the one after: by how much, in nats, it makes a person
    /// likelier. It is learnt from the names that were found, since books differ: 道, 说, 的.
    pub cues: [HashMap<u32, f32>; 2],
}

/// Jobs for a pipeline, each with its size.
pub fn jobs<Job>(
    mut all: impl Iterator<Item = Job>,
    size: impl Fn(&Job) -> usize,
) -> impl FnMut() -> Result<Next<Job>> {
    move || {
        Ok(all.next().map(|job| (size(&job), job)).map_or(Next::End, |(n, job)| Next::Job(job, n)))
    }
}

impl Concordance {
    /// Segment and index the sample. `advance` is told of each character twice.
    pub fn new(
        pipeline: Pipeline<impl Host>,
        segmenter: &Segmenter,
        sample: Sample,
        advance: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Self> {
        let mut all = Self::default();
        all.append(&[LINE_FEED], &[Reading::BREAK]);
        let work = |block: Vec<u32>| (Scratch::with(|own| read(segmenter, &block, own)), block);
        pipeline.run(
            jobs(sample.into_blocks().into_iter(), Vec::len),
            work,
            |(readings, block)| {
                all.append(&block, &readings?);
                advance(block.len())
            },
        )?;
        all.append(&[LINE_FEED; LONGEST_WORD], &[Reading::BREAK; LONGEST_WORD]);
        all.cues = pipeline.host.run(|| [0, 1].map(|side| all.learn_cues(side)));

        let following = |&at: &u32| &all.folded[at as usize..][..LONGEST_WORD];
        let unsorted = jobs(std::mem::take(&mut all.positions).into_iter(), |(_, own)| own.len());
        let sort = |(code, mut own): (u32, Vec<u32>)| {
            own.sort_unstable_by_key(following);
            (code, own)
        };
        pipeline.run(unsorted, sort, |(code, own)| {
            advance(own.len())?;
            all.positions.insert(code, own);
            Ok(())
        })?;
        Ok(all)
    }

    fn append(&mut self, text: &[u32], readings: &[Reading]) {
        for folded in text.iter().map(|&code| fold::for_matching(code)) {
            if is_han(folded) {
                self.positions.entry(folded).or_default().push(self.folded.len() as u32);
            }
            self.folded.push(folded);
        }
        self.text.extend(text);
        self.readings.extend(readings);
    }

    /// The tokens `within` a stretch, whose ends count as cuts.
    pub fn tokens(&self, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = within.start;
        let ends = (start + 1..=within.end)
            .filter(move |&at| at == within.end || self.readings[at].starts());
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }

    fn learn_cues(&self, side: usize) -> HashMap<u32, f32> {
        let (mut each, mut total) = (HashMap::<u32, Beside>::default(), Beside::default());
        let tokens = self.tokens(0..self.text.len());
        for word in tokens.filter(|token| token.len() > 1 && is_han(self.text[token.start])) {
            let neighbour = self.folded[[word.start - 1, word.end][side]];
            for beside in [each.entry(neighbour).or_default(), &mut total] {
                beside.words += 1;
                beside.people += u32::from(self.readings[word.start].name == Some(PERSON));
            }
        }
        let share = FEWEST_PEOPLE.max(total.people as f32 / total.words as f32);
        let cue = |own: Beside| ((own.people as f32 + 0.5) / (own.words as f32 * share + 0.5)).ln();
        // Interjections and the items of a list stand before punctuation as much as names do.
        let most = |code: u32| if side == 0 || is_han(code) { f32::INFINITY } else { 0.0 };
        each.into_iter().map(|(code, own)| (code, cue(own).min(most(code)))).collect()
    }

    /// Where a folded string of Han characters occurs. It has at most [`LONGEST_WORD`].
    pub fn find(&self, string: &[u32]) -> &[u32] {
        let all = self.positions.get(&string[0]).map_or(&[][..], Vec::as_slice);
        let there = |&at: &u32| &self.folded[at as usize..][..string.len()];
        let rest = &all[all.partition_point(|at| there(at) < string)..];
        &rest[..rest.partition_point(|at| there(at) == string)]
    }
}

/// A reading for each character of a block, which is short enough to be one piece.
fn read(segmenter: &Segmenter, block: &[u32], scratch: &mut Scratch) -> Result<Vec<Reading>> {
    let can = |request| segmenter.check(request).is_ok();
    let request = Request::with_tags(can(Request::with_tags(true)));
    let kind = |tag: u16| {
        let name = &segmenter.tags()[usize::from(tag)];
        NAME_TAGS.iter().position(|kind| name.starts_with(kind)).map(|kind| kind as u8)
    };
    let (mut readings, mut tokens) = (Vec::new(), Spans::default());
    for line in block.split_inclusive(|&code| code == LINE_FEED) {
        let first = readings.len();
        tokens.clear();
        segmenter.segment(line, request, scratch, &mut tokens)?;
        for (index, token) in tokens.iter().enumerate() {
            let is_person = tokens.tags.get(index).and_then(|&tag| kind(tag)) == Some(PERSON);
            readings.extend(token.clone().map(|at| {
                // The token has the last word, since user words and names overrule the network.
                let sureness = segmenter.join_margin(at, scratch).abs().min(SUREST);
                let steps = ((sureness * STEPS_PER_NAT).round() as i8).max(1);
                let margin = if at == token.start { -steps } else { steps };
                Reading { margin, is_person, name: None }
            }));
        }
        if can(Request::entities()) {
            tokens.clear();
            segmenter.segment(line, Request::entities(), scratch, &mut tokens)?;
            for (name, &tag) in tokens.iter().zip(&tokens.tags) {
                readings[first..][name].iter_mut().for_each(|own| own.name = kind(tag));
            }
        }
    }
    Ok(readings)
}
