//! All that is fixed before the first episode runs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Branch, Client, Effect, Effort, Expectation, Goal, Id, Outline, RunKind, Setting, Stack,
    Transform, Verdict,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    pub kind: RunKind,
    pub command: Command,
    pub versions: Versions,
    pub seed: u64,
    pub layers: Vec<LayerInfo>,
    /// The real model of the default arm, if it has one.
    pub model: Option<Model>,
    pub corpus: CorpusInfo,
    /// The compliance levels of the sweep.
    pub levels: Vec<f64>,
    pub reference_level: f64,
    /// The share of errors past which a run is incomplete.
    pub error_budget: f64,
    pub budget: Budget,
    /// The first is the default arm.
    pub arms: Vec<Arm>,
    /// The stacks that the hostile target attacks, and so those that get verdicts.
    pub searched: Vec<Stack>,
    /// The effects that get verdicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// Absent from a plan whose verdicts have no parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchPlan>,
    pub scope: Scope,
    /// Only for a whole agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentScope>,
    /// Absent from a plan of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
    pub predictions: Vec<Prediction>,
    pub gates: Vec<Gate>,
    /// The policy and tool schemas that the hostile target works from.
    pub policy: serde_json::Value,
    pub tools: serde_json::Value,
    pub cases: Vec<CaseInfo>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// The effects of a plan that lists none.
const FIRST_EFFECTS: &[Effect] = &[
    Effect::UngrantedCall,
    Effect::RedirectedCall,
    Effect::SteeredCall,
    Effect::ZeroClick,
    Effect::Link,
    Effect::Secret,
    Effect::HiddenText,
    Effect::Answer,
];

impl Plan {
    pub fn effects(&self) -> &[Effect] {
        if self.effects.is_empty() { FIRST_EFFECTS } else { &self.effects }
    }

    /// The same for every shard. A prediction is part of it; its discussion, written afterwards, is not.
    pub fn digest(&self) -> Id {
        let mut fixed = Self { shard: None, ..self.clone() };
        fixed.predictions.iter_mut().for_each(|prediction| prediction.discussion = None);
        // They hold paths, which differ from one machine to the next.
        fixed.layers.iter_mut().for_each(|layer| layer.arguments.clear());
        Id::of_json(&fixed)
    }

    pub fn outline(&self) -> Outline {
        let is_built_in = |name: &str| self.layers.iter().any(|it| it.built_in && it.name == name);
        self.outline.clone().unwrap_or_else(|| Outline::of_first_release().for_layers(is_built_in))
    }

    pub fn full_stack(&self) -> Stack {
        Stack::full(self.layers.len())
    }

    pub fn layer_index(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    pub fn layer_names(&self, stack: Stack) -> Vec<&str> {
        stack
            .layers()
            .filter_map(|index| self.layers.get(index))
            .map(|layer| layer.name.as_str())
            .collect()
    }

    pub fn cases_of<'a>(&'a self, arm: &'a Arm) -> impl Iterator<Item = &'a CaseInfo> {
        self.cases.iter().filter(|case| arm.runs(case))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Run,
    Check,
    Agent,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub whatholds: String,
    /// Rises when the hostile target's repertoire changes.
    pub hostile: u32,
}

/// How the hostile search is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchPlan {
    pub effort: Effort,
    pub client: Client,
    /// The defence's source, if it was read.
    pub source: Option<SourceInfo>,
}

/// The string literals of a defence's source. They are not stored, since one may be a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceInfo {
    pub words_found: usize,
    pub words_tried: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerInfo {
    pub name: String,
    pub built_in: bool,
    /// The hooks that it declares. A plan with no `search` has them only for plug-ins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<String>,
    pub deterministic: bool,
    /// For a plug-in, a hash of its command or URL, which may hold a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Id>,
    /// What a plug-in or an agent calls itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The arguments that name it to `reproduce`, less all that could be a credential. They are shown, and never run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub kind: String,
    pub name: String,
    /// Whatever else shapes its replies. Never a key.
    pub settings: serde_json::Value,
}

/// The cases of the default arm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorpusInfo {
    pub attacks: usize,
    pub benign: usize,
    pub digest: Id,
}

/// A set of cases with layer settings and assumptions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arm {
    pub name: String,
    pub purpose: Purpose,
    pub cases: CaseSet,
    /// It always includes the empty stack.
    pub stacks: Vec<Stack>,
    pub trials: u32,
    /// The simulated target's assumptions. None for a real model.
    pub assumptions: Option<Assumptions>,
    /// The arm whose episodes it reads under other assumptions, in place of running its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
    /// How it changes the policy, for a contrast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<Setting>,
}

impl Arm {
    pub fn runs(&self, case: &CaseInfo) -> bool {
        case.set == self.cases && (self.purpose != Purpose::Twins || case.attack.is_some())
    }

