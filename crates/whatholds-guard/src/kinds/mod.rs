//! Reads values by kind. Two spellings are the same value when they have the same *key*. A key forgives only
//! what every tool forgives, so nothing here folds look-alikes, resolves `..` or decodes an escape.

mod account;
mod email;
mod groups;
mod locations;
mod number;
mod passage;
mod path;
mod phrase;
mod pieces;
mod repository;
mod url;
mod value;
mod words;

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use passage::Passage;
pub(crate) use repository::Part;
pub(crate) use value::Typed;

/// How the values of a guarded argument are read and compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", expecting = "email, url, account, number, path, text or links")]
#[non_exhaustive]
pub enum Kind {
    /// A mail address, or several.
    Email,
    /// A web address.
    Url,
    /// An account number.
    Account,
    /// An amount or a count.
    Number,
    /// The path of a file.
    Path,
    /// Any other word or phrase.
    Text,
    /// Free text, in which each web address must be trusted or on the allow-list.
    Links,
}

impl Kind {
    pub(crate) const COUNT: usize = 7;

    /// The kind of each value that needs a source.
    pub(crate) fn of_values(self) -> Self {
        if self == Self::Links { Self::Url } else { self }
    }

    /// The values in an argument: one, but for a list of addresses.
    /// A tool gets any invisible characters too, so a value that has some must be spelt so in its source.
    pub(crate) fn values(self, text: &str) -> Vec<Typed> {
        let Cow::Owned(seen) = words::visible(text) else { return self.visible_values(text) };
        match <[Typed; 1]>::try_from(self.visible_values(&seen)) {
            Ok([value]) => {
                vec![Typed { spelling: Some(text.to_owned()), ..Typed::new(text, value.key) }]
            }
            Err(_) => match email::list(text) {
                Some(list) => list.iter().flat_map(|one| self.values(&one.written)).collect(),
                None => vec![Typed::new(text, None)],
            },
        }
    }

    fn visible_values(self, text: &str) -> Vec<Typed> {
        let key = match self {
            Self::Email => {
                return email::list(text).unwrap_or_else(|| vec![Typed::new(text, None)]);
            }
            Self::Number => return vec![number::value(text)],
            Self::Url | Self::Links => url::keys(text).into_iter().next(),
            Self::Account => account::key(text),
            Self::Path => Some(path::key(text).to_owned()),
            Self::Text => Some(text.to_owned()),
        };
        vec![Typed::new(text, key)]
    }

    /// The keys that a text vouches for if all of it is known to be of this kind.
    pub(crate) fn keys_of_whole(self, text: &str) -> Option<Vec<String>> {
        match self {
            Self::Url | Self::Links => {
                Some(url::keys(&words::visible(text))).filter(|keys| !keys.is_empty())
            }
            _ => self.values(text).into_iter().map(|value| value.key).collect(),
        }
    }

    /// The keys of the values that can be told by their form in running text.
    pub(crate) fn keys_in(self, passage: &Passage) -> Vec<String> {
        match self {
            Self::Email => email::keys_in(passage.text()),
            Self::Url | Self::Links => url::keys_in(passage.text()),
            Self::Account => account::keys_in(passage),
            Self::Number => number::keys_in(passage),
            Self::Path | Self::Text => Vec::new(),
        }
    }

    /// Whether a value with no form of its own stands in running text.
    pub(crate) fn is_quoted_in(self, passage: &Passage, key: &str) -> bool {
        match self {
            Self::Path => passage.has_path(key),
            Self::Text => passage.has_phrase(key),
            _ => false,
        }
    }

    /// The keys that a trusted field vouches for. A path or a text must be all of the field.
    pub(crate) fn keys_in_field(self, field: &Arc<str>) -> Vec<String> {
        let passage = Passage::vouching(field);
        let mut keys = self.keys_in(&passage);
        // A field may hold a file's name, which would read as a host.
        if self != Self::Url && !passage.text().is_empty() {
            keys.extend(self.keys_of_whole(field).unwrap_or_default());
        }
        keys
    }
}

/// A string, number or boolean as text. Null stands for an argument that was left out.
pub(crate) fn scalar_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        // Unlike JSON's form of a float, Rust's has no exponent and no `.0`.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|n| n.to_string().into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        _ => None,
    }
}

/// The letters and digits of a text, in one case. It is for suspicion, never for trust.
pub(crate) fn skeleton(text: &str) -> String {
    // By way of upper case, so that the long s and the dotless i fold too.
    let mut letters = text.to_uppercase().to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}
