//! With any text, terms are in order and inside it, a text has its own query terms, and keywords
//! are distinct and in order.

#![no_main]

use std::collections::HashSet;
use std::sync::LazyLock;

use cwsrs::{Analyzer, KeywordExtractor, KeywordOptions, Model, Segmenter};

/// Without and with a pattern, which changes when a text is folded.
static SEGMENTERS: LazyLock<[Segmenter; 2]> = LazyLock::new(|| {
    let model = Model::from_bytes(include_bytes!("../../tests/data/format-1/pos.safetensors"));
    let plain = Segmenter::new(&model.unwrap());
    let mut with_pattern = plain.clone();
    with_pattern.add_pattern("#[^#]{0,9}#").unwrap();
    [plain, with_pattern]
});

static EXTRACTORS: LazyLock<[KeywordExtractor; 2]> = LazyLock::new(|| {
    let textrank = KeywordOptions { textrank: true, tags: vec!["n".into()], ..Default::default() };
    [Default::default(), textrank]
        .map(|options| KeywordExtractor::new(SEGMENTERS[1].clone(), options).unwrap())
});

/// What the bytes past ASCII stand for.
static ALPHABET: LazyLock<Vec<char>> = LazyLock::new(|| {
    "我们北京大学公司王電腦計畫三年，。·《》℃１Ａİßéﬁｶﾞ𠮷かⅢ⽂\u{301}\u{AD}\u{200B}\u{200D}\u{FE0F}\u{20E3}\u{2028}\u{3000}👨🏽🇧"
        .chars()
        .collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let character = |&byte: &u8| {
        if byte < 128 { byte.into() } else { ALPHABET[usize::from(byte) % ALPHABET.len()] }
    };
    let text: String = bytes.iter().map(character).collect();

    let analyzer =
        Analyzer::new(SEGMENTERS[usize::from(mode & 1)].clone()).with_ngrams(mode & 2 > 0);
    let (terms, query) = (analyzer.terms(&text).unwrap(), analyzer.query(&text).unwrap());
    assert!(terms.iter().map(|term| term.byte_range.start).is_sorted());
    assert!(terms.iter().all(|term| !term.text.is_empty() && !text[term.byte_range].is_empty()));
    assert!(query.iter().all(|wanted| terms.iter().any(|term| term == wanted)));
    let marked = analyzer.highlight(&text, &text.chars().take(5).collect::<String>()).unwrap();
    assert!(marked.is_sorted_by(|a, b| a.end < b.start));
    assert!(marked.into_iter().all(|range| !text[range].is_empty()));

    let mut extractor = EXTRACTORS[usize::from(mode & 4 > 0)].clone();
    let keywords: Vec<_> = extractor.extract(&text, usize::MAX).unwrap().collect();
    assert!(keywords.is_sorted_by(|a, b| a.score >= b.score && b.score > 0.0));
    assert_eq!(
        keywords.iter().map(|keyword| keyword.text).collect::<HashSet<_>>().len(),
        keywords.len()
    );
});
