//! With any text and user words, the tokens tile the text, and tags do not change them. Coarse
//! mode only joins tokens, and the entities are its names. An explanation has the same cuts.

#![no_main]

use std::sync::LazyLock;

use cwsrs::{Explanation, Model, Segmenter, Token, UserWord, Worker};

static MODELS: LazyLock<[Model; 4]> = LazyLock::new(|| {
    let pos = &include_bytes!("../../tests/data/format-1/pos.safetensors")[..];
    let joint = &include_bytes!("../../tests/data/format-1/joint.safetensors")[..];
    let names = &include_bytes!("../../tests/data/format-2/names.safetensors")[..];
    let [pos, joint, names] = [pos, joint, names].map(|bytes| Model::from_bytes(bytes).unwrap());
    [pos, joint, names, Model::bundled().unwrap()]
});

/// What the bytes past ASCII stand for: the characters of some names and terms, and those that the
/// rules care about.
static ALPHABET: LazyLock<Vec<char>> = LazyLock::new(|| {
    "李明《》“”²理工大学机器习我们北京图书館，。：’·‰℃１Ａ．％é𠮷\u{301}\u{200D}\u{FE0F}\u{20E3}\u{600}\u{3000}👨🏽🇧ᄀ\u{1161}क\u{94D}—⽂\u{10FFFF}"
        .chars()
        .collect()
});

fn user_word(number: usize, word: &str) -> UserWord {
    let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    match number % 6 {
        0 => UserWord::new(word).with_tag("x"),
        1 => UserWord::new(word).always(),
        2 => UserWord::split(&[word]),
        3 => UserWord::new(word).with_count(10_u32.pow(word.len() as u32 % 7)),
        4 => UserWord::new(word).with_tag("nr"),
        _ => UserWord::split(&[first, rest]),
    }
}

/// Check that the tokens tile the text, with tags or without. Returns where they end.
fn check_tokens(worker: &mut Worker, text: &str) -> Vec<usize> {
    let words: Vec<_> = worker.cut(text).unwrap().map(|token| token.text()).collect();
    assert!(words.concat() == text && !words.contains(&""));
    assert!(worker.terms(text, true).unwrap().map(|term| term.byte_range().start).is_sorted());
    let tagged = worker.tag(text).unwrap();
    assert!(tagged.clone().all(|token| token.tag().is_some()));
    assert!(tagged.clone().map(|token| token.text()).eq(words));
    tagged.map(|token| token.byte_range().end).collect()
}

fn check_explanation(segmenter: &Segmenter, text: &str) {
    let Explanation { gaps, lost } = segmenter.explain(text).unwrap();
    let cuts = gaps.iter().zip(1..).filter(|(gap, _)| gap.cut).map(|(_, at)| at);
    let mut worker = segmenter.worker();
    assert!(worker.cut(text).unwrap().skip(1).map(|token| token.char_range().start).eq(cuts));
    assert_eq!(gaps.len(), text.chars().count().saturating_sub(1));
    assert!(gaps.iter().filter_map(|gap| gap.probability).all(|own| (0.0..=1.0).contains(&own)));
    assert!(lost.iter().all(|entry| entry.span.end <= gaps.len() + 1));
}

fn check_entities(fine: &mut Worker, coarse: &mut Worker, text: &str) {
    let facts = |token: Token| (token.byte_range(), token.tag().map(str::to_owned));
    let is_name = |token: &Token| matches!(token.tag(), Some("nr" | "ns" | "nt" | "nz"));
    let names = coarse.tag(text).unwrap().filter(is_name);
    assert!(fine.entities(text).unwrap().map(facts).eq(names.map(facts)));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let character = |&byte: &u8| {
        if byte < 128 { byte.into() } else { ALPHABET[usize::from(byte) % ALPHABET.len()] }
    };
    let mut parts =
        bytes.split(|&byte| byte == 255).map(|part| part.iter().map(character).collect::<String>());
    let mut text = parts.next().unwrap_or_default();
    // Long texts and patterns are slow, so a checksum keeps them rare.
    let rare = bytes.iter().fold(1, |sum: u32, &byte| sum.wrapping_mul(31) ^ u32::from(byte)) % 997;
    if rare == 0 {
        text = text.repeat(9000 / text.chars().count().max(1));
    }
    let mut segmenter = Segmenter::new(&MODELS[usize::from(mode) % MODELS.len()]);
    if parts.enumerate().any(|(number, word)| segmenter.add_word(user_word(number, &word)).is_err())
    {
        return;
    }
    if rare < 20 {
        segmenter.add_pattern("#[^#]*#|é.?").unwrap();
    }

    let mut worker = segmenter.worker();
    let ends = check_tokens(&mut worker, &text);
    check_explanation(&segmenter, &text);
    if let Ok(coarse) = segmenter.coarse() {
        check_explanation(&coarse, &text);
        let mut coarse = coarse.worker();
        assert!(check_tokens(&mut coarse, &text).iter().all(|end| ends.binary_search(end).is_ok()));
        check_entities(&mut worker, &mut coarse, &text);
    }
});
