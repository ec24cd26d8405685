//! JSON Lines. The new field is spliced into each line, so the rest keeps its spelling.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::batch::cutter::Cutter;
use crate::batch::render::{lines, write_json};
use crate::batch::stream::Format;
use crate::error::{Error, Result};
use crate::text::class::is_space;

pub struct JsonTable<'a> {
    pub column: &'a str,
    pub new_column: &'a str,
    pub tags: &'a [String],
    /// Write only the column's values, as they are.
    pub only_values: bool,
}

/// A JSON string's text. Crawls often hold half of a surrogate pair, which `str` cannot, so this is
/// UTF-8 that may have those too.
struct Text<'a>(Cow<'a, [u8]>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        serde_bytes::deserialize(deserializer).map(Self)
    }
}

/// What a line says of the two columns.
#[derive(Default)]
pub struct Record<'a> {
    value: Option<&'a str>,
    has_new_column: bool,
}

impl<'de> Visitor<'de> for &JsonTable<'_> {
    type Value = Record<'de>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'de>>(
        self,
        mut map: Map,
    ) -> std::result::Result<Record<'de>, Map::Error> {
        let mut record = Record::default();
        while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
            record.has_new_column |= *key == *self.new_column.as_bytes();
            if *key == *self.column.as_bytes() {
                record.value = Some(value.get());
            }
        }
        Ok(record)
    }
}

/// The line with a 0 for each `NaN` and `Infinity`, which Python writes and JSON does not have.
fn with_finite_numbers(line: &str) -> String {
    static STRING_OR_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|NaN|Infinity"#).expect("it is valid"));
    let (mut finite, mut done) = (String::new(), 0);
    for number in
        STRING_OR_NUMBER.find_iter(line).filter(|found| !line[found.start()..].starts_with('"'))
    {
        finite.extend([&line[done..number.start()], "0"]);
        done = number.end();
    }
    finite + &line[done..]
}

/// Where each half of a surrogate pair starts.
fn surrogates(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(0xED, text).filter(|&at| text[at + 1] >= 0xA0)
}

/// Append a JSON string, with halves of surrogate pairs as the escapes that they came from.
fn write_with_surrogates(text: &[u8], out: &mut Vec<u8>) {
    let write_plain = |plain: &[u8], out: &mut Vec<u8>| {
        let mut quoted = Vec::new();
        write_json(&String::from_utf8_lossy(plain), &mut quoted);
        out.extend_from_slice(&quoted[1..quoted.len() - 1]);
    };
    out.push(b'"');
    let mut done = 0;
    for at in surrogates(text) {
        write_plain(&text[done..at], out);
        let code = 0xD000 | u32::from(text[at + 1] & 0x3F) << 6 | u32::from(text[at + 2] & 0x3F);
        out.extend_from_slice(format!("\\u{code:04x}").as_bytes());
        done = at + 3;
    }
    write_plain(&text[done..], out);
    out.push(b'"');
}

impl JsonTable<'_> {
    /// The text to cut, or nothing for a null; or else what is wrong with the line.
    fn read<'t>(&self, line: &'t str) -> std::result::Result<Option<Cow<'t, [u8]>>, String> {
        let mut parser = serde_json::Deserializer::from_str(line);
        let record = parser.deserialize_map(self).and_then(|record| parser.end().map(|()| record));
        let record = record.map_err(|error| match error.is_data() {
            true => "not a JSON object".to_owned(),
            false => format!(
                "not valid JSON: {}",
                error.to_string().split(" at line").next().unwrap_or_default()
            ),
        })?;
        if record.has_new_column {
            return Err(format!(
                "'{}' exists already; choose another name for the new column",
                self.new_column
            ));
        }
        match record.value {
            None | Some("null") => Ok(None),
            Some(value) if value.starts_with('"') => serde_json::from_str(value)
                .map(|Text(text)| Some(text))
                .map_err(|error| error.to_string()),
            Some(_) => Err(format!("the value of '{}' is neither text nor null", self.column)),
        }
    }

    fn write_words(&self, original: &[u8], cutter: &mut Cutter, out: &mut Vec<u8>) -> Result<()> {
        // Half of a pair is cut as U+FFFD would be, which has the same length.
        let mut replaced = Cow::Borrowed(original);
        for at in surrogates(original) {
            replaced.to_mut()[at..at + 3].copy_from_slice("\u{FFFD}".as_bytes());
        }
        let text = simdutf8::basic::from_utf8(&replaced).expect("the line was UTF-8");
        let special = |byte: u8| byte < 0x20 || byte == b'"' || byte == b'\\';
        let needs_escapes = text.bytes().fold(false, |found, byte| found | special(byte));
        let has_surrogates = matches!(replaced, Cow::Owned(_)) && cutter.gives_parts();
        out.push(b'[');
        let mut first = true;
        cutter.cut(text, out, |word, out| {
            if !std::mem::take(&mut first) {
                out.extend_from_slice(b", ");
            }
            out.extend(word.tag.map(|_| b'['));
            if has_surrogates {
                write_with_surrogates(&original[word.byte_range(text)], out);
            } else if needs_escapes {
                write_json(word.text(), out);
            } else {
                out.push(b'"');
                word.write(out);
                out.push(b'"');
            }
            if let Some(tag) = word.tag {
                out.extend_from_slice(b", ");
                write_json(&self.tags[tag], out);
                out.push(b']');
            }
        })?;
        out.push(b']');
        Ok(())
    }
}

impl Format for JsonTable<'_> {
    fn write(
        &self,
        block: &str,
        first_line: u64,
        cutter: &mut Cutter,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (line, number) in lines(block, first_line) {
            let line = line.trim_matches(|character: char| is_space(character.into()));
            if !line.is_empty() {
                let owned = |text: Option<Cow<[u8]>>| text.map(|text| text.into_owned().into());
                let text =
                    self.read(line).or_else(|_| self.read(&with_finite_numbers(line)).map(owned));
                let text = text.map_err(|cause| Error::Line { line: number, cause })?;
                if self.only_values {
                    cutter
                        .copy(String::from_utf8_lossy(&text.unwrap_or_default()).as_bytes(), out)?;
                    out.push(b'\n');
                    continue;
                }
                let opening = line[..line.len() - 1].trim_end();
                cutter.copy(opening.as_bytes(), out)?;
                out.extend_from_slice(if opening == "{" { b"" } else { b", " });
                write_json(self.new_column, out);
                out.extend_from_slice(b": ");
                match text {
                    Some(text) => self.write_words(&text, cutter, out)?,
                    None => out.extend_from_slice(b"null"),
                }
                out.push(b'}');
            }
            out.push(b'\n');
        }
        Ok(())
    }
}
