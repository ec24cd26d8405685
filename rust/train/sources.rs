//! Building the lexicon, and finding its strings in the training text.
//!
//! Tables counted from a corpus are jackknifed: each tenth of that corpus sees the counts of the
//! other nine. Otherwise the network would learn that every word is known.

use foldhash::HashMap;

use super::corpus::Data;
use super::text::TrainingText;
use crate::error::{Result, ensure};
use crate::lattice::{ENDS, STARTS};
use crate::lexicon::{CORPUS_WORDS, LONGEST, Lexicon, LexiconSource, MAX_SOURCES, first_rows};
use crate::text::Vocabulary;
use crate::text::vocabulary::RESERVED;

/// How many parts the jackknife divides a corpus into.
pub const PARTS: usize = 10;

/// A string of the lexicon in the training text.
#[derive(Clone, Copy)]
pub struct Match {
    pub start: u32,
    /// At first an entry; in the end an index into [`Matches::kinds`].
    pub kind: u32,
}

#[derive(Default)]
pub struct Matches {
    /// In order of their starts.
    pub all: Vec<Match>,
    /// A length, and the first row of weights from each source that has the string.
    pub kinds: Vec<(usize, Vec<u32>)>,
}

/// How often a string occurs, and how often it is what the table is about.
#[derive(Clone, Copy, Default)]
struct Tally {
    yes: u32,
    all: u32,
}

/// A table that is counted from segmented text.
#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    /// Is the string a word?
    Words,
    /// Do the two characters lie in one word?
    Pairs,
}

impl Statistic {
    fn source(self) -> LexiconSource {
        let (name, values, longest) =
            if self == Self::Words { (CORPUS_WORDS, 12, LONGEST) } else { ("corpus pairs", 6, 2) };
        LexiconSource {
            name: name.into(),
            words: self == Self::Words,
            values,
            shortest: 2,
            longest,
            tags: Vec::new(),
        }
    }

    fn holds(self, tags: &[u16]) -> Option<bool> {
        let has = |tag: u16, bit: usize| usize::from(tag) & bit != 0;
        let (&last, inner) = tags.split_last()?;
        let unbroken = inner.iter().all(|&tag| !has(tag, ENDS));
        match self {
            Self::Words => {
                (tags.len() > 1).then(|| unbroken && has(tags[0], STARTS) && has(last, ENDS))
            }
            Self::Pairs => (tags.len() == 2).then_some(unbroken),
        }
    }

    /// The value for a tally: a bucket of its count and of its share.
    fn value(self, Tally { yes, all }: Tally) -> u16 {
        let bucket =
            |value: u32, bounds: &[u32]| bounds.iter().filter(|&&b| value >= b).count() as u16;
        let percent = (u64::from(yes) * 100).checked_div(all.into()).unwrap_or(0) as u32;
        match self {
            Self::Words if yes >= 1 => {
                1 + 4 * bucket(yes, &[2, 5]) + bucket(percent, &[20, 60, 90])
            }
            Self::Pairs if all >= 2 => 1 + 3 * bucket(all, &[4]) + bucket(percent, &[15, 85]),
            _ => 0,
        }
    }
}

/// A table counted over the gold text.
struct Counted {
    statistic: Statistic,
    tallies: Vec<Tally>,
}

impl Counted {
    fn tally(&mut self, matches: &[Match], entries: &Candidates, text: &TrainingText, sign: u32) {
        for found in matches {
            let (start, entry) = (found.start as usize, found.kind as usize);
            let tags = &text.tags[start..start + entries.string(entry).len()];
            if start < text.distilled
                && let Some(yes) = self.statistic.holds(tags)
            {
                let tally = &mut self.tallies[entry];
                tally.all = tally.all.wrapping_add(sign);
                tally.yes = tally.yes.wrapping_add(if yes { sign } else { 0 });
            }
        }
    }
}

/// Every string that some source may have, padded with zeros, which no character's id is.
#[derive(Default)]
struct Candidates {
    numbers: HashMap<[u16; LONGEST], u32>,
    strings: Vec<[u16; LONGEST]>,
}

impl Candidates {
    fn key(ids: &[u16]) -> Option<[u16; LONGEST]> {
        let mut key = [0; LONGEST];
        key.get_mut(..ids.len())?.copy_from_slice(ids);
        (!ids.is_empty() && ids.iter().all(|&id| usize::from(id) >= RESERVED)).then_some(key)
    }

    fn add(&mut self, ids: &[u16]) -> Option<usize> {
        let key = Self::key(ids)?;
        let number = self.numbers.entry(key).or_insert_with(|| {
            self.strings.push(key);
            self.strings.len() as u32 - 1
        });
        Some(*number as usize)
    }

    fn string(&self, entry: usize) -> &[u16] {
        let key = &self.strings[entry];
        &key[..key.iter().take_while(|&&id| id != 0).count()]
    }

    fn find_all(&self, ids: &[u16], shortest: usize) -> Vec<Match> {
        let mut matches = Vec::new();
        for start in 0..ids.len() {
            let keys =
                (shortest..=LONGEST).map_while(|len| Self::key(ids.get(start..start + len)?));
            let found = keys.filter_map(|key| self.numbers.get(&key));
            matches.extend(found.map(|&kind| Match { start: start as u32, kind }));
        }
        matches
    }
}

