//! A predictor with a user's words and patterns: text in, tokens out.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::patterns::Patterns;
use super::predictor::{Predictor, Scratch};
use super::tagger::Line;
use super::user::{Piece, Rule, UserScratch, UserWord, UserWords};
use crate::error::{Result, ensure};
use crate::text::class::is_space;
use crate::text::rules::{Gap, Kind, Marks};

/// The longest text, in characters. Offsets fit in 32 bits.
pub const MAX_TEXT: usize = 1 << 28;
/// A text is decoded in pieces of one to two times this, which bounds the lattice and lets
/// threads share it. Where they end depends on the text alone.
const PIECE: usize = 4096;

/// Each token's end, and its tag if tags were asked for. A token starts where the last one ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ends: Vec<u32>,
    pub tags: Vec<u16>,
}

impl Tokens {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.tags.clear();
    }
}

/// The spans of the tokens of one text that end at `ends`.
pub fn spans(ends: &[u32]) -> impl ExactSizeIterator<Item = Range<usize>> {
    let mut start = 0;
    ends.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..end as usize)
}

/// The buffers of one thread. Reusing them makes a call allocate nothing.
#[derive(Default)]
pub struct Worker {
    pub(super) marks: Marks,
    pub(super) buffers: Buffers,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub ids: Vec<u16>,
    pub user: UserScratch,
    lattice: Scratch,
    line: Line,
    labels: Vec<u16>,
}

pub struct Segmenter {
    pub predictor: Arc<Predictor>,
    pub(super) user: Option<UserWords>,
    patterns: Patterns,
    /// The model's tags, then one for whitespace if none suits, then those that only user words have.
    pub tag_names: Vec<String>,
}

/// One text and what is to be done with it.
#[derive(Clone, Copy)]
struct Task<'a> {
    text: &'a [u32],
    marks: &'a Marks,
    tags: bool,
    /// Whether the words are given, so that only their tags are wanted.
    split: bool,
}

impl Segmenter {
    pub fn new(predictor: Arc<Predictor>) -> Self {
        let mut tag_names = predictor.model.labels.clone();
        if !tag_names.is_empty() && predictor.tag_for(Kind::Space) == Some(tag_names.len() as u16) {
            tag_names.push("space".into());
        }
        Self { tag_names, predictor, user: None, patterns: Patterns::default() }
    }

    /// The id of a tag, which is added if it is new. `NR` is the model's `nr` if it has no `NR`.
    pub fn tag_id(&mut self, name: &str) -> Result<u16> {
        let own = &self.predictor.model.labels;
        let exact = self.tag_names.iter().position(|known| known == name);
        let id = exact
            .or_else(|| own.iter().position(|known| known.eq_ignore_ascii_case(name)))
            .unwrap_or_else(|| {
                self.tag_names.push(name.to_owned());
                self.tag_names.len() - 1
            });
        ensure!(id < 4096, Input, "more than 4096 different tags");
        Ok(id as u16)
    }

    pub fn set_user_words(&mut self, words: &[UserWord]) -> Result<()> {
        self.user = (!words.is_empty()).then(|| UserWords::new(words)).transpose()?;
        Ok(())
    }

    pub fn set_patterns(&mut self, patterns: &[String]) -> Result<()> {
        self.patterns = Patterns::new(patterns)?;
        Ok(())
    }

    /// Check that the model can tag, and compile its tagger now.
    pub fn require_tags(&self) -> Result<()> {
        ensure!(
            !self.predictor.model.labels.is_empty(),
            Input,
            "this model has no part-of-speech tags; train one with --task pos or --task joint"
        );
        self.predictor.tagger();
        Ok(())
    }

    pub(super) fn mark(&self, text: &[u32], marks: &mut Marks) {
        assert!(text.len() <= MAX_TEXT, "callers refuse a text over the limit");
        marks.scan(text);
        self.patterns.mark(text, marks);
    }

