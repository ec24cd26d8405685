//! The ten best keywords of each text, beside the TF-IDF of jieba-rs.

use cwsrs::KeywordExtractor;
use divan::{Bencher, black_box_drop};
use jieba_rs::{KeywordExtract, TfIdf};

use crate::texts::{JIEBA, SEGMENTER, kinds, time};

const TOP: usize = 10;

#[divan::bench(args = kinds())]
fn keywords(bencher: Bencher, kind: &str) {
    let mut extractor = KeywordExtractor::new(SEGMENTER.clone(), Default::default()).unwrap();
    time(bencher, kind, |text| extractor.extract(text, TOP).unwrap().for_each(black_box_drop));
}

#[divan::bench(args = kinds())]
fn keywords_jieba(bencher: Bencher, kind: &str) {
    let (jieba, extractor) = (&*JIEBA, TfIdf::default());
    time(bencher, kind, |text| {
        black_box_drop(extractor.extract_keywords(jieba, text, TOP, Vec::new()))
    });
}
