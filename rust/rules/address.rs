//! E-mail addresses, URLs and IPv6 addresses.

use std::net::Ipv6Addr;
use std::ops::Range;

use super::reader::Reader;
use crate::kernel::{Mask, Sixteen, first_position};

/// The longest local part of an e-mail address (RFC 5321), and our bound for a URL's scheme.
const LOCAL_PART: usize = 64;
const HOST_NAME: usize = 253;
const IPV6: usize = 45;
const WEB: [&str; 3] = ["http://", "https://", "ftp://"];

#[inline]
fn is_letter(own: Sixteen) -> Mask {
    const ANY_CASE: u8 = !0x20;
    own.only(ANY_CASE).within(b'A', b'Z')
}

/// Letters, digits and hyphens.
#[inline]
fn is_in_a_label(own: Sixteen) -> Mask {
    is_letter(own) | own.within(b'0', b'9') | own.is(b'-')
}

/// The end of the address that starts at `start`, an ASCII letter or digit; or of a label
/// there that runs into a URL.
pub fn address(reader: &Reader, start: usize) -> Option<usize> {
    // A scheme, a host name and a local part are all within this.
    let is_name = |own: Sixteen| is_in_a_label(own) | own.is(b'.') | own.is(b'+');
    let name = reader.skip_sixteens(start, LOCAL_PART, |at| is_name(reader.sixteen(at)));
    let is_local = |own: Sixteen| is_name(own) | own.is(b'_') | own.is(b'%') | own.is(b'\'');
    let local_part = reader.skip_sixteens(start, LOCAL_PART, |at| is_local(reader.sixteen(at)));
    if reader.ascii(local_part) == b'@'
        && let Some(end) = host(reader, local_part + 1)
    {
        return Some(end);
    }
    if reader.starts_with(name, "://")
        && let Some(end) = url_or_its_label(reader, start..name)
    {
        return Some(end);
    }
    // A host name's last label starts with a letter, which rules out numbers and dates.
    let starts_a_domain = |at| reader.sixteen(at).is(b'.') & is_letter(reader.sixteen(at + 1));
    if name == start + LOCAL_PART
        || reader.skip_sixteens(start, name - start, |at| !starts_a_domain(at)) < name
    {
        return url_without_scheme(reader, start);
    }
    // An IPv6 address starts with up to four digits.
    (name <= start + 4 && reader.ascii(name) == b':').then(|| ipv6(reader, start))?
}

/// The end of the token that starts with `name`, the letters, digits, `+`, `-` and `.` before a `://`.
///
/// RFC 3986 allows all of those in a scheme, but people also leave out the space before a URL:
///
/// | `name` | Example | The token |
/// | --- | --- | --- |
/// | Has a mark with no letter or digit after it | `wait...https://` | is left to the other rules |
/// | Ends in `.` or `-` and a scheme of the web | `see.http://`, `GitHub-https://` | is the label before that |
/// | Starts with a letter | `ms-word://`, `com.example.app://`, `git+https://` | is the URL |
fn url_or_its_label(reader: &Reader, name: Range<usize>) -> Option<usize> {
    let is_mark = |at: usize| !reader.ascii(at).is_ascii_alphanumeric();
    if name.clone().any(|at| is_mark(at) && is_mark(at + 1)) {
        return None;
    }
    let precedes_the_web = |&at: &usize| {
        reader.ascii(at) != b'+' && WEB.iter().any(|scheme| reader.starts_with(at + 1, scheme))
    };
    let Some(end) = name.clone().rfind(|&at| is_mark(at)).filter(precedes_the_web) else {
        let is_scheme = reader.ascii(name.start).is_ascii_alphabetic();
        return is_scheme.then(|| url_tail(reader, name.end + "://".len()));
    };
    // The rule for numbers stops before the URL by itself, unless it sees a version: 1.2.3.http
    let label = (name.start..end).map(|at| reader.ascii(at));
    let is_number = !label.clone().any(|byte| byte.is_ascii_alphabetic())
        && label.filter(|&byte| byte == b'.').count() < 2;
    (!is_number).then_some(end)
}

/// The end of a host name with at least one dot and a last label of letters.
fn host(reader: &Reader, start: usize) -> Option<usize> {
    let label = |at: usize| is_in_a_label(reader.sixteen(at));
    let mut end = reader.skip_sixteens(start, HOST_NAME, |at| {
        label(at) | reader.sixteen(at).is(b'.') & label(at + 1)
    });
    while end > start && !reader.ascii(end - 1).is_ascii_alphanumeric() {
        end -= 1;
    }
    let dot = (start + 1..end).rfind(|&at| reader.ascii(at) == b'.')?;
    (end - dot > 2 && reader.ascii(dot + 1).is_ascii_alphabetic()).then_some(end)
}

