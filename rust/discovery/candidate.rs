//! Whether a string is a word, and whether it is a person, by all of its occurrences together.
//! The numbers were chosen on classic novels and medical forum posts.

use foldhash::HashMap;

use super::concordance::{Concordance, LONGEST_WORD, PERSON, Reading};
use crate::lexicon::Standing;
use crate::segment::Segmenter;
use crate::text::character;
use crate::text::class::is_han;

/// In nats: the highest mean margin at an end of a word, and the weakest bond inside one.
const CLEAR_END: f32 = -1.5;
const WEAKEST_BOND: f32 = -0.4;
/// Bonds are raised by this in a name, since those are often spelt with everyday words: 时迁.
const BONUS_FOR_A_NAME: f32 = 2.5;
/// And lowered by this between two longer parts, which are mostly a phrase or a compound.
const PENALTY_FOR_A_COMPOUND: f32 = 2.0;
/// A title is a word of its own, unless someone goes by it this often, which makes it a name: 王夫人.
const MENTIONS_OF_A_MAIN_CHARACTER: usize = 20;
/// These stand before a noun, and hardly ever before a name.
const DETERMINERS: &str = "那这的个位些众";
/// These start or end many a phrase that coheres as well as a word does: 不敢, 那人, 听得.
const OPENERS: &str = "不没那这怎很挺最可";
const CLOSERS: &str = "的得了着于";
const NUMERALS: &str = "0123456789〇一二两三四五六七八九十百千万几";

/// A string of Han characters, with all of its occurrences.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub text: &'a Concordance,
    pub segmenter: &'a Segmenter,
    pub starts: &'a [u32],
    pub len: usize,
}

/// What a candidate that is a word has turned out to be.
pub struct Judgement {
    pub is_person: bool,
    /// In nats, by how much its weakest bond is strong enough.
    pub confidence: f32,
    /// The occurrences that an entry would put right, and those that are right already.
    pub missed: usize,
    pub right: usize,
}

