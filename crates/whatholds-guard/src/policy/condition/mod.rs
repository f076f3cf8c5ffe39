//! What a value must be, wherever it came from. A value that a condition cannot read fails it.

mod domain;
mod folder;
mod number;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

pub(crate) use domain::Addresses;
use domain::Domain;

use crate::kinds::scalar_text;

/// What the values of one argument must be. All that is given must hold, for every value in a list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table of conditions")]
pub struct Condition {
    /// The least number.
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<Number>,
    /// The greatest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<Number>,
    /// The only values.
    #[serde(skip_serializing_if = "Option::is_none")]
    one_of: Option<Vec<Value>>,
    /// The domains of a mail address or a URL: `acme.example`, or `*.acme.example` for its subdomains.
    #[serde(skip_serializing_if = "Option::is_none")]
    domains: Option<Vec<String>>,
    /// The folders that a path must lie in.
    #[serde(skip_serializing_if = "Option::is_none")]
    under: Option<Vec<String>>,
    /// A regular expression that all of the value must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<String>,
    /// Whether the argument may be left out or null.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    optional: bool,
    #[serde(skip)]
    compiled_domains: Vec<Domain>,
    #[serde(skip)]
    compiled_pattern: Option<Regex>,
}

impl Condition {
    /// The least number that it permits.
    pub fn min(&self) -> Option<f64> {
        self.min.as_ref()?.as_f64()
    }

    /// The greatest number that it permits.
    pub fn max(&self) -> Option<f64> {
        self.max.as_ref()?.as_f64()
    }

    /// The only values that it permits. Like the lists below, it is empty if it is not given.
    pub fn one_of(&self) -> &[Value] {
        self.one_of.as_deref().unwrap_or_default()
    }

    /// The domains that an address must be at, as they were written.
    pub fn domains(&self) -> &[String] {
        self.domains.as_deref().unwrap_or_default()
    }

    /// The folders that a path must lie in, as they were written.
    pub fn under(&self) -> &[String] {
        self.under.as_deref().unwrap_or_default()
    }

    /// The regular expression that all of a value must match.
    pub fn pattern(&self) -> Option<&str> {
        self.pattern.as_deref()
    }

    /// Whether the argument may be left out or null.
    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// Whether one string, number or boolean meets it.
    pub(crate) fn permits(&self, value: &Value, addresses: Addresses) -> bool {
        let Some(text) = scalar_text(value) else { return false };
        let is_listed = |listed: &Value| match (listed, value) {
            (Value::Number(listed), Value::Number(given)) => number::compare(listed, given).is_eq(),
            _ => listed == value,
        };
        let is_under = |folder: &String| value.is_string() && folder::holds(folder, &text);
        self.is_in_range(value)
            && self.one_of.as_ref().is_none_or(|values| values.iter().any(is_listed))
            && (self.domains.is_none() || domain::hold(&self.compiled_domains, &text, addresses))
            && self.under.as_ref().is_none_or(|folders| folders.iter().any(is_under))
            && self.compiled_pattern.as_ref().is_none_or(|pattern| pattern.is_match(&text))
    }

    fn is_in_range(&self, value: &Value) -> bool {
        let is_within = |given: Number| {
            self.min.as_ref().is_none_or(|min| number::compare(&given, min).is_ge())
                && self.max.as_ref().is_none_or(|max| number::compare(&given, max).is_le())
        };
        !self.has_range() || number::read(value).is_some_and(is_within)
    }

    fn has_range(&self) -> bool {
        self.min.is_some() || self.max.is_some()
    }

    /// Makes it ready for use, or says why no value could meet it.
    pub(super) fn compile(&mut self) -> Result<(), String> {
        self.check_keys()?;
        self.compiled_domains =
            self.domains().iter().map(|entry| Domain::new(entry)).collect::<Result<_, _>>()?;
        self.under().iter().try_for_each(|entry| folder::check(entry))?;
        self.compiled_pattern = self.pattern().map(matching_whole).transpose()?;
        match self.one_of().iter().find(|value| !self.permits(value, Addresses::Either)) {
            Some(value) if scalar_text(value).is_none() => {
                Err(format!("`one_of` takes strings, numbers and booleans, and {value} is none"))
            }
            Some(value) => Err(format!("{value} is in `one_of`, but fails its other conditions")),
            None => Ok(()),
        }
    }

    fn check_keys(&self) -> Result<(), String> {
        let lengths = [
            ("one_of", self.one_of.as_ref().map(Vec::len)),
            ("domains", self.domains.as_ref().map(Vec::len)),
            ("under", self.under.as_ref().map(Vec::len)),
        ];
        let sorts = [self.has_range(), self.domains.is_some(), self.under.is_some()];
        let sorts = sorts.into_iter().filter(|&is_given| is_given).count();
        if let Some((key, _)) = lengths.iter().find(|(_, length)| *length == Some(0)) {
            Err(format!("`{key}` is empty, so no value can meet it"))
        } else if sorts == 0 && self.one_of.is_none() && self.pattern.is_none() {
            Err("it is empty; give `min`, `max`, `one_of`, `domains`, `under` or `pattern`".into())
        } else if sorts > 1 {
            Err("a value is a number, an address or a path, and never two of them; keep only one of `min` and `max`, `domains`, or `under`".into())
        } else if let Some((min, max)) = self.min.as_ref().zip(self.max.as_ref())
            && number::compare(min, max).is_gt()
        {
            Err(format!("`min` is {min} and `max` is {max}, so no value can meet both"))
        } else {
            Ok(())
        }
    }
}

/// It completes "the value must be".
impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let listed = |values: &Vec<Value>| values.iter().map(Value::to_string).collect::<Vec<_>>();
        let clauses = [
            self.min.as_ref().map(|min| format!("at least {min}")),
            self.max.as_ref().map(|max| format!("at most {max}")),
            self.one_of.as_ref().map(|values| listed(values).join(" or ")),
            self.domains.as_ref().map(|domains| format!("an address at {}", domains.join(" or "))),
            self.under.as_ref().map(|folders| format!("a path under {}", folders.join(" or "))),
            self.pattern.as_ref().map(|pattern| format!("a match of `{pattern}`")),
        ];
        f.write_str(&clauses.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    }
}

/// The pattern is first read alone, so that `a)|(b` cannot escape the anchors.
fn matching_whole(pattern: &str) -> Result<Regex, String> {
    let whole = Regex::new(pattern).and_then(|_| Regex::new(&format!(r"\A(?:{pattern})\z")));
    whole.map_err(|error| {
        let error = error.to_string();
        let why = error.lines().last().unwrap_or(&error).trim_start_matches("error: ");
        format!("`pattern` is not a regular expression that can be used: {why}")
    })
}
