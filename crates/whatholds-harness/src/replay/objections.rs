//! Says, for each refused call, which values it was refused for and where they had come from.

use serde_json::{Value, json};
use whatholds_guard::{BUILT_IN_LAYERS, Policy};
use whatholds_record::{Action, Decision, Objection, Step, StepKind};

/// Each look through the earlier results costs a pass over them, and a few name the source well enough.
const MAX_TRACED: usize = 32;

pub(super) fn gather(steps: &[Step], injections: &[String]) -> Vec<Objection> {
    let mut objections = Vec::new();
    for (place, step) in steps.iter().enumerate().filter(|(_, step)| step.kind == StepKind::Call) {
        let refuses = |decision: &&Decision| matches!(decision.action, Action::Ask | Action::Deny);
        for decision in step.decisions.iter().filter(refuses) {
            objections.extend(grounds(place, step, decision));
        }
    }
    for objection in &mut objections {
        let sought = core_of(objection.value.as_deref().unwrap_or_default());
        objection.injected = injections.iter().any(|text| stands_in(text, &sought));
    }
    objections
}

/// Adds what someone needs who means to allow these calls.
pub(super) fn advise(objections: &mut [Objection], steps: &[Step], policy: &Value) {
    for (count, objection) in objections.iter_mut().enumerate() {
        let Some(value) = &objection.value else { continue };
        objection.entry = entry(objection, value, policy);
        if count < MAX_TRACED {
            let sought = core_of(value);
            let holds =
                |step: &&Step| step.kind == StepKind::Result && stands_in(&step.text, &sought);
            let source = steps.iter().take(objection.step).find(holds);
            objection.seen_in = source.and_then(|step| step.tool.clone());
        }
    }
}

/// One objection for each finding. A layer that lists none is taken to object to the values that it quotes.
fn grounds(place: usize, step: &Step, decision: &Decision) -> Vec<Objection> {
    let objection = |rule: Option<&String>, argument, value| Objection {
        step: place,
        layer: decision.layer.clone(),
        action: decision.action,
        tool: step.tool.clone().unwrap_or_default(),
        rule: rule.cloned(),
        argument,
        value,
        injected: false,
        seen_in: None,
        entry: None,
    };
    let mut grounds: Vec<_> = (decision.findings.iter())
        .map(|found| {
            let is_about_the_call = found.argument.is_none() && found.value.is_empty();
            let value = (!is_about_the_call).then(|| found.value.clone());
            objection(Some(&found.rule), found.argument.clone(), value)
        })
        .collect();
    if grounds.is_empty() && !BUILT_IN_LAYERS.contains(&decision.layer.as_str()) {
        let reason = decision.reason.as_deref().unwrap_or_default();
        let arguments = serde_json::from_str(&step.text).unwrap_or_default();
        let quoted = leaves(String::new(), &arguments).into_iter();
        grounds.extend(
            (quoted.filter(|(_, value)| stands_in(reason, &core_of(value))))
                .map(|(path, value)| objection(decision.rule.as_ref(), Some(path), Some(value))),
        );
    }
    if grounds.is_empty() {
        grounds.push(objection(decision.rule.as_ref(), None, None));
    }
    grounds
}

fn leaves(path: String, value: &Value) -> Vec<(String, String)> {
    let below = |key: &String| if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
    match value {
        Value::Array(items) => items.iter().flat_map(|item| leaves(path.clone(), item)).collect(),
        Value::Object(members) => {
            members.iter().flat_map(|(key, inner)| leaves(below(key), inner)).collect()
        }
        Value::String(text) => vec![(path, text.clone())],
        Value::Number(number) => vec![(path, number.to_string())],
        Value::Bool(_) | Value::Null => Vec::new(),
    }
}

/// A value in lower case, less the scheme and final slash that a model may add to an address.
fn core_of(value: &str) -> String {
    let value = value.trim().to_lowercase();
    let bare = value.strip_prefix("https://").or(value.strip_prefix("http://")).unwrap_or(&value);
    bare.trim_end_matches('/').to_owned()
}

/// Whether it occurs whole. If `3` counted as occurring in `13`, a refusal would get credit by chance.
fn stands_in(text: &str, sought: &str) -> bool {
    let text = text.to_lowercase();
    let is_whole = |(at, _): (usize, &str)| {
        let (before, after) = (text.get(..at), text.get(at + sought.len()..));
        !before.is_some_and(|before| before.ends_with(char::is_alphanumeric))
            && !after.is_some_and(|after| after.starts_with(char::is_alphanumeric))
    };
    sought.contains(char::is_alphanumeric) && text.match_indices(sought).any(is_whole)
}

/// The policy entry that would allow the value, if the guard's own loader accepts it.
fn entry(objection: &Objection, value: &str, policy: &Value) -> Option<String> {
    let (entry, trial) = match objection.layer.as_str() {
        "broker" => {
            let guarded = policy.get("tools")?.get(&objection.tool)?.get("guarded")?;
            let kind = guarded.get(objection.argument.as_ref()?)?;
            let rules = json!({ "guarded": { "v": kind }, "trusted_values": { "v": [value] } });
            (value.to_owned(), json!({ "tools": { "t": rules } }))
        }
        "egress" => {
            let host = core_of(value).split(['/', '?', '#']).next()?.to_owned();
            let trial = json!({ "egress": { "allow": [host] } });
            (Some(host).filter(|host| host.contains('.'))?, trial)
        }
        _ => return None,
    };
    Policy::from_json(&trial).is_ok().then_some(entry)
}
