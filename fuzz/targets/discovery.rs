//! With any text, new words are distinct, occur in it, and are not found again once they are entries.

#![no_main]

use std::collections::HashSet;
use std::sync::LazyLock;

use cwsrs::{Model, Segmenter, UserWord};

static SEGMENTERS: LazyLock<[Segmenter; 2]> = LazyLock::new(|| {
    let model = Model::from_bytes(include_bytes!("../../tests/data/format-1/pos.safetensors"));
    [Segmenter::new(&model.unwrap()), Segmenter::bundled().unwrap()]
});

/// What the bytes past ASCII stand for. They are few, so that strings recur.
const PARTS: [&str; 16] = [
    "时迁", "時遷", "关胜", "鲁", "智深", "道", "的", "说", "，", "。", "·", "𠮷", "⽂", "\u{301}",
    "\u{FE0F}", "\u{3000}",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let part = |&byte: &u8| match byte {
        ..128 => char::from(byte).to_string(),
        _ => PARTS[usize::from(byte) % PARTS.len()].to_owned(),
    };
    let text: String = bytes.iter().map(part).collect();

    let mut segmenter = SEGMENTERS[usize::from(mode & 1)].clone();
    let found = segmenter.discover([&*text]).unwrap();
    assert_eq!(found, segmenter.discover(text.split('\n')).unwrap());
    let words: HashSet<_> = found.iter().map(|new| &new.word).collect();
    assert_eq!(words.len(), found.len());
    for new in &found {
        assert!(new.count >= 3 && new.context.contains(&new.word) && text.contains(&new.context));
        segmenter.add_word(UserWord::new(&new.word)).unwrap();
    }
    assert!(segmenter.discover([&*text]).unwrap().iter().all(|new| !words.contains(&new.word)));
});
