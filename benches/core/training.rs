//! A PSA step against an SLL step, with the paper's network.

use std::time::Instant;

use cwsrs::kernel::Kernel;
use cwsrs::model::Task;
use cwsrs::train::{Algorithm, Data, Sentence, Settings, Trainer};

use crate::corpus::Line;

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

/// Microseconds per sentence in the second epoch, when PSA has begun to get some right.
fn step_time(lines: &[Line], task: Task, algorithm: Algorithm) -> cwsrs::Result<f64> {
    let settings = Settings { algorithm, ..Settings::paper(task) };
    let mut trainer = Trainer::new(data(lines), settings, Kernel::chosen()?)?;
    let mut epoch = || -> cwsrs::Result<f64> {
        let (began, mut steps) = (Instant::now(), 1.0);
        while trainer.step().map(|progress| progress.positions < progress.total)? {
            steps += 1.0;
        }
        Ok(began.elapsed().as_secs_f64() * 1e6 / steps)
    };
    epoch().and_then(|_| epoch())
}

pub fn run(lines: &[Line]) -> cwsrs::Result<()> {
    let lines = &lines[..lines.len().min(3000)];
    println!("\n| µs per step | PSA | SLL | SLL / PSA |");
    for task in [Task::Seg, Task::Joint] {
        let (psa, sll) =
            (step_time(lines, task, Algorithm::Psa)?, step_time(lines, task, Algorithm::Sll)?);
        println!("| {task:?} | {psa:.0} | {sll:.0} | {:.1} |", sll / psa);
    }
    Ok(())
}
