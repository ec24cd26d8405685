//! Bytes to UTF-8, a block at a time. Every reader of the package goes through here.

use encoding_rs::{DecoderResult, Encoding};

use crate::error::{Error, Result};

pub struct TextDecoder {
    /// `None` once the stream has ended.
    inner: Option<encoding_rs::Decoder>,
    /// The newlines decoded so far.
    pub lines: u64,
}

impl TextDecoder {
    /// `label` is a WHATWG encoding label. A byte order mark overrides it.
    pub fn new(label: &str) -> Result<Self> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::Input(format!("unknown encoding '{label}'; try utf-8, gbk, gb18030 or big5"))
        })?;
        Ok(Self { inner: Some(encoding.new_decoder()), lines: 0 })
    }

    /// Decode the next block. An empty one ends the stream.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        let Some(mut inner) = self.inner.take() else { return Ok(Vec::new()) };
        let room = inner.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = vec![0; room.expect("a block in memory is far from usize::MAX")];
        let (result, _, written) =
            inner.decode_to_utf8_without_replacement(bytes, &mut text, bytes.is_empty());
        text.truncate(written);
        self.lines += memchr::memchr_iter(b'\n', &text).count() as u64;
        if result != DecoderResult::InputEmpty {
            let cause = format!("not valid {}", inner.encoding().name());
            return Err(Error::Line { line: self.lines + 1, cause });
        }
        self.inner = (!bytes.is_empty()).then_some(inner);
        Ok(text)
    }
}
