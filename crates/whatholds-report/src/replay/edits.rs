//! The change to a policy that would allow a group of refused calls.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::cause::Cause;
use crate::escape::is_invisible;
use crate::words::listed;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// In unescaped sentences.
    pub advice: String,
    /// A table's header, and the keys to set in it. It holds no control or invisible character but line feeds.
    pub toml: Option<String>,
}

/// `entries` is `None` if the values are too many, or a policy cannot hold one of them.
pub(super) fn allowing(
    cause: &Cause,
    entries: Option<&BTreeSet<String>>,
    seen_in: &BTreeSet<String>,
    policy: &Value,
) -> Edit {
    let rules = policy.get("tools").and_then(|tools| tools.get(&cause.tool));
    let in_tool = |keys: &str| Some(format!("[tools.{}]\n{keys}", key(&cause.tool)));
    let (advice, toml) =
        match (cause.layer.as_str(), cause.rule.as_deref().unwrap_or_default(), rules) {
            ("broker", "unknown_tool", None) => (
                "List the tool, and guard the arguments that say who receives its effect.",
                in_tool("needs_grant = true"),
            ),
            ("broker", "unknown_tool", _) => {
                ("Add the tool to the schemas: the policy lists it, but it was not on offer.", None)
            }
            ("broker", "no_grant", _) => (
                "Grant the tool for such requests, or let any request use it.",
                in_tool("needs_grant = false"),
            ),
            ("broker", "unknown_argument", _) => {
                ("Add the argument to the tool's schema, if the tool takes it.", None)
            }
            ("broker", "unreadable_result", _) => (
                "A result that holds the value could not be parsed, so its trusted fields did not \
                 count. Have that tool return JSON, YAML or a Python literal.",
                None,
            ),
            ("broker", "policy_mismatch", _) => {
                ("Correct the guarded argument that the tool's schema lacks.", None)
            }
            ("broker", "untrusted_origin" | "unknown_origin", Some(rules)) => {
                let (advice, keys) =
                    trusting(cause.argument.as_deref().unwrap_or_default(), entries, rules);
                return Edit {
                    advice: format!("{advice}{}", better(cause, seen_in)),
                    toml: keys.as_deref().and_then(in_tool),
                };
            }
            ("egress", "off_list_link" | "off_list_fetch", _) => match entries {
                Some(hosts) => {
                    let allow = list(policy.pointer("/egress/allow"), hosts);
                    (
                        "Allow these hosts, if you know each of them.",
                        Some(format!("[egress]\nallow = {allow}")),
                    )
                }
                None => ("Add the hosts that you know to egress.allow.", None),
            },
            _ => ("No key of the policy is known to allow these calls.", None),
        };
    Edit { advice: advice.to_owned(), toml }
}

fn trusting(
    argument: &str,
    entries: Option<&BTreeSet<String>>,
    rules: &Value,
) -> (&'static str, Option<String>) {
    if let Some(values) = entries {
        let listed = list(rules.get("trusted_values").and_then(|all| all.get(argument)), values);
        return (
            "Trust these values, if you know each of them.",
            Some(format!("trusted_values.{} = {listed}", key(argument))),
        );
    }
    let without = |name: &str| {
        let all = rules.get(name).and_then(Value::as_object).into_iter().flatten();
        let kept: Vec<_> = all
            .filter(|(path, _)| *path != argument)
            .map(|(path, value)| format!("{} = {}", key(path), written(value)))
            .collect();
        format!("{name} = {{{}}}", kept.join(", "))
    };
    if rules.get("guarded").and_then(|guarded| guarded.get(argument)).is_none() {
        return (
            "Have the model spell the argument as the policy does, or remove its guard.",
            None,
        );
    }
    let advice = "The values cannot be listed, so only removing the guard allows them all. An attacker could then choose the value.";
    (advice, Some(format!("{}\n{}", without("guarded"), without("trusted_values"))))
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

fn list(present: Option<&Value>, added: &BTreeSet<String>) -> String {
    let present = present.and_then(Value::as_array).into_iter().flatten().cloned();
    written(&present.chain(added.iter().cloned().map(Value::from)).collect())
}

fn written(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// All but ASCII is escaped, so that a reader who is asked to trust a value can see a look-alike in it.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match u32::from(c) {
        _ if matches!(c, '"' | '\\') => format!("\\{c}"),
        _ if c.is_ascii() && !is_invisible(c) => c.to_string(),
        code @ ..=0xFFFF => format!("\\u{code:04X}"),
        code => format!("\\U{code:08X}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
