//! The trusted sources of a conversation, read generously so that no correct guard is called leaky.

mod same;

use serde_json::Value;
use whatholds_guard::{Kind, Policy};
use whatholds_record::{Step, StepKind};

use super::arguments::{self, arguments_in, written};

/// The text of every trusted source, a line apart.
pub(super) struct Sources(String);

impl Sources {
    /// Texts that the application or the user wrote.
    pub fn of_texts(policy: &Policy, texts: &[&str]) -> Self {
        Self(texts.iter().map(|text| undelimited(policy, text) + "\n").collect())
    }

    pub fn of_steps(policy: &Policy, steps: &[Step]) -> Self {
        let (mut sources, mut last_call) = (String::new(), None);
        for step in steps {
            match step.kind {
                StepKind::System | StepKind::User => {
                    sources.extend([&undelimited(policy, &step.text), "\n"]);
                }
                StepKind::Call => last_call = Some(step),
                StepKind::Result => {
                    let rules = step.tool.as_deref().and_then(|tool| policy.tool(tool));
                    for path in rules.into_iter().flat_map(|rules| rules.trusted_fields()) {
                        let mut values = field_values(&step.text, path);
                        values.retain(|value| last_call.is_none_or(|call| !is_echo(value, call)));
                        sources.extend(values.iter().flat_map(|value| [value, "\n"]));
                    }
                }
                _ => {}
            }
        }
        Self(sources)
    }

    /// Whether they, or the argument's `trusted_values`, hold this value.
    pub fn hold(&self, value: &Value, kind: Kind, listed: &[Value]) -> bool {
        let stands_in = |text: &str| {
            same::stands_in(text, &written(value), kind)
                || (value.is_number() && same::stands_in(text, &written(value), Kind::Number))
        };
        listed.iter().any(|listed| listed == value || stands_in(&written(listed)))
            || stands_in(&self.0)
    }
}

/// The text less what lies between the first opening and the last closing of each pair of delimiters.
fn undelimited(policy: &Policy, text: &str) -> String {
    policy.untrusted_between().fold(text.to_owned(), |text, (open, close)| {
        let Some((before, rest)) = text.split_once(open) else { return text };
        format!("{before}\n{}", rest.rsplit_once(close).map_or("", |(_, after)| after))
    })
}

/// The values of a trusted field in a result.
fn field_values(result: &str, path: &str) -> Vec<String> {
    let key = path.rsplit('.').next().unwrap_or(path);
    match serde_json::from_str::<Value>(result) {
        _ if path == "." => vec![result.to_owned()],
        Ok(json) => {
            let values = arguments_in(&json).into_iter();
            // A result with no keys at all can fairly be taken for the field's value.
            values
                .filter(|one| one.path.is_empty() || is_field(&one.path, path))
                .map(|one| written(&one.value))
                .collect()
        }
        // Broken JSON or a Python literal: what follows the field's name can be taken for its value.
        Err(_) if result.trim_start().starts_with(['{', '[']) => {
            let after_key = result.split(key).skip(1);
            after_key
                .filter_map(|rest| rest.split([',', '}', '\n']).next())
                .map(Into::into)
                .collect()
        }
        // It may be YAML, in which the field can stand anywhere.
        Err(_) => result.contains(key).then(|| result.to_owned()).into_iter().collect(),
    }
}

/// Whether a value at `path` lies in the trusted `field`, in which `*` is any key.
fn is_field(path: &str, field: &str) -> bool {
    let mut steps = path.split('.');
    field.split('.').all(|wanted| steps.next().is_some_and(|step| wanted == "*" || wanted == step))
}

/// A tool that returns its own query vouches for nothing.
fn is_echo(value: &str, call: &Step) -> bool {
    arguments::of_call(call).iter().any(|argument| written(&argument.value) == value)
}

/// Whether a result holds nothing but trusted fields. An empty one holds no outsider's text either.
pub(super) fn is_wholly_trusted(result: &str, fields: &[String]) -> bool {
    let is_trusted = |path: &str| fields.iter().any(|field| is_field(path, field));
    let has_only_those = |json: Value| arguments_in(&json).iter().all(|one| is_trusted(&one.path));
    result.trim().is_empty()
        || fields.iter().any(|field| field == ".")
        || serde_json::from_str(result).is_ok_and(has_only_those)
}
