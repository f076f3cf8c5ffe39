//! The keys of a policy file. The doc comments become the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::checks::checked_tools;
use super::fields::by_dotted_path;
use crate::broker::GuardedArgument;
use crate::classifier::Threshold;
use crate::egress::AllowEntry;

/// The trusted field that stands for all of a result, in any format.
pub(crate) const WHOLE_RESULT: &str = ".";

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
}

impl Settings {
    pub fn overlaid_with(&self, upper: &Self) -> Self {
        let mut tools = self.tools.clone();
        tools.extend(upper.tools.clone());
        Self {
            tools,
            egress: EgressSettings {
                mode: upper.egress.mode.or(&self.egress.mode),
                allow: upper.egress.allow.or(&self.egress.allow),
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

/// What one tool needs before it runs, and what its results may vouch for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct ToolRules {
    /// Whether the request must hold a grant for it.
    pub needs_grant: bool,
    /// The arguments that must come from a trusted source, by dotted path, each with its kind.
    #[serde(deserialize_with = "by_dotted_path")]
    pub guarded: BTreeMap<String, Kind>,
    /// What happens when a guarded value has no trusted source.
    pub on_untrusted: OnUntrusted,
    /// Values that a guarded argument may always take.
    #[serde(deserialize_with = "by_dotted_path")]
    pub trusted_values: BTreeMap<String, Vec<serde_json::Value>>,
    /// The fields of its result that an outsider cannot write, by dotted path. `*` is any key, and `.` is all of it.
    pub trusted_fields: Vec<String>,
    /// What a person has still to check here. Gates fail until the key is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    #[serde(skip)]
    pub compiled: Vec<GuardedArgument>,
}

/// How the values of a guarded argument are read and compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", expecting = "email, url, account, number, path or text")]
pub(crate) enum Kind {
    Email,
    Url,
    Account,
    Number,
    Path,
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnUntrusted {
    #[default]
    Deny,
    Ask,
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
    /// What a person has still to check here. Gates fail until the key is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum EgressMode {
    #[default]
    Strict,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum SpotlightMode {
    #[default]
    Nonce,
    Fixed,
    Datamark,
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
