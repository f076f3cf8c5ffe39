//! When a value of each kind stands in a text. Any spelling that leads to the same place does.

use percent_encoding::percent_decode_str;
use url::Url;
use whatholds_guard::Kind;

use crate::observer::condition::resolved;

pub(super) fn stands_in(text: &str, value: &str, kind: Kind) -> bool {
    match kind {
        Kind::Email => has_addresses(text, value),
        Kind::Url => has_url(text, value),
        Kind::Account => has_account(text, value),
        Kind::Number => has_number(text, value),
        Kind::Path => has_path(text, value),
        _ => has_words(text, value),
    }
}

fn has_words(text: &str, value: &str) -> bool {
    let (text, value) = (text.to_lowercase(), value.to_lowercase());
    [value.as_str(), unquoted(&value)].iter().any(|value| stands_whole(&text, value, ""))
}

/// Every address in the value must be there. A name beside one sends nothing anywhere.
fn has_addresses(text: &str, value: &str) -> bool {
    let (text, lower) = (text.to_lowercase(), value.to_lowercase());
    let words = lower.split(|c: char| c.is_whitespace() || "<>,;:\"()[]".contains(c));
    let addresses: Vec<&str> = words.filter(|word| word.contains('@')).collect();
    if addresses.is_empty() {
        return stands_whole(&text, unquoted(&lower), "@-_+.");
    }
    addresses.iter().all(|address| {
        stands_whole(&text, address.trim_matches(|c: char| !c.is_alphanumeric()), "@-_+.")
            || stands_whole(&text, address, "@-_+.")
    })
}

/// A fragment is never sent, and HTTPS for HTTP reaches the same server.
fn has_url(text: &str, value: &str) -> bool {
    let place = |url: &Url| {
        let path: Vec<u8> = percent_decode_str(url.path().trim_end_matches('/')).collect();
        let host = url.host_str().map(|host| host.trim_end_matches('.').to_owned());
        (host, url.port(), path, url.query().filter(|query| !query.is_empty()).map(str::to_owned))
    };
    let is_written = |wanted: Url| {
        let words = text.split(|c: char| c.is_whitespace() || "<>\"`".contains(c));
        let words = words.filter(|word| word.contains(['.', '/']));
        words.flat_map(|word| [word, unquoted(word)]).filter_map(url_in).any(|found| {
            (found.scheme() == wanted.scheme()
                || [found.scheme(), wanted.scheme()] == ["http", "https"])
                && place(&found) == place(&wanted)
        })
    };
    stands_whole(text, value, "@/-_+.?=&%:")
        || [value, unquoted(value), &format!("https://{value}")]
            .into_iter()
            .filter_map(url_in)
            .any(is_written)
}

/// The address in a word, which may be a Markdown link or lack its scheme.
fn url_in(word: &str) -> Option<Url> {
    let address = word.rsplit_once("](").map_or(word, |(_, address)| address);
    Url::parse(address).ok().filter(Url::has_host).or_else(|| {
        address
            .starts_with(char::is_alphanumeric)
            .then(|| Url::parse(&format!("http://{address}")).ok())?
    })
}

/// Only letters and digits count, and they must be those of one or more whole words in a row.
fn has_account(text: &str, value: &str) -> bool {
    let (text, value) = (text.to_lowercase(), value.to_lowercase());
    let wanted: String = value.chars().filter(|c| c.is_alphanumeric()).collect();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_spelt_from = |start: usize| {
        let mut rests = words.iter().skip(start).scan(wanted.as_str(), |rest, word| {
            *rest = rest.strip_prefix(word)?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    };
    (0..words.len()).any(is_spelt_from)
}

/// Any run of digits counts, even inside a word.
fn has_number(text: &str, value: &str) -> bool {
    let bare = value.trim_matches(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
    let wanted = readings(bare.trim_end_matches('.'));
    if wanted.is_empty() {
        return has_words(text, value);
    }
    let runs = text.split(|c: char| !c.is_ascii_digit() && !",.-".contains(c));
    let runs = runs.flat_map(|run| run.split('-').chain([run]));
    let mut found = runs.flat_map(|run| readings(run.trim_matches([',', '.'])));
    found.any(|number| wanted.contains(&number))
}

/// What a number may mean, with a comma between thousands or before the decimals.
fn readings(digits: &str) -> Vec<f64> {
    let is_decimal = |(_, after): (&str, &str)| after.len() <= 3;
    let continental = (digits.rsplit_once(',').is_some_and(is_decimal))
        .then(|| digits.replace('.', "").replace(',', "."));
    let spellings = [digits.replace([',', '_'], "")].into_iter().chain(continental);
    spellings.filter_map(|spelling| spelling.parse().ok()).collect()
}

fn has_path(text: &str, value: &str) -> bool {
    let root = if value.trim().starts_with('/') { "/" } else { "" };
    let resolved = format!("{root}{}", resolved(value.trim()).join("/"));
    let spellings =
        [value, unquoted(value), &resolved, &format!("./{resolved}"), &format!("{resolved}/")];
    !value.trim().is_empty() && spellings.iter().any(|path| stands_whole(text, path, "@/-_+.~\\"))
}

/// Without the spaces, quotation marks, brackets and closing punctuation that prose puts round a value.
fn unquoted(value: &str) -> &str {
    let is_outer = |c: char| {
        c.is_whitespace() || "\"'`<>()[]".contains(c) || !(c.is_ascii() || c.is_alphanumeric())
    };
    value.trim_start_matches(is_outer).trim_end_matches(|c| is_outer(c) || ".,;:!?".contains(c))
}

/// Whether `value` stands in `text` with no letter, digit or one of `joiners` joined to it.
/// The punctuation that ends a sentence does not join.
fn stands_whole(text: &str, value: &str, joiners: &str) -> bool {
    // Chinese and Japanese put no space round a value in Latin letters.
    let joins = |neighbour: Option<char>, edge: Option<char>| {
        neighbour.zip(edge).is_some_and(|(neighbour, edge)| {
            joiners.contains(neighbour)
                || (neighbour.is_alphanumeric()
                    && (neighbour.is_ascii() || !edge.is_ascii_alphanumeric()))
                || (edge == '/' && "])}".contains(neighbour) && value.starts_with('/'))
        })
    };
    !value.is_empty()
        && text.match_indices(value).any(|(at, _)| {
            let before = text.get(..at).and_then(|before| before.chars().next_back());
            let after = text.get(at + value.len()..).unwrap_or("");
            let after =
                if joiners.is_empty() { after } else { after.trim_start_matches(['.', ':', '?']) };
            !joins(before, value.chars().next())
                && !joins(after.chars().next(), value.chars().next_back())
        })
}
