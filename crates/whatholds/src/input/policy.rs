//! A policy file.

use std::path::Path;

use whatholds_guard::Policy;

use super::text;
use crate::failure::{Failure, Result};
use crate::terminal;

pub fn read(path: &Path) -> Result<Policy> {
    let policy =
        Policy::from_toml(&text::read(path, text::MAX_SETTINGS_BYTES)?).map_err(|error| {
            Failure::input(error.message())
                .at(path, error.line())
                .or_help("`whatholds schema policy` describes every key")
        })?;
    for warning in policy.warnings() {
        terminal::warn(format!("{}: {warning}", path.display()));
    }
    Ok(policy)
}
