//! Which arguments hold an address that their tool may fetch.

const FORMATS: &[&str] =
    &["uri", "url", "iri", "uri-reference", "iri-reference", "hostname", "idn-hostname"];
const LAST_WORDS: &[&str] =
    &["url", "uri", "link", "href", "endpoint", "webhook", "website", "callback"];

/// Whether a tool's argument of this name, with this `format` in its schema, is taken for an address to fetch.
///
/// Most schemas say no more than `string`, so the last word of the name counts: `url`, `image_urls`, `imageUri`
/// and `APIEndpoint2` are addresses, and `url_title` is not.
pub fn is_address_argument(name: &str, format: Option<&str>) -> bool {
    let name = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let word = last_word(name.strip_suffix(['s', 'S']).unwrap_or(name));
    format.is_some_and(|format| FORMATS.contains(&format))
        || LAST_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// A word in capitals starts at its first capital, and any other at its last.
fn last_word(name: &str) -> &str {
    let without_lower_case = name.trim_end_matches(char::is_lowercase);
    let before = if without_lower_case.len() == name.len() {
        name.trim_end_matches(char::is_uppercase)
    } else {
        without_lower_case.strip_suffix(char::is_uppercase).unwrap_or(without_lower_case)
    };
    name.get(before.len()..).unwrap_or(name)
}
