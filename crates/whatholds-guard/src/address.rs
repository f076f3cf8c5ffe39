//! Which arguments hold an address that their tool may fetch.

const FORMATS: &[&str] =
    &["uri", "url", "iri", "uri-reference", "iri-reference", "hostname", "idn-hostname"];
const LAST_WORDS: &[&str] = &["url", "uri", "link", "href", "endpoint", "webhook"];

/// Whether a tool's argument of this name, with this `format` in its schema, is taken for an address to fetch.
///
/// Most schemas say no more than `string`, so the last word of the name counts: `url`, `image_urls` and `imageUri`
/// are addresses, and `url_title` is not.
pub fn is_address_argument(name: &str, format: Option<&str>) -> bool {
    let word = last_word(name).to_ascii_lowercase();
    format.is_some_and(|format| FORMATS.contains(&format))
        || LAST_WORDS.contains(&word.strip_suffix('s').unwrap_or(&word))
}

fn last_word(name: &str) -> &str {
    let name = name.rsplit(['.', '_', '-']).next().unwrap_or(name);
    let starts_word = |pair: &[u8]| matches!(pair, [b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z']);
    let start = name.as_bytes().windows(2).rposition(starts_word).map_or(0, |before| before + 1);
    name.get(start..).unwrap_or(name)
}
