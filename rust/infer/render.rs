//! Segmenting a block of lines straight into the bytes that `cwsrs segment` writes.

use std::io::Write;

use super::batch::Context;
use super::segmenter::{Segmenter, Tokens, spans};
use crate::text::class::is_space;
use crate::text::{character, decode_utf8};

pub enum Layout {
    /// Words between delimiters, each followed by `/tag` if there are tags.
    Text {
        delimiter: String,
    },
    /// Every token, whitespace too, with its offsets in the line.
    JsonLines,
    Conllu,
}

pub struct Renderer<'a> {
    pub segmenter: &'a Segmenter,
    pub layout: Layout,
    pub tags: bool,
}

/// A token of a line.
struct Word<'a> {
    text: &'a str,
    span: std::ops::Range<usize>,
    tag: Option<&'a str>,
    blank: bool,
}

const IN_MEMORY: &str = "writing to memory cannot fail";

impl Renderer<'_> {
    /// `block` is whole lines, the first of them line `first_line` of the output.
    pub fn render(&self, block: &str, first_line: u64, context: &mut Context) -> Vec<u8> {
        let mut out = Vec::with_capacity(block.len() + block.len() / 2);
        let (mut text, mut offsets, mut tokens) = (Vec::new(), Vec::new(), Tokens::default());
        for (line, number) in block.split_terminator('\n').zip(first_line..) {
            let line = line.trim_end_matches('\r');
            decode_utf8(line, &mut text, &mut offsets);
            tokens.clear();
            context.segment(self.segmenter, &text, self.tags, &mut tokens);
            if let Layout::Text { delimiter } = &self.layout
                && let &[delimiter] = delimiter.as_bytes()
                && !self.tags
                && !context.saw_space()
            {
                let rest = &block.as_bytes()[line.as_ptr() as usize - block.as_ptr() as usize..];
                plain(rest, &offsets, &tokens.ends, delimiter, &mut out);
                continue;
            }
            let words = spans(&tokens.ends).enumerate().map(|(index, span)| Word {
                text: &line[offsets[span.start] as usize..offsets[span.end] as usize],
                tag: tokens
                    .tags
                    .get(index)
                    .map(|&tag| &self.segmenter.tag_names[usize::from(tag)][..]),
                blank: is_space(text[span.start])
                    && text[span.clone()].iter().all(|&code| is_space(code)),
                span,
            });
            match &self.layout {
                Layout::Text { delimiter } => delimited(words, delimiter, &mut out),
                Layout::JsonLines => json(words, &mut out),
                Layout::Conllu => conllu(words, &text, number, &mut out),
            }
        }
        out
    }
}

/// What [`delimited`] writes, for the usual line: no whitespace, no tags and a one-byte delimiter.
/// `bytes` starts with the line.
fn plain(bytes: &[u8], offsets: &[u32], ends: &[u32], delimiter: u8, out: &mut Vec<u8>) {
    let (first, len) = (out.len(), offsets[offsets.len() - 1] as usize + ends.len().max(1));
    out.resize(first + len + 16, 0);
    let (line, mut start) = (&mut out[first..], 0);
    for (index, &end) in ends.iter().enumerate() {
        let end = offsets[end as usize] as usize;
        // Copying a fixed 16 bytes takes no call; the next word overwrites the excess.
        match bytes[start..].first_chunk::<16>() {
            Some(some) if end - start <= 16 => line[start + index..][..16].copy_from_slice(some),
            _ => line[start + index..end + index].copy_from_slice(&bytes[start..end]),
        }
        (line[end + index], start) = (delimiter, end);
    }
    line[len - 1] = b'\n';
    out.truncate(first + len);
}

fn delimited<'a>(words: impl Iterator<Item = Word<'a>>, delimiter: &str, out: &mut Vec<u8>) {
    let start = out.len();
    for word in words.filter(|word| !word.blank) {
        match delimiter.as_bytes() {
            _ if out.len() == start => {}
            &[byte] => out.push(byte),
            bytes => out.extend_from_slice(bytes),
        }
        out.extend_from_slice(word.text.as_bytes());
        if let Some(tag) = word.tag {
            out.push(b'/');
            out.extend_from_slice(tag.as_bytes());
        }
    }
    out.push(b'\n');
}

fn json<'a>(words: impl Iterator<Item = Word<'a>>, out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"tokens\":[");
    for (index, word) in words.enumerate() {
        out.extend_from_slice(if index == 0 { b"{\"word\":" } else { b",{\"word\":" });
        serde_json::to_writer(&mut *out, word.text).expect(IN_MEMORY);
        write!(out, ",\"start\":{},\"end\":{}", word.span.start, word.span.end).expect(IN_MEMORY);
        if let Some(tag) = word.tag {
            out.extend_from_slice(b",\"tag\":");
            serde_json::to_writer(&mut *out, tag).expect(IN_MEMORY);
        }
        out.push(b'}');
    }
    out.extend_from_slice(b"]}\n");
}

/// A line with no words gives no sentence, since CoNLL-U has no empty one.
fn conllu<'a>(words: impl Iterator<Item = Word<'a>>, text: &[u32], number: u64, out: &mut Vec<u8>) {
    // Tabs and line breaks are the format's own.
    let tame = |codes: &[u32]| -> String {
        codes.iter().map(|&c| if is_space(c) { ' ' } else { character(c) }).collect()
    };
    let mut id = 0;
    for word in words.filter(|word| !word.blank) {
        id += 1;
        if id == 1 {
            writeln!(out, "# sent_id = {number}\n# text = {}", tame(text).trim()).expect(IN_MEMORY);
        }
        let spaced = text.get(word.span.end).is_none_or(|&code| is_space(code));
        let (form, tag) = (tame(&text[word.span]), word.tag.unwrap_or("_"));
        let misc = if spaced { "_" } else { "SpaceAfter=No" };
        writeln!(out, "{id}\t{form}\t_\t_\t{tag}\t_\t_\t_\t_\t{misc}").expect(IN_MEMORY);
    }
    if id > 0 {
        out.push(b'\n');
    }
}
