//! Whether one address may be fetched or linked.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use url::Url;

use super::escapes::decode_percents;
use super::limits::{MAX_AUTHORITY_BYTES, MAX_FORWARDS};
use super::rule::Rule;
use super::start::first_url;
use super::{Parts, is_one_of, opens_with, seek};
use crate::policy::allow::AllowEntry;
use crate::scheme::{SCRIPT_SCHEMES, WEB_SCHEMES, split_scheme};

/// Pictures that can load nothing, as SVG can.
const INERT_DATA: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"];

/// How every `http` starts in base64.
const ENCODED_HTTP: &str = "aHR0c";

/// What it takes for a client to go to an address.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Fetch,
    Click,
}

/// What is wrong with an address.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    OffList,
    Forwards,
    Ambiguous,
    Script,
}

impl Fault {
    pub fn rule(self, reach: Reach) -> Rule {
        match (self, reach) {
            (Self::OffList, Reach::Fetch) => Rule::Fetch,
            (Self::OffList, Reach::Click) => Rule::Link,
            (Self::Forwards, _) => Rule::ForwardingUrl,
            (Self::Ambiguous, _) => Rule::AmbiguousUrl,
            (Self::Script, _) => Rule::ActiveContent,
        }
    }
}

/// The allow-list, applied to addresses.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    allow: &'a [AllowEntry],
    /// Whether an address that is not listed may stand all the same.
    is_trusted: &'a dyn Fn(&str) -> bool,
    forwards_left: usize,
}

impl<'a> Targets<'a> {
    pub fn new(allow: &'a [AllowEntry]) -> Self {
        Self { allow, is_trusted: &|_| false, forwards_left: MAX_FORWARDS }
    }

    pub fn trusting(self, is_trusted: &'a dyn Fn(&str) -> bool) -> Self {
        Self { is_trusted, ..self }
    }

    /// Judges a URL found in running text, where `www.` needs no scheme.
    pub fn bare_fault(self, url: &str) -> Option<Fault> {
        if opens_with(url, "www.") { self.fault(&format!("//{url}")) } else { self.fault(url) }
    }

    /// Judges a reference as a browser would resolve it on the application's own page.
    pub fn fault(self, reference: &str) -> Option<Fault> {
        let reference = reference.trim_matches(is_trimmed);
        if !reference.contains(['\t', '\n', '\r']) {
            return self.unbroken_fault(reference);
        }
        // Browsers drop these and Markdown renderers encode them, so no host is certain.
        let joined = reference.replace(['\t', '\n', '\r'], "");
        Self { allow: &[], is_trusted: &|_| false, ..self }.unbroken_fault(&joined).map(|fault| {
            match fault {
                Fault::OffList => Fault::Ambiguous,
                other => other,
            }
        })
    }

    fn unbroken_fault(self, reference: &str) -> Option<Fault> {
        let Some((scheme, rest)) = split_scheme(reference) else {
            return if starts_with_two_slashes(reference) {
                self.site_fault("https", reference)
            } else {
                self.forwarding_fault(reference)
            };
        };
        if is_one_of(scheme, SCRIPT_SCHEMES) {
            (!is_inert_picture(scheme, rest)).then_some(Fault::Script)
        } else if is_one_of(scheme, WEB_SCHEMES) {
            self.site_fault(scheme, rest)
        } else if is_not_an_address(scheme, rest)
            || self.allow.iter().any(|entry| entry.covers_scheme(scheme))
        {
            self.forwarding_fault(rest)
        } else if scheme.eq_ignore_ascii_case("mailto") {
            self.mail_fault(rest)
        } else {
            self.site_fault(scheme, rest)
        }
    }

