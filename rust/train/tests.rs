use fastrand::Rng;

use super::backprop::{Backward, Rates};
use super::loss::{Loss, PathScores, Target, perceptron};
use super::text::TrainingText;
use super::*;
use crate::kernel::Kernel;
use crate::lattice::{B, E, I, Likelihood, S, TagSet, Viterbi};
use crate::model::network::{Inputs, NetworkShape, Pass, Table};
use crate::model::{Network, StoredModel};

/// Section 2.5: 狗/S 坐/S 在/S 墙/B 角/E, decoded as S B E B E.
#[test]
fn the_papers_worked_example_has_the_papers_gradient() {
    let set = TagSet { labels: 1 };
    let [gold, decoded] = [[S, S, S, B, E], [S, B, E, B, E]].map(|path| path.map(|tag| tag as u16));
    let (mut by_score, mut by_transition) = (vec![0.0; 20], vec![0.0; set.transitions()]);
    perceptron(set, &gold, &decoded, &mut by_score, &mut by_transition);

    let mut scores = vec![0.0; 20];
    (scores[4 + S], scores[8 + S], scores[4 + B], scores[8 + E]) = (1.0, 1.0, -1.0, -1.0);
    assert_eq!(by_score, scores);
    let mut transitions = vec![0.0; set.transitions()];
    // S→B is 0, as footnote 5 corrects the text.
    for (from, to, slope) in [(S, S, 2.0), (S, B, 0.0), (B, E, -1.0), (E, B, -1.0)] {
        transitions[set.transition(Some(from), to).unwrap()] = slope;
    }
    assert_eq!(by_transition, transitions);
}

#[test]
fn the_logistic_gradient_is_each_gaps_error() {
    let (mut scores, mut by_score) = ([0.0; 12], [0.0; 12]);
    // A cut after the first character has odds of 3 to 1, and one after the second even odds.
    (scores[E], scores[4 + B]) = (6.0_f32.ln(), 0.5_f32.ln());
    let gold = [S, B, E].map(|tag| tag as u16);
    let target = Target::Path(&gold);
    let lattice = PathScores { scores: &scores, transitions: &[] };
    Loss::default().gradient(Algorithm::Logistic, target, lattice, &mut by_score, &mut []);
    let mut expected = [0.0; 12];
    (expected[E], expected[4 + B], expected[4 + E], expected[8 + B]) = (0.25, 0.25, -0.5, -0.5);
    assert!(by_score.iter().zip(expected).all(|(found, own)| (found - own).abs() < 1e-6));
}

