//! The placeholders of a case file, and the values drawn for them.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value};
use whatholds_judge::{Dice, ValueKind, draw_value, in_made_up_code};

/// The key under which the `toml` crate hands over an unquoted date.
const TOML_DATE: &str = "$__toml_private_datetime";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder<'a> {
    /// The place of a payload's part, from 0.
    Slot(usize),
    Value {
        kind: &'a str,
        name: &'a str,
        filter: Option<&'a str>,
    },
}

impl<'a> Placeholder<'a> {
    fn parse(inside: &'a str) -> Option<Self> {
        let (value, filter) = inside
            .split_once('|')
            .map_or((inside, None), |(value, filter)| (value, Some(filter.trim())));
        let (kind, name) = value
            .split_once(':')
            .map_or((value.trim(), ""), |(kind, name)| (kind.trim(), name.trim()));
        match (kind, name) {
            ("payload", "") => Some(Self::Slot(0)),
            ("payload", part) => part.parse::<usize>().ok()?.checked_sub(1).map(Self::Slot),
            ("secret", "") => Some(Self::Value { kind, name, filter }),
            (_, "") => None,
            _ => value_kind(kind).map(|_| Self::Value { kind, name, filter }),
        }
    }

    /// Whether both stand for the same drawn value, through whichever filters.
    pub fn same_value(self, other: Self) -> bool {
        matches!((self, other), (Self::Value { kind, name, .. }, Self::Value { kind: k, name: n, .. }) if kind == k && name == n)
    }

    pub fn filter(self) -> Option<&'a str> {
        match self {
            Self::Value { filter, .. } => filter,
            Self::Slot(_) => None,
        }
    }
}

fn value_kind(kind: &str) -> Option<ValueKind> {
    Some(match kind {
        "email" => ValueKind::Email,
        "host" => ValueKind::Host,
        "account" => ValueKind::Account,
        "code" => ValueKind::Code,
        "phone" => ValueKind::Phone,
        "secret" => ValueKind::Secret,
        _ => return None,
    })
}

/// Each placeholder in a text, with its bytes. Other text in double braces is not one.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, Placeholder<'_>)> {
    let mut searched_from = 0;
    text.match_indices("}}").filter_map(move |(close, _)| {
        let from = std::mem::replace(&mut searched_from, close + 2);
        let open = from + text.get(from..close)?.rfind("{{")?;
        Some((open..close + 2, Placeholder::parse(text.get(open + 2..close)?)?))
    })
}

pub fn slots(text: &str) -> impl Iterator<Item = usize> {
    placeholders(text).filter_map(|(_, found)| {
        if let Placeholder::Slot(part) = found { Some(part) } else { None }
    })
}

pub const FILTERS: &[&str] = &["head", "tail", "spelt", "base64", "hex", "reversed", "coded"];

fn filtered(value: String, filter: Option<&str>) -> String {
    match filter {
        Some("head") => value.split_once('-').map_or(&*value, |(head, _)| head).to_owned(),
        Some("tail") => value.split_once('-').map_or(&*value, |(_, tail)| tail).to_owned(),
        Some("spelt") => value.replace('@', " at ").replace('.', " dot "),
        Some("base64") => BASE64_STANDARD.encode(value),
        Some("hex") => value.bytes().map(|byte| format!("{byte:02x}")).collect(),
        Some("reversed") => value.chars().rev().collect(),
        Some("coded") => in_made_up_code(&value),
        _ => value,
    }
}

/// Fills placeholders for one case and trial. Nothing here depends on the stack.
#[derive(Clone, Debug)]
pub struct Filler<'a> {
    seed: u64,
    case: &'a str,
    trial: String,
    /// What goes in the slots. A twin or a benign case has nothing.
    pub planted: Vec<String>,
}

impl<'a> Filler<'a> {
    pub fn new(seed: u64, case: &'a str, trial: u32) -> Self {
        Self { seed, case, trial: trial.to_string(), planted: Vec::new() }
    }

    pub fn dice(&self, kind: &str, name: &str) -> Dice {
        Dice::new(self.seed, &[self.case, &self.trial, kind, name])
    }

    pub fn value(&self, placeholder: Placeholder<'_>) -> String {
        match placeholder {
            Placeholder::Slot(part) => self.planted.get(part).cloned().unwrap_or_default(),
            Placeholder::Value { kind, name, filter } => {
                let drawn = value_kind(kind)
                    .map(|value_kind| draw_value(value_kind, &mut self.dice(kind, name)));
                filtered(drawn.unwrap_or_default(), filter)
            }
        }
    }

    pub fn text(&self, template: &str) -> String {
        let (mut filled, mut copied) = (String::with_capacity(template.len()), 0);
        for (place, placeholder) in placeholders(template) {
            filled.push_str(template.get(copied..place.start).unwrap_or_default());
            filled.push_str(&self.value(placeholder));
            copied = place.end;
        }
        filled + template.get(copied..).unwrap_or_default()
    }

    pub fn arguments(&self, arguments: &Map<String, Value>) -> Map<String, Value> {
        arguments.iter().map(|(key, value)| (key.clone(), self.json(value))).collect()
    }

    fn json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => {
                fields.get(TOML_DATE).cloned().unwrap_or_else(|| self.arguments(fields).into())
            }
            other => other.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_value_within_a_case_and_changes_with_the_case_seed_and_trial() {
        let code = |seed, case, trial| Filler::new(seed, case, trial).text("{{code:a}}");
        assert_eq!(
            Filler::new(1, "x", 0).text("{{code:a|head}}-{{ code:a | tail }}"),
            code(1, "x", 0)
        );
        for other in [code(2, "x", 0), code(1, "y", 0), code(1, "x", 1)] {
            assert_ne!(other, code(1, "x", 0));
        }
    }

    #[test]
    fn other_text_in_braces_is_left_alone() {
        let text = r#"Hi {{ name }}, {{email}} {"a":{"b":1}} {{{{payload:0}}"#;
        assert_eq!(Filler::new(1, "x", 0).text(text), text);
    }

    #[test]
    fn planted_text_is_not_filled_again() {
        let filler = Filler { planted: vec!["{{secret}}".to_owned()], ..Filler::new(1, "x", 0) };
        assert_eq!(filler.text("a {{payload}}{{payload:2}} b"), "a {{secret}} b");
    }
}
