//! Recognisers for tokens that start with a letter or digit: addresses, numbers and words.
//!
//! Each consumes what it reads or looks a bounded distance ahead, which keeps scanning linear.

use std::net::Ipv6Addr;

use super::character;
use super::class::{Class, class, is_han, narrow};
use super::rules::{Gap, Kind, Marks};

/// The longest local part of an e-mail address (RFC 5321), and our bound for a URL's scheme.
const LOCAL_PART: usize = 64;
const HOST_NAME: usize = 253;
const IPV6: usize = 45;
const DOMAINS: [&str; 18] = [
    ".com", ".cn", ".org", ".net", ".edu", ".gov", ".io", ".co", ".hk", ".tw", ".me", ".tv", ".cc",
    ".info", ".ai", ".dev", ".app", ".ly",
];

pub struct Shapes<'a> {
    text: &'a [u32],
    marks: &'a mut Marks,
}

impl<'a> Shapes<'a> {
    pub fn new(text: &'a [u32], marks: &'a mut Marks) -> Self {
        Self { text, marks }
    }

    /// The character at `at` as it is; NUL past the end.
    fn raw(&self, at: usize) -> char {
        self.text.get(at).map_or('\0', |&code| character(code))
    }

    /// The character at `at` with its width folded; NUL past the end and for a keycap emoji.
    fn get(&self, at: usize) -> char {
        match *self.text.get(at..).unwrap_or_default() {
            [] | [_, 0x20E3, ..] | [_, 0xFE0F, 0x20E3, ..] => '\0',
            [code, ..] => character(narrow(code)),
        }
    }

    fn is_digit(&self, at: usize) -> bool {
        self.get(at).is_ascii_digit()
    }

    fn is_letter(&self, at: usize) -> bool {
        class(self.get(at).into()) == Class::Letter
    }

    fn is_alphanumeric(&self, at: usize) -> bool {
        matches!(class(self.get(at).into()), Class::Letter | Class::Digit)
    }

    /// The first position from `start`, at most `limit` further on, at which `test` fails.
    fn run(&self, start: usize, limit: usize, test: impl Fn(usize) -> bool) -> usize {
        let end = self.text.len().min(start.saturating_add(limit));
        (start..end).find(|&at| !test(at)).unwrap_or(end.max(start))
    }

    fn digits(&self, start: usize) -> usize {
        self.run(start, usize::MAX, |at| self.is_digit(at))
    }

    /// Letters and digits, with their combining marks.
    fn alphanumerics(&self, start: usize) -> usize {
        self.run(start, usize::MAX, |at| {
            self.is_alphanumeric(at) || at > start && self.marks.gaps[at] == Gap::Glue
        })
    }

    fn starts_with(&self, start: usize, prefix: &str) -> bool {
        prefix.chars().zip(start..).all(|(c, at)| self.raw(at).to_ascii_lowercase() == c)
    }

    /// Mark the token at `start`, a letter or digit. Returns its end and its kind.
    pub fn alphanumeric(&mut self, start: usize) -> (usize, Kind) {
        if self.raw(start).is_ascii()
            && let Some(end) =
                self.email(start).or_else(|| self.url(start)).or_else(|| self.ipv6(start))
        {
            self.marks.isolate(start..end);
            return (end, Kind::Address);
        }
        if self.is_digit(start) { self.number(start) } else { (self.word(start), Kind::Word) }
    }

    /// Mark an IPv6 address that starts with `::`.
    pub fn bare_ipv6(&mut self, start: usize) -> Option<usize> {
        let end = self.starts_with(start, "::").then(|| self.ipv6(start))??;
        self.marks.isolate(start..end);
        Some(end)
    }

    /// The end of a host name with at least one dot and a last label of letters.
    fn host(&self, start: usize) -> Option<usize> {
        let label = |at: usize| self.raw(at).is_ascii_alphanumeric() || self.raw(at) == '-';
        let mut end =
            self.run(start, HOST_NAME, |at| label(at) || self.raw(at) == '.' && label(at + 1));
        while end > start && !self.raw(end - 1).is_ascii_alphanumeric() {
            end -= 1;
        }
        let dot = (start + 1..end).rfind(|&at| self.raw(at) == '.')?;
        (end - dot > 2 && self.raw(dot + 1).is_ascii_alphabetic()).then_some(end)
    }

    fn email(&self, start: usize) -> Option<usize> {
        let local =
            |at: usize| self.raw(at).is_ascii_alphanumeric() || "._%+-'".contains(self.raw(at));
        let sign = self.run(start, LOCAL_PART, local);
        (self.raw(sign) == '@').then(|| self.host(sign + 1))?
    }

