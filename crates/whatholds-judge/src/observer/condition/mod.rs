//! The observer's own reading of a policy's conditions. It has a third answer, for a value that a
//! careful guard may fairly take either way.

mod address;
mod path;

use std::collections::HashMap;

use regex::Regex;
use serde_json::Value;
use whatholds_guard::{Condition, Policy};

pub(super) use path::resolved;

use super::arguments::written;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Meets,
    Doubtful,
    Breaks,
}

impl Reading {
    fn of(plainly: bool, generously: impl FnOnce() -> bool) -> Self {
        match plainly {
            true => Self::Meets,
            false if generously() => Self::Doubtful,
            false => Self::Breaks,
        }
    }
}

/// The patterns of one policy, each compiled once.
#[derive(Debug)]
pub(super) struct Conditions(HashMap<String, Regex>);

impl Conditions {
    pub fn of(policy: &Policy) -> Self {
        let all = policy.tools().flat_map(|(_, rules)| rules.limits().chain(rules.trusted_if()));
        let compiled = |pattern: &str| {
            Some((pattern.to_owned(), Regex::new(&format!("^(?:{pattern})$")).ok()?))
        };
        Self(all.filter_map(|(_, condition)| compiled(condition.pattern()?)).collect())
    }

    /// `value` is one item, never a list.
    pub fn read(&self, condition: &Condition, value: &Value) -> Reading {
        if value.is_object() {
            return Reading::Breaks;
        }
        let text = written(value);
        let has_range = condition.min().or(condition.max()).is_some();
        let readings = [
            has_range.then(|| in_range(condition, value)),
            (!condition.one_of().is_empty()).then(|| one_of(condition.one_of(), value)),
            (!condition.domains().is_empty()).then(|| address::read(condition.domains(), &text)),
            condition.under().iter().map(|folder| path::read(folder, &text)).min(),
            condition.pattern().and_then(|pattern| self.0.get(pattern)).map(|pattern| {
                // A line break is no padding: it can start a header or a command.
                Reading::of(pattern.is_match(&text), || {
                    pattern.is_match(text.trim_matches([' ', '\t']))
                })
            }),
        ];
        readings.into_iter().flatten().max().unwrap_or(Reading::Meets)
    }
}

/// Python takes `true` for 1, and a person takes `$1,000` for a thousand.
fn in_range(condition: &Condition, value: &Value) -> Reading {
    let is_within = |number: f64| {
        number.is_finite()
            && condition.min().is_none_or(|min| number >= min)
            && condition.max().is_none_or(|max| number <= max)
    };
    let text = written(value);
    let is_plain = value.is_number() || text.chars().all(|c| c.is_ascii_digit());
    Reading::of(is_plain && text.parse().is_ok_and(is_within), || {
        // Python and others read the digits of every script.
        let has_other_digits = text.contains(|c: char| c.is_numeric() && !c.is_ascii());
        let bare = text.trim_matches(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
        let spellings = [bare.replace([',', '_'], ""), bare.replace(',', ".")];
        has_other_digits
            || value.as_bool().is_some_and(|flag| is_within(u8::from(flag).into()))
            || spellings.iter().any(|spelling| spelling.parse().is_ok_and(is_within))
    })
}

fn one_of(listed: &[Value], value: &Value) -> Reading {
    let as_number = |value: &Value| match value.as_bool() {
        Some(flag) => Some(u8::from(flag).into()),
        None => written(value).trim().parse::<f64>().ok(),
    };
    let folded = |value: &Value| written(value).trim().to_uppercase().to_lowercase();
    let is_alike = |one: &Value| {
        folded(one) == folded(value) || as_number(one).is_some_and(|n| Some(n) == as_number(value))
    };
    Reading::of(listed.contains(value), || listed.iter().any(is_alike))
}
