//! Regular expressions whose matches stay whole.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson;
use regex_automata::{Input, util::syntax};
use regex_syntax::hir::{Capture, Hir, HirKind, Repetition};

use crate::error::{Error, Result, ensure};
use crate::rules::{Gap, isolate};

/// One search is linear, but it may read far past the match that it returns, and the next search
/// then reads the same text again: `.*[^a]|a` on `aaaa…` is quadratic. So all the searches of a
/// pattern may together read this many times a text's bytes,
const REREADS: usize = 64;
/// and this many more. A text of under its square root cannot pass the limit, and is not metered.
const FREE_BYTES: usize = 1 << 26;

#[derive(Clone)]
pub struct Pattern {
    source: String,
    regex: Regex,
    /// The regex crate does not tell how far it has read, so this reads the text in the same way.
    meter: DFA,
}

/// A DFA cannot test for a Unicode word boundary, so the meter takes every such test as passed.
fn without_word_boundaries(hir: &Hir) -> Hir {
    let inner = |sub: &Hir| Box::new(without_word_boundaries(sub));
    match hir.kind() {
        HirKind::Look(look) if Hir::look(*look).properties().look_set().contains_word_unicode() => {
            Hir::empty()
        }
        HirKind::Repetition(own) => Hir::repetition(Repetition { sub: inner(&own.sub), ..*own }),
        HirKind::Capture(Capture { sub, .. }) => without_word_boundaries(sub),
        HirKind::Concat(subs) => Hir::concat(subs.iter().map(without_word_boundaries).collect()),
        HirKind::Alternation(subs) => {
            Hir::alternation(subs.iter().map(without_word_boundaries).collect())
        }
        _ => hir.clone(),
    }
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self> {
        let invalid = |error: &dyn std::error::Error| {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::Input(format!("invalid pattern '{source}': {cause}"))
        };
        let hir = syntax::parse(source).map_err(|error| invalid(&error))?;
        let regex = Regex::builder().build_from_hir(&hir).map_err(|error| invalid(&error))?;
        let nfa = thompson::Compiler::new()
            .build_from_hir(&without_word_boundaries(&hir))
            .map_err(|error| invalid(&error))?;
        let meter = DFA::builder()
            .configure(DFA::config().skip_cache_capacity_check(true))
            .build_from_nfa(nfa)
            .map_err(|error| invalid(&error))?;
        Ok(Self { source: source.to_owned(), regex, meter })
    }

    /// How many bytes a search from `start` reads before it knows its match.
    fn bytes_read(&self, text: &str, start: usize, cache: &mut Cache) -> usize {
        const NEVER_QUITS: &str = "the meter has no quit bytes and no bound on its cache clears";
        let input = Input::new(text).range(start..);
        let mut state = self.meter.start_state_forward(cache, &input).expect(NEVER_QUITS);
        let alive = |&byte: &u8| {
            state = self.meter.next_state(cache, state, byte).expect(NEVER_QUITS);
            !state.is_dead()
        };
        text.bytes().skip(start).take_while(alive).count()
    }

    /// Mark every match in `gaps`, which has one for each character and one more. Matches that
    /// overlap become one.
    pub fn mark(&self, text: &str, gaps: &mut [Gap]) -> Result<()> {
        let mut cache = (text.len() > FREE_BYTES.isqrt()).then(|| self.meter.create_cache());
        let (mut bytes_read, mut searched) = (0, 0);
        // `bytes` bytes of the text are `characters` characters.
        let (mut bytes, mut characters) = (0, 0);
        for found in self.regex.find_iter(text) {
            if let Some(cache) = &mut cache {
                bytes_read += self.bytes_read(text, searched, cache);
                ensure!(
                    bytes_read <= FREE_BYTES + REREADS.saturating_mul(text.len()),
                    Input,
                    "the pattern '{}' is over the limit of reading a text {REREADS} times; \
                     bound its repeats, as in .{{0,100}}",
                    self.source
                );
            }
            searched = found.end();
            if !found.is_empty() {
                let start = characters + text[bytes..found.start()].chars().count();
                (bytes, characters) = (found.end(), start + text[found.range()].chars().count());
                isolate(gaps, start..characters);
            }
        }
        Ok(())
    }
}
