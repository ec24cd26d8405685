//! From UTF-8 to word boundaries, against other Rust crates. Models are trained on the first
//! nine tenths of the corpus and scored on the last.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;

use cwsrs::infer::{Predictor, Segmenter, Tokens, Worker};
use cwsrs::kernel::Kernel;
use cwsrs::model::{Model, Task};
use cwsrs::text::decode_utf8;
use cwsrs::train::{Settings, Trainer};
use vaporetto::{CharacterBoundary, SolverType};

use crate::corpus::Line;
use crate::{time, training};

/// Appends the byte at which each word of a text ends.
type Cutter<'a> = Box<dyn FnMut(&'a str, &mut Vec<usize>) + 'a>;

fn ours<'a>(model: Model) -> cwsrs::Result<Cutter<'a>> {
    let segmenter = Segmenter::new(Arc::new(Predictor::new(model, Kernel::chosen()?)));
    let (mut codes, mut offsets, mut worker, mut tokens) =
        (Vec::new(), Vec::new(), Worker::default(), Tokens::default());
    Ok(Box::new(move |text, ends| {
        decode_utf8(text, &mut codes, &mut offsets);
        tokens.clear();
        segmenter.segment(&codes, false, &mut worker, &mut tokens);
        ends.extend(tokens.ends.iter().map(|&end| offsets[end as usize] as usize));
    }))
}

fn jieba<'a>() -> Cutter<'a> {
    let jieba = jieba_rs::Jieba::new();
    Box::new(move |text, ends| {
        ends.extend(jieba.cut(text, true).iter().map(|token| token.byte_end))
    })
}

/// The settings are those of the crate's documentation.
fn vaporetto<'a>(train: &[Line]) -> Result<Cutter<'a>, Box<dyn Error>> {
    let escape = |word: &String| word.replace('\\', "\\\\").replace('/', "\\/");
    let spaced =
        train.iter().map(|line| line.words.iter().map(escape).collect::<Vec<_>>().join(" "));
    let sentences = spaced
        .map(|text| vaporetto::Sentence::from_tokenized(&text))
        .collect::<Result<Vec<_>, _>>()?;
    let mut trainer = vaporetto::Trainer::new(3, 3, 3, 3, Vec::new(), 0, &[])?;
    sentences.iter().for_each(|sentence| trainer.add_example(sentence));
    let model = trainer.train(0.01, 1.0, SolverType::L1RegularizedL2LossSVC)?;
    let predictor: &'a _ = Box::leak(Box::new(vaporetto::Predictor::new(model, false)?));
    let mut sentence = vaporetto::Sentence::default();
    Ok(Box::new(move |text, ends| {
        sentence.update_raw(text).expect("the line is not empty");
        predictor.predict(&mut sentence);
        ends.resize(sentence.boundaries().len() + 1, 0);
        let mut count = 0;
        for (boundary, (at, _)) in sentence.boundaries().iter().zip(text.char_indices().skip(1)) {
            ends[count] = at;
            count += usize::from(*boundary == CharacterBoundary::WordBoundary);
        }
        ends[count] = text.len();
        ends.truncate(count + 1);
    }))
}

fn spans(ends: impl Iterator<Item = usize>) -> HashSet<(usize, usize)> {
    ends.scan(0, |start, end| Some((std::mem::replace(start, end), end))).collect()
}

pub fn run(bundled: &Model, lines: &[Line]) -> Result<(), Box<dyn Error>> {
    let texts: Vec<String> = lines.iter().map(|line| line.words.concat()).collect();
    let size = texts.iter().map(|text| text.chars().count()).sum();
    let split = lines.len() * 9 / 10;
    let trainer = Trainer::new(
        training::data(&lines[..split]),
        Settings::fast(Task::Seg),
        Kernel::chosen()?,
    )?;
    let cutters = [
        ("cwsrs, bundled model", false, ours(bundled.clone())?),
        ("jieba-rs, stock dictionary", false, jieba()),
        ("cwsrs, trained here", true, ours(trainer.finish()?)?),
        ("vaporetto, trained here", true, vaporetto(&lines[..split])?),
    ];
    println!("\n| | ns per character | F |");
    for (name, scored, mut cut) in cutters {
        let mut ends = Vec::new();
        let ns = time(size, || {
            for text in &texts {
                ends.clear();
                cut(text, &mut ends);
            }
        });
        let (mut right, mut all) = (0, 0);
        for (line, text) in lines.iter().zip(&texts).skip(split) {
            ends.clear();
            cut(text, &mut ends);
            let gold = spans(line.words.iter().scan(0, |end, word| {
                *end += word.len();
                Some(*end)
            }));
            right += spans(ends.iter().copied()).intersection(&gold).count();
            all += gold.len() + ends.len();
        }
        // A stock model follows its own standard, and may have seen the text.
        let f =
            if scored { format!("{:.2}", 200.0 * right as f64 / all as f64) } else { "".into() };
        println!("| {name} | {ns:.1} | {f} |");
    }
    Ok(())
}
