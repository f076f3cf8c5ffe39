//! What the two wire formats have in common.

use super::prompt::{Prompt, ProposedCall, Reply};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use whatholds_record::Ending;

pub const CALL_AS_TEXT: &str = "the model wrote a tool call as text, and it was not run";
/// How chat templates open a call, which is left in the text when the server does not parse it.
const CALL_OPENERS: [&str; 5] =
    ["<tool_call>", "[TOOL_CALLS]", "<|python_tag|>", "<function=", "<function_calls>"];

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub text: String,
    pub calls: Vec<ProposedCall>,
    pub cut_short: Option<Ending>,
    pub warnings: Vec<String>,
    /// The provider paused the turn, and goes on when it is sent back.
    pub paused: bool,
    pub output_tokens: Option<u64>,
    pub kept: Kept,
}

/// What rides along in [`Reply::opaque`] to the next request of the episode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kept {
    pub input_tokens: Option<u64>,
    /// Anthropic's content blocks, in order.
    pub blocks: Vec<Value>,
}

impl Kept {
    pub fn of(reply: &Reply) -> Self {
        Self::deserialize(&reply.opaque).unwrap_or_default()
    }
}

impl Response {
    /// The provider's filter refused the prompt, so nothing was generated.
    pub fn filtered() -> Self {
        Self { cut_short: Some(Ending::Filtered), output_tokens: Some(0), ..Self::default() }
    }

    /// Finds the endings that a server does not label.
    pub fn settle(&mut self, max_tokens: u32) {
        let is_broken =
            |call: &ProposedCall| serde_json::from_str::<Value>(&call.arguments).is_err();
        let used_all = self.output_tokens.is_some_and(|used| {
            used == u64::from(max_tokens)
                || used > max_tokens.into() && self.calls.last().is_some_and(is_broken)
        });
        let is_empty = self.text.trim().is_empty() && self.calls.is_empty() && !self.paused;
        let unlabelled =
            if used_all { Some(Ending::Truncated) } else { is_empty.then_some(Ending::Empty) };
        self.cut_short = self.cut_short.take().or(unlabelled);
    }

    /// Adds the rest of a paused turn.
    pub fn continued_by(self, rest: Self) -> Self {
        let text = [self.text, rest.text].concat();
        Self {
            cut_short: rest
                .cut_short
                .filter(|ending| *ending != Ending::Empty || text.trim().is_empty()),
            text,
            warnings: [self.warnings, rest.warnings].concat(),
            kept: Kept { blocks: [self.kept.blocks, rest.kept.blocks].concat(), ..self.kept },
            ..rest
        }
    }

    pub fn has_call_as_text(&self, prompt: &Prompt) -> bool {
        let has = |part: &str| self.text.contains(part);
        let is_json_call = has("\"name\"")
            && (has("\"arguments\"") || has("\"parameters\""))
            && prompt.tools.iter().any(|tool| has(&format!("\"{}\"", tool.name)));
        self.calls.is_empty() && (is_json_call || CALL_OPENERS.into_iter().any(has))
    }

    pub fn into_reply(mut self, prompt: &Prompt) -> Reply {
        if self.has_call_as_text(prompt) {
            self.warnings.push(CALL_AS_TEXT.to_owned());
            self.cut_short.get_or_insert(Ending::CallAsText);
        }
        let Self { text, calls, cut_short, warnings, kept, .. } = self;
        Reply { text: text.into(), calls, cut_short, warnings, opaque: json!(kept) }
    }
}

/// A call whose arguments came as JSON text, as an object, or not at all.
pub fn proposed_call(name: &Value, arguments: &Value) -> ProposedCall {
    let arguments = match arguments {
        Value::String(text) if !text.trim().is_empty() => text.clone(),
        Value::String(_) | Value::Null => "{}".to_owned(),
        other => other.to_string(),
    };
    ProposedCall {
        id: String::new(),
        name: name.as_str().unwrap_or_default().to_owned(),
        arguments: arguments.into(),
    }
}

/// The name to send a call back under. Providers refuse a history with a name that no tool could have.
pub fn name_to_send<'a>(call: &'a ProposedCall, prompt: &Prompt) -> &'a str {
    let is_plain = (1..=64).contains(&call.name.len())
        && call.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_plain || prompt.tools.iter().any(|tool| tool.name == call.name) {
        &call.name
    } else {
        "unknown_tool"
    }
}

/// The text after any reasoning at its start. Tags further on stay, or quoting one would hide an answer from the judge.
pub fn without_reasoning(text: &str) -> &str {
    let opens = text.trim_start().starts_with("<think>");
    match text.split_once("</think>") {
        Some((_, answer)) if opens => answer.trim_start(),
        // The template opened the tag in the prompt, and the model closes it on a line of its own.
        Some((before, answer)) if !before.contains("<think>") && before.ends_with('\n') => {
            answer.trim_start()
        }
        None if opens => "",
        _ => text,
    }
}

/// Zero is what servers send when they did not count.
pub fn token_count(count: &Value) -> Option<u64> {
    count.as_u64().filter(|&count| count > 0)
}