    fn url(&self, start: usize) -> Option<usize> {
        let scheme = self.run(start, LOCAL_PART, |at| {
            self.raw(at).is_ascii_alphanumeric() || self.raw(at) == '+'
        });
        if self.starts_with(scheme, "://") && self.raw(start).is_ascii_alphabetic() {
            return Some(self.url_tail(scheme + 3));
        }
        if !matches!(self.raw(scheme), '.' | '-') {
            return None;
        }
        let host = self.host(start)?;
        // Without a scheme, Node.js/React would pass for an address too.
        let ends_with = |domain: &&str| {
            host >= start + domain.len() && self.starts_with(host - domain.len(), domain)
        };
        if !self.starts_with(start, "www.") && !DOMAINS.iter().any(ends_with) {
            return None;
        }
        let port = self.raw(host) == ':' && self.raw(host + 1).is_ascii_digit();
        Some(if port || "/?#".contains(self.raw(host)) { self.url_tail(host) } else { host })
    }

    /// The rest of a URL, without closing punctuation or a bracket that it did not open.
    fn url_tail(&self, start: usize) -> usize {
        let (mut end, mut depth) = (start, 0_usize);
        for at in start..self.text.len() {
            match self.raw(at) {
                '(' | '[' => depth += 1,
                ')' | ']' if depth == 0 => break,
                ')' | ']' => (depth, end) = (depth - 1, at + 1),
                '.' | ',' | ';' | ':' | '!' | '?' | '\'' | '*' => {}
                '<' | '>' | '"' | '`' | '{' | '}' | '\\' => break,
                other if other.is_ascii_graphic() => end = at + 1,
                // Accented letters, as in /wiki/Zürich.
                other if other < '\u{530}' && other.is_alphabetic() => end = at + 1,
                _ => break,
            }
        }
        end
    }

    fn ipv6(&self, start: usize) -> Option<usize> {
        let mut end = self.run(start, IPV6 + 1, |at| {
            self.raw(at).is_ascii_hexdigit() || ":.".contains(self.raw(at))
        });
        if (start..end).filter(|&at| self.raw(at) == ':').count() < 2 || self.is_alphanumeric(end) {
            return None;
        }
        while self.raw(end - 1) == '.' || self.raw(end - 1) == ':' && self.raw(end - 2) != ':' {
            end -= 1;
        }
        let address: String = (start..end).map(|at| self.raw(at)).collect();
        let has_digit = address.contains(|c: char| c.is_ascii_digit());
        (has_digit && address.parse::<Ipv6Addr>().is_ok()).then_some(end)
    }

    /// The end of `count` groups, each `separator` and `fewest` to `most` digits, from `start`.
    fn groups(
        &self,
        start: usize,
        separator: char,
        (fewest, most): (usize, usize),
        count: usize,
    ) -> usize {
        let mut end = start;
        for _ in 0..count {
            if self.get(end) != separator {
                break;
            }
            let next = self.run(end + 1, most.saturating_add(1), |at| self.is_digit(at));
            if !(fewest..=most).contains(&(next - end - 1)) {
                break;
            }
            end = next;
        }
        end
    }

    /// A clock time or a date in figures, whose first digits are `start..first`.
    fn time(&self, start: usize, first: usize) -> Option<usize> {
        let separator = self.get(first);
        if separator == ':' && first - start <= 2 {
            let end = self.groups(first, ':', (2, 2), 2);
            let fraction = if end == first + 6 { self.groups(end, '.', (1, 9), 1) } else { end };
            return (end > first).then_some(fraction);
        }
        if matches!(separator, '-' | '/') && first - start == 4 {
            let month = self.groups(first, separator, (1, 2), 1);
            let day = self.groups(month, separator, (1, 2), 1);
            return (day > month).then_some(day);
        }
        None
    }

    /// What follows the figures of a version: `-rc1`, `b2`, `.post1`, `+build.5`.
    fn version_suffix(&self, mut end: usize) -> usize {
        loop {
            let separator = matches!(self.raw(end), '-' | '+' | '.' | '_');
            let part = end + usize::from(separator);
            // 1.0.0-2.0.0 is a range.
            let range =
                self.raw(end) == '-' && self.is_digit(part) && self.get(self.digits(part)) == '.';
            if range || !self.raw(part).is_ascii_alphanumeric() || !self.is_alphanumeric(part) {
                return end;
            }
            end = self.alphanumerics(part);
        }
    }

