//! Rules that name something else, which must exist: a label, a guard or an argument.

use std::collections::BTreeSet;

use super::settings::Settings;
use super::tool_rules::{ToolRules, UNTRUSTED};
use crate::kinds::Kind;
use crate::request::Tool;
use crate::schema::Shape;

/// A rule that would not do what it seems to.
pub(super) struct Broken<'a> {
    pub tool: &'a str,
    pub key: String,
    pub why: String,
}

/// Each label that some read can give.
pub(super) fn given_labels(settings: &Settings) -> BTreeSet<&str> {
    let own = settings.tools.values().flat_map(|rules| &rules.labels);
    own.map(String::as_str).chain([UNTRUSTED]).collect()
}

pub(super) fn within_policy(settings: &Settings) -> Option<Broken<'_>> {
    let given = given_labels(settings);
    settings.tools.iter().find_map(|(tool, rules)| {
        let (key, why) = unknown_label(rules, &given).or_else(|| unguarded_waiver(rules))?;
        Some(Broken { tool, key, why })
    })
}

fn unknown_label(rules: &ToolRules, given: &BTreeSet<&str>) -> Option<(String, String)> {
    let flows = [("deny_after", &rules.deny_after), ("ask_after", &rules.ask_after)];
    flows.into_iter().find_map(|(key, labels)| {
        let label = labels.iter().find(|label| !given.contains(label.as_str()))?;
        let known = given.iter().map(|known| format!("`{known}`")).collect::<Vec<_>>().join(", ");
        let why = format!(
            "no tool has the label `{label}`, so this rule would never apply; add it to the `labels` of a tool, or use one of {known}"
        );
        Some((key.to_owned(), why))
    })
}

fn unguarded_waiver(rules: &ToolRules) -> Option<(String, String)> {
    let path = rules.trusted_if.keys().find(|path| !rules.guarded.contains_key(*path))?;
    let why = format!(
        "`{path}` is not guarded, so any value would pass; add it to `guarded`, or write this under `limits` if every value must meet it"
    );
    Some((format!("trusted_if.{path}"), why))
}

pub(super) fn against_schemas<'a>(settings: &Settings, tools: &'a [Tool]) -> Option<Broken<'a>> {
    tools.iter().find_map(|tool| {
        let rules = settings.tools.get(&tool.name)?;
        let links = rules.guarded.iter().filter(|(_, kind)| **kind == Kind::Links);
        let mut named = (rules.limits.keys().map(|path| ("limits", path)))
            .chain(rules.trusted_if.keys().map(|path| ("trusted_if", path)))
            .chain(links.map(|(path, _)| ("guarded", path)))
            .peekable();
        named.peek()?;
        let shape = Shape::of(Some(&tool.parameters));
        let (table, path) = named.find(|(_, path)| !shape.admits(path))?;
        let known = shape.names().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        let why = format!("the tool has no argument `{path}`; its arguments are {known}");
        Some(Broken { tool: &tool.name, key: format!("{table}.{path}"), why })
    })
}