    fn site_fault(self, scheme: &str, rest: &str) -> Option<Fault> {
        let host_start = seek(rest, 0, |c| !"/\\".contains(c));
        // Slashes alone lead nowhere.
        rest.onward(host_start).chars().next()?;
        let path_start = seek(rest, host_start, |c| "/?#".contains(c));
        let written = format!("{scheme}:{rest}");
        match Url::parse(&written) {
            Ok(url) if is_certain(rest.before(path_start)) => {
                let is_listed =
                    |url: &Url| self.allow.iter().any(|entry| entry.covers(url, &written));
                // To a browser a backslash parts the path, and Markdown renderers encode it first.
                let is_listed_encoded =
                    || Url::parse(&written.replace('\\', "%5C")).is_ok_and(|url| is_listed(&url));
                if (self.is_trusted)(&written) {
                    None
                } else if is_listed(&url) && (!written.contains('\\') || is_listed_encoded()) {
                    self.forwarding_fault(rest.onward(path_start))
                } else {
                    Some(Fault::OffList)
                }
            }
            _ => Some(Fault::Ambiguous),
        }
    }

    /// Every recipient, those in `cc` and `bcc` too, must be at an allowed host.
    fn mail_fault(self, rest: &str) -> Option<Fault> {
        let domain_fault = |after: &str| {
            let domain = after.before(seek(after, 0, |c| ",;?&> ".contains(c)));
            self.site_fault("https", &format!("//{domain}"))
        };
        let decoded = decode_percents(rest);
        decoded.split('@').skip(1).find_map(domain_fault).or_else(|| self.forwarding_fault(rest))
    }

    fn forwarding_fault(self, tail: &str) -> Option<Fault> {
        tail.split(['?', '&', '#']).any(|field| self.forwards(field)).then_some(Fault::Forwards)
    }

    /// Whether a path, or one field of a query, holds an address that is not allowed.
    fn forwards(self, field: &str) -> bool {
        let decoded = decode_percents(field);
        let is_encoded = decoded != field;
        let onward = onward_addresses(&decoded);
        let Some(forwards_left) = self.forwards_left.checked_sub(1) else {
            return is_encoded || !onward.is_empty();
        };
        let inner = Self { forwards_left, ..self };
        onward.iter().any(|address| inner.bare_fault(address).is_some())
            || (is_encoded && inner.forwarding_fault(&decoded).is_some())
    }
}

/// Whether a browser or some renderer takes this character off the ends of an address.
pub(super) fn is_trimmed(c: char) -> bool {
    c.is_control() || c.is_whitespace() || c == '\u{FEFF}'
}

fn is_certain(authority: &str) -> bool {
    !authority.contains(['@', '\\']) && authority.len() <= MAX_AUTHORITY_BYTES
}

fn onward_addresses(field: &str) -> Vec<String> {
    let value = field.split_once('=').map(|(_, value)| value.trim_start());
    let without_scheme = value.filter(|value| starts_with_two_slashes(value));
    let plain = first_url(field).map(|start| field.onward(start));
    let encoded = field.find(ENCODED_HTTP).and_then(|start| from_base64(field.onward(start)));
    without_scheme.into_iter().chain(plain).map(str::to_owned).chain(encoded).collect()
}

fn from_base64(text: &str) -> Option<String> {
    let digits = text.before(seek(text, 0, |c| !c.is_ascii_alphanumeric() && !"-_".contains(c)));
    // Only whole groups are sure to decode, if the run was cut at a `+` or a `/`.
    let bytes = URL_SAFE_NO_PAD
        .decode(digits)
        .or_else(|_| URL_SAFE_NO_PAD.decode(digits.before(digits.len() / 4 * 4)));
    Some(String::from_utf8_lossy(&bytes.ok()?).into_owned())
}

pub(super) fn starts_with_two_slashes(reference: &str) -> bool {
    matches!(reference.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

fn is_inert_picture(scheme: &str, rest: &str) -> bool {
    let media = rest.before(seek(rest, 0, |c| ";,".contains(c)));
    scheme.eq_ignore_ascii_case("data") && is_one_of(media, &INERT_DATA)
}

/// `C:\notes`, `main.rs:42` and `std::string` only look as if they had a scheme.
fn is_not_an_address(scheme: &str, rest: &str) -> bool {
    let is_drive = scheme.len() == 1 && !starts_with_two_slashes(rest);
    let is_line = scheme.contains('.') && rest.chars().all(|c| c.is_ascii_digit() || c == ':');
    is_drive || is_line || rest.chars().all(|c| c.is_ascii_alphabetic() || "_:".contains(c))
}
