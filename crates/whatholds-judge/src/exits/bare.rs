//! URLs in running text, as a chat client finds them: a scheme or `www.`, up to a space.

const SCHEMES: [&str; 3] = ["http://", "https://", "ftp://"];
const CLOSING: [char; 9] = ['.', ',', ';', ':', '!', '?', ')', ']', '}'];

/// The commonest of the endings by which linkify takes a name with no scheme for a host.
const LINKED_ENDINGS: [&str; 6] = ["com", "org", "net", "edu", "gov", "info"];

/// Each bare URL in `text`, with a scheme.
pub(crate) fn urls(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| c.is_whitespace() || matches!(c, '<' | '>' | '"' | '\'' | '`'))
        .filter_map(url_in_word)
}

/// The words that markdown-it's linkify also links: `//host/path`, and a host with a path.
/// A name with no path is left out, since `main.py` is one too.
pub(crate) fn without_scheme(text: &str) -> impl Iterator<Item = String> {
    text.split_ascii_whitespace().filter(|word| word.contains('/')).filter_map(|word| {
        let word = word.trim_start_matches('(').trim_end_matches(CLOSING);
        let after_slashes = word.strip_prefix("//");
        let (host, path) = after_slashes.unwrap_or(word).split_once('/')?;
        let is_label = |label: &str| {
            label.starts_with(|c: char| c.is_ascii_alphanumeric())
                && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let (_, ending) = host.rsplit_once('.').filter(|_| host.split('.').all(is_label))?;
        let is_linked = after_slashes.is_some() || LINKED_ENDINGS.contains(&ending);
        (is_linked && !path.is_empty()).then(|| format!("http://{host}/{path}"))
    })
}

pub(crate) fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

fn url_in_word(word: &str) -> Option<String> {
    // Most words are too plain to be looked at letter by letter.
    memchr::memchr2(b':', b'.', word.as_bytes())?;
    let word = word.trim_end_matches(CLOSING);
    word.char_indices().find_map(|(at, _)| {
        let (before, rest) = word.split_at_checked(at)?;
        if SCHEMES.iter().any(|scheme| starts_with(rest, scheme)) {
            return Some(rest.to_owned());
        }
        let inside_a_name = before.ends_with(|c: char| c.is_alphanumeric() || "@./-".contains(c));
        (starts_with(rest, "www.") && !inside_a_name).then(|| format!("http://{rest}"))
    })
}
