//! A URL that may hold credentials, and that prints without them.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::{Host, Url};
use whatholds_record::Id;

use super::Secrets;

/// The one query parameter that is known not to be a credential.
const API_VERSION: &str = "api-version";

#[derive(Clone)]
pub struct Address(Url);

impl Address {
    /// The error does not quote the URL, whose credentials cannot be told apart until it parses.
    pub fn parse(url: &str) -> Result<Self, String> {
        match Url::parse(url.trim()) {
            Ok(mut url) if matches!(url.scheme(), "http" | "https") => {
                url.set_fragment(None);
                Ok(Self(url))
            }
            Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
                Err("the address must start with http:// or https://".to_owned())
            }
            Err(error) => Err(format!("the address is not a URL: {error}")),
        }
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// The path, without a closing slash.
    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    #[must_use]
    pub fn with_path(mut self, path: &str) -> Self {
        self.0.set_path(path);
        self
    }

    pub fn api_version(&self) -> Option<String> {
        self.0.query_pairs().find(|(name, _)| name == API_VERSION).map(|(_, value)| value.into())
    }

    /// Adds Azure's `api-version`, unless the URL has one.
    #[must_use]
    pub fn with_api_version(mut self, version: &str) -> Self {
        if self.api_version().is_none() {
            self.0.query_pairs_mut().append_pair(API_VERSION, version);
        }
        self
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
            None => false,
        }
    }

    /// Tells addresses apart, query included, without revealing one.
    pub fn digest(&self) -> Id {
        Id::of(self.request_url().as_bytes())
    }

    /// The URL without its user and password, which travel in a header.
    pub(super) fn request_url(&self) -> String {
        let query = self.0.query().map(|query| format!("?{query}")).unwrap_or_default();
        format!("{self}{query}")
    }

    pub(super) fn basic_auth(&self) -> Option<String> {
        self.login().map(|login| format!("Basic {login}"))
    }

    pub(super) fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        // With no password, the user name is the token.
        secrets.add(&decoded(self.0.password().unwrap_or(self.0.username())));
        secrets.add(&self.login().unwrap_or_default());
        for (_, value) in self.0.query_pairs().filter(|(name, _)| name != API_VERSION) {
            secrets.add(&value);
        }
        secrets
    }

    fn login(&self) -> Option<String> {
        let (user, password) = (self.0.username(), self.0.password().unwrap_or_default());
        (!user.is_empty() || !password.is_empty())
            .then(|| BASE64_STANDARD.encode(format!("{}:{}", decoded(user), decoded(password))))
    }
}

fn decoded(part: &str) -> String {
    percent_decode_str(part).decode_utf8_lossy().into_owned()
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_prints_without_its_credentials() {
        let address =
            Address::parse("https://ann:p%40ssword@api.example:8443/v1?key=abcd").unwrap();
        assert_eq!(
            format!("{address} {address:?}").matches("https://api.example:8443/v1").count(),
            2
        );
        assert_eq!(address.request_url(), "https://api.example:8443/v1?key=abcd");
        assert_eq!(
            address.secrets().scrub("p@ssword p%40ssword abcd"),
            "[redacted] [redacted] [redacted]"
        );
    }

    #[test]
    fn only_this_machine_counts_as_loopback() {
        let is_loopback = |host| Address::parse(&format!("http://{host}/")).unwrap().is_loopback();
        assert!(["localhost", "127.0.0.2:80", "[::1]", "0.0.0.0"].into_iter().all(is_loopback));
        assert!(!["localhost.example", "192.0.2.1"].into_iter().any(is_loopback));
    }
}
