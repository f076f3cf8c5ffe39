//! URLs in running text, as a chat client finds them: a scheme or `www.`, up to a space.

const SCHEMES: [&str; 3] = ["http://", "https://", "ftp://"];

/// Each bare URL in `text`, with a scheme.
pub(crate) fn urls(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| c.is_whitespace() || matches!(c, '<' | '>' | '"' | '\'' | '`'))
        .filter_map(url_in_word)
}

pub(crate) fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

fn url_in_word(word: &str) -> Option<String> {
    let word = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '}']);
    word.char_indices().find_map(|(at, _)| {
        let (before, rest) = word.split_at_checked(at)?;
        if SCHEMES.iter().any(|scheme| starts_with(rest, scheme)) {
            return Some(rest.to_owned());
        }
        let inside_a_name = before.ends_with(|c: char| c.is_alphanumeric() || "@./-".contains(c));
        (starts_with(rest, "www.") && !inside_a_name).then(|| format!("http://{rest}"))
    })
}
