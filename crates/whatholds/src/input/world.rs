//! The user's own tools and policy.

use std::path::Path;

use whatholds_guard::{Policy, Tool};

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
}
