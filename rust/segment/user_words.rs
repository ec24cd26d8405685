//! Users' own words, and finding them in a text whatever its letter case, width or script.

use std::hash::BuildHasher;

use super::trie::{Trie, UserMatch, Walk};
use crate::error::{Result, ensure};
use crate::lexicon::Standing;
use crate::text::class::{is_han, is_space};
use crate::text::{code_points, fold};

pub const MAX_USER_WORD: usize = 256;

/// The count with which an entry cuts through any word of the model's that has this standing. The
/// last two are about where jieba's counts beat a rare word and a common one.
pub const fn count_to_beat(standing: Standing) -> u32 {
    match standing {
        Standing::NoWord => 1_000,
        Standing::Listed => 10_000,
        Standing::Attested => 1_000_000,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// One token, unless that would cut through a word that the model is sure of.
    Prefer,
    /// The same, with a count that is high enough to [beat](count_to_beat) some of those.
    Counted(u32),
    /// A word of a general dictionary. It comes after the user's own, and leaves names to the model.
    General,
    /// One token wherever it occurs.
    Always,
    /// Cut at these offsets and nowhere else inside.
    Split(Box<[u32]>),
    /// Never exactly one token.
    Never,
}

impl Rule {
    pub fn with_count(count: u32) -> Self {
        if count < count_to_beat(Standing::NoWord) { Self::Prefer } else { Self::Counted(count) }
    }

    /// Whether its count lets the entry cut through any word of this standing.
    #[inline]
    pub fn beats(&self, standing: Standing) -> bool {
        matches!(*self, Self::Counted(count) if count >= count_to_beat(standing))
    }

    /// Whether the entry is weighed against the model.
    #[inline]
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Prefer | Self::Counted(_) | Self::General)
    }

    /// Whether the entry is a word, and not a way to divide one.
    pub fn keeps_whole(&self) -> bool {
        self.is_plain() || *self == Self::Always
    }
}

/// A word of your own, for [`Segmenter::add_word`](crate::Segmenter::add_word). It matches in any
/// letter case, width and script.
///
/// ```
/// use cwsrs::{Segmenter, UserWord};
///
/// let mut segmenter = Segmenter::bundled()?;
/// segmenter.add_word(UserWord::new("和服").always())?;
/// segmenter.add_word(UserWord::split(&["北", "京"]))?;
/// let words: Vec<_> = segmenter.worker().cut("北京和服务")?.map(|token| token.text()).collect();
/// assert_eq!(words, ["北", "京", "和服", "务"]);
/// # Ok::<(), cwsrs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UserWord {
    pub(super) text: Vec<u32>,
    pub(super) tag: Option<String>,
    pub(super) rule: Rule,
}

impl UserWord {
    /// A word that is one token wherever that is plausible.
    pub fn new(word: &str) -> Self {
        Self { text: code_points(word), tag: None, rule: Rule::Prefer }
    }

    /// A word that is always cut into these parts. With one part, it is never a token, and the
    /// model chooses where to cut it.
    pub fn split(parts: &[&str]) -> Self {
        let offsets = (1..parts.len()).map(|count| parts[..count].concat().chars().count() as u32);
        let rule = if parts.len() > 1 { Rule::Split(offsets.collect()) } else { Rule::Never };
        Self { rule, ..Self::new(&parts.concat()) }
    }

    /// The same word with a tag, which need not be one of the model's.
    #[must_use]
    pub fn with_tag(self, tag: &str) -> Self {
        Self { tag: Some(tag.to_owned()), ..self }
    }

    /// The same word with a count, as in a dictionary file. From 1,000 on, it wins more often.
    #[must_use]
    pub fn with_count(self, count: u32) -> Self {
        Self { rule: Rule::with_count(count), ..self }
    }

    /// The same word as one token wherever it occurs, even inside another word.
    #[must_use]
    pub fn always(self) -> Self {
        Self { rule: Rule::Always, ..self }
    }
}

#[derive(Clone, Copy)]
struct UserEntry {
    /// The hash of the word as it was given, before folding.
    spelling: u32,
    /// The entry before this one that folds to the same word; or this one itself.
    earlier: u32,
    /// An index into `UserWords::rules`.
    rule: u32,
    tag: Option<u16>,
}

#[derive(Clone, Default)]
pub struct UserWords {
    /// From each folded word to its latest entry.
    trie: Trie,
    entries: Vec<UserEntry>,
    /// The rule of each run of entries. Most lists are one run, and then no entry need be read,
    /// which would make `cut` with a general dictionary take a quarter longer.
    rules: Vec<Rule>,
    longest: usize,
    /// Whether some entry is one Han character to prefer. Such an entry never changes a cut and
    /// occurs all over any text, so it is looked up only where it matters.
    pub has_han_singles: bool,
    has_other_singles: bool,
    folded: Vec<u32>,
}

