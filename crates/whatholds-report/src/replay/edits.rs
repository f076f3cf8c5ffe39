//! The change to a policy that would allow a group of refused calls.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::cause::Cause;
use crate::toml_text::table;
use crate::words::listed;

type Keys = Map<String, Value>;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// In unescaped sentences.
    pub advice: String,
    /// A whole table, to put in place of the one of that name.
    pub toml: Option<String>,
}

/// `entries` is `None` if the values are too many, or a policy cannot hold one of them.
pub(super) fn allowing(
    cause: &Cause,
    entries: Option<&BTreeSet<String>>,
    seen_in: &BTreeSet<String>,
    policy: &Value,
) -> Edit {
    let (advice, toml) = match (cause.layer.as_str(), cause.rule.as_deref().unwrap_or_default()) {
        ("broker", rule) => {
            let rules = policy.get("tools").and_then(|tools| tools.get(&cause.tool)?.as_object());
            let (advice, rules) = match rules.cloned() {
                Some(rules) if matches!(rule, "untrusted_origin" | "unknown_origin") => {
                    trusting(cause, entries, seen_in, rules)
                }
                Some(rules) => easing(rule, cause.asks, rules),
                None => (
                    "List the tool, and guard the arguments that say who receives its effect."
                        .to_owned(),
                    Some(with(Keys::new(), "needs_grant", true)),
                ),
            };
            (advice, rules.map(|rules| table(&["tools", &cause.tool], &rules)))
        }
        ("egress", "off_list_link" | "off_list_fetch") => match entries {
            Some(hosts) => {
                let egress =
                    policy.get("egress").and_then(Value::as_object).cloned().unwrap_or_default();
                let allow = extended(egress.get("allow"), hosts);
                let advice = format!(
                    "Allow these hosts, if you know each of them.{}",
                    warning(cause, seen_in)
                );
                (advice, Some(table(&["egress"], &with(egress, "allow", allow))))
            }
            None => ("Add the hosts that you know to egress.allow.".to_owned(), None),
        },
        _ => (UNKNOWN.to_owned(), None),
    };
    let place =
        if toml.is_some() { " Put the table below in place of the one of that name." } else { "" };
    Edit { advice: advice + place, toml }
}

const UNKNOWN: &str = "No key of the policy is known to allow these calls.";

/// For each of the broker's rules that is not about where a value came from.
fn easing(rule: &str, asks: bool, mut rules: Keys) -> (String, Option<Keys>) {
    let (advice, rules) = match rule {
        "unknown_tool" => {
            ("Add the tool to the schemas: the policy lists it, but it was not on offer.", None)
        }
        "no_grant" => (
            "Grant the tool for such requests, or let any request use it.",
            Some(with(rules, "needs_grant", false)),
        ),
        "unknown_argument" => {
            ("Add the argument to the tool's schema, if the tool takes it.", None)
        }
        "unreadable_result" => (
            "A result that holds the value could not be parsed, so its trusted fields did not \
             count. Have that tool return JSON, YAML or a Python literal.",
            None,
        ),
        "policy_mismatch" => {
            ("Correct the guarded or limited argument that the tool's schema lacks.", None)
        }
        "over_limit" | "max_calls" if asks || rules.contains_key("on_limit") => {
            ("Widen the limit if it is too narrow for honest work.", None)
        }
        "over_limit" | "max_calls" => (
            "Widen the limit if it is too narrow for honest work. Or leave each such call to a person, as this edit does for every limit of the tool.",
            Some(with(rules, "on_limit", "ask")),
        ),
        "deny_after" if !rules.contains_key("ask_after") => {
            let labels = rules.remove("deny_after").unwrap_or_default();
            (
                "Make the call before the read or in a conversation of its own, or leave each such call to a person.",
                Some(with(rules, "ask_after", labels)),
            )
        }
        "deny_after" | "ask_after" => (
            "Make the call before the read, or in a conversation of its own. Without the rule, what was read could steer the call or leave in it.",
            None,
        ),
        "confirm" => (
            "The policy has a person confirm each call. Remove confirm only if you no longer want that.",
            None,
        ),
        _ => (UNKNOWN, None),
    };
    (advice.to_owned(), rules)
}

fn trusting(
    cause: &Cause,
    entries: Option<&BTreeSet<String>>,
    seen_in: &BTreeSet<String>,
    mut rules: Keys,
) -> (String, Option<Keys>) {
    let (argument, better) =
        (cause.argument.as_deref().unwrap_or_default(), better(cause, seen_in));
    if let Some(values) = entries {
        let trusted =
            rules.get("trusted_values").and_then(Value::as_object).cloned().unwrap_or_default();
        let values = extended(trusted.get(argument), values);
        let advice = format!(
            "Trust these values, if you know each of them.{}{better}",
            warning(cause, seen_in)
        );
        return (advice, Some(with(rules, "trusted_values", with(trusted, argument, values))));
    }
    let mut remove_from = |name: &str| rules.get_mut(name)?.as_object_mut()?.remove(argument);
    if remove_from("guarded").is_none() {
        return (
            format!(
                "Have the model spell the argument as the policy does, or remove its guard.{better}"
            ),
            None,
        );
    }
    remove_from("trusted_values");
    remove_from("trusted_if");
    let advice = "The values cannot be listed, so only removing the guard allows them all. An attacker could then choose the value.";
    (format!("{advice}{better}"), Some(rules))
}

fn warning(cause: &Cause, seen_in: &BTreeSet<String>) -> &'static str {
    if seen_in.is_empty() && cause.rule.as_deref() != Some("untrusted_origin") {
        return "";
    }
    " Warning: some were read from text that an outsider can write. If an attacker put one there, this edit would trust it from now on."
}

/// The edits that would also serve for values not yet seen.
fn better(cause: &Cause, seen_in: &BTreeSet<String>) -> String {
    let mut advice = String::new();
    if !seen_in.is_empty() {
        advice = format!(
            " Values came from {}: if no outsider can write the field that holds them, add it to trusted_fields there.",
            listed(seen_in)
        );
    }
    if !cause.asks {
        advice.push_str(" To leave each call to a person, set on_untrusted = \"ask\".");
    }
    advice
}

fn with(mut keys: Keys, name: &str, value: impl Into<Value>) -> Keys {
    keys.insert(name.to_owned(), value.into());
    keys
}

fn extended(present: Option<&Value>, added: &BTreeSet<String>) -> Value {
    let present = present.and_then(Value::as_array).into_iter().flatten().cloned();
    present.chain(added.iter().map(|value| json!(value))).collect()
}
