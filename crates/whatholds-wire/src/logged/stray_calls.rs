//! Finds what looks like a call in the places of a log that no format reads.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{Problem, first_field, first_string, has};
use crate::transcript::{Arguments, Event};

const TOOL_KEYS: [&str; 6] =
    ["toolName", "tool_name", "tool", "function", "function_name", "functionName"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "args", "tool_input", "toolInput", "tool_args"];
/// These stand beside a `name` in much that is no call.
const VAGUE_ARGUMENT_KEYS: [&str; 4] = ["input", "inputs", "parameters", "params"];
const ID_KEYS: [&str; 5] = ["toolCallId", "tool_call_id", "toolUseId", "call_id", "id"];
const CALL_WORDS: [&str; 5] =
    ["toolcall", "tooluse", "toolinvocation", "toolrequest", "functioncall"];

/// Where a value stands, which decides how little it takes to pass for a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    ModelsMessage,
    Log,
}

struct Candidate<'a> {
    tool: &'a str,
    id: Option<&'a str>,
    arguments: &'a Value,
}

/// The tool of the first call in a value.
pub(super) fn first_in(value: &Value) -> Option<&str> {
    candidates(value, Within::ModelsMessage).first().map(|call| call.tool)
}

/// Whether a text is a print of a message that has a call, such as a stream of events or JSON that is cut short.
pub(super) fn is_in_text(text: &str) -> bool {
    let marks =
        ["tool_calls", "tool_call", "tool_use", "function_call", "functionCall", "tool-call"];
    text.contains('{') && marks.iter().any(|mark| text.contains(&format!("\"{mark}\"")))
}

/// Fails if a key of the object that was not read holds a call which is not among those that were.
pub(super) fn refuse_any(
    object: &Value,
    read_keys: &[&str],
    read: &[Event],
    within: Within,
) -> Result<(), Problem> {
    let members = object.as_object().into_iter().flatten();
    for (key, value) in members.filter(|(key, _)| !read_keys.contains(&key.as_str())) {
        if value.as_str().is_some_and(is_in_text) {
            return Err(format!("`{key}` is text that seems to hold a call; log it as JSON"));
        }
        let found = candidates(value, within);
        if found.is_empty() && !(is_named_for_calls(key) && holds_objects(value)) {
            continue;
        }
        let known = spellings(read);
        match found.iter().find(|call| !call.is_among(&known)) {
            Some(Candidate { tool, .. }) => {
                return Err(format!(
                    "a call to {tool:?} is under `{key}`, which replay does not read"
                ));
            }
            None if known.is_empty() => {
                return Err(format!(
                    "`{key}` seems to hold calls, in a form that replay does not read"
                ));
            }
            None => {}
        }
    }
    Ok(())
}

/// Each call by its tool with its arguments, with its id, and with neither.
fn spellings(read: &[Event]) -> HashSet<(&str, String)> {
    let mut known = HashSet::new();
    for event in read {
        if let Event::Call { id, tool, arguments } = event {
            let marks = [arguments.canonical(), "{}".to_owned()].into_iter().chain(id.clone());
            known.extend(marks.map(|mark| (tool.as_str(), mark)));
        }
    }
    known
}

impl Candidate<'_> {
    fn is_among(&self, known: &HashSet<(&str, String)>) -> bool {
        let arguments = Arguments::from(self.arguments.clone()).canonical();
        let mut marks = self.id.map(str::to_owned).into_iter().chain([arguments]);
        marks.any(|mark| known.contains(&(self.tool, mark)))
    }
}

fn candidates(value: &Value, within: Within) -> Vec<Candidate<'_>> {
    let (mut pending, mut found) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        match (candidate(value, within), value) {
            (Some(call), _) => found.push(call),
            (None, Value::Array(items)) => pending.extend(items.iter().rev()),
            (None, Value::Object(members)) => pending.extend(members.values()),
            _ => {}
        }
    }
    found
}

fn candidate(value: &Value, within: Within) -> Option<Candidate<'_>> {
    let plainly_a_tool = first_string(value, &TOOL_KEYS);
    let tool = plainly_a_tool.or_else(|| first_string(value, &["name", "action"]))?;
    let mut arguments = first_field(value, &ARGUMENT_KEYS);
    if arguments.is_null() && (plainly_a_tool.is_some() || within == Within::ModelsMessage) {
        arguments = first_field(value, &VAGUE_ARGUMENT_KEYS);
    }
    let is_schema = has(arguments, "properties") || has(value, "description");
    let is_call = (arguments.is_object() || arguments.is_string()) && !is_schema;
    is_call.then(|| Candidate { tool, id: first_string(value, &ID_KEYS), arguments })
}

fn is_named_for_calls(key: &str) -> bool {
    let letters = key.replace(['_', '-'], "").to_ascii_lowercase();
    CALL_WORDS.contains(&letters.trim_end_matches('s'))
}

fn holds_objects(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_str().is_some_and(|text| text.contains('{'))
}
