//! An epoch of the perceptron-style algorithm (PSA) against one of the sentence-level
//! log-likelihood (SLL), with the paper's network. An item is a sentence.

use cwsrs::train::{Algorithm, Data, Sentence, Settings, Task, Trainer};
use divan::Bencher;

use crate::corpus::{CORPUS, Line};

pub fn data(lines: &[Line]) -> Data {
    let mut data = Data::default();
    for line in lines {
        let mut sentence = Sentence::from_words(line.words.iter().map(String::as_str));
        for tag in &line.tags {
            if !data.labels.contains(tag) {
                data.labels.push(tag.clone());
            }
            sentence
                .labels
                .extend(data.labels.iter().position(|known| known == tag).map(|at| at as u16));
        }
        data.sentences.push(sentence);
    }
    data
}

/// The number of steps that the epoch took, which is that of the sentences.
fn epoch(trainer: &mut Trainer) -> usize {
    let mut steps = 1;
    while trainer.step().map(|progress| progress.positions < progress.total).unwrap() {
        steps += 1;
    }
    steps
}

/// From the second epoch on, when PSA has begun to get some sentences right.
fn time_epochs(bencher: Bencher, task: Task, algorithm: Algorithm) {
    let settings = Settings { algorithm, ..Settings::paper(task) };
    let mut trainer = Trainer::new(data(&CORPUS[..CORPUS.len().min(3000)]), settings).unwrap();
    bencher.counter(epoch(&mut trainer)).bench_local(|| epoch(&mut trainer));
}

#[divan::bench(args = [Task::Seg, Task::Joint], sample_count = 1)]
fn psa(bencher: Bencher, task: Task) {
    time_epochs(bencher, task, Algorithm::Psa);
}

#[divan::bench(args = [Task::Seg, Task::Joint], sample_count = 1)]
fn sll(bencher: Bencher, task: Task) {
    time_epochs(bencher, task, Algorithm::Sll);
}
