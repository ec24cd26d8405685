//! The ten best keywords of each text, beside the TF-IDF of jieba-rs.

use cwsrs::{KeywordExtractor, KeywordOptions};
use divan::{Bencher, black_box_drop};
use jieba_rs::{KeywordExtract, TfIdf};

use crate::texts::{JIEBA, SEGMENTER, kinds, time};

const TOP: usize = 10;

fn time_ours(bencher: Bencher, kind: &str, options: KeywordOptions) {
    let mut extractor = KeywordExtractor::new(SEGMENTER.clone(), options).unwrap();
    time(bencher, kind, |text| extractor.extract(text, TOP).unwrap().for_each(black_box_drop));
}

#[divan::bench(args = kinds())]
fn keywords(bencher: Bencher, kind: &str) {
    time_ours(bencher, kind, KeywordOptions::default());
}

/// Single words, as jieba-rs gives.
#[divan::bench(args = kinds())]
fn keywords_words_only(bencher: Bencher, kind: &str) {
    time_ours(bencher, kind, KeywordOptions { words_only: true, ..KeywordOptions::default() });
}

#[divan::bench(args = kinds())]
fn keywords_jieba(bencher: Bencher, kind: &str) {
    let (jieba, extractor) = (&*JIEBA, TfIdf::default());
    time(bencher, kind, |text| {
        black_box_drop(extractor.extract_keywords(jieba, text, TOP, Vec::new()))
    });
}
