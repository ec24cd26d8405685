//! `cargo bench [-- CORPUS]`: each stage on each kernel, the whole against jieba-rs and
//! vaporetto, and a PSA step against an SLL step. Compare figures within one run only.

mod corpus;
mod peers;
mod stages;
mod training;

use std::time::Instant;

use cwsrs::model::Model;

const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/python/cwsrs/data/bundled.safetensors");

/// Nanoseconds per character of the fastest of several runs.
fn time(characters: usize, mut work: impl FnMut()) -> f64 {
    let run = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1e9 / characters as f64
    };
    (0..9).map(run).fold(f64::MAX, f64::min)
}

fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::from_bytes(&std::fs::read(BUNDLED)?)?;
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let lines = match &path {
        Some(path) => corpus::read(path).map_err(|error| format!("{path}: {error}"))?,
        None => corpus::invent(&model),
    };
    if lines.len() < 10 {
        return Err("the corpus needs at least ten lines".into());
    }
    println!(
        "{}; {} lines of {}",
        processor(),
        lines.len(),
        path.as_deref().unwrap_or("made-up text")
    );
    stages::run(&model, &lines);
    peers::run(&model, &lines)?;
    training::run(&lines)?;
    Ok(())
}
