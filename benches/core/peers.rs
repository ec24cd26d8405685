//! Against vaporetto, which has no stock model. Both train on the first nine tenths of the corpus,
//! and print their F on the last.

use std::collections::HashSet;

use cwsrs::train::{Settings, Task, Trainer};
use cwsrs::{Model, Segmenter};
use divan::{Bencher, black_box};
use vaporetto::{CharacterBoundary, SolverType};

use crate::corpus::{CORPUS, Line};
use crate::{texts, training};

fn split() -> (&'static [Line], &'static [Line]) {
    CORPUS.split_at(CORPUS.len() * 9 / 10)
}

fn spans(ends: impl Iterator<Item = usize>) -> HashSet<(usize, usize)> {
    ends.scan(0, |start, end| Some((std::mem::replace(start, end), end))).collect()
}

/// `cut` replaces its second argument by the byte at which each word ends.
fn score_and_time(bencher: Bencher, mut cut: impl FnMut(&str, &mut Vec<usize>)) {
    let (mut right, mut all, mut ends) = (0, 0, Vec::new());
    for line in split().1 {
        cut(&line.words.concat(), &mut ends);
        let gold = spans(line.words.iter().scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        }));
        right += spans(ends.iter().copied()).intersection(&gold).count();
        all += gold.len() + ends.len();
    }
    print!("F {:.2} ", 200.0 * right as f64 / all as f64);
    texts::time(bencher, "corpus", |text| cut(text, black_box(&mut ends)));
}

#[divan::bench]
fn trained(bencher: Bencher) {
    let trainer = Trainer::new(training::data(split().0), Settings::fast(Task::Seg)).unwrap();
    let mut worker =
        Segmenter::new(&Model::from_bytes(&trainer.finish().unwrap()).unwrap()).worker();
    score_and_time(bencher, |text, ends| {
        ends.clear();
        ends.extend(worker.cut(text).unwrap().map(|token| token.byte_range().end));
    });
}

/// The settings are those of the crate's documentation.
#[divan::bench]
fn trained_vaporetto(bencher: Bencher) {
    let escape = |word: &String| word.replace('\\', "\\\\").replace('/', "\\/");
    let spaced =
        split().0.iter().map(|line| line.words.iter().map(escape).collect::<Vec<_>>().join(" "));
    let sentences: Vec<_> =
        spaced.map(|text| vaporetto::Sentence::from_tokenized(&text).unwrap()).collect();
    let mut trainer = vaporetto::Trainer::new(3, 3, 3, 3, Vec::new(), 0, &[]).unwrap();
    sentences.iter().for_each(|sentence| trainer.add_example(sentence));
    let model = trainer.train(0.01, 1.0, SolverType::L1RegularizedL2LossSVC).unwrap();
    let predictor = vaporetto::Predictor::new(model, false).unwrap();
    let mut sentence = vaporetto::Sentence::default();
    score_and_time(bencher, |text, ends| {
        sentence.update_raw(text.to_owned()).unwrap();
        predictor.predict(&mut sentence);
        ends.resize(sentence.boundaries().len() + 1, 0);
        let mut count = 0;
        for (boundary, (at, _)) in sentence.boundaries().iter().zip(text.char_indices().skip(1)) {
            ends[count] = at;
            count += usize::from(*boundary == CharacterBoundary::WordBoundary);
        }
        ends[count] = text.len();
        ends.truncate(count + 1);
    });
}
