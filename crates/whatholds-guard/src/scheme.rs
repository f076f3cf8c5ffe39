//! The schemes of addresses, as the allow-list and the egress filter both read them.

/// The schemes that an entry of the allow-list covers when it names none, or one of these.
pub(crate) const WEB_SCHEMES: &[&str] = &["https", "http", "wss", "ws", "ftp"];

pub(crate) const SCRIPT_SCHEMES: &[&str] = &["javascript", "vbscript", "data"];

/// The scheme, and all that follows its colon.
pub(crate) fn split_scheme(reference: &str) -> Option<(&str, &str)> {
    let rest =
        reference.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let scheme = reference.get(..reference.len() - rest.len())?;
    let rest = rest.strip_prefix(':')?;
    scheme.starts_with(|c: char| c.is_ascii_alphabetic()).then_some((scheme, rest))
}
