//! E-mail addresses, URLs and IPv6 addresses.

use std::net::Ipv6Addr;

use super::reader::Reader;

/// The longest local part of an e-mail address (RFC 5321), and our bound for a URL's scheme.
const LOCAL_PART: usize = 64;
const HOST_NAME: usize = 253;
const IPV6: usize = 45;

/// The end of the address that starts at `start`, an ASCII letter or digit.
pub fn address(reader: &Reader, start: usize) -> Option<usize> {
    // A scheme, a host name and a local part are all within this.
    let is_name = |at: usize| matches!(reader.ascii(at), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'.' | b'-' | b'+');
    let name = reader.skip(start, LOCAL_PART, is_name);
    let is_local = |at: usize| is_name(at) || matches!(reader.ascii(at), b'_' | b'%' | b'\'');
    let local_part = reader.skip(name, LOCAL_PART - (name - start), is_local);
    if reader.ascii(local_part) == b'@'
        && let Some(end) = host(reader, local_part + 1)
    {
        return Some(end);
    }
    let scheme = reader.skip(start, name - start, |at| !matches!(reader.ascii(at), b'.' | b'-'));
    if reader.starts_with(scheme, "://") && reader.ascii(start).is_ascii_alphabetic() {
        return Some(url_tail(reader, scheme + 3));
    }
    if scheme < name {
        return url_without_scheme(reader, start);
    }
    (reader.ascii(name) == b':').then(|| ipv6(reader, start))?
}

/// The end of a host name with at least one dot and a last label of letters.
fn host(reader: &Reader, start: usize) -> Option<usize> {
    let label = |at: usize| reader.ascii(at).is_ascii_alphanumeric() || reader.ascii(at) == b'-';
    let mut end =
        reader.skip(start, HOST_NAME, |at| label(at) || reader.ascii(at) == b'.' && label(at + 1));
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
    let mut end = reader
        .skip(start, IPV6 + 1, |at| ascii(at).is_ascii_hexdigit() || b":.".contains(&ascii(at)));
    // It has `::`, or at least six groups; a time of day has neither.
    let colons = || (start..end).filter(|&at| ascii(at) == b':');
    if !colons().any(|at| ascii(at + 1) == b':') && colons().count() < 6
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
