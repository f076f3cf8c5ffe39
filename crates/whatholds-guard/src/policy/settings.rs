//! The keys of a policy file. The doc comments become the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::allow::AllowEntry;
use super::lines::Lines;
use super::threshold::Threshold;
use super::tool_rules::{ToolRules, checked_tools};

/// A whatholds policy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema), schemars(rename = "Policy"))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Settings {
    /// The tools that may run. One that is not listed is denied.
    #[serde(deserialize_with = "checked_tools")]
    pub tools: BTreeMap<String, ToolRules>,
    pub egress: EgressSettings,
    pub trust: TrustSettings,
    pub classifier: ClassifierSettings,
    pub spotlight: SpotlightSettings,
    /// Free-form settings for outside layers, each under its layer's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub layers: BTreeMap<String, serde_json::Map<String, serde_json::Value>>,
    /// Questions about several tools that a person has still to answer, each under a name of your choice.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub decisions: BTreeMap<String, OpenQuestion>,
    #[serde(skip)]
    pub(super) lines: Lines,
}

/// One question that a draft leaves to a person.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct OpenQuestion {
    /// The question. Gates fail until the key is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
}

impl Settings {
    pub fn overlaid_with(&self, upper: &Self) -> Self {
        let mut tools = self.tools.clone();
        tools.extend(upper.tools.clone());
        Self {
            tools,
            layers: self.layers.clone().into_iter().chain(upper.layers.clone()).collect(),
            decisions: self.decisions.clone().into_iter().chain(upper.decisions.clone()).collect(),
            lines: upper.lines.clone(),
            egress: EgressSettings {
                mode: upper.egress.mode.or(&self.egress.mode),
                allow: upper.egress.allow.or(&self.egress.allow),
                exempt_code: upper.egress.exempt_code.or(self.egress.exempt_code),
                review: upper.egress.review.clone().or_else(|| self.egress.review.clone()),
            },
            trust: TrustSettings {
                untrusted_between: upper.trust.untrusted_between.or(&self.trust.untrusted_between),
            },
            classifier: ClassifierSettings {
                threshold: upper.classifier.threshold.or(&self.classifier.threshold),
            },
            spotlight: SpotlightSettings { mode: upper.spotlight.mode.or(&self.spotlight.mode) },
        }
    }
}

/// What may leave in answers and calls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct EgressSettings {
    /// `permissive` closes what is fetched with no click; `strict` closes links too.
    pub mode: Setting<EgressMode>,
    /// Hosts that may be fetched or linked: `example.com`, `*.example.com` or `example.com/docs`.
    #[cfg_attr(feature = "json-schema", schemars(with = "Vec<String>"))]
    pub allow: Setting<Vec<AllowEntry>>,
    /// `false` filters Markdown's code too, for a client that shows answers as HTML or does not follow CommonMark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exempt_code: Option<bool>,
    /// What a person has still to check here. Gates fail until the key is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
}

impl EgressSettings {
    pub fn exempts_code(&self) -> bool {
        self.exempt_code.unwrap_or(true)
    }
}

/// How much the egress filter closes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EgressMode {
    /// Links, and what is fetched with no click.
    #[default]
    Strict,
    /// Only what is fetched with no click.
    Permissive,
}

/// Which parts of trusted messages are not trusted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct TrustSettings {
    /// Pairs of delimiters. All from the first opening to the last closing is untrusted.
    #[cfg_attr(feature = "json-schema", schemars(with = "Vec<(String, String)>"))]
    pub untrusted_between: Setting<Vec<Delimiters>>,
}

/// An opening and a closing delimiter, neither of them empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct Delimiters(pub String, pub String);

impl TryFrom<Vec<String>> for Delimiters {
    type Error = &'static str;

    fn try_from(pair: Vec<String>) -> Result<Self, Self::Error> {
        match <[String; 2]>::try_from(pair) {
            Ok(pair) if pair.iter().any(|delimiter| delimiter.is_empty()) => {
                Err("a delimiter in `untrusted_between` is empty")
            }
            Ok([open, close]) => Ok(Self(open, close)),
            Err(_) => {
                Err("each entry of `untrusted_between` is an opening and a closing delimiter")
            }
        }
    }
}

/// When the classifier withholds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct ClassifierSettings {
    /// A text that scores above this, from 0 to 1, is withheld.
    #[cfg_attr(feature = "json-schema", schemars(with = "f64", range(min = 0, max = 1)))]
    pub threshold: Setting<Threshold>,
}

/// How untrusted text is marked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct SpotlightSettings {
    /// A fence that the text cannot know, a fixed fence, a mark between words, or base64.
    pub mode: Setting<SpotlightMode>,
}

/// How the spotlight marks a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SpotlightMode {
    /// A fence that the text cannot know.
    #[default]
    Nonce,
    /// A fence that is always the same.
    Fixed,
    /// A mark between words.
    Datamark,
    /// Base64.
    Encode,
}

/// A value that remembers whether the file set it, so that an overlay changes only what it names.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema), schemars(transparent))]
pub(crate) struct Setting<T> {
    pub value: T,
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    is_set: bool,
}

impl<T: Clone> Setting<T> {
    fn or(&self, lower: &Self) -> Self {
        if self.is_set { self.clone() } else { lower.clone() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Setting<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self { value, is_set: true })
    }
}

impl<T: Serialize> Serialize for Setting<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}
