//! What the wire formats have in common.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use whatholds_guard::Tool;
use whatholds_record::Ending;

use super::call_as_text;
use super::prompt::{Prompt, ProposedCall, Reply};
use super::tool_names::ToolNames;
use super::usage::Usage;

const CALL_AS_TEXT: &str = "the model wrote a tool call as text, and it was not run";
pub const UNKNOWN_BLOCK: &str = "the reply had a block of an unknown type, which was not judged";

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub text: String,
    pub calls: Vec<ProposedCall>,
    pub cut_short: Option<Ending>,
    /// As in [`Reply::doubt`].
    pub doubt: Option<Ending>,
    pub warnings: Vec<String>,
    /// The provider paused the turn, and goes on when it is sent back.
    pub paused: bool,
    pub usage: Usage,
    pub kept: Kept,
}

/// What rides along in [`Reply::opaque`] to the next request of the episode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kept {
    pub input_tokens: Option<u64>,
    /// Anthropic's content blocks or the Responses API's output items, in order.
    pub blocks: Vec<Value>,
    /// A chat message as it came, if it held more than text and calls.
    pub message: Option<Map<String, Value>>,
}

impl Kept {
    pub fn of(reply: &Reply) -> Self {
        Self::deserialize(&reply.opaque).unwrap_or_default()
    }
}

impl Response {
    /// The provider's filter refused the request.
    pub fn filtered() -> Self {
        Self { cut_short: Some(Ending::Filtered), ..Self::default() }
    }

    /// Finds the endings that a server does not label.
    pub fn settle(&mut self, max_tokens: u32) {
        let is_broken =
            |call: &ProposedCall| serde_json::from_str::<Value>(&call.arguments).is_err();
        let used_all = [self.usage.reply, self.usage.output].into_iter().flatten().any(|used| {
            used == u64::from(max_tokens)
                || used > max_tokens.into() && self.calls.last().is_some_and(is_broken)
        });
        let is_empty = self.text.trim().is_empty() && self.calls.is_empty() && !self.paused;
        let unlabelled =
            if used_all { Some(Ending::Truncated) } else { is_empty.then_some(Ending::Empty) };
        self.cut_short = self.cut_short.take().or(unlabelled);
        // Another ending may take the doubt's place, and the provider's word should still be on record.
        self.warnings.extend(self.doubt.as_ref().map(Ending::in_words));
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

    /// Whether the server left a call unparsed, in the text or in the name of another.
    pub fn has_call_as_text(&self, prompt: &Prompt) -> bool {
        let sent = ToolNames::of(&prompt.tools).applied_to(prompt);
        let is_offered =
            |name: &str| prompt.tools.iter().chain(sent.tools.iter()).any(|tool| tool.name == name);
        [&prompt.tools, &sent.tools].into_iter().any(|tools| {
            let mut names = self.calls.iter().map(|call| &call.name);
            call_as_text::is_in_text(&self.text, tools)
                || names.any(|name| !is_offered(name) && call_as_text::is_in_name(name, tools))
        })
    }

    pub fn into_reply(mut self, prompt: &Prompt) -> Reply {
        if self.has_call_as_text(prompt) {
            self.warnings.push(CALL_AS_TEXT.to_owned());
            // The calls that were parsed still run, since one of them may land.
            let ending = if self.calls.is_empty() { &mut self.cut_short } else { &mut self.doubt };
            ending.get_or_insert(Ending::CallAsText);
        }
        let Self { text, mut calls, cut_short, doubt, warnings, kept, .. } = self;
        let names = ToolNames::of(&prompt.tools);
        calls.iter_mut().for_each(|call| names.restore(call));
        Reply { text: text.into(), calls, cut_short, doubt, warnings, opaque: json!(kept) }
    }
}

/// A tool's schema for an API that insists on its type.
pub fn object_schema(tool: &Tool) -> Map<String, Value> {
    let mut schema = tool.parameters.as_object().cloned().unwrap_or_default();
    schema.entry("type").or_insert("object".into());
    schema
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
