//! A policy file.

use std::path::Path;

use whatholds_guard::Policy;

use super::text;
use crate::failure::{Failure, Result};

pub fn read(path: &Path) -> Result<Policy> {
    Policy::from_toml(&text::read(path, text::MAX_SETTINGS_BYTES)?).map_err(|error| {
        Failure::input(error.message())
            .at(path, error.line())
            .or_help("`whatholds schema policy` describes every key")
    })
}
