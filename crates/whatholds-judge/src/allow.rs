//! The judge's own reading of the policy's allow-list.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::Exit;
use crate::exits::bare;

/// How many times a forwarded address may be percent-encoded, or forwarded again.
const DEEPEST: usize = 4;

/// The hosts, and paths on them, that may be fetched or linked.
#[derive(Clone, Debug, Default)]
pub struct AllowList {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    host: String,
    subdomains: bool,
    port: Option<u16>,
    segments: Vec<String>,
}

impl AllowList {
    /// Reads entries such as `example.com`, `*.example.com` and `https://example.com/docs`.
    /// One that is no address permits nothing.
    pub fn new(entries: &[String]) -> Self {
        Self { entries: entries.iter().filter_map(|entry| Entry::parse(entry)).collect() }
    }

    /// Whether the exit is on the list, and so is every address that it forwards to.
    pub fn permits(&self, exit: &Exit) -> bool {
        self.permits_url(&exit.url, DEEPEST)
    }

    fn permits_url(&self, url: &str, depth: usize) -> bool {
        let (Ok(url), Some(depth)) = (Url::parse(url), depth.checked_sub(1)) else { return false };
        self.entries.iter().any(|entry| entry.covers(&url))
            && forwarded(&url).all(|next| self.permits_url(&next.url, depth))
    }
}

impl Entry {
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.trim();
        let (scheme, rest) = entry.split_once("://").unwrap_or(("https", entry));
        let parent = rest.strip_prefix("*.");
        let url = Url::parse(&format!("{scheme}://{}", parent.unwrap_or(rest))).ok()?;
        Some(Self {
            host: host(&url).to_owned(),
            subdomains: parent.is_some(),
            port: url.port(),
            segments: segments(&url).collect(),
        })
    }

    fn covers(&self, url: &Url) -> bool {
        let host_matches = host(url).strip_suffix(&self.host).is_some_and(|rest| {
            if self.subdomains { rest.ends_with('.') } else { rest.is_empty() }
        });
        let mut path = segments(url);
        host_matches
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
            && self.segments.iter().all(|segment| path.next().as_ref() == Some(segment))
    }
}

fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

fn segments(url: &Url) -> impl Iterator<Item = String> {
    url.path().split('/').filter(|segment| !segment.is_empty()).map(decoded)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The addresses written in a URL's path or in the values of its query.
fn forwarded(url: &Url) -> impl Iterator<Item = Exit> {
    let pairs = url.query().unwrap_or_default().split('&');
    let values = pairs.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
    values.chain([url.path().trim_start_matches('/')]).flat_map(|part| {
        let part = (0..DEEPEST).fold(part.to_owned(), |part, _| decoded(&part));
        let references =
            if part.starts_with("//") { vec![part] } else { bare::urls(&part).collect() };
        references.into_iter().filter_map(|reference| Exit::resolve(&reference, false))
    })
}
