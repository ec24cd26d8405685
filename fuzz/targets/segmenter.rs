//! With any text and user words, the tokens tile the text, and tags do not change them.

#![no_main]

use std::sync::LazyLock;

use cwsrs::{Model, Segmenter, UserWord};

static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
    let pos = &include_bytes!("../../tests/data/format-1/pos.safetensors")[..];
    let joint = &include_bytes!("../../tests/data/format-1/joint.safetensors")[..];
    [pos, joint].map(|bytes| Model::from_bytes(bytes).unwrap())
});

/// What the bytes past ASCII stand for: the characters that the rules care about.
static ALPHABET: LazyLock<Vec<char>> = LazyLock::new(|| {
    "我们北京图书館，。：’·‰℃１Ａ．％é𠮷\u{301}\u{200D}\u{FE0F}\u{20E3}\u{600}\u{3000}👨🏽🇧ᄀ\u{1161}क\u{94D}—⽂\u{10FFFF}"
        .chars()
        .collect()
});

fn user_word(number: usize, word: &str) -> UserWord {
    let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    match number % 4 {
        0 => UserWord::new(word).with_tag("x"),
        1 => UserWord::new(word).always(),
        2 => UserWord::split(&[word]),
        _ => UserWord::split(&[first, rest]),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let character = |&byte: &u8| {
        if byte < 128 { byte.into() } else { ALPHABET[usize::from(byte) % ALPHABET.len()] }
    };
    let mut parts = bytes.split(|&byte| byte == 255).map(|part| part.iter().map(character).collect::<String>());
    let mut text = parts.next().unwrap_or_default();
    // Long texts and patterns are slow, so a checksum keeps them rare.
    let rare = bytes.iter().fold(1, |sum: u32, &byte| sum.wrapping_mul(31) ^ u32::from(byte)) % 997;
    if rare == 0 {
        text = text.repeat(9000 / text.chars().count().max(1));
    }
    let mut segmenter = Segmenter::new(&MODELS[usize::from(mode % 2)]);
    if parts.enumerate().any(|(number, word)| segmenter.add_word(user_word(number, &word)).is_err()) {
        return;
    }
    if rare < 20 {
        segmenter.add_pattern("#[^#]*#|é.?").unwrap();
    }

    let mut worker = segmenter.worker();
    let words: Vec<_> = worker.cut(&text).unwrap().map(|token| token.text()).collect();
    assert!(words.concat() == text && !words.contains(&""));
    assert!(worker.tag(&text).unwrap().inspect(|token| assert!(token.tag().is_some())).map(|token| token.text()).eq(words));
    assert!(worker.terms(&text, true).unwrap().map(|term| term.byte_range().start).is_sorted());
});