/// Whether the host name that ends at `end` is in one of the commonest top-level domains.
fn has_common_domain(reader: &Reader, end: usize) -> bool {
    const DOMAINS: [&str; 18] = [
        "com", "cn", "org", "net", "edu", "gov", "io", "co", "hk", "tw", "me", "tv", "cc", "info",
        "ai", "dev", "app", "ly",
    ];
    let dot = (end.saturating_sub(5)..end).rfind(|&at| reader.ascii(at) == b'.');
    dot.is_some_and(|dot| {
        DOMAINS
            .iter()
            .any(|domain| domain.len() == end - dot - 1 && reader.starts_with(dot + 1, domain))
    })
}

fn url_without_scheme(reader: &Reader, start: usize) -> Option<usize> {
    let host = host(reader, start)?;
    // Otherwise Node.js/React would pass for an address too.
    if !reader.starts_with(start, "www.") && !has_common_domain(reader, host) {
        return None;
    }
    let port = reader.ascii(host) == b':' && reader.ascii(host + 1).is_ascii_digit();
    let path = matches!(reader.ascii(host), b'/' | b'?' | b'#');
    Some(if port || path { url_tail(reader, host) } else { host })
}

/// The rest of a URL, without closing punctuation or a bracket that it did not open.
fn url_tail(reader: &Reader, start: usize) -> usize {
    let (mut end, mut depth) = (start, 0_usize);
    for at in start..reader.text.len() {
        match reader.raw(at) {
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

pub fn ipv6(reader: &Reader, start: usize) -> Option<usize> {
    let ascii = |at: usize| reader.ascii(at);
    let is_in_one =
        |own: Sixteen| own.within(b'0', b':') | own.only(!0x20).within(b'A', b'F') | own.is(b'.');
    let mut end = reader.skip_sixteens(start, IPV6 + 1, |at| is_in_one(reader.sixteen(at)));
    // It has `::`, or all of its groups; a time of day has neither.
    let is_double = |at: usize| reader.sixteen(at).is(b':') & reader.sixteen(at + 1).is(b':');
    if end - start < "0:0:0:0:0:0:0:0".len() && first_position(start..end, is_double) == end
        || reader.traits(end).is_alphanumeric()
    {
        return None;
    }
    while ascii(end - 1) == b'.' || ascii(end - 1) == b':' && ascii(end - 2) != b':' {
        end -= 1;
    }
    let address: String = (start..end).map(|at| reader.raw(at)).collect();
    let has_digit = address.contains(|c: char| c.is_ascii_digit());
    (has_digit && address.parse::<Ipv6Addr>().is_ok()).then_some(end)
}

#[cfg(test)]
mod tests {
    use crate::rules::{Gap, Marks, scan};
    use crate::text::code_points;

    /// Check that the rules cut the text at each `|` and nowhere else.
    fn assert_cuts(expected: &str) {
        let (text, mut marks) = (expected.replace('|', ""), Marks::default());
        scan(&code_points(&text), &mut marks);
        let sign = |at: usize| if at > 0 && marks.gaps[at] == Gap::Cut { "|" } else { "" };
        let cut: String = text.chars().zip(0..).map(|(c, at)| format!("{}{c}", sign(at))).collect();
        assert_eq!(cut, expected);
    }

    #[test]
    fn a_scheme_may_hold_hyphens_plus_signs_and_dots() {
        assert_cuts("开|chrome-extension://abc/a.html|。");
        assert_cuts("git+https://example.com/a.git");
        assert_cuts("com.example.app://callback?a=1");
        assert_cuts("z39.50r://example.com");
        assert_cuts("vscode-file://app/a");
    }

    #[test]
    fn what_runs_into_a_url_is_no_part_of_it() {
        assert_cuts("see|.|http://example.com/a");
        assert_cuts("GitHub|-|HTTPS://example.com");
        assert_cuts("Node.js|.|https://example.com");
        assert_cuts("wait|...|ms-word://a");
        assert_cuts("1|.|https://example.com");
        assert_cuts("2|.|ms-word://a");
        assert_cuts("1.2.3|.|https://example.com");
    }
}
