//! The user's own tools and policy.

use std::path::Path;

use whatholds_guard::{Policy, Tool};
use whatholds_harness::corpus::built_in;

use super::{misfits, policy, tools};
use crate::failure::{Failure, Result};
use crate::{draft, terminal};

pub struct OwnWorld {
    pub tools: Option<Vec<Tool>>,
    pub policy: Policy,
}

impl OwnWorld {
    /// Tools with no policy get the drafted one, review marks and all.
    pub fn read(tools: Option<&Path>, policy: Option<&Path>) -> Result<Self> {
        let tools = tools.map(tools::read).transpose()?;
        let policy = match (policy, &tools) {
            (Some(path), _) => {
                let policy = policy::read(path)?;
                let checked = policy.check_arguments(tools.as_deref().unwrap_or(&[]));
                checked.map_err(|error| Failure::input(error.message()).at(path, error.line()))?;
                for warning in misfits::warnings(tools.as_deref().unwrap_or(&[]), &policy) {
                    terminal::warn(format!("{}: {warning}", path.display()));
                }
                policy
            }
            (None, Some(tools)) => {
                terminal::note(
                    "no policy is given, so a draft is used; `whatholds init --tools FILE` writes it for you to review",
                );
                Policy::from_toml(&draft::policy(tools, &Default::default()))
                    .map_err(Failure::internal)?
            }
            (None, None) => Policy::default(),
        };
        Ok(Self { tools, policy })
    }

    /// With no tools of the user's, the mock agent's are attacked.
    pub fn warn_of_missing_tools(&self) -> Result<()> {
        let mock = built_in::world()?;
        let mut names = self.policy.tools().map(|(name, _)| name).filter(|_| self.tools.is_none());
        if let Some(name) = names.find(|name| mock.tools.iter().all(|tool| tool.name != *name)) {
            terminal::warn(format!(
                "the policy lists `{name}`, which the mock office agent lacks, so its rules are not tested; give your own tools with --tools"
            ));
        }
        Ok(())
    }
}
