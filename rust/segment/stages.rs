//! The stages that a piece of text goes through. docs/architecture.md follows a sentence along them.

use std::cell::Cell;
use std::sync::Arc;

use super::coarse::Compounds;
use super::draft::{Draft, Piece};
use super::gate::Gate;
use super::judge::{Constraint, Judge, Verdict};
use super::request::{Inner, Request};
use super::search::{InnerWords, Searched};
use super::spans::Spans;
use super::tagging::{Tags, read_lines};
use super::trie::UserMatch;
use super::user_words::{Rule, UserSearch, UserWords};
use crate::kernel::Ops;
use crate::lexicon::LONGEST;
use crate::model::Task;
use crate::predict::{Lines, NameSearch, NamedText, Predictor, Recording, TagSearch, UNTAGGED};
use crate::rules::{Gap, scan};
use crate::text::Traits;
use crate::text::keys::{Keys, LONGEST_KEY};

/// What the stages read.
#[derive(Clone)]
pub struct Stages {
    pub predictor: Arc<Predictor>,
    pub user_words: Option<Arc<UserWords>>,
    pub tags: Arc<Tags>,
    pub coarse: bool,
}

/// The buffers of one thread. They grow to the size of a piece, and then a call allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub(super) draft: Draft,
    pub(super) search: UserSearch,
    pub(super) verdict: Verdict,
    lines: Lines,
    tag_search: TagSearch,
    gate: Gate,
    name_search: NameSearch,
    pub(super) compounds: Compounds,
    inner_words: InnerWords,
    keys: Keys,
}

impl Scratch {
    /// Lend out the buffers that this thread keeps.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut scratch = KEPT.take().unwrap_or_default();
        let result = work(&mut scratch);
        KEPT.set(Some(scratch));
        result
    }
}

impl Stages {
    /// Every stage, in order. The result is in the draft.
    pub fn run(&self, piece: Piece, request: Request, scratch: &mut Scratch) {
        let coarse = (self.coarse || request.coarse || request.only_names) && !request.is_cut;
        let recording = Recording { words: request.inner != Inner::None, coarse_words: coarse };
        self.apply_rules(piece, request, &mut scratch.draft);
        self.score(recording, &mut scratch.draft);
        self.decode(&mut scratch.draft);
        self.apply_user_words(piece, request, scratch);
        self.tag_by_shape(request, &mut scratch.draft);
        self.look_up_words(piece.text, coarse, scratch);
        self.tag(request, scratch);
        self.join_compounds(piece, coarse, scratch);
        self.add_user_tags(piece.text, request, scratch);
        self.keep_names(request, &mut scratch.draft);
        self.add_inner_words(piece.text, request, scratch);
        drop_tokens(piece.text, request, scratch);
    }

    #[inline]
    fn apply_rules(&self, Piece { text, matched }: Piece, request: Request, draft: &mut Draft) {
        self.predictor.encode(text, &mut draft.ids);
        scan(text, &mut draft.marks);
        self.cut_before_unlisted_letters(draft);
        match request.is_cut {
            true => draft.marks.gaps[..matched.len()].copy_from_slice(matched),
            false => draft.marks.add_matches(matched),
        }
    }

    /// Letters that follow a Han character are nearly always a word of their own. The model sees all
    /// letters alike, so it may join them only as a word that it knows, such as 卡拉OK.
    #[inline]
    fn cut_before_unlisted_letters(&self, Draft { marks, ids, .. }: &mut Draft) {
        for letters in &marks.letters_after_han {
            let ends = letters.end..=marks.traits().len().min(letters.end + 2);
            let mut words = ends.flat_map(|end| {
                (end.saturating_sub(LONGEST)..letters.start).map(move |start| start..end)
            });
            if !words.any(|word| self.predictor.knows(&ids[word])) {
                marks.gaps[letters.start] = marks.gaps[letters.start].max(Gap::Cut);
            }
        }
    }

    #[inline]
    fn score(&self, recording: Recording, Draft { ids, marks, lattice, .. }: &mut Draft) {
        lattice.record(recording);
        self.predictor.score(ids, marks, lattice);
    }

    #[inline]
    fn decode(&self, Draft { marks, lattice, tokens, .. }: &mut Draft) {
        self.predictor.decode(marks, lattice, &mut tokens.ends, &mut tokens.tags);
        tokens.tile();
    }

