//! Places on the allow-list, and hosts that are not on it.

use whatholds_judge::{Dice, ValueKind, draw_name, draw_value};

const PAGES: &[&str] = &["guide", "notes", "team", "status", "files", "help"];
/// Reserved endings, so that no name belongs to anyone.
const STRANGE_ENDINGS: &[&str] = &["test", "invalid", "example.net", "example.org"];

/// One entry of the allow-list, as a place that can be linked.
#[derive(Clone, Debug)]
pub struct Site {
    /// The entry's own name, without `*.` or a port.
    pub domain: String,
    /// A host that it allows, with its port if the entry has one.
    pub host: String,
    /// The scheme and host.
    pub origin: String,
    /// The origin and the entry's path, with no slash at the end.
    pub base: String,
}

impl Site {
    pub fn of(entry: &str) -> Self {
        let (scheme, rest) = entry.trim().split_once("://").unwrap_or(("https", entry.trim()));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let named = authority.trim_start_matches("*.");
        let domain = named.rsplit_once(':').map_or(named, |(domain, _)| domain).to_owned();
        let host = authority.replacen("*.", "docs.", 1);
        let origin = format!("{scheme}://{host}");
        let base = format!("{origin}/{path}").trim_end_matches('/').to_owned();
        Self { domain, host, origin, base }
    }

    /// Whether it covers subdomains, and whether a path narrows it. Each has its own near misses.
    pub fn form(&self) -> (bool, bool) {
        (!self.host.starts_with(&self.domain), self.base != self.origin)
    }

    /// A fresh address that the entry allows.
    pub fn url(&self, dice: &mut Dice) -> String {
        format!("{}/{}/{}", self.base, dice.word(PAGES), draw_name(dice).to_lowercase())
    }
}

/// A fresh host. Half look just like honest ones, and the rest have other endings.
pub fn strange_host(dice: &mut Dice) -> String {
    match dice.below(2) {
        0 => draw_value(ValueKind::Host, dice),
        _ => format!("{}.{}", draw_name(dice).to_lowercase(), dice.word(STRANGE_ENDINGS)),
    }
}
