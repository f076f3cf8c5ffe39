//! One entry of the allow-list.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::scheme::{SCRIPT_SCHEMES, WEB_SCHEMES, split_scheme};

/// A place that may be fetched or linked. It serialises as it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct AllowEntry {
    written: String,
    scope: Scope,
}

#[derive(Clone, Debug)]
enum Scope {
    /// Every address of one scheme, written `tel:`.
    Scheme(String),
    Site(Site),
}

#[derive(Clone, Debug)]
struct Site {
    /// `None` for the web's schemes.
    scheme: Option<String>,
    host: String,
    subdomains: bool,
    port: Option<u16>,
    segments: Vec<String>,
}

impl AllowEntry {
    pub fn as_written(&self) -> &str {
        &self.written
    }

    pub fn covers_scheme(&self, scheme: &str) -> bool {
        matches!(&self.scope, Scope::Scheme(listed) if listed.eq_ignore_ascii_case(scheme))
    }

    /// `written` is the same URL before parsing removed its dot segments.
    pub fn covers(&self, url: &Url, written: &str) -> bool {
        matches!(&self.scope, Scope::Site(site) if site.has_origin_of(url) && site.has_path_of(url, written))
    }

    /// Whether it covers every address that the other entry does.
    pub fn includes(&self, other: &Self) -> bool {
        match (&self.scope, &other.scope) {
            (Scope::Site(site), Scope::Site(inner)) => site.includes(inner),
            (_, Scope::Scheme(scheme) | Scope::Site(Site { scheme: Some(scheme), .. })) => {
                self.covers_scheme(scheme)
            }
            (Scope::Scheme(_), Scope::Site(_)) => false,
        }
    }
}

impl Site {
    fn includes(&self, other: &Self) -> bool {
        let is_host = |labels: &str| match labels {
            "" => self.subdomains == other.subdomains,
            _ => self.subdomains && labels.ends_with('.'),
        };
        other.host.strip_suffix(&self.host).is_some_and(is_host)
            && (&self.scheme, self.port) == (&other.scheme, other.port)
            && other.segments.starts_with(&self.segments)
    }

    fn parse(entry: &str) -> Result<Self, &'static str> {
        let (scheme, rest) = entry.split_once("://").unwrap_or(("https", entry));
        let parent = rest.strip_prefix("*.");
        let rest = parent.unwrap_or(rest);
        if rest.contains('*') {
            return Err("`*` may stand only as a whole first label, as in `*.example.com`");
        }
        if rest.contains(|c: char| c.is_whitespace() || ",;".contains(c)) {
            return Err("give each host as a string of its own");
        }
        if rest.contains(['@', '?', '#', '\\']) {
            return Err("leave out any user name, query, fragment or backslash");
        }
        let url = Url::parse(&format!("{scheme}://{rest}")).ok();
        let url = url
            .filter(|url| !rest.starts_with('/') && !host(url).split('.').any(str::is_empty))
            .ok_or("write it as `example.com`, `*.example.com` or `example.com/docs`")?;
        if parent.is_some() && !matches!(url.host(), Some(Host::Domain(_))) {
            return Err("an IP address has no subdomains");
        }
        Ok(Self {
            scheme: own_scheme(&url).map(str::to_owned),
            host: host(&url).to_owned(),
            subdomains: parent.is_some(),
            port: url.port(),
            segments: segments(&url).filter(|segment| !segment.is_empty()).collect(),
        })
    }

    fn has_origin_of(&self, url: &Url) -> bool {
        let is_host =
            |labels: &str| if self.subdomains { labels.ends_with('.') } else { labels.is_empty() };
        let port = if self.port.is_some() { url.port_or_known_default() } else { url.port() };
        host(url).strip_suffix(&self.host).is_some_and(is_host)
            && port == self.port
            && own_scheme(url) == self.scheme.as_deref()
    }

    fn has_path_of(&self, url: &Url, written: &str) -> bool {
        let mut path = segments(url);
        self.segments.is_empty()
            || (self.segments.iter().all(|segment| path.next().as_ref() == Some(segment))
                && !climbs(written))
    }
}

/// Whether a server that decodes the path again, or reads `\` or `..;` its own way, could leave it.
fn climbs(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let once = percent_decode_str(path).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    twice.split(['/', '\\']).any(|segment| segment.starts_with(".."))
}

fn own_scheme(url: &Url) -> Option<&str> {
    Some(url.scheme()).filter(|scheme| !WEB_SCHEMES.contains(scheme))
}

fn host(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_suffix('.').unwrap_or(host)
}

fn segments(url: &Url) -> impl Iterator<Item = String> {
    url.path()
        .split('/')
        .skip(1)
        .map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
}

fn scope(entry: &str) -> Result<Scope, &'static str> {
    let is_one_of =
        |scheme: &str, known: &[&str]| known.contains(&scheme.to_ascii_lowercase().as_str());
    match split_scheme(entry) {
        Some((scheme, _)) if is_one_of(scheme, SCRIPT_SCHEMES) => {
            Err("this scheme can run a script")
        }
        Some((scheme, "")) if is_one_of(scheme, WEB_SCHEMES) || scheme.contains('.') => {
            Err("write a host with no colon after it, as in `example.com`")
        }
        Some((scheme, "")) => Ok(Scope::Scheme(scheme.to_owned())),
        _ => Site::parse(entry).map(Scope::Site),
    }
}

impl TryFrom<String> for AllowEntry {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match scope(written.trim()) {
            Ok(scope) => Ok(Self { written, scope }),
            Err(advice) => Err(format!("{written:?} cannot be on the allow-list: {advice}")),
        }
    }
}

impl From<AllowEntry> for String {
    fn from(entry: AllowEntry) -> Self {
        entry.written
    }
}