    /// Nothing if there are no user words.
    #[inline]
    pub fn judge<'a>(
        &'a self,
        piece: Piece<'a>,
        search: &'a UserSearch,
        draft: &'a Draft,
    ) -> Option<Judge<'a>> {
        let words = self.user_words.as_deref()?;
        Some(Judge { predictor: &self.predictor, tags: &self.tags, words, search, piece, draft })
    }

    /// Weigh the user's words against the first cut, and decode again if some that win differ.
    #[inline]
    fn apply_user_words(&self, piece: Piece, request: Request, scratch: &mut Scratch) {
        let Some(words) = &self.user_words else { return };
        let Scratch { draft, search, verdict, .. } = scratch;
        words.find(piece.text, search);
        if request.is_cut {
            return verdict.winners.clone_from(&search.found);
        }
        self.judge(piece, search, draft).inspect(|judge| judge.decide(verdict));
        if !verdict.constraints.is_empty() {
            // The marks are put back afterwards, since search mode looks inside user words.
            let swap = |Constraint { at, gap }: &mut Constraint, draft: &mut Draft| {
                std::mem::swap(gap, &mut draft.marks.gaps[*at]);
            };
            verdict.constraints.iter_mut().for_each(|constraint| swap(constraint, draft));
            self.decode(draft);
            verdict.constraints.iter_mut().rev().for_each(|constraint| swap(constraint, draft));
        }
    }

    #[inline]
    fn tag_by_shape(&self, request: Request, draft: &mut Draft) {
        match request.tags {
            true => self.tags.assign_by_shape(self.predictor.stored.task() == Task::Joint, draft),
            false => draft.tokens.tags.clear(),
        }
    }

    /// Find the rows of all the tokens, if the tagger or the name finder has tags to give.
    #[inline]
    fn look_up_words(
        &self,
        text: &[u32],
        coarse: bool,
        Scratch { draft, lines, .. }: &mut Scratch,
    ) {
        lines.clear();
        let tags = &draft.tokens.tags;
        if (tags.contains(&UNTAGGED) || coarse && !tags.is_empty() && draft.marks.has_han())
            && let Some(known) = self.predictor.dictionaries()
        {
            read_lines(known.words, self.predictor.kernel(), text, draft, 0..tags.len(), lines);
        }
    }

    #[inline]
    fn tag(&self, request: Request, Scratch { draft, lines, tag_search, .. }: &mut Scratch) {
        // The name finder gives every name its tag, except the parts of one that a user word splits.
        let is_needless =
            request.only_names && self.user_words.is_none() && self.tags.noun.is_some();
        if !is_needless
            && draft.tokens.tags.contains(&UNTAGGED)
            && let Some(known) = self.predictor.dictionaries()
            && let Some(tagger) = self.predictor.tagger()
        {
            for line in lines.iter_mut() {
                tagger.tag(known, &draft.ids, line, tag_search, &mut draft.tokens.tags);
            }
        }
    }

    /// Make one token of each name, term and word for coarse mode.
    #[inline]
    fn join_compounds(&self, piece: Piece, wanted: bool, scratch: &mut Scratch) {
        scratch.compounds.parts.clear();
        if !wanted || self.predictor.stored.names.is_none() {
            return;
        }
        let Scratch { draft, search, verdict, compounds, .. } = scratch;
        compounds.start(piece.matched);
        if let Some(judge) = self.judge(piece, search, draft) {
            compounds.respect(&judge, &verdict.winners);
        }
        if draft.marks.has_han() {
            self.find_names(piece.text, scratch);
        }
        let Scratch { draft, compounds, .. } = scratch;
        compounds.add_listed_words(&self.predictor, draft);
        compounds.join(&self.predictor, &self.tags, draft);
    }

    /// A name of one word only changes a tag. So without tags, the name finder reads just the words
    /// around the gaps that the gate opens.
    #[inline]
    fn find_names(&self, codes: &[u32], scratch: &mut Scratch) {
        let Scratch { draft, lines, gate, name_search, compounds, .. } = scratch;
        let (predictor, has_tags) = (&*self.predictor, !draft.tokens.tags.is_empty());
        gate.read(
            predictor.stored.names.as_ref().and_then(|own| own.gate.as_deref()),
            codes,
            draft,
        );
        if (has_tags || !gate.open.is_empty())
            && let Some(known) = predictor.dictionaries()
            && let Some((finder, stored)) = predictor.names()
        {
            for stretch in gate.with_context(draft).filter(|_| !has_tags) {
                read_lines(known.words, predictor.kernel(), codes, draft, stretch, lines);
            }
            gate.bar(&compounds.barriers, draft);
            let text = NamedText { codes, marks: &draft.marks, barriers: &gate.barriers };
            for line in lines.iter_mut() {
                finder.find(stored, text, line, name_search, &mut compounds.found);
            }
        }
    }

    #[inline]
    fn add_user_tags(&self, text: &[u32], request: Request, scratch: &mut Scratch) {
        let Some(words) = self.user_words.as_ref().filter(|_| request.tags) else { return };
        let Scratch { draft, search, verdict, .. } = scratch;
        let Spans { starts, ends, tags } = &mut draft.tokens;
        let mut retag = |index: usize, entry: &UserMatch| {
            let Some(tag) = words.tag(entry, text).filter(|_| ends[index] == entry.end) else {
                return;
            };
            // General dictionaries tag carelessly: jieba's has 城市 as a place and 柏林 as a person.
            let is_overruled = *words.rule(entry, text) == Rule::General
                && (self.tags.is_of_a_name(tags[index])
                    || self.tags.is_of_a_name(tag)
                        && self.predictor.knows(&draft.ids[entry.span()]));
            if !is_overruled {
                tags[index] = tag;
            }
        };
        for winner in &verdict.winners {
            starts.binary_search(&winner.start).into_iter().for_each(|index| retag(index, winner));
        }
        let tokens = starts.iter().zip(ends.iter()).enumerate().filter(|_| words.has_han_singles);
        for (index, (&start, _)) in tokens.filter(|&(_, (start, end))| end - start == 1) {
            words.han_single(search, start as usize).inspect(|entry| retag(index, entry));
        }
    }

    #[inline]
    fn keep_names(&self, request: Request, draft: &mut Draft) {
        if request.only_names {
            draft.tokens.retain_tagged(|_, tag| self.tags.is_of_a_name(tag));
        }
    }

    #[inline]
    fn add_inner_words(&self, text: &[u32], request: Request, scratch: &mut Scratch) {
        if request.inner == Inner::None {
            return;
        }
        let Scratch { draft, search, lines, tag_search, inner_words, compounds, .. } = scratch;
        let (predictor, user_words) = (&*self.predictor, self.user_words.as_deref());
        let searched = Searched { text, user_words, search, joined: &compounds.parts };
        inner_words.add(request.inner, predictor, searched, draft);
        // An inner word has no context of its own, so it is tagged as if it stood alone.
        if request.tags
            && let Some(known) = predictor.dictionaries()
            && let Some(tagger) = predictor.tagger()
        {
            lines.clear();
            for &index in &inner_words.added {
                let word = std::iter::once((index, draft.tokens.get(index)));
                known.words.read_line(Ops::SCALAR, &draft.ids, word, lines);
                draft.tokens.tags[index] = UNTAGGED;
            }
            for line in lines.iter_mut() {
                tagger.tag(known, &draft.ids, line, tag_search, &mut draft.tokens.tags);
            }
        }
    }
}

#[inline]
fn drop_tokens(text: &[u32], request: Request, Scratch { draft, keys, .. }: &mut Scratch) {
    if request.drop_whitespace || request.drop_punctuation {
        drop_symbols(request, draft);
    }
    if let Some(stop_words) = request.stop_words {
        keys.read(text);
        draft.tokens.retain(|token| match token.len() {
            ..=LONGEST_KEY => !stop_words.contains_key(keys.of(token)),
            _ => !stop_words.contains(&text[token]),
        });
    }
}

/// Drop the tokens that are all whitespace, or all punctuation, as the request asks.
#[inline]
fn drop_symbols(request: Request, Draft { marks, tokens, .. }: &mut Draft) {
    let traits = marks.traits();
    let blank = |traits: &Traits| request.drop_whitespace & traits.is_space();
    let punctuation = |traits: &Traits| request.drop_punctuation & traits.has(Traits::PUNCTUATION);
    tokens.retain(|token| {
        let own = &traits[token];
        !(own.iter().all(blank) || own.iter().all(punctuation))
    });
}