/// The state of a search for user words.
#[derive(Default)]
pub struct UserSearch {
    folded: Vec<u32>,
    walks: Vec<Walk>,
    /// Shortest first.
    pub found: Vec<UserMatch>,
}

fn spelling(word: &[u32]) -> u32 {
    foldhash::quality::FixedState::default().hash_one(word) as u32
}

impl UserWords {
    /// Make room for words of so many characters in all.
    pub fn reserve(&mut self, words: usize, characters: usize) {
        self.entries.reserve(words);
        self.trie.reserve(characters.saturating_sub(words) + words / 16 + MAX_USER_WORD);
    }

    /// A word that is given again has the new rule, and keeps its tag if it is given none.
    pub fn add(&mut self, word: &[u32], tag: Option<u16>, rule: Rule) -> Result<()> {
        ensure!(!word.iter().all(|&code| is_space(code)), Input, "a user word is empty");
        ensure!(
            word.len() <= MAX_USER_WORD,
            Input,
            "a user word is longer than {MAX_USER_WORD} characters"
        );
        if let &[code] = word {
            let idle = is_han(code) && rule.is_plain();
            self.has_han_singles |= idle;
            self.has_other_singles |= !idle;
        }
        self.longest = self.longest.max(word.len());
        if self.rules.last() != Some(&rule) {
            self.rules.push(rule);
        }
        let rule = self.rules.len() as u32 - 1;
        self.folded.clear();
        self.folded.extend(word.iter().map(|&code| fold::for_matching(code)));
        let (index, spelling) = (self.entries.len() as u32, spelling(word));
        let earlier = self.trie.insert(&self.folded, index);
        let same =
            earlier.and_then(|latest| self.variants(latest).find(|e| e.spelling == spelling));
        let tag = tag.or(same.and_then(|entry| entry.tag));
        self.entries.push(UserEntry { spelling, earlier: earlier.unwrap_or(index), rule, tag });
        Ok(())
    }

    /// Whether the entries are all plain, and of one weight.
    #[inline]
    pub fn are_alike(&self) -> bool {
        matches!(&self.rules[..], [rule] if rule.is_plain())
    }

    /// The entries that fold to one word, from the latest back.
    fn variants(&self, latest: u32) -> impl Iterator<Item = &UserEntry> {
        let earlier =
            |&index: &u32| Some(self.entries[index as usize].earlier).filter(|&e| e != index);
        std::iter::successors(Some(latest), earlier).map(|index| &self.entries[index as usize])
    }

    /// The latest entry that is spelt exactly as in `text`, or else the latest of all.
    #[inline]
    fn entry(&self, found: &UserMatch, text: &[u32]) -> &UserEntry {
        let index = self.trie.value(found);
        let latest = &self.entries[index as usize];
        if latest.earlier == index {
            return latest;
        }
        let spelling = spelling(&text[found.span()]);
        self.variants(index).find(|entry| entry.spelling == spelling).unwrap_or(latest)
    }

    #[inline]
    pub fn rule(&self, found: &UserMatch, text: &[u32]) -> &Rule {
        match &self.rules[..] {
            [rule] => rule,
            rules => &rules[self.entry(found, text).rule as usize],
        }
    }

    /// The tag of an entry that is a word.
    #[inline]
    pub fn tag(&self, found: &UserMatch, text: &[u32]) -> Option<u16> {
        self.entry(found, text).tag.filter(|_| self.rule(found, text).keeps_whole())
    }

    /// The entry for the Han character at `at` of the text that `search` is of.
    #[inline]
    pub fn han_single(&self, search: &UserSearch, at: usize) -> Option<UserMatch> {
        is_han(search.folded[at]).then(|| self.trie.single(&search.folded, at))?
    }

    /// Find the entries that can change a cut.
    #[inline]
    pub fn find(&self, text: &[u32], UserSearch { folded, walks, found }: &mut UserSearch) {
        folded.clear();
        folded.extend(text.iter().map(|&code| fold::for_matching(code)));
        self.trie.start(folded, walks);
        found.clear();
        if self.has_other_singles {
            let may_cut = |&at: &usize| !self.are_alike() || !is_han(text[at]);
            found.extend(
                (0..text.len()).filter(may_cut).filter_map(|at| self.trie.single(folded, at)),
            );
        }
        let mut len = 1;
        while !walks.is_empty() {
            len += 1;
            self.trie.advance(folded, len, walks, found);
        }
    }

    /// Whether an entry lies across the gap before `at`.
    pub fn crosses(&self, text: &[u32], at: usize, search: &mut UserSearch) -> bool {
        let start = at.saturating_sub(self.longest);
        let around = &text[start..text.len().min(at + self.longest)];
        self.find(around, search);
        let at = (at - start) as u32;
        search.found.iter().any(|found| found.start < at && at < found.end)
    }
}
