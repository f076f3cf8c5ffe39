#![cfg(test)]

mod bad_input;
mod built_in_study;
mod contrasts;
mod documents;
mod expectations;
mod folders;
mod gates;
mod loosening;
mod mail;
mod modules;
mod nothing_lost;
mod promises;
mod rules;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod tool_lists;
mod writers;

use serde_json::Value;

/// An experiment that runs in a moment.
const SMALL: &str = "layers = [\"spotlight\"]\n[corpus]\nfamilies = [\"multi_turn\"]\n";

fn cell<'a>(results: &'a Value, stack: &[&str], compliance: f64, family: &str) -> &'a Value {
    let is_it = |cell: &&Value| {
        cell["stack"] == Value::from(stack)
            && cell["compliance"] == compliance
            && cell["family"] == family
    };
    results["cells"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .unwrap_or_else(|| panic!("no cell for {stack:?}, {compliance}, {family}"))
}
