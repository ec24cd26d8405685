//! Known words wherever they occur, for search indexes. Matching here is exact.

use std::ops::Range;

use super::segmenter::{Segmenter, Tokens, Worker, spans};
use super::user::Rule;
use crate::text::class::is_han;
use crate::text::lexicon::LONGEST;
use crate::text::rules::Gap;

impl Segmenter {
    /// Append the lexicon's words and the user's that lie `within` a text that has been marked.
    fn known_words(
        &self,
        text: &[u32],
        within: Range<usize>,
        worker: &mut Worker,
        found: &mut Vec<Range<usize>>,
    ) {
        let (model, gaps) = (&self.predictor.model, &worker.marks.gaps);
        let (ids, own) = (&mut worker.buffers.ids, &text[within.clone()]);
        let open = |span: &Range<usize>| gaps[span.start].max(gaps[span.end]) < Gap::Join;
        let first = found.len();
        model.vocabulary.encode_into(own, ids);
        for start in 0..own.len() {
            // Letters and digits are folded into classes, so only Han words can be told exactly.
            let han = own[start..].iter().take(LONGEST).take_while(|&&code| is_han(code)).count();
            for word in (2..=han).map(|len| &ids[start..start + len]) {
                if self.predictor.knows(word)
                    && model.lexicon.find(word).is_some_and(|v| model.lexicon.is_word(v))
                {
                    found.push(within.start + start..within.start + start + word.len());
                }
            }
        }
        let mut banned = foldhash::HashSet::default();
        if let Some(user) = &self.user {
            for entry in user.find_all(own, &mut worker.buffers.user) {
                let span = within.start + entry.start as usize..within.start + entry.end as usize;
                if matches!(user.rule(entry), Rule::Prefer | Rule::Always) {
                    found.push(span);
                } else {
                    banned.insert(span);
                }
            }
        }
        let mut words = found.split_off(first);
        words.retain(|span| open(span) && !banned.contains(span));
        found.append(&mut words);
    }

    /// The tokens of `text` and the known words inside them, in order of start, then of end.
    pub fn search(&self, text: &[u32], worker: &mut Worker) -> Vec<Range<usize>> {
        let (mut tokens, mut found) = (Tokens::default(), Vec::new());
        self.segment(text, false, worker, &mut tokens);
        for token in spans(&tokens.ends) {
            if token.len() > 2 {
                self.known_words(text, token.clone(), worker, &mut found);
            }
            found.push(token);
        }
        ordered(found)
    }

    /// Every known word of `text`, wherever it is, and the tokens that those leave uncovered.
    pub fn all_words(&self, text: &[u32], worker: &mut Worker) -> Vec<Range<usize>> {
        let (mut tokens, mut found) = (Tokens::default(), Vec::new());
        self.segment(text, false, worker, &mut tokens);
        self.known_words(text, 0..text.len(), worker, &mut found);
        let mut covered = vec![false; text.len()];
        found.iter().for_each(|word| covered[word.clone()].fill(true));
        found.extend(spans(&tokens.ends).filter(|token| covered[token.clone()].contains(&false)));
        ordered(found)
    }
}

fn ordered(mut found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    found.sort_by_key(|span| (span.start, span.end));
    found.dedup();
    found
}
