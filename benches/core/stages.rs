//! Each stage of the bundled model, on each kernel.

use std::hint::black_box;
use std::sync::Arc;

use cwsrs::infer::{Predictor, Scratch, Segmenter, Tokens, Worker};
use cwsrs::kernel::Kernel;
use cwsrs::model::Model;
use cwsrs::text::lexicon::LONGEST;
use cwsrs::text::rules::Marks;
use cwsrs::text::{Index, Probes, code_points};

use crate::corpus::Line;
use crate::time;

pub fn run(model: &Model, lines: &[Line]) {
    let texts: Vec<Vec<u32>> = lines.iter().map(|line| code_points(&line.words.concat())).collect();
    let ids: Vec<Vec<u16>> =
        lines.iter().map(|line| model.vocabulary.encode(&line.words.concat())).collect();
    let padded: Vec<Vec<u16>> = ids.iter().map(|ids| [ids, &[0; LONGEST][..]].concat()).collect();
    let size = texts.iter().map(Vec::len).sum();

    println!(
        "\n| ns per character | rules | lookup | lexicon | + network | + Viterbi | cut | tag |"
    );
    for kernel in Kernel::available() {
        let (mut marks, mut encoded) = (Marks::default(), Vec::new());
        let rules = time(size, || texts.iter().for_each(|text| marks.scan(text)));
        let lookup = time(size, || {
            for text in &texts {
                model.vocabulary.encode_into(text, &mut encoded);
                black_box(&encoded);
            }
        });
        let (index, mut probes) = (Index::new(&model.lexicon, kernel), Probes::default());
        let lexicon = time(size, || {
            for ids in &padded {
                index.begin(ids, ids.len() - LONGEST, &mut probes);
                (2..=LONGEST).for_each(|len| index.advance(ids, len, &mut probes));
                black_box(&probes);
            }
        });
        let predictor = Arc::new(Predictor::new(model.clone(), kernel));
        let (mut scratch, mut tokens) = (Scratch::default(), Tokens::default());
        let [network, viterbi] = [false, true].map(|decode| {
            time(size, || {
                for ids in &ids {
                    predictor.begin(&mut scratch);
                    predictor.score(ids, &mut scratch);
                    if decode {
                        tokens.clear();
                        predictor.decode(0, &mut scratch, &mut tokens.ends, &mut tokens.tags);
                    }
                }
            })
        });
        let (segmenter, mut worker) = (Segmenter::new(predictor), Worker::default());
        let [cut, tag] = [false, true].map(|tags| {
            time(size, || {
                for text in &texts {
                    tokens.clear();
                    segmenter.segment(text, tags, &mut worker, &mut tokens);
                }
            })
        });
        let cells =
            [rules, lookup, lexicon, network, viterbi, cut, tag].map(|ns| format!("{ns:.1}"));
        println!("| {} | {} |", kernel.name(), cells.join(" | "));
    }
}
