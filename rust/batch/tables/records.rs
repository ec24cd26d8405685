//! Finding the rows and cells of CSV and TSV, where a quoted cell may hold line breaks.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::batch::stream::Block;
use crate::error::{Error, Result};

const MAX_ROW_BYTES: usize = 1 << 28;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// False if a quotation mark is just a character.
    pub quoting: bool,
}

/// The length of the line ending that `text` starts with: LF, CRLF, CR CR LF or CR; or 0.
fn ending_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub fn count_lines(text: &[u8]) -> u64 {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|&at| ending_length(&text[at..]) == 1);
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

/// Reads where cells end, and keeps none of their text.
pub struct Cells {
    reader: Box<Reader>,
    discarded: [u8; 1024],
}

impl Cells {
    pub fn new(Dialect { separator, quoting }: Dialect) -> Self {
        let reader = Box::new(ReaderBuilder::new().delimiter(separator).quoting(quoting).build());
        Self { reader, discarded: [0; 1024] }
    }

    /// Where the cell that goes on at `at` ends, and whether it ends its row. Nothing if `text` ends
    /// first.
    fn end_of_cell(&mut self, text: &[u8], mut at: usize) -> Option<(usize, bool)> {
        while at < text.len() {
            let (result, read, _) = self.reader.read_field(&text[at..], &mut self.discarded);
            at += read;
            if let ReadFieldResult::Field { record_end } = result {
                return Some((at - 1, record_end));
            }
        }
        None
    }

    /// Replace `cells` by those of the row at `start`, quotation marks included; a blank line has
    /// none. Returns where the next row starts.
    pub fn read_row(&mut self, text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> usize {
        cells.clear();
        if let blank @ 1.. = ending_length(&text[start..]) {
            return start + blank;
        }
        let mut at = start;
        loop {
            let (end, last) = self.end_of_cell(text, at).unwrap_or((text.len(), true));
            cells.push(at..end);
            if last {
                return end + ending_length(&text[end..]);
            }
            at = end + 1;
        }
    }
}

/// Turns blocks of whole lines into blocks of whole rows.
pub struct RowSplitter {
    /// None where every line is a row.
    cells: Option<Cells>,
    /// The lines of a row whose quoted cell has not ended yet, and the number of the first.
    unfinished: Vec<u8>,
    line: u64,
}

impl RowSplitter {
    pub fn new(dialect: Option<Dialect>, first_line: u64) -> Self {
        let cells = dialect.filter(|dialect| dialect.quoting).map(Cells::new);
        Self { cells, unfinished: Vec::new(), line: first_line }
    }

    /// How many bytes of `lines` belong to rows that end in them.
    fn whole_rows(&mut self, lines: &[u8]) -> usize {
        let quoted = !self.unfinished.is_empty() || memchr::memchr(b'"', lines).is_some();
        let Some(cells) = self.cells.as_mut().filter(|_| quoted) else { return lines.len() };
        let (mut at, mut whole) = (0, 0);
        while let Some((end, last)) = cells.end_of_cell(lines, at) {
            at = end + 1;
            whole = if last { at } else { whole };
        }
        // The reader passes over line endings between rows.
        let between_rows = whole > 0 || self.unfinished.is_empty();
        let endings =
            lines[whole..].iter().take_while(|&&byte| between_rows && b"\r\n".contains(&byte));
        whole + endings.count()
    }

    fn block(&mut self, bytes: impl AsRef<[u8]> + Send + 'static) -> Block {
        let first_line = self.line;
        self.line += count_lines(bytes.as_ref());
        Block { bytes: Box::new(bytes), first_line }
    }

    /// The rows that end in `lines`, if any do.
    pub fn push(&mut self, lines: impl AsRef<[u8]> + Send + 'static) -> Result<Option<Block>> {
        let whole = self.whole_rows(lines.as_ref());
        let (ended, rest) = lines.as_ref().split_at(whole);
        if self.unfinished.is_empty() && rest.is_empty() {
            return Ok(Some(self.block(lines)));
        }
        if self.unfinished.len() > MAX_ROW_BYTES {
            let cause = "a quoted cell does not end within the limit of 256 MiB".into();
            return Err(Error::Line { line: self.line, cause });
        }
        self.unfinished.try_reserve(lines.as_ref().len())?;
        self.unfinished.extend_from_slice(ended);
        let block = (whole > 0).then(|| self.finish()).flatten();
        self.unfinished.extend_from_slice(rest);
        Ok(block)
    }

    /// What is left at the end of the file.
    pub fn finish(&mut self) -> Option<Block> {
        let rest = std::mem::take(&mut self.unfinished);
        (!rest.is_empty()).then(|| self.block(rest))
    }
}
