//! Each call on each kind of text, beside its twin in jieba-rs.

use std::sync::LazyLock;

use cwsrs::{Segmenter, Worker};
use divan::counter::CharsCount;
use divan::{Bencher, black_box, black_box_drop};
use jieba_rs::Jieba;

use crate::corpus::CORPUS;

pub static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
pub static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(|| Segmenter::bundled().unwrap());

pub fn kinds() -> Vec<String> {
    let Ok(folder) = std::env::var("CWSRS_TEXTS") else { return vec!["corpus".into()] };
    let files = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    files.filter_map(|file| Some(file.ok()?.path().file_stem()?.to_str()?.to_owned())).collect()
}

/// Time a call on every text of a kind, in one sample.
pub fn time(bencher: Bencher, kind: &str, mut call: impl FnMut(&str)) {
    let texts: Vec<String> = match std::env::var("CWSRS_TEXTS") {
        Ok(folder) if kind != "corpus" => std::fs::read_to_string(format!("{folder}/{kind}.txt"))
            .unwrap()
            .lines()
            .map(Into::into)
            .collect(),
        _ => CORPUS.iter().map(|line| line.words.concat()).collect(),
    };
    let characters = texts.iter().map(|text| text.chars().count()).sum::<usize>();
    bencher
        .counter(CharsCount::new(characters))
        .bench_local(|| texts.iter().for_each(|text| call(black_box(text))));
}

fn time_ours(
    bencher: Bencher,
    kind: &str,
    call: impl for<'t, 'w> Fn(&'w mut Worker, &'t str) -> cwsrs::Result<cwsrs::Tokens<'t, 'w>>,
) {
    let mut worker = SEGMENTER.worker();
    time(bencher, kind, |text| {
        call(&mut worker, text)
            .unwrap()
            .for_each(|token| black_box_drop((token.text(), token.tag())))
    });
}

#[divan::bench(args = kinds())]
fn cut(bencher: Bencher, kind: &str) {
    time_ours(bencher, kind, |worker, text| worker.cut(text));
}

#[divan::bench(args = kinds())]
fn cut_jieba(bencher: Bencher, kind: &str) {
    time(bencher, kind, |text| black_box_drop(JIEBA.cut(text, true)));
}

#[divan::bench(args = kinds())]
fn tag(bencher: Bencher, kind: &str) {
    time_ours(bencher, kind, |worker, text| worker.tag(text));
}

#[divan::bench(args = kinds())]
fn tag_jieba(bencher: Bencher, kind: &str) {
    time(bencher, kind, |text| black_box_drop(JIEBA.tag(text, true)));
}

#[divan::bench(args = kinds())]
fn search(bencher: Bencher, kind: &str) {
    time_ours(bencher, kind, |worker, text| worker.terms(text, true));
}

#[divan::bench(args = kinds())]
fn search_jieba(bencher: Bencher, kind: &str) {
    time(bencher, kind, |text| black_box_drop(JIEBA.cut_for_search(text, true)));
}
