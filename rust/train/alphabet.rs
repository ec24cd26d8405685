//! Choosing a model's characters.

use foldhash::{HashMap, HashSet};

use super::corpus::{Data, Sentence};
use crate::error::Result;
use crate::text::Vocabulary;
use crate::text::vocabulary::RESERVED;

/// A character of the teacher's text needs this many occurrences to get an embedding.
const DISTILLED_COUNT: usize = 5;

/// Folded characters with at least `least` occurrences, commonest first, so that the busy rows
/// of the compiled tables lie together.
fn by_frequency(folding: &Vocabulary, sentences: &[Sentence], least: usize) -> Vec<u32> {
    let mut raw: HashMap<u32, usize> = HashMap::default();
    sentences.iter().flat_map(|s| &s.text).for_each(|&code| *raw.entry(code).or_default() += 1);
    let mut counts: HashMap<u32, usize> = HashMap::default();
    raw.into_iter()
        .for_each(|(code, count)| *counts.entry(folding.fold(code)).or_default() += count);
    let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= least).collect();
    counts.sort_unstable_by_key(|&(code, count)| (std::cmp::Reverse(count), code));
    counts.into_iter().map(|(code, _)| code).collect()
}

/// The vocabulary, and how many of its ids have an embedding. Those that have one in the initial
/// model keep their ids.
pub fn choose(data: &Data) -> Result<(Vocabulary, usize)> {
    let (mut folds, mut embedded, mut listed) = (data.folds.clone(), &[][..], &[][..]);
    if let Some(initial) = &data.initial {
        folds = initial.vocabulary.folds().to_vec();
        let rows = initial.network.shape.tables[0].rows;
        (embedded, listed) = initial.vocabulary.characters().split_at(rows - RESERVED);
    }
    let folding = Vocabulary::new(Vec::new(), folds.clone())?;
    let mut characters = embedded.to_vec();
    let mut seen: HashSet<u32> = embedded.iter().copied().collect();
    let mut add = |codes: &mut dyn Iterator<Item = u32>| {
        characters.extend(codes.filter(|&code| seen.insert(code)));
        RESERVED + characters.len()
    };
    add(&mut by_frequency(&folding, &data.sentences, 1).into_iter());
    add(&mut by_frequency(&folding, &data.distilled, DISTILLED_COUNT).into_iter());
    let pretrained = data.embeddings.iter().flat_map(|embeddings| &embeddings.characters);
    let rows = add(&mut pretrained.map(|&code| folding.fold(code)));

    add(&mut listed.iter().copied());
    let strings = data.lists.iter().flat_map(|list| &list.entries);
    let mut distinct = HashSet::default();
    let codes = strings.flat_map(|(string, _)| string.chars()).filter(|&c| distinct.insert(c));
    add(&mut codes.map(|c| folding.fold(c.into())));
    Ok((Vocabulary::new(characters, folds)?, rows))
}
