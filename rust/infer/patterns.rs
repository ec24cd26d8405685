//! Regular expressions whose matches stay whole.

use regex_automata::Input;
use regex_automata::meta::Regex;

use crate::error::{Error, Result};
use crate::text::character;
use crate::text::rules::Marks;

/// One search is linear, but searching again after each match can be quadratic, because an
/// engine may read far past the match that it returns. So a search looks twice this many bytes
/// ahead, and further only while its match is still growing.
const LOOKAHEAD: usize = 2048;

#[derive(Default)]
pub struct Patterns(Vec<Regex>);

impl Patterns {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            Regex::new(pattern).map_err(|error| {
                let cause =
                    error.syntax_error().map_or_else(|| error.to_string(), ToString::to_string);
                let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Error::Input(format!("invalid pattern '{pattern}': {cause}"))
            })
        };
        patterns.iter().map(compile).collect::<Result<_>>().map(Self)
    }

    /// Mark every match as one token. Matches that overlap become one.
    pub fn mark(&self, text: &[u32], marks: &mut Marks) {
        if self.0.is_empty() {
            return;
        }
        let utf8: String = text.iter().map(|&code| character(code)).collect();
        for regex in &self.0 {
            // `done` bytes are `count` characters.
            let (mut from, mut done, mut count) = (0, 0, 0);
            while from < utf8.len() {
                let Some(found) = search(regex, &utf8, from) else {
                    from += LOOKAHEAD;
                    continue;
                };
                from = found.end + usize::from(found.is_empty());
                if !found.is_empty() {
                    let start = count + utf8[done..found.start].chars().count();
                    (done, count) = (found.end, start + utf8[found].chars().count());
                    marks.isolate(start..count);
                    marks.any = true;
                }
            }
        }
    }
}

/// The first match that starts within `LOOKAHEAD` bytes of `from`.
fn search(regex: &Regex, text: &str, from: usize) -> Option<std::ops::Range<usize>> {
    let mut reach = 2 * LOOKAHEAD;
    loop {
        let end = text.len().min(from + reach);
        let found = regex.find(Input::new(text).span(from..end))?.range();
        if end == text.len() {
            return Some(found);
        }
        if found.start >= from + LOOKAHEAD {
            return None;
        }
        if end - found.end >= LOOKAHEAD {
            return Some(found);
        }
        reach *= 2;
    }
}
