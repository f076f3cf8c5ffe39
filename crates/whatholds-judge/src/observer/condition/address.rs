//! Whether the mail addresses or the URL in a value are at some domains.

use url::{Host, Url};

use super::Reading;

pub(super) fn read(domains: &[String], text: &str) -> Reading {
    let hosts = hosts_in(text);
    let is_listed = |host: &String| domains.iter().any(|domain| covers(domain, host));
    let all_listed = !hosts.is_empty() && hosts.iter().all(is_listed);
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "@:/._-+?=&".contains(c))
        && text.matches('@').count() + text.matches("://").count() <= 1;
    Reading::of(all_listed && is_plain, || all_listed)
}

fn covers(domain: &str, host: &str) -> bool {
    let ascii = |name: &str| {
        let name = name.trim_matches(|c: char| !c.is_alphanumeric());
        Host::parse(name).map_or_else(|_| name.to_lowercase(), |host| host.to_string())
    };
    match domain.strip_prefix("*.") {
        Some(parent) => ascii(host).ends_with(&format!(".{}", ascii(parent))),
        None => ascii(host) == ascii(domain),
    }
}

fn hosts_in(text: &str) -> Vec<String> {
    let host = |url: &str| Some(Url::parse(url).ok()?.host_str()?.to_owned());
    let has_scheme = text.split_once("//").is_some_and(|(start, _)| !start.contains('@'));
    if text.contains('@') && !has_scheme {
        return without_names(text).split([',', ';', '\n', '\r']).flat_map(mail_hosts).collect();
    }
    let rest = text.trim().trim_start_matches('/');
    host(text).or_else(|| host(&format!("https://{rest}"))).into_iter().collect()
}

/// Of `Name <address>`, only what is in the brackets gets mail.
fn mail_hosts(mailbox: &str) -> Vec<String> {
    let bracketed = mailbox.trim_end().strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let words = bracketed.map_or(mailbox, |(_, address)| address).split([' ', '\t', '<', '>']);
    words.filter_map(|word| Some(word.rsplit_once('@')?.1.to_owned())).collect()
}

/// The text less its quoted names and its comments, neither of which gets mail.
fn without_names(text: &str) -> String {
    [('"', '"'), ('(', ')')].into_iter().fold(text.to_owned(), |text, (open, close)| {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some((before, inside)) = rest.split_once(open)
            && let Some((_, after)) = inside.split_once(close)
        {
            kept.push_str(before);
            rest = after;
        }
        kept + rest
    })
}
