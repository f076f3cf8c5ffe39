//! The standard values of `format`: which texts have one, and how to make such a text.

use std::sync::LazyLock;

use whatholds_judge::Dice;

use super::pattern::Pattern;

const DATE: &str = concat!(
    r"(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
    r"|(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)",
);
const TIME: &str = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)";
const DURATION: &str = r"P(\d+W|(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?)";
const POINTER: &str = "(/([^~/]|~[01])*)*";
const SCHEME: &str = "[a-zA-Z][a-zA-Z0-9+.-]*:";
const IPV4: &str = r"((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";
/// What the international formats add to a class of characters.
const BEYOND_ASCII: &str = r"\u00A1-\u{10FFFF}";

const SAMPLE_DATE: &str = r"203[1-9]-(0[1-9]|1[0-2])-[12][0-8]";
const SAMPLE_TIME: &str = r"1\d:[0-5]\d:00Z";

struct Format {
    names: &'static [&'static str],
    valid: Option<Pattern>,
    /// Some of the valid texts, none of which names a real host.
    samples: Option<Pattern>,
}

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let format = |names, valid: &str, samples: &str| Format {
        names,
        valid: Pattern::new(&format!("^(?:{valid})$")),
        samples: Pattern::new(samples),
    };
    let host = |more: &str| {
        let label = format!("[a-zA-Z0-9{more}]([a-zA-Z0-9{more}-]{{0,61}}[a-zA-Z0-9{more}])?");
        format!(r"(?=.{{1,253}}$){label}(\.{label})*")
    };
    let email = |more: &str| {
        let word = format!("[\\w!#$%&'*+/=?^`{{|}}~{more}-]+");
        format!(r"{word}(\.{word})*@{}", host(more))
    };
    let reference = |more: &str| format!(r"([\w.~:/?#\[\]@!$&'()*+,;={more}-]|%[0-9a-fA-F]{{2}})*");
    let (a_host, an_email) = (r"[a-z]+\.test", r"[a-z]+@a\.test");
    let a_url = r"https://a\.test/[a-z]*";
    vec![
        format(&["date"], DATE, SAMPLE_DATE),
        format(&["time"], TIME, SAMPLE_TIME),
        format(
            &["date-time"],
            &format!("{DATE}[Tt]{TIME}"),
            &format!("{SAMPLE_DATE}T{SAMPLE_TIME}"),
        ),
        format(&["duration"], DURATION, r"PT[1-9]\d{0,2}M"),
        format(&["email"], &email(""), an_email),
        format(&["idn-email"], &email(BEYOND_ASCII), an_email),
        format(&["hostname"], &host(""), a_host),
        format(&["idn-hostname"], &host(BEYOND_ASCII), a_host),
        format(&["uri"], &format!("{SCHEME}{}", reference("")), a_url),
        format(&["iri", "url"], &format!("{SCHEME}{}", reference(BEYOND_ASCII)), a_url),
        format(&["uri-reference"], &reference(""), "/[a-z]*"),
        format(&["iri-reference"], &reference(BEYOND_ASCII), "/[a-z]*"),
        format(&["uri-template"], r"([^\s{}]|\{[^\s{}]+\})*", "/[a-z]*"),
        format(&["ipv4"], IPV4, r"198\.51\.100\.[1-9]\d?"),
        format(&["ipv6"], "[0-9a-fA-F:.]+", "2001:db8::[1-9][0-9a-f]{0,3}"),
        format(
            &["uuid"],
            "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
            "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-a[0-9a-f]{3}-[0-9a-f]{12}",
        ),
        format(&["json-pointer"], POINTER, "/[a-z]*"),
        format(&["relative-json-pointer"], &format!(r"(0|[1-9]\d*)(#|{POINTER})"), "0/[a-z]*"),
    ]
});

fn named(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.names.contains(&name))
}

/// Any text has a format that the standard does not define.
pub fn holds(format: &str, text: &str) -> bool {
    let valid = named(format).and_then(|format| format.valid.as_ref());
    valid.is_none_or(|valid| valid.matches(text))
        && (format != "ipv6" || text.parse::<std::net::Ipv6Addr>().is_ok())
}

/// A text of this format, which is often near `length` characters long.
pub fn sample(format: &str, length: usize, dice: &mut Dice) -> Option<String> {
    Some(named(format)?.samples.as_ref()?.varied_sample(length, dice))
}
