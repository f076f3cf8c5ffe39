//! Where a reader would take a URL in running text to end.

use crate::egress::host::is_unspaced;
use crate::egress::{Parts, seek};
use crate::scheme::split_scheme;

/// Punctuation that ends a sentence or an emphasis, not the URL before it.
const TRAILING: [char; 11] = ['.', ',', ':', ';', '!', '?', '*', '_', '~', '\'', '\\'];

/// The length of the URL that `text` starts with.
pub(super) fn length(text: &str) -> usize {
    let host_start = host_start(text);
    let mut has_path = false;
    let mut depth = 0;
    let mut previous = ' ';
    let end = seek(text, host_start, |c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        has_path |= "/?#".contains(c);
        // A line break or a tab, as a JSON string writes it.
        let is_escaped_space = previous == '\\' && "nrt".contains(c);
        let ends = depth < 0
            || is_escaped_space
            || ends_url(c)
            || if has_path { c == '\u{FEFF}' } else { ends_host(previous, c) };
        previous = c;
        ends
    });
    host_start + text.part(host_start..end).trim_end_matches(TRAILING).len()
}

/// Past any scheme and slashes.
pub(super) fn host_start(url: &str) -> usize {
    let rest = split_scheme(url).filter(|(scheme, _)| !scheme.contains('.'));
    url.len() - rest.map_or(url, |(_, rest)| rest).trim_start_matches(['/', '\\']).len()
}

fn ends_url(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '<' | '>' | '"' | '`' | '|' | '«' | '»' | '،' | '؛' | '؟' | '।')
        || matches!(c, '\u{2012}'..='\u{2026}' | '\u{3001}'..='\u{3011}' | '！' | '（' | '）' | '，' | '：' | '；' | '？')
}

/// A `[` opens a host only in IPv6.
fn ends_host(previous: char, c: char) -> bool {
    match c {
        '[' => previous != ' ',
        _ if is_unspaced(c) => previous.is_ascii_alphanumeric(),
        _ => "'({},;!*~^=&$+".contains(c),
    }
}