    /// Append the tokens of `text`, which is at most [`MAX_TEXT`] long.
    pub fn segment(&self, text: &[u32], tags: bool, worker: &mut Worker, tokens: &mut Tokens) {
        self.mark(text, &mut worker.marks);
        self.run(
            Task { text, marks: &worker.marks, tags, split: false },
            &mut worker.buffers,
            tokens,
        );
    }

    /// The same result as [`Self::segment`], from all threads of the current rayon pool.
    /// Once `stop` is set, the result is incomplete.
    pub fn segment_in_parallel(
        &self,
        text: &[u32],
        tags: bool,
        stop: &AtomicBool,
        worker: &mut Worker,
        tokens: &mut Tokens,
    ) {
        self.mark(text, &mut worker.marks);
        let task = Task { text, marks: &worker.marks, tags, split: false };
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let end = self.piece_end(task, start, &mut worker.buffers.user);
            pieces.push(std::mem::replace(&mut start, end)..end);
        }
        let some = |buffers: &mut Buffers, pieces: &[Range<usize>]| {
            let mut tokens = Tokens::default();
            for piece in pieces.iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
                self.piece(task, piece.clone(), buffers, &mut tokens);
            }
            tokens
        };
        for part in pieces.par_chunks(16).map_init(Buffers::default, some).collect::<Vec<_>>() {
            tokens.ends.extend(part.ends);
            tokens.tags.extend(part.tags);
        }
    }

    /// Append `ends`, the ends of the non-empty words that `text` is made of, with their tags.
    pub fn tag_words(&self, text: &[u32], ends: &[u32], worker: &mut Worker, tokens: &mut Tokens) {
        let marks = &mut worker.marks;
        self.mark(text, marks);
        marks.gaps.fill(Gap::Join);
        marks.gaps[0] = Gap::Cut;
        ends.iter().for_each(|&end| marks.gaps[end as usize] = Gap::Cut);
        marks.any = true;
        self.run(Task { text, marks, tags: true, split: true }, &mut worker.buffers, tokens);
    }

    fn run(&self, task: Task, buffers: &mut Buffers, tokens: &mut Tokens) {
        let mut start = 0;
        while start < task.text.len() {
            let end = self.piece_end(task, start, &mut buffers.user);
            self.piece(task, start..end, buffers, tokens);
            start = end;
        }
    }

    /// The best place to end a piece: after a line, else a sentence, else any pause, and never
    /// inside a user word if that can be helped.
    fn piece_end(
        &self,
        Task { text, marks, .. }: Task,
        start: usize,
        scratch: &mut UserScratch,
    ) -> usize {
        if text.len() - start <= 2 * PIECE {
            return text.len();
        }
        let after = |at: usize, set: &str| set.chars().any(|mark| text[at - 1] == u32::from(mark));
        let tiers: [&dyn Fn(usize) -> bool; 4] = [
            &|at| text[at - 1] == u32::from('\n'),
            &|at| after(at, "。！？"),
            &|at| marks.gaps[at] == Gap::Cut || after(at, "，、；"),
            &|_| true,
        ];
        let open = || (start + PIECE..start + 2 * PIECE).filter(|&at| marks.gaps[at] < Gap::Link);
        // A few tries of each tier, since a look for user words is dear.
        let mut places = tiers.iter().flat_map(|tier| open().filter(move |&at| tier(at)).take(16));
        let clear = places
            .find(|&at| self.user.as_ref().is_none_or(|user| !user.crosses(text, at, scratch)));
        clear.or_else(|| open().next()).unwrap_or(start + 2 * PIECE)
    }

    fn piece(&self, task: Task, span: Range<usize>, buffers: &mut Buffers, tokens: &mut Tokens) {
        let Buffers { ids, lattice, labels, user, .. } = buffers;
        let (predictor, offset, first) = (&*self.predictor, span.start as u32, tokens.ends.len());
        let (text, gaps) = (&task.text[span.clone()], &task.marks.gaps[span.start..=span.end]);
        predictor.model.vocabulary.encode_into(text, ids);
        let marked = &task.marks.tokens
            [task.marks.tokens.partition_point(|(token, _)| token.end <= offset)..];
        let marked =
            &marked[..marked.partition_point(|(token, _)| (token.start as usize) < span.end)];

        if let Some(words) = &self.user {
            words.start(text, user);
        }
        // What whitespace separates, the network sees as separate sentences.
        predictor.begin(lattice);
        let mut done = 0;
        for (token, _) in marked.iter().filter(|(_, kind)| *kind == Kind::Space) {
            let (start, end) = (
                token.start.saturating_sub(offset) as usize,
                text.len().min((token.end - offset) as usize),
            );
            predictor.score(&ids[done..start], lattice);
            predictor.skip(end - start, lattice);
            done = end;
        }
        predictor.score(&ids[done..], lattice);
        if task.marks.any {
            let mut constrain = |some: &[Gap], first: usize| {
                let marked = some.iter().zip(first..).filter(|&(&gap, _)| gap != Gap::Free);
                marked.for_each(|(&gap, at)| predictor.constrain(at, gap, lattice));
            };
            let (eights, rest) = gaps[1..text.len()].as_chunks::<8>();
            for (eight, first) in eights.iter().zip((1..).step_by(8)) {
                if u64::from_ne_bytes(eight.map(|gap| gap as u8)) != 0 {
                    constrain(eight, first);
                }
            }
            constrain(rest, text.len() - rest.len());
        }
        labels.clear();
        predictor.decode(offset, lattice, &mut tokens.ends, labels);

        user.accepted.clear();
        if let Some(words) = &self.user {
            let piece = Piece { text, ids, gaps, ends: &tokens.ends[first..], offset };
            if task.split {
                user.accepted = words.find_all(text, user).to_vec();
            } else if words.apply(predictor, &piece, lattice, user) {
                tokens.ends.truncate(first);
                labels.clear();
                predictor.decode(offset, lattice, &mut tokens.ends, labels);
            }
        }
        if task.tags {
            self.tag(text, offset, marked, &tokens.ends[first..], buffers);
            tokens.tags.extend(&buffers.labels);
        }
        // A token longer than a piece goes on in the next.
        if span.end < task.text.len() && gaps[text.len()] >= Gap::Link {
            tokens.ends.pop();
            if task.tags {
                tokens.tags.pop();
            }
        }
    }

    /// Leave in `buffers.labels` the tag of each token of a piece.
    fn tag(
        &self,
        text: &[u32],
        offset: u32,
        marked: &[(Range<u32>, Kind)],
        ends: &[u32],
        buffers: &mut Buffers,
    ) {
        let Buffers { ids, labels, line, user, .. } = buffers;
        labels.resize(ends.len(), 0);
        if let Some(tagger) = self.predictor.tagger() {
            let mut start = 0;
            for (place, &end) in ends.iter().enumerate() {
                let word =
                    std::mem::replace(&mut start, (end - offset) as usize)..(end - offset) as usize;
                if !text[word.clone()].iter().all(|&code| is_space(code)) {
                    line.words.push([word.start as u32, word.end as u32, place as u32]);
                } else if text[word].contains(&u32::from('\n')) {
                    tagger.flush(&self.predictor, ids, line, labels);
                }
            }
            tagger.flush(&self.predictor, ids, line, labels);
        }

        let mut retag = |span: Range<u32>, tag: Option<u16>| {
            if let (Some(tag), Ok(place)) = (tag, ends.binary_search(&span.end))
                && place.checked_sub(1).map_or(offset, |before| ends[before])
                    == span.start.max(offset)
            {
                labels[place] = tag;
            }
        };
        for (token, kind) in marked {
            retag(token.clone(), self.predictor.tag_for(*kind));
        }
        if let Some(words) = &self.user {
            for found in user
                .accepted
                .iter()
                .filter(|found| matches!(words.rule(found), Rule::Prefer | Rule::Always))
            {
                retag(offset + found.start..offset + found.end, words.tag(found));
            }
        }
    }
}
