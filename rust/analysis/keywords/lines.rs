//! Joining the lines of a text that was wrapped at a fixed width, and not those of a list.

use crate::analysis::cleaning::{LineBreaks, clean};
use crate::text::class::is_space;
use crate::text::{Traits, character};

/// How long a line is, without the whitespace after it. Programs wrap by either measure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineWidth {
    columns: usize,
    characters: usize,
}

impl LineWidth {
    fn of(line: &[u32]) -> Self {
        let line = trim_end(line);
        let wide = line.iter().filter(|&&code| code >= 0x2000).count();
        Self { columns: line.len() + wide, characters: line.len() }
    }

    /// Punctuation and proportional letters make the lines of a page differ a little.
    fn is_about(self, full: Self) -> bool {
        self.characters == full.characters
            || self.columns.abs_diff(full.columns) <= full.columns / 12
    }
}

fn trim_end(line: &[u32]) -> &[u32] {
    &line[..line.iter().rposition(|&code| !is_space(code)).map_or(0, |last| last + 1)]
}

/// Each line with its break, and the next line unless one of the two is blank.
fn lines(text: &[u32]) -> impl Iterator<Item = (&[u32], Option<&[u32]>)> {
    let mut lines = text.split_inclusive(|code| matches!(code, 0xA | 0x85 | 0x2028)).peekable();
    std::iter::from_fn(move || {
        let (line, next) = (lines.next()?, lines.peek().copied());
        Some((line, next.filter(|next| !trim_end(line).is_empty() && !trim_end(next).is_empty())))
    })
}

/// The width at which a text was wrapped, if it was: it is punctuated, most of the lines that stop
/// inside a sentence are of that width, and few are longer. A list's lines are of any length.
fn wrapped_width(text: &[u32]) -> Option<LineWidth> {
    let is_stop = |&code: &u32| matches!(character(code), '。' | '！' | '？' | '.' | '!' | '?');
    let is_open = |line: &[u32]| !trim_end(line).last().is_some_and(is_stop);
    let open = lines(text).filter(|(line, next)| next.is_some() && is_open(line));
    let mut open: Vec<_> = open.map(|(line, _)| LineWidth::of(line)).collect();
    open.sort_unstable();
    let width = *open.get(open.len() / 2)?;
    let full = open.iter().filter(|own| own.is_about(width)).count();
    // It takes several short lines to show that their width is no chance.
    if 3 * full < 2 * open.len() || width.columns < if full < 3 { 30 } else { 16 } {
        return None;
    }
    let widths = lines(text).map(|(line, _)| LineWidth::of(line));
    let longer = widths.filter(|&own| own > width && !own.is_about(width)).count();
    let marks = text.iter().filter(|code| is_stop(code) || "，,、；".contains(character(**code)));
    (10 * longer <= full && 50 * marks.count() >= text.len() && text.iter().any(is_stop))
        .then_some(width)
}

/// Append the text, cleaned, with the lines that were wrapped joined.
pub fn unwrap(text: &[u32], cleaned: &mut Vec<u32>) {
    let (width, mut indent) = (wrapped_width(text), 0);
    for (line, next) in lines(text) {
        let is_full = width.is_some_and(|width| LineWidth::of(line).is_about(width));
        let next = next.filter(|_| is_full);
        let own = &(if next.is_some() { trim_end(line) } else { line })[indent..];
        clean(own, LineBreaks::Keep, |_, code| cleaned.push(code));
        indent = next.and_then(|next| next.iter().position(|&code| !is_space(code))).unwrap_or(0);
        // Latin text is wrapped at its spaces.
        let is_latin = |code: u32| Traits::of(code).kind() == Traits::ASCII_LETTER;
        if next.is_some_and(|next| is_latin(own[own.len() - 1]) && is_latin(next[indent])) {
            cleaned.push(' '.into());
        }
    }
}
