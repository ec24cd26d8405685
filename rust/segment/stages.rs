//! The stages that a piece of text goes through. docs/architecture.md follows a sentence along them.

use std::cell::Cell;
use std::sync::Arc;

use super::coarse::Compounds;
use super::draft::{Draft, Piece};
use super::judge::{Judge, Verdict};
use super::pieces::LONG_TEXT;
use super::request::{Inner, Request};
use super::search::InnerWords;
use super::spans::Spans;
use super::tagging::{Tags, each_sentence};
use super::trie::Found;
use super::user_words::{UserSearch, UserWords};
use crate::error::Result;
use crate::kernel::Ops;
use crate::lexicon::LONGEST;
use crate::model::Task;
use crate::predict::{NameSearch, Predictor, Sentence, TagSearch, UNTAGGED};
use crate::rules::{Gap, scan};
use crate::text::Traits;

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
    search: UserSearch,
    verdict: Verdict,
    sentence: Sentence,
    tag_search: TagSearch,
    name_search: NameSearch,
    compounds: Compounds,
    inner_words: InnerWords,
}

/// What is wanted of the networks over words.
#[derive(Clone, Copy)]
struct Wanted {
    tags: bool,
    names: bool,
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
        scratch.draft.lattice.keep_words(request.inner != Inner::None);
        self.mark_and_score(piece, scratch);
        self.decode(&mut scratch.draft);
        if let Some(words) = &self.user_words {
            self.apply_user_words(words, piece, scratch);
        }
        if !request.tags {
            scratch.draft.tokens.tags.clear();
        }
        let wanted = self.wanted(request);
        if request.only_names && !wanted.tags {
            let tokens = &mut scratch.draft.tokens;
            tokens.tags.clear();
            tokens.tags.resize(tokens.ends.len(), UNTAGGED);
        }
        if wanted.tags || wanted.names {
            self.tag_and_join_names(piece, wanted, scratch);
        }
        if request.tags {
            self.add_user_tags(piece.text, scratch);
        }
        if request.only_names {
            scratch.draft.tokens.retain_tagged(|_, tag| self.tags.is_of_a_name(tag));
        }
        if request.inner != Inner::None {
            self.add_inner_words(piece.text, request, scratch);
        }
        if request.drop_whitespace || request.drop_punctuation {
            drop_tokens(request, &mut scratch.draft);
        }
        if let Some(stop_words) = request.stop_words {
            scratch.draft.tokens.retain(|token| !stop_words.contains(&piece.text[token]));
        }
    }

    #[inline]
    fn mark_and_score(&self, piece: Piece, Scratch { draft, search, .. }: &mut Scratch) {
        let words = self.user_words.as_deref();
        words.inspect(|words| words.start(piece.text, search));
        self.predictor.encode(piece.text, &mut draft.ids);
        scan(piece.text, &mut draft.marks);
        self.cut_before_unlisted_letters(draft);
        draft.marks.add_matches(piece.matched);
        words.inspect(|words| _ = words.advance(search));
        self.predictor.score(&draft.ids, &draft.marks, &mut draft.lattice);
        words.inspect(|words| _ = words.advance(search));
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
    fn decode(&self, Draft { marks, lattice, tokens, .. }: &mut Draft) {
        self.predictor.decode(marks, lattice, &mut tokens.ends, &mut tokens.tags);
        tokens.tile();
    }

    /// Weigh the user's words against the first cut, and decode again if some that win differ.
    fn apply_user_words(&self, words: &UserWords, piece: Piece, scratch: &mut Scratch) {
        let Scratch { draft, search, verdict, .. } = scratch;
        words.finish(search);
        Judge { predictor: &self.predictor, words, search, piece, draft }.decide(verdict);
        if !verdict.constraints.is_empty() {
            // The marks are put back afterwards, since search mode looks inside user words.
            let swap = |(at, gap): &mut (usize, Gap), draft: &mut Draft| {
                std::mem::swap(gap, &mut draft.marks.gaps[*at]);
            };
            verdict.constraints.iter_mut().for_each(|constraint| swap(constraint, draft));
            self.decode(draft);
            verdict.constraints.iter_mut().rev().for_each(|constraint| swap(constraint, draft));
        }
    }

    #[inline]
    fn wanted(&self, request: Request) -> Wanted {
        // The name finder gives every name its tag, except the parts of one that a user word splits.
        let needs_no_tagger = || self.user_words.is_none() && self.tags.has_noun();
        Wanted {
            tags: request.tags && !(request.only_names && needs_no_tagger()),
            names: self.coarse || request.only_names,
        }
    }

    fn tag_and_join_names(
        &self,
        Piece { text, matched }: Piece,
        wanted: Wanted,
        scratch: &mut Scratch,
    ) {
        let Scratch {
            draft, search, verdict, sentence, tag_search, name_search, compounds, ..
        } = scratch;
        let predictor = &*self.predictor;
        let is_joint = predictor.stored.task() == Task::Joint;
        let has_untagged = wanted.tags && self.tags.assign_by_shape(is_joint, draft);
        let may_have_names = wanted.names && draft.marks.has_han();
        if wanted.names {
            let user = self.user_words.as_deref();
            let user = user.map(|words| (words, &search.found[..], &verdict.winners[..]));
            compounds.start(text, matched, user);
        }
        if (has_untagged || may_have_names)
            && let Some(known) = predictor.dictionaries()
        {
            let tagger = has_untagged.then(|| predictor.tagger(known)).flatten();
            let finder = may_have_names.then(|| predictor.names()).flatten();
            let Compounds { found, barriers, .. } = compounds;
            each_sentence(
                (known.words, predictor.kernel()),
                text,
                draft,
                sentence,
                |ids, sentence, tags| {
                    if let Some(tagger) = tagger {
                        tagger.tag(known, (ids, sentence), tag_search, tags);
                    }
                    if let Some((finder, stored)) = finder {
                        finder.find(stored, (text, barriers), sentence, name_search, found);
                    }
                },
            );
        }
        if wanted.names {
            compounds.join(&self.tags, &mut draft.tokens);
        }
    }

    #[inline]
    fn add_user_tags(&self, text: &[u32], Scratch { draft, search, verdict, .. }: &mut Scratch) {
        let Some(words) = &self.user_words else { return };
        let Spans { starts, ends, tags } = &mut draft.tokens;
        let mut retag = |index: usize, entry: &Found| {
            if let Some(tag) = words.tag(entry, text).filter(|_| ends[index] == entry.end) {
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

    fn add_inner_words(&self, text: &[u32], request: Request, scratch: &mut Scratch) {
        let Scratch { draft, search, sentence, tag_search, inner_words, compounds, .. } = scratch;
        let joined = if self.coarse { &compounds.parts[..] } else { &[] };
        let (predictor, user) =
            (&*self.predictor, self.user_words.as_deref().map(|words| (words, &*search)));
        inner_words.add(request.inner, predictor, user, (text, joined), draft);
        // An inner word has no context of its own, so it is tagged as if it stood alone.
        if request.tags
            && let Some(known) = predictor.dictionaries()
            && let Some(tagger) = predictor.tagger(known)
        {
            for &index in &inner_words.added {
                let word = std::iter::once((index, draft.tokens.get(index)));
                known.words.read(Ops::SCALAR, &draft.ids, (word, 1), sentence);
                draft.tokens.tags[index] = UNTAGGED;
                tagger.tag(known, (&draft.ids, sentence), tag_search, &mut draft.tokens.tags);
            }
        }
    }

    /// Append the words that `text` is made of, which end at `ends` and are not empty, with tags.
    pub fn tag_words(
        &self,
        text: &[u32],
        mut ends: &[u32],
        scratch: &mut Scratch,
        tokens: &mut Spans,
    ) -> Result<()> {
        let mut start = 0;
        while !ends.is_empty() {
            let count = ends.partition_point(|&end| (end - start) as usize <= LONG_TEXT).max(1);
            let own = ends.split_off(..count).unwrap_or_default();
            // A word that is longer than a piece is tagged by its start.
            let piece =
                &text[start as usize..(own[count - 1] as usize).min(start as usize + LONG_TEXT)];
            self.mark_and_score(Piece { text: piece, matched: &[] }, scratch);
            let gaps = &mut scratch.draft.marks.gaps;
            gaps[1..piece.len()].fill(Gap::Join);
            own[..count - 1].iter().for_each(|&end| gaps[(end - start) as usize] = Gap::Cut);
            self.decode(&mut scratch.draft);
            if let Some(words) = &self.user_words {
                words.finish(&mut scratch.search);
                scratch.verdict.winners.clone_from(&scratch.search.found);
            }
            let wanted = Wanted { tags: true, names: false };
            self.tag_and_join_names(Piece { text: piece, matched: &[] }, wanted, scratch);
            self.add_user_tags(piece, scratch);
            scratch.draft.tokens.ends[count - 1] = own[count - 1] - start;
            tokens.append(&scratch.draft.tokens, start)?;
            start = own[count - 1];
        }
        Ok(())
    }
}

/// Drop the tokens that are all whitespace, or all punctuation, as the request asks.
#[inline]
fn drop_tokens(request: Request, Draft { marks, tokens, .. }: &mut Draft) {
    let traits = marks.traits();
    let blank = |traits: &Traits| request.drop_whitespace & traits.is_space();
    let punctuation = |traits: &Traits| request.drop_punctuation & traits.has(Traits::PUNCTUATION);
    tokens.retain(|token| {
        let own = &traits[token];
        let suspect = blank(&own[0]) | punctuation(&own[0]);
        // Nearly every token is settled by its first character, with no branch to mispredict.
        if suspect & (own.len() > 1) {
            return !(own.iter().all(blank) || own.iter().all(punctuation));
        }
        !suspect
    });
}
