//! The text to measure on: a corpus file, or made-up sentences of the bundled model's words.

use cwsrs::model::Model;
use cwsrs::text::character;
use cwsrs::text::class::is_han;

pub struct Line {
    pub words: Vec<String>,
    /// Each word's tag. Empty strings if the corpus has none.
    pub tags: Vec<String>,
}

/// A UTF-8 file of a sentence a line, as `word` or `word/tag`.
pub fn read(path: &str) -> std::io::Result<Vec<Line>> {
    let text = std::fs::read_to_string(path)?;
    let split = |token: &str| {
        let tagged =
            token.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && tag.is_ascii());
        let (word, tag) = tagged.unwrap_or((token, ""));
        (word.to_owned(), tag.to_owned())
    };
    let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.trim().is_empty());
    Ok(lines
        .map(|line| line.split_whitespace().map(split).unzip())
        .map(|(words, tags)| Line { words, tags })
        .collect())
}

/// Words drawn by Zipf's law, those of common characters first.
pub fn invent(model: &Model) -> Vec<Line> {
    let singles: Vec<[u16; 1]> = (4..1500).map(|id| [id]).collect();
    let known = model.lexicon.entries().filter(|(_, values)| model.lexicon.is_word(values));
    let mut words: Vec<&[u16]> =
        known.map(|(ids, _)| ids).step_by(5).chain(singles.iter().map(|id| &id[..])).collect();
    words.retain(|ids| ids.iter().all(|&id| model.vocabulary.character(id).is_some_and(is_han)));
    words.sort_by_key(|ids| ids.iter().map(|&id| usize::from(id) + 20).sum::<usize>() * ids.len());
    let mut rng = fastrand::Rng::with_seed(0);
    let mut word = |index: usize| {
        let rank = (words.len() as f64).powf(rng.f64()) as usize - 1;
        let codes = words[rank].iter().filter_map(|&id| model.vocabulary.character(id));
        match index % 20 {
            19 => ("。".to_owned(), "w".to_owned()),
            9 => ("，".to_owned(), "w".to_owned()),
            _ => (codes.map(character).collect(), (rank % 40).to_string()),
        }
    };
    (0..4000)
        .map(|_| (0..60).map(&mut word).unzip())
        .map(|(words, tags)| Line { words, tags })
        .collect()
}