impl<'a> Candidate<'a> {
    pub fn folded(self) -> &'a [u32] {
        &self.text.folded[self.starts[0] as usize..][..self.len]
    }

    fn count(self, holds: impl Fn(usize) -> bool) -> usize {
        self.starts.iter().filter(|&&start| holds(start as usize)).count()
    }

    fn mean(self, value: impl Fn(usize) -> f32) -> f32 {
        let sum: f64 = self.starts.iter().map(|&start| f64::from(value(start as usize))).sum();
        sum as f32 / self.starts.len() as f32
    }

    /// The network's mean margin at the gap so many characters in.
    fn margin(self, offset: usize) -> f32 {
        self.mean(|start| self.text.readings[start + offset].margin())
    }

    fn standing(self, string: &[u32]) -> Standing {
        let (predictor, mut ids) = (self.segmenter.predictor(), Default::default());
        predictor.encode(string, &mut ids);
        predictor.index().standing(&ids[..string.len()])
    }

    /// Whether the model has met it as a word, and so knows better than a count where it is one.
    fn is_common(self) -> bool {
        self.standing(self.folded()) == Standing::Attested
    }

    /// Whether the occurrence at `start` begins a longer token that is a known word: 毛泽东思想.
    fn begins_a_known_word(self, start: usize) -> bool {
        let token = self.text.tokens(start..start + LONGEST_WORD).next().unwrap_or_default();
        token.len() > self.len && self.standing(&self.text.folded[token]) > Standing::NoWord
    }

    /// Whether words end at `offset`, which is 0 or the length. The less that the neighbours there
    /// vary, the likelier the string is a fragment, and the surer the network must be.
    fn has_an_end(self, offset: usize) -> bool {
        let mut neighbours = HashMap::<u32, u32>::default();
        for &start in self.starts {
            let code = self.text.folded[start as usize + offset - usize::from(offset == 0)];
            *neighbours.entry(code).or_default() += u32::from(is_han(code));
        }
        let commonest = neighbours.into_values().max().unwrap_or(0);
        let share = commonest as f32 / self.starts.len() as f32;
        self.margin(offset) + 8.0 * (share - 0.5).max(0.0) < CLEAR_END
    }

    /// How strongly the two parts at `offset` belong together, in nats: the network's margin, and
    /// more if they seldom occur apart.
    fn bond(self, offset: usize) -> f32 {
        let count = self.starts.len() as f32;
        let [head, tail] = <[_; 2]>::from(self.folded().split_at(offset))
            .map(|part| count / (self.text.find(part).len() + 1) as f32);
        let cohesion = 1.2 * (head.max(tail) / 0.2).ln() + 0.5 * (head.min(tail) / 0.05).ln();
        let is_compound = offset > 1 && self.len - offset > 1;
        let penalty = if is_compound { PENALTY_FOR_A_COMPOUND } else { 0.0 };
        self.margin(offset) + cohesion + 0.4 * (count.min(100.0) / 5.0).ln() - penalty
    }

    /// The share of occurrences that follow one of these characters, with or without a space.
    fn share_after(self, characters: &str) -> f32 {
        let at = |at: usize| character(self.text.folded[at]);
        self.mean(|start| {
            characters.contains(at(start - 1 - usize::from(at(start - 1) == ' '))).into()
        })
    }

    /// Whether it holds a long number, or mostly follows one or 这, and so starts with a measure word.
    fn goes_with_a_number(self) -> bool {
        let numerals = self.folded().iter().filter(|&&code| NUMERALS.contains(character(code)));
        numerals.count() > 2 || self.share_after(NUMERALS) + self.share_after("这那") > 0.7
    }

    /// Whether it starts or ends with a function word, which the network mostly cuts off.
    fn has_a_function_word(self) -> bool {
        let [first, last] = [0, self.len - 1].map(|at| character(self.folded()[at]));
        OPENERS.contains(first) && self.margin(1) < 0.0
            || CLOSERS.contains(last) && self.margin(self.len - 1) < 0.0
    }

    /// The two parts at each gap where the network mostly cuts it.
    fn usual_cuts(self) -> impl Iterator<Item = (&'a [u32], &'a [u32])> {
        let offsets = (1..self.len).filter(move |&offset| self.margin(offset) < 0.0);
        offsets.map(move |offset| self.folded().split_at(offset))
    }

    /// Whether it is mostly cut into known words, as the model's standard does 深度学习 and 副总统.
    fn is_a_compound(self) -> bool {
        self.usual_cuts().any(|(head, tail)| match (head.len(), tail.len()) {
            (_, 1) => false,
            (1, _) => self.standing(tail) == Standing::Attested,
            _ => self.standing(head) > Standing::NoWord && self.standing(tail) > Standing::NoWord,
        })
    }

    /// Whether a known word that also occurs apart is mostly cut off its end: 王太守, but not 柳如常.
    fn ends_in_a_title(self) -> bool {
        self.usual_cuts().any(|(_, tail)| {
            tail.len() > 1
                && self.standing(tail) > Standing::NoWord
                && 4 * self.text.find(tail).len() > 5 * self.starts.len()
        })
    }

    /// In nats, how much more its neighbours are like those of people than those of other words.
    pub fn context(self) -> f32 {
        let Concordance { folded, cues, .. } = self.text;
        let cue = |side: usize, at: usize| cues[side].get(&folded[at]).copied().unwrap_or(0.0);
        let before = self.mean(|start| cue(0, start - 1));
        let after = self.mean(|start| cue(1, start + self.len));
        // An adverb may start sentences as a name does, so the weaker side counts for more.
        before.min(after) + before.midpoint(after)
    }

    /// Whether the model often takes it for a person, or it stands where people's names do.
    fn is_person(self) -> bool {
        let readings = &self.text.readings;
        let vote = |Reading { is_person, name, .. }| {
            let of_the_finder = name.map_or(0.0, |kind| if kind == PERSON { 0.75 } else { -0.5 });
            0.75 * f32::from(is_person) + of_the_finder
        };
        let votes =
            self.mean(|start| vote(readings[start]).midpoint(vote(readings[start + self.len - 1])));
        let trust = self.starts.len() as f32 / (self.starts.len() + 12) as f32;
        let needed = if self.is_common() { 0.85 } else { 0.55 };
        votes + trust * self.context() - 3.0 * self.share_after(DETERMINERS) > needed
    }

    /// Whether it is a person's name with one of the words that follow that: 宋江道, but not 公孙胜.
    fn runs_on_from_a_name(self) -> bool {
        (2..self.len).any(|len| {
            let (head, tail) = self.folded().split_at(len);
            let (count, all) = (self.starts.len(), self.text.find(head));
            // A name may be very frequent, and is met again for each word that follows it.
            let some: Vec<_> = all.iter().copied().step_by(all.len().div_ceil(200)).collect();
            let name = Candidate { starts: &some, len, ..self };
            5 * count < 4 * all.len()
                && (5 * count < self.text.find(tail).len() || self.margin(len) < 0.0)
                && name.margin(len) < CLEAR_END
                && name.is_person()
        })
    }

    /// Nothing unless it is a word.
    pub fn judge(self) -> Option<Judgement> {
        debug_assert!((2..=LONGEST_WORD).contains(&self.len));
        // Most strings fail here, where it is cheap.
        if self.margin(0).max(self.margin(self.len)) >= CLEAR_END {
            return None;
        }
        let mut weakest = f32::INFINITY;
        for offset in 1..self.len {
            weakest = weakest.min(self.bond(offset) - WEAKEST_BOND);
            if weakest + BONUS_FOR_A_NAME < 0.0 {
                return None;
            }
        }
        let is_person = self.is_person();
        let confidence = weakest + if is_person { BONUS_FOR_A_NAME } else { 0.0 };
        let is_better_left = match is_person {
            true => self.starts.len() < MENTIONS_OF_A_MAIN_CHARACTER && self.ends_in_a_title(),
            false => self.is_common() || self.is_a_compound(),
        };
        let is_word = confidence > 0.0
            && !is_better_left
            && !self.goes_with_a_number()
            && !self.has_a_function_word()
            && self.has_an_end(0)
            && self.has_an_end(self.len)
            && !self.runs_on_from_a_name();
        is_word.then(|| self.compare(is_person, confidence))
    }

    fn compare(self, is_person: bool, confidence: f32) -> Judgement {
        let readings = &self.text.readings;
        let ends = |start: usize| readings[start + self.len].starts();
        let is_cut =
            |start: usize| readings[start + 1..start + self.len].iter().any(|own| own.starts());
        let is_right = |start: usize| {
            ends(start) && !is_cut(start) && (readings[start].is_person || !is_person)
        };
        let right = self.count(|start| readings[start].starts() && is_right(start));
        let missed = match is_person {
            // A given name is rightly the end of a full name.
            true => self.count(|start| !is_right(start) && !self.begins_a_known_word(start)),
            // Another word may well be part of a longer one.
            false => self.count(|start| readings[start].starts() && ends(start) && is_cut(start)),
        };
        Judgement { is_person, confidence, missed, right }
    }
}
