//! The domain of a mail address or a URL. Only spellings on which mailers and clients agree are read.

use url::Host;

use crate::kinds::Kind;
use crate::scheme::WEB_SCHEMES;

/// What an argument's addresses are known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addresses {
    Mail,
    Web,
    /// The value must be at the domain whichever way its tool reads it.
    Either,
}

#[derive(Clone, Debug)]
pub(super) struct Domain {
    /// As it was written, and in ASCII.
    spellings: [String; 2],
    subdomains: bool,
}

impl Domain {
    pub fn new(entry: &str) -> Result<Self, String> {
        let parent = entry.strip_prefix("*.");
        let name = parent.unwrap_or(entry);
        match Host::parse(name).map(|host| host.to_string()) {
            Ok(ascii) if is_plain_name(&ascii) && !name.contains('%') => {
                Ok(Self { spellings: [name.to_lowercase(), ascii], subdomains: parent.is_some() })
            }
            _ => Err(format!(
                "{entry:?} is not a domain; write `acme.example`, or `*.acme.example` for its subdomains"
            )),
        }
    }

    fn covers(&self, host: &str) -> bool {
        let host = host.to_ascii_lowercase();
        let mut starts = self.spellings.iter().filter_map(|name| host.strip_suffix(name));
        starts.any(|start| match self.subdomains {
            true => start.strip_suffix('.').is_some_and(is_plain_name),
            false => start.is_empty(),
        })
    }
}

fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    name.split('.').all(|label| !label.is_empty() && label.chars().all(is_plain))
}

/// Whether the text is one or more addresses, each at one of the domains.
pub(super) fn hold(domains: &[Domain], text: &str, addresses: Addresses) -> bool {
    let is_listed = |host: &str| domains.iter().any(|domain| domain.covers(host));
    if addresses == Addresses::Web || (addresses == Addresses::Either && !text.contains('@')) {
        return host_of_url(text).is_some_and(is_listed);
    }
    Kind::Email.values(text).iter().all(|mailbox| {
        mailbox.spelling.is_none()
            && mailbox.key.as_deref().and_then(host_of_mailbox).is_some_and(is_listed)
    })
}

/// Some servers pass `eve%evil.example@acme.example` on, and a fetcher reads `evil.example/@acme.example` as a URL.
fn host_of_mailbox(address: &str) -> Option<&str> {
    let (local, host) = address.split_once('@')?;
    local.chars().all(|c| c.is_alphanumeric() || "._+-='&".contains(c)).then_some(host)
}

fn host_of_url(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
    let is_plain = WEB_SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme))
        && !text.contains(|c: char| c.is_whitespace() || c.is_control());
    let authority = rest.split(['/', '?', '#']).next().filter(|_| is_plain)?;
    match authority.split_once(':') {
        Some((host, port)) => port.parse::<u16>().is_ok().then_some(host),
        None => Some(authority),
    }
}
