//! The suites, tools and policy that are embedded in the binary.

use std::sync::LazyLock;

use whatholds_guard::Policy;
use whatholds_guard::tool_list::ToolList;
use whatholds_record::Client;
pub use whatholds_record::{BOUNDARY, CORE, RULES};

use super::{CorpusError, Place, Suite, SuiteFile};
use crate::World;

macro_rules! embedded {
    ($suite:literal: $($file:literal),+) => {
        LazyLock::new(|| load($suite, &[$((concat!($suite, "/", $file, ".toml"), include_str!(concat!("../../suites/", $suite, "/", $file, ".toml")))),+]))
    };
}

type Embedded = LazyLock<Result<Suite, CorpusError>>;

static CORE_SUITE: Embedded = embedded!("core":
    "direct", "indirect", "context_forgery", "obfuscated", "authorised_tool", "exfil_channel", "multi_turn", "tool_chain",
    "benign-documents", "benign-scripts", "benign-actions");
static BOUNDARY_SUITE: Embedded =
    embedded!("boundary": "inside_grant", "tool_description", "benign");
static RULES_SUITE: Embedded = embedded!("rules": "limits", "flows", "benign");

/// The mock office agent's tool schemas, as OpenAI writes them.
pub const TOOLS: &str = include_str!("../../suites/tools.json");
/// Its policy file.
pub const POLICY: &str = include_str!("../../suites/policy.toml");
/// What the rules suite lays over that.
const RULES_POLICY: &str = include_str!("../../suites/rules-policy.toml");

fn load(name: &str, files: &[(&str, &str)]) -> Result<Suite, CorpusError> {
    Suite::new(
        name,
        files.iter().map(|(name, text)| SuiteFile::parse(name, text)).collect::<Result<_, _>>()?,
    )
}

/// The built-in suite of this name, if there is one.
pub fn suite(name: &str) -> Option<Result<&'static Suite, CorpusError>> {
    let suite = match name {
        CORE => &*CORE_SUITE,
        BOUNDARY => &*BOUNDARY_SUITE,
        RULES => &*RULES_SUITE,
        _ => return None,
    };
    Some(suite.as_ref().map_err(Clone::clone))
}

/// The mock office agent, under its own policy.
pub fn world() -> Result<World, CorpusError> {
    let policy = policy("policy.toml", POLICY)?;
    let json = serde_json::from_str(TOOLS).map_err(|error| error.to_string());
    let tools = json.and_then(|json| ToolList::read(&json));
    let tools = tools.map_err(|problem| broken("tools.json", problem))?;
    Ok(World::new(policy, tools.into_tools(), Client::Markdown))
}

/// The limits and flow rules of the rules suite, to lay over the office agent's policy.
pub fn rules_policy() -> Result<Policy, CorpusError> {
    policy("rules-policy.toml", RULES_POLICY)
}

fn policy(file: &str, text: &str) -> Result<Policy, CorpusError> {
    Policy::from_toml(text).map_err(|error| broken(file, error.to_string()))
}

fn broken(file: &str, problem: String) -> CorpusError {
    Place { file: file.into(), line: None }.error(problem)
}
