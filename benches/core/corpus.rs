//! A tagged corpus: the one that `CWSRS_CORPUS` names, or made-up sentences.

use std::sync::LazyLock;

pub struct Line {
    pub words: Vec<String>,
    /// Each word's tag. Empty strings if the corpus has none.
    pub tags: Vec<String>,
}

pub static CORPUS: LazyLock<Vec<Line>> =
    LazyLock::new(|| std::env::var("CWSRS_CORPUS").map_or_else(|_| invent(), |path| read(&path)));

/// A UTF-8 file of a sentence a line, as `word` or `word/tag`.
fn read(path: &str) -> Vec<Line> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let split = |token: &str| {
        let tagged =
            token.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && tag.is_ascii());
        let (word, tag) = tagged.unwrap_or((token, ""));
        (word.to_owned(), tag.to_owned())
    };
    let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.trim().is_empty());
    let pairs = lines.map(|line| line.split_whitespace().map(split).unzip());
    pairs.map(|(words, tags)| Line { words, tags }).collect()
}

/// The words of the Chinese README and the tests' cases, drawn at random.
fn invent() -> Vec<Line> {
    let text =
        [include_str!("../../README.zh.md"), include_str!("../../tests/data/cases.jsonl")].concat();
    let mut worker = cwsrs::Segmenter::bundled().unwrap().worker();
    let tokens = worker.tag(&text).unwrap().filter(|token| !token.text().is_ascii());
    let words: Vec<_> =
        tokens.map(|token| (token.text().to_owned(), token.tag().unwrap().to_owned())).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    let mut line = |_| (0..60).map(|_| words[rng.usize(..words.len())].clone()).unzip();
    (0..4000).map(&mut line).map(|(words, tags)| Line { words, tags }).collect()
}
