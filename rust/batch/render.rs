//! The formats in which the commands write lines of text.

use super::cutter::{CutWord, Cutter};
use super::stream::Format;
use crate::error::Result;
use crate::text::class::is_space;

/// Each line of a block, which ends with a line feed, and its number.
pub(super) fn lines(block: &str, first_line: u64) -> impl Iterator<Item = (&str, u64)> {
    let mut start = 0;
    let line = move |end: usize| &block[std::mem::replace(&mut start, end + 1)..end];
    memchr::memchr_iter(b'\n', block.as_bytes()).map(line).zip(first_line..)
}

/// Append `text` as a JSON string.
#[inline]
pub(super) fn write_json(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

#[inline]
fn write_number(number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Words between delimiters, each followed by `/tag` if there are tags.
pub struct Delimited<'a> {
    pub delimiter: &'a str,
    pub tags: &'a [String],
}

impl Delimited<'_> {
    #[inline]
    pub(super) fn write_word(&self, word: &CutWord, first: bool, out: &mut Vec<u8>) {
        match self.delimiter.as_bytes() {
            _ if first => {}
            &[byte] => out.push(byte),
            bytes => out.extend_from_slice(bytes),
        }
        word.write(out);
        if let Some(tag) = word.tag {
            out.push(b'/');
            out.extend_from_slice(self.tags[tag].as_bytes());
        }
    }
}

impl Format for Delimited<'_> {
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (line, _) in lines(block, first_line) {
            let mut first = true;
            cutter.cut(line, out, |word, out| {
                self.write_word(&word, std::mem::take(&mut first), out)
            })?;
            out.push(b'\n');
        }
        Ok(())
    }
}

/// An object for each line, which gives each token's offsets.
pub struct JsonLines<'a> {
    pub tags: &'a [String],
}

impl Format for JsonLines<'_> {
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (line, _) in lines(block, first_line) {
            out.extend_from_slice(b"{\"tokens\":[");
            let mut first = true;
            cutter.cut(line, out, |word, out| {
                out.extend_from_slice(if std::mem::take(&mut first) {
                    b"{\"word\":"
                } else {
                    b",{\"word\":"
                });
                write_json(word.text(), out);
                out.extend_from_slice(b",\"start\":");
                write_number(word.span.start as u64, out);
                out.extend_from_slice(b",\"end\":");
                write_number(word.span.end as u64, out);
                if let Some(tag) = word.tag {
                    out.extend_from_slice(b",\"tag\":");
                    write_json(&self.tags[tag], out);
                }
                out.push(b'}');
            })?;
            out.extend_from_slice(b"]}\n");
        }
        Ok(())
    }
}

/// A sentence for each line that has words, since CoNLL-U has no empty one.
pub struct Conllu<'a> {
    pub tags: &'a [String],
    /// The universal part of speech for each tag.
    pub universal: &'a [String],
}

/// Tabs and line breaks are the format's own, so all whitespace is written as spaces.
fn with_plain_spaces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| is_space(character.into())).flat_map(|part| [" ", part]).skip(1)
}

impl Format for Conllu<'_> {
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (line, number) in lines(block, first_line) {
            let text = line.trim_matches(|character: char| is_space(character.into()));
            if text.is_empty() {
                continue;
            }
            out.extend_from_slice(b"# sent_id = ");
            write_number(number, out);
            out.extend_from_slice(b"\n# text = ");
            for part in with_plain_spaces(text) {
                cutter.copy(part.as_bytes(), out)?;
            }
            out.push(b'\n');
            let mut id = 0;
            cutter.cut(line, out, |word, out| {
                id += 1;
                write_number(id, out);
                out.push(b'\t');
                with_plain_spaces(word.text())
                    .for_each(|part| out.extend_from_slice(part.as_bytes()));
                let [upos, xpos] = [self.universal, self.tags]
                    .map(|names| word.tag.map_or("_", |tag| &names[tag]));
                let spaced = word.next_character().is_none_or(|next| is_space(next.into()));
                let misc = if spaced { "_\n" } else { "SpaceAfter=No\n" };
                for field in ["\t_\t", upos, "\t", xpos, "\t_\t_\t_\t_\t", misc] {
                    out.extend_from_slice(field.as_bytes());
                }
            })?;
            out.push(b'\n');
        }
        Ok(())
    }
}