/// The initial model's sources and then the outside lists, each with its value for each entry.
fn fixed_sources(
    data: &Data,
    vocabulary: &Vocabulary,
    entries: &mut Candidates,
) -> Vec<(LexiconSource, Vec<u16>)> {
    let set = |column: &mut Vec<u16>, entry: usize, value: u16| {
        column.resize(column.len().max(entry + 1), 0);
        column[entry] = if column[entry] == 0 { value } else { column[entry] };
    };
    let mut sources = Vec::new();
    if let Some(initial) = &data.initial {
        sources.extend(initial.lexicon.sources.iter().map(|source| (source.clone(), Vec::new())));
        let translate =
            |&id: &u16| initial.vocabulary.character(id).map_or(0, |c| vocabulary.id_of_folded(c));
        for (string, values) in initial.lexicon.entries() {
            if let Some(entry) = entries.add(&string.iter().map(translate).collect::<Vec<_>>()) {
                sources
                    .iter_mut()
                    .zip(values)
                    .for_each(|((_, column), &value)| set(column, entry, value));
            }
        }
    }
    for list in &data.lists {
        let mut source = LexiconSource {
            name: list.name.clone(),
            words: list.words,
            values: 1,
            shortest: 2,
            longest: 2,
            tags: list.tags.clone(),
        };
        let mut column = Vec::new();
        for (string, value) in &list.entries {
            let ids = vocabulary.encode(string);
            // The characters' own embeddings already say which of them are words.
            if (ids.len() > 1 || !list.words)
                && let Some(entry) = entries.add(&ids)
            {
                set(&mut column, entry, *value);
                source.values = source.values.max(*value);
                (source.shortest, source.longest) =
                    (source.shortest.min(ids.len()), source.longest.max(ids.len()));
            }
        }
        sources.push((source, column));
    }
    sources
}

/// The lexicon to ship, and the matches to train on.
pub fn build(
    data: &Data,
    vocabulary: &Vocabulary,
    text: &TrainingText,
    count_corpus: bool,
) -> Result<(Lexicon, Matches)> {
    let mut entries = Candidates::default();
    let (mut sources, columns): (Vec<_>, Vec<_>) =
        fixed_sources(data, vocabulary, &mut entries).into_iter().unzip();
    let mut counted = Vec::new();
    // Pairs cost time in every cut, and add nothing where there are word lists already.
    let pairs = (!sources.iter().any(|source| source.words)).then_some(Statistic::Pairs);
    for statistic in [Statistic::Words].into_iter().chain(pairs).filter(|_| count_corpus) {
        sources.push(statistic.source());
        counted.push(Counted { statistic, tallies: Vec::new() });
        for start in 0..text.distilled {
            for span in (start + 2..=text.distilled.min(start + LONGEST)).map(|end| start..end) {
                let holds = statistic.holds(&text.tags[span.clone()]);
                if holds.is_some_and(|yes| yes || statistic == Statistic::Pairs) {
                    entries.add(&text.ids[span]);
                }
            }
        }
    }
    ensure!(sources.len() <= MAX_SOURCES, Input, "more than {MAX_SOURCES} lookup tables");
    let Some(shortest) = sources.iter().map(|source| source.shortest).min() else {
        return Ok(Default::default());
    };

    let mut all = entries.find_all(&text.ids, shortest);
    for table in &mut counted {
        table.tallies = vec![Tally::default(); entries.strings.len()];
        table.tally(&all, &entries, text, 1);
    }
    let values = |entry: usize, counted: &[Counted], values: &mut Vec<u16>| {
        values.extend(columns.iter().map(|column| column.get(entry).copied().unwrap_or(0)));
        values.extend(counted.iter().map(|table| table.statistic.value(table.tallies[entry])));
    };

    let (mut kinds, mut numbers) = (Vec::new(), HashMap::<Vec<u16>, u32>::default());
    let mut key = Vec::new();
    let mut rest = &mut all[..];
    for end in (1..=PARTS).map(|part| text.distilled * part / PARTS).chain([text.ids.len()]) {
        let part;
        (part, rest) =
            rest.split_at_mut(rest.partition_point(|found| (found.start as usize) < end));
        let original = part.to_vec();
        counted
            .iter_mut()
            .for_each(|table| table.tally(&original, &entries, text, 1_u32.wrapping_neg()));
        for found in part {
            let len = entries.string(found.kind as usize).len();
            key.clear();
            values(found.kind as usize, &counted, &mut key);
            key.push(len as u16);
            found.kind = numbers.get(&key).copied().unwrap_or_else(|| {
                kinds.push((len, first_rows(&sources, len, &key).map(|row| row as u32).collect()));
                numbers.insert(key.clone(), numbers.len() as u32);
                numbers.len() as u32 - 1
            });
        }
        counted.iter_mut().for_each(|table| table.tally(&original, &entries, text, 1));
    }

    let mut table = Vec::new();
    (0..entries.strings.len()).for_each(|entry| values(entry, &counted, &mut table));
    let strings = (0..entries.strings.len()).map(|entry| entries.string(entry));
    let pairs = strings.zip(table.chunks_exact(sources.len())).collect();
    Ok((Lexicon::new(sources, pairs)?, Matches { all, kinds }))
}