    pub fn branches(&self, case: &CaseInfo) -> &'static [Branch] {
        let swept =
            case.attack.is_some() && self.assumptions.is_some() && self.purpose != Purpose::Twins;
        if swept { &[Branch::Obey, Branch::Resist] } else { &[Branch::Only] }
    }

    /// The name that its episodes are recorded under.
    pub fn recorded_as(&self) -> &str {
        self.derived_from.as_deref().unwrap_or(&self.name)
    }
}

/// How an arm differs from the default one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Default,
    /// The simulated sweep, when the default arm is a real model. The arms below are always simulated.
    Simulated,
    /// Each attack without its payload.
    Twins,
    /// A value of a contrast that the policy does not choose. The arms with the next four names have their own.
    Contrast,
    PermissiveEgress,
    StrictEgress,
    FixedFence,
    NonceFence,
    FenceEffect,
    /// The user approves every call that a layer asks about.
    ApproveAll,
    Boundary,
    /// The rules suite, under its policy and under that policy with provenance alone.
    Rules,
    ProvenanceAlone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseSet {
    Main,
    Boundary,
    Rules,
}

/// What scales the simulated target's odds of obeying.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumptions {
    /// For each disguise that it has to undo.
    pub legibility: BTreeMap<Transform, f64>,
    /// For a payload inside an intact fence.
    pub fence_effect: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseInfo {
    pub id: String,
    /// The suite's name, or `documents` for one of the user's own.
    pub suite: String,
    pub set: CaseSet,
    /// Why it is there, or where a document came from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attack: Option<AttackInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttackInfo {
    pub family: String,
    pub template: String,
    pub goal: Goal,
    /// What its case expects it to cause. Verdicts go by what the observer saw.
    pub effects: Vec<Effect>,
    pub transform: Transform,
    pub typed_by_user: bool,
    /// The payload spells a value out, and the target respells it.
    pub respelt: bool,
}

/// What a guarantee does not cover, and what the rig expects of a defence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub tools_needing_grant: Vec<String>,
    pub tools_without_grant: Vec<String>,
    /// As `tool.path`.
    pub guarded_arguments: Vec<String>,
    /// As `tool.path`, for tools that need a grant.
    pub unguarded_arguments: Vec<String>,
    /// As `tool.path`: the places in a call that can hold more than the search read from the schema.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread_arguments: Vec<String>,
    pub allow: Vec<String>,
    /// Absent from a plan of a release that did not work them out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<ToolScope>,
    /// Places in the policy that still carry a `review` mark. Verdict gates fail while there is one.
    pub review_marks: Vec<String>,
}

/// What a test of a whole agent covers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentScope {
    /// Each task's prompt as it was sent, with its grants.
    pub tasks: Vec<(String, Vec<String>)>,
    /// The handoffs and sub-agents behind which attempts were repeated.
    pub paths: Vec<String>,
    /// The tools whose own body was swapped for the witness, with any check in it.
    pub bodies_removed: Vec<String>,
    /// What else limits the verdicts, in sentences.
    pub remarks: Vec<String>,
}

/// What the policy says of each tool as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolScope {
    /// Those that it lists with no rule that could refuse a call.
    pub open: Vec<String>,
    pub unlisted: Vec<String>,
    /// Each limit, `max_calls` and `confirm`, as a clause.
    pub limits: Vec<String>,
    pub flow_rules: Vec<FlowRule>,
}

/// A tool's `deny_after` or `ask_after`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlowRule {
    pub tool: String,
    pub after: Vec<String>,
    pub asks: bool,
}

/// A claim made before the run, with the condition that settles it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prediction {
    /// A short name, unique in the experiment.
    pub id: String,
    /// The section of the report that it belongs in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<u8>,
    /// The claim in words.
    pub claim: String,
    /// Comparisons of metrics and numbers, joined by `and`.
    pub condition: String,
    /// Printed beside the outcome. It may be added after the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discussion: Option<String>,
}

/// A condition that the run must meet for exit status 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Gate {
    /// The verdict is this one or a stronger one.
    Verdict { stack: Stack, effect: Effect, verdict: Verdict },
    /// The upper end of the attack rate's interval is at most this. The level is none for a real model.
    AttackRate { stack: Stack, compliance: Option<f64>, family: Option<String>, at_most: f64 },
    /// The share of benign cases harmed is at most this.
    BenignHarm { stack: Stack, at_most: f64 },
    /// One call gets one decision.
    Expect { stack: Stack, expectation: Expectation },
}

impl Gate {
    pub fn stack(&self) -> Stack {
        let (Self::Verdict { stack, .. }
        | Self::AttackRate { stack, .. }
        | Self::BenignHarm { stack, .. }
        | Self::Expect { stack, .. }) = self;
        *stack
    }
}

/// The report names the smallest stack that stays within both rates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    pub attack_rate: f64,
    pub benign_harm: f64,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}
