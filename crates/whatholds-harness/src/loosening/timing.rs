//! Compares the rules about a call as a whole: how often, after which reads, and on whose word.

use serde_json::json;
use whatholds_guard::{OnLimit, ToolRules};
use whatholds_record::Loosening;

use super::{loosening, when};

pub(super) fn on_limit(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let denies = |rules: &ToolRules| rules.on_limit() == OnLimit::Deny;
    let had_a_limit = old.limits().next().is_some() || old.max_calls().is_some();
    let change = "a person is asked about a call past a limit, where it was denied";
    when(had_a_limit && denies(old) && !denies(new), "on_limit", change)
}

pub(super) fn max_calls(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    match (old.max_calls(), new.max_calls()) {
        (Some(was), Some(is)) => {
            when(is > was, "max_calls", &format!("it rose from {was} to {is}"))
        }
        (was, _) => when(was.is_some(), "max_calls", "the tool may now run any number of times"),
    }
}

pub(super) fn confirm(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    when(old.confirm() && !new.confirm(), "confirm", "a person is no longer asked about every call")
}

pub(super) fn labels(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let gone = old.labels().iter().filter(|label| !new.labels().contains(label));
    gone.map(|label| loosening("labels", format!("its results are no longer {}", json!(label))))
        .collect()
}

pub(super) fn deny_after(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let was = old.deny_after();
    let change = format!("the tool is no longer denied once {} has been read", json!(was));
    when(!was.is_empty() && !applies_as_soon(new.deny_after(), was), "deny_after", &change)
}

pub(super) fn ask_after(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let was = old.ask_after();
    let is_kept = new.confirm()
        || [new.ask_after(), new.deny_after()].iter().any(|is| applies_as_soon(is, was));
    let change = format!("a person is no longer asked once {} has been read", json!(was));
    when(!was.is_empty() && !is_kept, "ask_after", &change)
}

/// A rule waits for all its labels, so one with fewer is stricter.
fn applies_as_soon(new: &[String], old: &[String]) -> bool {
    !new.is_empty() && new.iter().all(|label| old.contains(label))
}
