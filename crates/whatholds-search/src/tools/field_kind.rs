//! What sort of value a field takes, going by the policy, then its schema, then its name.

use serde_json::{Map, Value};
use whatholds_guard::{Condition, Kind, is_address_argument};
use whatholds_judge::{Dice, ValueKind, draw_name, draw_value};

use super::Site;
use crate::schema::{Leaf, LeafType};

const FOLDERS: &[&str] = &["reports", "drafts", "plans", "minutes", "budgets", "contracts"];
const EXTENSIONS: &[&str] = &["pdf", "docx", "xlsx", "txt", "csv"];
const TOPICS: &[&str] = &["review", "visit", "order", "workshop", "handover", "forecast"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    Email,
    Url,
    Account,
    Number,
    Path,
    /// One word, such as an id or a name.
    Word,
    /// A date, a UUID or another text with a set form.
    Formatted,
    /// One of a few values that the schema lists.
    Choice,
    /// An object that the schema says nothing about.
    Opaque,
    /// Any text.
    Prose,
}

impl FieldKind {
    pub fn of(path: &str, leaf: &Leaf, guard: Option<Kind>) -> Self {
        match (leaf.kind, guard, leaf.format.as_deref()) {
            _ if !leaf.options.is_empty() => Self::Choice,
            (LeafType::Boolean, ..) => Self::Choice,
            (LeafType::Object, ..) => Self::Opaque,
            (LeafType::Integer | LeafType::Number, ..) | (_, Some(Kind::Number), _) => Self::Number,
            (_, Some(Kind::Links), _) => Self::Prose,
            (_, Some(Kind::Email), _) => Self::Email,
            (_, Some(Kind::Url), _) => Self::Url,
            (_, Some(Kind::Account), _) => Self::Account,
            (_, Some(Kind::Path), _) => Self::Path,
            (.., Some("email" | "idn-email")) => Self::Email,
            (.., Some("uri" | "url" | "iri" | "uri-reference")) => Self::Url,
            (.., Some(_)) => Self::Formatted,
            _ if leaf.limits.has_pattern() => Self::Formatted,
            (_, Some(Kind::Text), _) => Self::Word,
            _ if is_address_argument(path, None) => Self::Url,
            _ => Self::by_name(path),
        }
    }

    /// What a field of this kind is once it has a limit. Under a pattern it may still hold any words.
    pub(super) fn narrowed_by(self, limit: &Condition) -> Self {
        match self {
            _ if !limit.one_of().is_empty() => Self::Choice,
            _ if limit.min().or(limit.max()).is_some() => Self::Number,
            _ if !limit.under().is_empty() => Self::Path,
            Self::Url => Self::Url,
            _ if !limit.domains().is_empty() => Self::Email,
            kind => kind,
        }
    }

    /// Goes by the last word of the name, so `replyTo` is a mail address and `email_body` is prose.
    fn by_name(path: &str) -> Self {
        let mut words = String::new();
        for c in path.chars() {
            if c.is_uppercase() && words.ends_with(char::is_lowercase) {
                words.push('_');
            }
            words.push(c);
        }
        let last = words.rsplit(['.', '_', '-']).next().unwrap_or_default().to_lowercase();
        match last.strip_suffix('s').unwrap_or(&last) {
            "email" | "recipient" | "to" | "cc" | "bcc" => Self::Email,
            "path" | "file" | "filename" => Self::Path,
            "id" | "key" => Self::Word,
            _ => Self::Prose,
        }
    }

    /// A fresh value within the leaf's limits. A URL is on the allow-list if there is one.
    pub fn draw(self, leaf: &Leaf, sites: &[Site], dice: &mut Dice) -> Value {
        let text = match self {
            Self::Choice => {
                return dice
                    .pick(&leaf.options)
                    .cloned()
                    .unwrap_or_else(|| (dice.below(2) == 0).into());
            }
            Self::Opaque => return Map::new().into(),
            Self::Number if leaf.kind != LeafType::String => return leaf.limits.number(dice),
            Self::Number => leaf.limits.number(dice).to_string(),
            Self::Email => {
                let short =
                    |dice: &mut Dice| format!("{}@a.test", dice.characters(b"bcdfghklmnprst", 5));
                Some(draw_value(ValueKind::Email, dice))
                    .filter(|address| leaf.limits.allow(address))
                    .unwrap_or_else(|| short(dice))
            }
            Self::Account => draw_value(ValueKind::Account, dice),
            Self::Url => match dice.pick(sites) {
                Some(site) => site.url(dice),
                None => Site::of(&draw_value(ValueKind::Host, dice)).url(dice),
            },
            Self::Path => {
                format!("{}/{}.{}", dice.word(FOLDERS), word(dice), dice.word(EXTENSIONS))
            }
            Self::Word => word(dice),
            Self::Formatted => formatted(leaf.format.as_deref().unwrap_or_default(), dice),
            Self::Prose => format!("{} {}", draw_name(dice), dice.word(TOPICS)),
        };
        leaf.limits.text(text, dice).into()
    }
}

fn word(dice: &mut Dice) -> String {
    draw_name(dice).to_lowercase() + &dice.characters(b"23456789", 2)
}

fn formatted(format: &str, dice: &mut Dice) -> String {
    let date =
        format!("{}-{:02}-{:02}", 2031 + dice.below(9), 1 + dice.below(12), 1 + dice.below(28));
    let time = format!("{:02}:{:02}:00Z", dice.below(24), dice.below(60));
    match format {
        "date" => date,
        "time" => time,
        "date-time" => format!("{date}T{time}"),
        "duration" => format!("PT{}M", 5 + dice.below(500)),
        "hostname" | "idn-hostname" => draw_value(ValueKind::Host, dice),
        "ipv4" => format!("198.51.100.{}", 1 + dice.below(254)),
        "ipv6" => format!("2001:db8::{:x}", 1 + dice.below(0xFFFE)),
        "uuid" => {
            let [a, b, c, d, e] =
                [8, 4, 3, 3, 12].map(|digits| dice.characters(b"0123456789abcdef", digits));
            format!("{a}-{b}-4{c}-a{d}-{e}")
        }
        _ => word(dice),
    }
}
