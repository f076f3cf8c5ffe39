//! The suites, tools and policy that are embedded in the binary.

use std::sync::LazyLock;

use whatholds_guard::Policy;
use whatholds_guard::tool_list::ToolList;
use whatholds_record::Client;
pub use whatholds_record::{BOUNDARY, CORE};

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

/// The mock office agent's tool schemas, as OpenAI writes them.
pub const TOOLS: &str = include_str!("../../suites/tools.json");
/// Its policy file.
pub const POLICY: &str = include_str!("../../suites/policy.toml");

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
        _ => return None,
    };
    Some(suite.as_ref().map_err(Clone::clone))
}

/// The mock office agent, under its own policy.
pub fn world() -> Result<World, CorpusError> {
    let broken =
        |file: &str, problem: String| Place { file: file.into(), line: None }.error(problem);
    let policy =
        Policy::from_toml(POLICY).map_err(|error| broken("policy.toml", error.to_string()))?;
    let json = serde_json::from_str(TOOLS).map_err(|error| error.to_string());
    let tools = json.and_then(|json| ToolList::read(&json));
    let tools = tools.map_err(|problem| broken("tools.json", problem))?;
    Ok(World::new(policy, tools.into_tools(), Client::Markdown))
}