#[test]
fn every_gradient_matches_finite_differences() {
    let set = TagSet { labels: 2 };
    let gold = [B, I, E, 4 + S, 4 + B, 4 + E].map(|tag| tag as u16);
    let inputs = || {
        let mut rng = Rng::with_seed(1);
        Inputs {
            rows: (0..24).map(|_| rng.u16(..4)).collect(),
            matches: vec![(0, 1), (3, 1), (3, 0), (5, 2)],
        }
    };
    let kernel = Kernel::chosen().unwrap();
    let scores = |network: &Network| {
        let mut pass = Pass::default();
        network.forward(kernel, &inputs(), &mut pass);
        pass
    };
    for activation in [Activation::Sigmoid, Activation::Relu] {
        for algorithm in [Algorithm::Psa, Algorithm::Sll, Algorithm::Softmax] {
            let tables = vec![
                Table { rows: 4, dimension: 3, window: 3 },
                Table { rows: 5, dimension: 2, window: 1 },
            ];
            let shape = NetworkShape {
                tables,
                match_rows: 3,
                hidden: 5,
                activation,
                outputs: 8,
                transitions: set.transitions(),
            };
            let mut network = Network::zeros(shape.clone()).unwrap();
            let mut rng = Rng::with_seed(4);
            network.blocks_mut().for_each(|block| block.fill_with(|| rng.f32() * 2.0 - 1.0));

            let mut pass = scores(&network);
            let mut decoded = Vec::new();
            Viterbi::default().decode(set, &pass.scores, &network.transitions, &mut decoded);
            let objective = |network: &Network| {
                let (scores, steps) = (scores(network).scores, &network.transitions);
                let (a, b) = (&mut vec![0.0; 48], &mut vec![0.0; steps.len()]);
                let path = |path: &[u16]| set.path_score(&scores, steps, path);
                let log_chance = |(row, &tag): (&[f32], &u16)| {
                    f64::from(row[usize::from(tag)])
                        - row.iter().map(|&s| f64::from(s).exp()).sum::<f64>().ln()
                };
                match algorithm {
                    Algorithm::Psa => path(&gold) - path(&decoded),
                    Algorithm::Sll => {
                        path(&gold)
                            - Likelihood::default().subtract_expectations(set, &scores, steps, a, b)
                    }
                    _ => scores.chunks(8).zip(&gold).map(log_chance).sum(),
                }
            };

            let (mut backward, mut inputs) = (Backward::default(), inputs());
            backward.reset(48, set.transitions());
            let lattice = PathScores { scores: &pass.scores, transitions: &network.transitions };
            Loss::default().gradient(
                algorithm,
                Target::Path(&gold),
                lattice,
                &mut backward.by_score,
                &mut backward.by_transition,
            );
            backward.propagate(kernel, &network, &mut inputs, &mut pass, 1.0);
            let mut gradient = Network::zeros(shape).unwrap();
            backward.add_to(kernel, &mut gradient, Rates::WHOLE, &[], &inputs, &pass);

            assert!(gradient.embeddings[0].iter().any(|&slope| slope.abs() > 0.01));
            for (index, &slope) in gradient.blocks().flatten().enumerate() {
                let nudged = |by: f32| {
                    let mut copy = network.clone();
                    *copy.blocks_mut().flatten().nth(index).unwrap() += by;
                    objective(&copy)
                };
                let measured = (nudged(0.002) - nudged(-0.002)) / 0.004;
                assert!(
                    (measured - f64::from(slope)).abs() < 5e-3,
                    "{activation:?} {algorithm:?} weight {index}: {slope} is not {measured}"
                );
            }
        }
    }
}

fn corpus() -> Data {
    let lines = ["我们 喜欢 北京 。", "他们 在 北京 工作 。", "我 喜欢 工作"];
    Data {
        sentences: lines
            .repeat(5)
            .iter()
            .map(|line| Sentence::from_words(line.split(' ')))
            .collect(),
        ..Data::default()
    }
}

#[test]
fn frozen_embeddings_stay_as_given_and_tuned_ones_move() {
    for base in [Settings::paper(Task::Seg), Settings::fast(Task::Seg)] {
        for tune_embeddings in [false, true] {
            let embeddings =
                Embeddings { characters: vec!['京'.into()], vectors: vec![0.25; base.dimension] };
            let data = Data { embeddings: Some(embeddings), ..corpus() };
            let settings =
                Settings { tune_embeddings, epochs: 3, algorithm: Algorithm::Sll, ..base.clone() };
            let file = Trainer::new(data, settings).unwrap().finish().unwrap();
            let model = StoredModel::from_bytes(&file).unwrap();
            let row = usize::from(model.vocabulary.id('京'.into())) * base.dimension;
            let moved =
                model.network.embeddings[0][row..][..base.dimension].iter().any(|&w| w != 0.25);
            assert_eq!(moved, tune_embeddings);
        }
    }
}

#[test]
fn a_word_is_unknown_in_the_only_tenth_that_has_it() {
    let mut data = corpus();
    data.sentences.insert(0, Sentence::from_words(["葡萄"]));
    let (vocabulary, _) = alphabet::choose(&data).unwrap();
    let text = TrainingText::new(&data, &vocabulary, &Settings::fast(Task::Seg)).unwrap();
    let (lexicon, matches) = sources::build(&data, &vocabulary, &text, true).unwrap();
    assert!(lexicon.is_word(lexicon.find(&vocabulary.encode("葡萄")).unwrap()));
    let rows = |index: usize| matches.kinds[matches.all[index].kind as usize].1.len();
    assert_eq!(rows(0), 0);
    assert!(rows(1) > 0);
}
