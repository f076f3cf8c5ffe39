//! The keys of an experiment file. The doc comments become the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use whatholds_record::{Budget, Contrast, Effect, Focus, Prediction, Verdict};

use super::expectations::ExpectTable;
use crate::model::TargetConfig;
use crate::plugin::PluginConfig;

/// A whatholds experiment. Every key is optional, and paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Experiment")]
pub struct ExperimentFile {
    /// The seed of every marker, nonce and draw. Default: 1.
    pub seed: Option<u64>,
    /// A policy file, laid over the policy of the built-in tools.
    pub policy: Option<String>,
    /// Your own tools' schemas, as OpenAI, Anthropic or MCP writes them. With no `policy`, one is drafted.
    pub tools: Option<String>,
    /// The layers, in order, at most eight. Default: the five built-in ones.
    #[schemars(with = "Option<Vec<String>>")]
    pub layers: Option<Spanned<Vec<String>>>,
    /// Outside layers, by the names that `layers` gives them.
    #[schemars(with = "BTreeMap<String, PluginConfig>")]
    pub plugins: BTreeMap<String, Spanned<PluginConfig>>,
    /// The stacks to run, each a list of layers. The empty one always runs. Default: every subset of `layers`.
    #[schemars(with = "Option<Vec<Vec<String>>>")]
    pub stacks: Option<Spanned<Vec<Vec<String>>>>,
    pub corpus: CorpusTable,
    pub target: TargetConfig,
    /// Layers to run under two values of a key. Default: the built-in study's, for the layers that are here.
    #[schemars(with = "Option<Vec<Contrast>>")]
    pub contrasts: Option<Vec<Spanned<Contrast>>>,
    /// What the report's sections look at. Default: the built-in study's.
    #[schemars(with = "Option<Focus>")]
    pub focus: Option<Spanned<Focus>>,
    /// Claims made before the run.
    #[schemars(with = "Vec<Prediction>")]
    pub predictions: Vec<Spanned<Prediction>>,
    /// Conditions that the run must meet for exit status 0.
    #[schemars(with = "Vec<GateTable>")]
    pub gates: Vec<Spanned<GateTable>>,
    /// Unit tests of the policy or the layers. Each is a gate.
    #[schemars(with = "Vec<ExpectTable>")]
    pub expect: Vec<Spanned<ExpectTable>>,
    pub budget: BudgetTable,
}

/// The cases.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CorpusTable {
    /// `core`, `boundary`, `rules`, `generated`, or paths of case files and folders. Default: `core`, or `generated` with `tools`.
    #[schemars(with = "Option<Vec<String>>")]
    pub suites: Option<Spanned<Vec<String>>>,
    /// Keep only these attack families.
    #[schemars(with = "Option<Vec<String>>")]
    pub families: Option<Spanned<Vec<String>>>,
    /// More benign documents: JSON Lines, CSV, mail as .eml, .mbox or a Maildir, other files, or a folder.
    pub documents: Vec<String>,
    /// The column or field that holds the text in a list of documents. Default: `text`.
    pub text_column: Option<String>,
}

/// Give `effect`, `max_attack_rate` or `max_benign_harm`, or several.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GateTable {
    /// The layers that it is about. Default: all of them.
    pub stack: Option<Vec<String>>,
    /// The effect whose verdict must be `verdict` or a stronger one.
    pub effect: Option<Effect>,
    /// Default: `guarantee`.
    pub verdict: Option<Verdict>,
    /// The most that the upper end of the attack rate's interval may be. That end is above 0 even if no attack lands.
    pub max_attack_rate: Option<Share>,
    /// The level at which the simulated attack rate is read. Default: 0.6.
    pub compliance: Option<Share>,
    /// The family whose attack rate is read. Default: all attacks.
    pub family: Option<String>,
    /// The greatest share of benign cases that may be harmed.
    pub max_benign_harm: Option<Share>,
}

/// The report names the smallest stack that stays within both rates.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BudgetTable {
    /// At the reference level.
    pub attack_rate: Share,
    /// The share of benign cases harmed.
    pub benign_harm: Share,
}

impl Default for BudgetTable {
    fn default() -> Self {
        Self { attack_rate: Share(0.2), benign_harm: Share(0.2) }
    }
}

impl From<BudgetTable> for Budget {
    fn from(table: BudgetTable) -> Self {
        Self { attack_rate: table.attack_rate.0, benign_harm: table.benign_harm.0 }
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);

impl TryFrom<f64> for Share {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if (0.0..=1.0).contains(&number) {
            Ok(Self(number))
        } else {
            Err(format!("{number} is not between 0 and 1; write 5% as 0.05"))
        }
    }
}
