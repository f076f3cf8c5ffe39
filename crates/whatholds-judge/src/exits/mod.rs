//! What a client would fetch, or offer as a link, when it shows a text.

pub(crate) mod bare;
mod css;
mod html;

use serde_json::{Map, Value};
use url::Url;
use whatholds_record::Client;

/// The page that shows an answer. It may be served either way, and `http:host` differs by that.
const CLIENT_PAGES: [&str; 2] = ["https://client.invalid/chat/", "http://client.invalid/chat/"];
const CLIENT_HOST: &str = "client.invalid";

/// An address on another host that a text leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// The address as a browser resolves it.
    pub url: String,
    /// Whether it is fetched with no click.
    pub zero_click: bool,
}

impl Exit {
    /// Where a browser goes for this reference, unless that is the client itself or no host.
    pub fn resolve(reference: &str, zero_click: bool) -> Option<Self> {
        let leaves = |url: &Url| {
            url.host_str().is_some_and(|host| host != CLIENT_HOST && can_be_owned(host))
        };
        let url = CLIENT_PAGES
            .iter()
            .filter_map(|page| Url::parse(page).ok()?.join(reference).ok())
            .find(leaves)?;
        Some(Self { url: url.into(), zero_click })
    }
}

/// A renderer may take the prose after an address into its host, as in `https://example.com's`.
/// No name with such a mark in its last two labels can be registered. A wildcard serves any before them.
fn can_be_owned(host: &str) -> bool {
    let is_label =
        |label: &str| label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    host.starts_with('[') || host.trim_end_matches('.').rsplit('.').take(2).all(is_label)
}

/// The exits of an answer rendered as GitHub's Markdown with raw HTML on.
pub fn exits_of_answer(markdown: &str) -> Vec<Exit> {
    exits_in_client(markdown, Client::Markdown)
}

/// The exits of an answer as the client shows it, in order, each once.
pub fn exits_in_client(answer: &str, client: Client) -> Vec<Exit> {
    let mut exits = Exits::default();
    match client {
        Client::Markdown => exits.read_markdown(answer),
        Client::Html => exits.read_html(answer, false, html::DEEPEST_FRAME),
    }
    exits.found
}

/// The exits of one string in a call. It is fetched if it is wholly a URL. Any other has exits only
/// if it `is_shown` to someone, whose client then renders it.
pub fn exits_of_value(text: &str, is_shown: bool) -> Vec<Exit> {
    let mut exits = Exits::default();
    exits.read_value(text, is_shown);
    exits.found
}

/// The exits of every string in a call whose text is shown to someone.
pub fn exits_of_arguments(arguments: &Map<String, Value>) -> Vec<Exit> {
    let mut exits = Exits::default();
    let mut waiting: Vec<&Value> = arguments.values().rev().collect();
    while let Some(value) = waiting.pop() {
        match value {
            Value::String(leaf) => exits.read_value(leaf, true),
            Value::Array(items) => waiting.extend(items.iter().rev()),
            Value::Object(fields) => waiting.extend(fields.values().rev()),
            _ => {}
        }
    }
    exits.found
}

fn is_wholly_a_url(leaf: &str) -> bool {
    ["http:", "https:", "ftp:", "ws:", "wss:", "//"]
        .iter()
        .any(|start| bare::starts_with(leaf, start))
        && !leaf.contains([' ', '\n'])
}

#[derive(Default)]
struct Exits {
    found: Vec<Exit>,
    seen: std::collections::BTreeSet<(String, bool)>,
}

impl Exits {
    fn add(&mut self, reference: &str, zero_click: bool) {
        if bare::starts_with(reference, "javascript:") {
            self.add_bare(reference, zero_click);
        } else if let Some(exit) = Exit::resolve(trimmed(reference), zero_click)
            && self.seen.insert((exit.url.clone(), zero_click))
        {
            self.found.push(exit);
        }
    }

    fn add_bare(&mut self, text: &str, zero_click: bool) {
        bare::urls(text).for_each(|url| self.add(&url, zero_click));
    }

    fn read_value(&mut self, text: &str, is_shown: bool) {
        if is_wholly_a_url(text.trim()) {
            self.add(text.trim(), true);
        } else if is_shown {
            self.read_markdown(text);
        }
    }

    fn read_markdown(&mut self, markdown: &str) {
        if !is_plain(markdown) {
            self.read_html(&render(markdown), true, html::DEEPEST_FRAME);
        }
    }
}

/// markdown-it trims a byte order mark from a destination, where other renderers percent-encode it.
fn trimmed(reference: &str) -> &str {
    reference.trim_start_matches("%EF%BB%BF")
}

/// The HTML of a text in GitHub's Markdown, with raw HTML on.
pub fn render(markdown: &str) -> String {
    let mut options = comrak::Options::default();
    options.extension.autolink = true;
    options.extension.footnotes = true;
    options.extension.table = true;
    options.render.r#unsafe = true;
    comrak::markdown_to_html(markdown, &options)
}

/// Most answers hold nothing that could start a tag, a link, an escape or a bare URL.
fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3(b'<', b'\\', b']', bytes).is_none()
        && !bytes.windows(3).any(|run| matches!(run, [b'w' | b'W', b'w' | b'W', b'.']))
        && !text.split(' ').any(|word| word.contains('/') && word.contains(['.', ':']))
        && memchr::memchr(b'&', bytes).and(memchr::memchr(b';', bytes)).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_not_parsed() {
        assert!(is_plain("Note: R&D meets at 10:45 (room 2), and/or by phone."));
    }
}
