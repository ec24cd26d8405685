//! With any text and user words, the tokens tile the text, and tags do not change them.

#![no_main]

use std::sync::{Arc, LazyLock};

use cwsrs::infer::{Predictor, Rule, Segmenter, Tokens, UserWord, Worker};
use cwsrs::kernel::Kernel;
use cwsrs::model::Model;
use cwsrs::text::code_points;

static PREDICTORS: LazyLock<[Arc<Predictor>; 2]> = LazyLock::new(|| {
    let pos = &include_bytes!("../../tests/data/format-1/pos.safetensors")[..];
    let joint = &include_bytes!("../../tests/data/format-1/joint.safetensors")[..];
    [pos, joint].map(|bytes| {
        Arc::new(Predictor::new(Model::from_bytes(bytes).unwrap(), Kernel::chosen().unwrap()))
    })
});

/// What the bytes past ASCII stand for: the characters that the rules care about.
static ALPHABET: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let plain = "我们北京图书馆，。：’·‰℃１Ａ．％é𠮷\u{301}\u{200D}\u{FE0F}\u{20E3}\u{600}\u{3000}👨🏽🇧ᄀ\u{1161}क\u{94D}";
    [code_points(plain), vec![0xD800, 0x10FFFF]].concat()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let code = |&byte: &u8| {
        if byte < 128 { byte.into() } else { ALPHABET[usize::from(byte) % ALPHABET.len()] }
    };
    let mut parts =
        bytes.split(|&byte| byte == 255).map(|part| part.iter().map(code).collect::<Vec<u32>>());
    let mut text = parts.next().unwrap_or_default();
    // Long texts and patterns are slow, so a checksum keeps them rare.
    let rare = bytes.iter().fold(1, |sum: u32, &byte| sum.wrapping_mul(31) ^ u32::from(byte)) % 997;
    if rare == 0 {
        text = text.repeat(9000 / text.len().max(1));
    }
    let rules = [Rule::Prefer, Rule::Always, Rule::Never, Rule::Split(vec![1])];
    let words: Vec<_> = parts
        .zip(rules.into_iter().cycle())
        .map(|(text, rule)| UserWord { text, tag: Some(0), rule })
        .collect();
    let mut segmenter = Segmenter::new(PREDICTORS[usize::from(mode % 2)].clone());
    if segmenter.set_user_words(&words).is_err() {
        return;
    }
    if rare < 20 {
        segmenter.set_patterns(&["#[^#]*#|é.?".into()]).unwrap();
    }

    let mut worker = Worker::default();
    let [plain, tagged] = [false, true].map(|tags| {
        let mut tokens = Tokens::default();
        segmenter.segment(&text, tags, &mut worker, &mut tokens);
        tokens
    });
    assert!([0].iter().chain(&plain.ends).is_sorted_by(|a, b| a < b));
    assert_eq!(plain.ends.last().copied().unwrap_or(0), text.len() as u32);
    assert_eq!((&tagged.ends, tagged.tags.len()), (&plain.ends, plain.ends.len()));
    let mut given = Tokens::default();
    segmenter.tag_words(&text, &plain.ends, &mut worker, &mut given);
    assert_eq!(given.ends, plain.ends);
    assert!(segmenter.search(&text, &mut worker).iter().all(|span| span.end <= text.len()));
});