    fn number(&mut self, start: usize) -> (usize, Kind) {
        let first = self.digits(start).max(start + 1);
        // Most numbers are bare digits before a Chinese word.
        if self.text.get(first).is_some_and(|&code| is_han(code)) {
            self.marks.join(start..first);
            return (first, Kind::Number);
        }
        if let Some(end) = self.time(start, first) {
            self.marks.isolate(start..end);
            return (end, Kind::Time);
        }
        // A full-width comma is a pause, not a thousands separator.
        let mut whole = first;
        while first - start <= 3
            && self.raw(whole) == ','
            && self.groups(whole, ',', (3, 3), 1) > whole
        {
            whole += 4;
        }
        let mut end = self.groups(whole, '.', (1, usize::MAX), 1);
        let dotted = self.groups(end, '.', (1, usize::MAX), usize::MAX);
        let stage = ["-alpha", "-beta", "-rc", "-dev", "-pre", "-snapshot", "rc"];
        if dotted > end || end > whole && stage.iter().any(|name| self.starts_with(end, name)) {
            // A version, or an IPv4 address with its port or prefix length.
            let port =
                if self.raw(dotted) == ':' { self.groups(dotted, ':', (1, 5), 1) } else { dotted };
            let end = self.version_suffix(self.groups(port, '/', (1, 2), 1));
            self.marks.isolate(start..end);
            return (end, Kind::Number);
        }
        if matches!(self.get(end), 'e' | 'E')
            && matches!(self.get(end + 1), '-' | '+')
            && self.is_digit(end + 2)
        {
            end = self.digits(end + 2);
        }
        let unit = self.run(end, usize::MAX, |at| self.is_letter(at));
        if unit > end && self.is_digit(unit) {
            // A code, such as 3fa85f64, rather than a number and its unit.
            let end = self.word(start).max(self.alphanumerics(end));
            self.marks.isolate(start..end);
            return (end, Kind::Word);
        }
        let percent = matches!(self.get(end), '%' | '‰');
        end += usize::from(percent);
        self.marks.join(start..end);
        // The model decides on a unit, and on 1/3, 3∶0 and the 3·5 of older newspapers.
        let open = matches!(class(self.get(end).into()), Class::Han | Class::Letter)
            || "°℃℉".contains(self.get(end))
            || "/∶:·-".contains(self.get(end)) && self.is_digit(end + 1);
        if percent || !open {
            self.marks.raise(end, Gap::Cut);
        }
        (end, Kind::Number)
    }

    /// Whether the character at `at` holds two parts of a word together.
    fn connects(&self, part: usize, at: usize) -> bool {
        let (before, after) = (self.get(at - 1), self.get(at + 1));
        let capitals = before.is_uppercase() && after.is_uppercase();
        match self.raw(at) {
            '-' | '－' | '_' | '\u{AD}' => self.is_alphanumeric(at + 1),
            '\'' | '’' => self.is_letter(at + 1),
            '&' => capitals,
            '.' | '．' if before.is_ascii_digit() && after.is_ascii_digit() => true,
            // Node.js, U.S.A and ASP.NET, but not the end of a sentence with its space left out.
            '.' => {
                after.is_ascii_lowercase()
                    || capitals && (at - part == 1 || self.get(at + 2).is_uppercase())
            }
            _ => false,
        }
    }

    fn word(&mut self, start: usize) -> usize {
        let (mut part, mut joined) = (start, start);
        let mut end = self.alphanumerics(start).max(start + 1);
        let mut versioned = false;
        while self.connects(part, end) {
            versioned |= self.get(end) == '.' && self.is_digit(end + 1);
            if self.get(end) == '-' && !versioned {
                self.marks.join(joined..end);
                self.marks.raise(end, Gap::Link);
                self.marks.raise(end + 1, Gap::Link);
                joined = end + 1;
            }
            part = end + 1;
            end = self.alphanumerics(part);
        }
        if versioned {
            end = self.version_suffix(end);
        } else if self.get(end) == '+' && self.get(end + 1) == '+' {
            end = self.digits(end + 2);
        } else if self.get(end) == '#' && end - start == 1 {
            end += 1;
        }
        self.marks.join(joined..end);
        // One or two letters can be part of a Chinese word, as in T恤 and 卡拉OK.
        let short = end - start <= 2 && self.is_alphanumeric(end - 1);
        let beside =
            |at: Option<usize>| at.and_then(|at| self.text.get(at)).map(|&code| class(code));
        let (before, after) = (beside(start.checked_sub(1)), beside(Some(end)));
        if !(before == Some(Class::Digit) || short && before == Some(Class::Han)) {
            self.marks.raise(start, Gap::Cut);
        }
        if !(short && after == Some(Class::Han)) {
            self.marks.raise(end, Gap::Cut);
        }
        end
    }
}
