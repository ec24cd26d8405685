//! CSV and TSV, as spreadsheets save them. The new cell is put after each row's own text.

use std::borrow::Cow;
use std::ops::Range;

use super::records::{Cells, Dialect, count_lines};
use crate::batch::cutter::Cutter;
use crate::batch::render::Delimited;
use crate::batch::stream::Format;
use crate::error::{Error, Result};
use crate::text::class::is_space;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether a cell that holds this must be quoted, whichever separator its reader assumes.
fn needs_quotes(text: &str) -> bool {
    let special = |byte: u8| matches!(byte, b',' | b';' | b'\t' | b'|' | b'"' | b'\r' | b'\n');
    text.bytes().fold(false, |found, byte| found | special(byte))
}

pub struct DelimitedTable<'a> {
    pub dialect: Dialect,
    /// How many cells the header has, and which of them is segmented.
    pub columns: usize,
    pub column: usize,
    pub ending: &'a str,
    pub words: Delimited<'a>,
    /// For a TSV, in which a quotation mark may be just a character: what to tell a user whose rows
    /// look as if it is.
    pub advice: Option<&'a str>,
    /// Write only the column's values, as they are.
    pub only_values: bool,
}

impl DelimitedTable<'_> {
    /// A cell's value, or why it has none.
    fn value<'t>(&self, cell: &'t str) -> std::result::Result<Cow<'t, str>, &'static str> {
        let Some(opened) = cell.strip_prefix('"').filter(|_| self.dialect.quoting) else {
            return Ok(cell.into());
        };
        match opened.strip_suffix('"') {
            Some(inner) if !inner.contains('"') => Ok(inner.into()),
            Some(inner) if !inner.split("\"\"").any(|part| part.contains('"')) => {
                Ok(inner.replace("\"\"", "\"").into())
            }
            _ => Err("a cell that starts with a quotation mark must end with one"),
        }
    }

    /// Whether a row of several lines looks like several rows, the first with a stray quotation
    /// mark and the last with another.
    fn swallows_rows(&self, row: &str) -> bool {
        let is_a_row =
            |line: &str| line.split(char::from(self.dialect.separator)).count() >= self.columns;
        let ends = row.split_once(['\r', '\n']).zip(row.rsplit_once(['\r', '\n']));
        self.columns > 1
            && ends.is_some_and(|((first, _), (_, last))| is_a_row(first) && is_a_row(last))
    }

    /// Check a row. Returns its text up to the last of the header's columns, and the value to cut.
    fn read<'t>(
        &self,
        block: &'t str,
        cells: &[Range<usize>],
    ) -> std::result::Result<(&'t str, Cow<'t, str>), String> {
        let advised =
            |cause: &str| self.advice.map_or(cause.into(), |advice| format!("{cause}; {advice}"));
        let text = |cells: &[Range<usize>]| &block[cells[0].start..cells[cells.len() - 1].end];
        if self.advice.is_some() && self.swallows_rows(text(cells)) {
            return Err(advised("a quoted cell runs on over lines that look like rows"));
        }
        let mut wanted = Cow::default();
        for (index, cell) in cells.iter().enumerate() {
            let value = self.value(&block[cell.clone()]).map_err(advised)?;
            if index == self.column {
                wanted = value;
            }
        }
        let (own, spare) = cells.split_at(self.columns.min(cells.len()));
        if spare.iter().any(|cell| !cell.is_empty()) {
            return Err(format!("{} cells under {} columns", cells.len(), self.columns));
        }
        Ok((text(own), wanted))
    }

    /// Write the words of `value` as a cell that no spreadsheet opens as a formula.
    fn write_cell(
        &self,
        value: &str,
        always_quoted: bool,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let quoting = self.dialect.quoting;
        let quoted = quoting && !value.is_empty() && (always_quoted || needs_quotes(value));
        out.extend(quoted.then_some(b'"'));
        // A spreadsheet would take the quotation mark of an unquoted file off the value.
        let ignored = |character: char| is_space(character.into()) || !quoting && character == '"';
        let escapes =
            always_quoted || if quoting { value.contains('"') } else { needs_quotes(value) };
        let mut first = true;
        cutter.cut(value, out, |word, out| {
            if first && word.onwards().trim_start_matches(ignored).starts_with(FORMULA_STARTS) {
                out.push(b'\'');
            }
            let start = out.len();
            self.words.write_word(&word, std::mem::take(&mut first), out);
            if escapes && out[start..].iter().any(|byte| b"\"\t\r\n".contains(byte)) {
                for byte in out.split_off(start) {
                    match byte {
                        b'"' if quoting => out.extend_from_slice(b"\"\""),
                        b'\t' | b'\r' | b'\n' if !quoting => out.push(b' '),
                        _ => out.push(byte),
                    }
                }
            }
        })?;
        out.extend(quoted.then_some(b'"'));
        Ok(())
    }
}

impl Format for DelimitedTable<'_> {
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let always_quoted = needs_quotes(self.words.delimiter)
            || self.words.tags.iter().any(|tag| needs_quotes(tag));
        let (mut reader, mut cells, mut start) = (Cells::new(self.dialect), Vec::new(), 0);
        while start < block.len() {
            let next = reader.read_row(block.as_bytes(), start, &mut cells);
            if !cells.is_empty() {
                let line = || first_line + count_lines(&block.as_bytes()[..start]);
                let (row, value) = self
                    .read(block, &cells)
                    .map_err(|cause| Error::Line { line: line(), cause })?;
                if self.only_values {
                    cutter.copy(value.as_bytes(), out)?;
                } else {
                    cutter.copy(row.as_bytes(), out)?;
                    let separators = 1 + self.columns.saturating_sub(cells.len());
                    out.extend(std::iter::repeat_n(self.dialect.separator, separators));
                    self.write_cell(&value, always_quoted, cutter, out)?;
                }
            }
            out.extend_from_slice(self.ending.as_bytes());
            start = next;
        }
        Ok(())
    }
}
