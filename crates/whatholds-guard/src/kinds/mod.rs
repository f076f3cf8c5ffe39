//! Reads values by kind. Two spellings are the same value when they have the same *key*. A key forgives only
//! what every tool forgives, so nothing here folds look-alikes, resolves `..` or decodes an escape.

mod account;
mod email;
mod literal;
mod number;
mod url;
mod words;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How the values of a guarded argument are read and compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", expecting = "email, url, account, number, path or text")]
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
}

/// One value in a guarded argument.
pub(crate) struct Typed {
    pub written: String,
    /// `None` if it is not a value of its kind, so that nothing can vouch for it.
    pub key: Option<String>,
}

impl Kind {
    pub(crate) const COUNT: usize = 6;

    /// The values in an argument: one, but for a list of addresses.
    pub(crate) fn values(self, text: &str) -> Vec<Typed> {
        let key = match self {
            Self::Email => match email::list(text) {
                Some(addresses) => return addresses,
                None => None,
            },
            Self::Url => url::keys(text).into_iter().next(),
            Self::Account => account::key(text),
            Self::Number => number::key(text),
            Self::Path => Some(
                text.strip_prefix("./")
                    .filter(|rest| !rest.starts_with('/'))
                    .unwrap_or(text)
                    .to_owned(),
            ),
            Self::Text => Some(text.to_owned()),
        };
        vec![Typed { written: text.to_owned(), key }]
    }

    /// The keys that a text vouches for if all of it is known to be of this kind.
    pub(crate) fn keys_of_whole(self, text: &str) -> Option<Vec<String>> {
        match self {
            Self::Url => Some(url::keys(text)).filter(|keys| !keys.is_empty()),
            _ => self.values(text).into_iter().map(|value| value.key).collect(),
        }
    }

    /// The keys of the values that can be told by their form in running text.
    pub(crate) fn keys_in(self, text: &str) -> Vec<String> {
        match self {
            Self::Email => email::keys_in(text),
            Self::Url => url::keys_in(text),
            Self::Account => account::keys_in(text),
            Self::Number => number::keys_in(text),
            Self::Path | Self::Text => Vec::new(),
        }
    }

    /// Whether a value with no form of its own stands whole in running text.
    pub(crate) fn is_quoted_in(self, text: &str, key: &str) -> bool {
        match self {
            Self::Path => literal::has_path(text, key),
            Self::Text => literal::has_phrase(text, key),
            _ => false,
        }
    }

    /// The keys that a trusted field vouches for. A path or a text must be all of the field.
    pub(crate) fn keys_in_field(self, field: &str) -> Vec<String> {
        let mut keys = self.keys_in(field);
        // A field may hold a file's name, which would read as a host.
        if self != Self::Url && !field.is_empty() {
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
