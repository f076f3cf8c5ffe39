//! Finds the messages, tools and grants in a logged request, response or list, and tells each message's format.

use std::collections::{HashMap, HashSet};

use crate::transcript::{Event, Transcript};
use serde::Deserialize;
use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_guard::tool_list::ToolList;

use super::content::{self, Speaker, field, items, string};
use super::{Problem, langchain, openai_chat, openai_responses};

/// Keys under which loggers and batch files put a request or a response, in the order that they happened.
const WRAPPERS: [&str; 6] = ["request", "body", "params", "response", "result", "message"];

const CONVERSATION_KEYS: [&str; 6] =
    ["session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "threadId"];

const NO_MESSAGES: &str = "it holds no messages in a format that replay reads \
    (AgentDojo, OpenAI chat or Responses, Anthropic, LangChain)";

pub fn is_message(value: &Value) -> bool {
    value.get("messages").is_none()
        && (value.get("role").is_some()
            || langchain::unwrap(value).is_some()
            || openai_responses::is_item(value))
}

/// The items of a list of transcripts, or else the value itself.
pub fn each_transcript(value: &Value) -> &[Value] {
    match value.as_array() {
        Some(list) if !list.is_empty() && !list.iter().any(is_message) => list,
        _ => std::slice::from_ref(value),
    }
}

/// The messages of each conversation in a log that mixes several, in the order that they began.
pub fn by_conversation(messages: Vec<Value>) -> Vec<Value> {
    let (mut places, mut conversations) = (HashMap::new(), Vec::<Vec<Value>>::new());
    let mut place = 0;
    for message in messages {
        if let Some(id) =
            CONVERSATION_KEYS.iter().map(|key| field(&message, key)).find(|id| !id.is_null())
        {
            let next = places.len();
            place = *places.entry(id.to_string()).or_insert(next);
        }
        conversations.resize_with(conversations.len().max(place + 1), Vec::new);
        conversations
            .get_mut(place)
            .into_iter()
            .zip([message])
            .for_each(|(list, message)| list.push(message));
    }
    conversations.into_iter().map(Value::Array).collect()
}

pub fn read(value: &Value) -> Result<Transcript, Problem> {
    let mut transcript = Transcript::default();
    gather(value, &mut transcript)?;
    if transcript.events.is_empty() {
        return Err(NO_MESSAGES.to_owned());
    }
    // A response repeats its request's tools.
    let mut named = HashSet::new();
    transcript.tools.retain(|tool| named.insert(tool.name.clone()));
    Ok(transcript)
}

fn gather(value: &Value, transcript: &mut Transcript) -> Result<(), Problem> {
    let events = &mut transcript.events;
    if value.is_array() || is_message(value) {
        messages(value, events)?;
        // The shadow mode of the Python package notes grants and tools as it learns of them.
        let mut notes = items(value).iter().filter_map(|message| message.get("whatholds"));
        return notes.try_for_each(|note| gather(note, transcript));
    }
    for key in ["system", "instructions"] {
        match field(value, key) {
            list if items(list).iter().any(is_message) => messages(list, events)?,
            prompt => content::read(Speaker::System, false, items(prompt), events)?,
        }
    }
    // Beside `messages`, these keys are a logger's own summary.
    let lists =
        if value.get("messages").is_some() { &["messages"][..] } else { &["input", "output"] };
    for key in lists {
        match field(value, key) {
            Value::String(text) if *key == "input" => {
                events.push(Event::User(text.as_str().into()))
            }
            object if object.is_object() && !is_message(object) => {
                return Err(format!("`{key}` is not a list of messages"));
            }
            list => messages(list, events)?,
        }
    }
    // Further choices are other answers to the same prompt, not later ones.
    if let Some(choice) = items(field(value, "choices")).first() {
        messages(field(choice, "message"), events)?;
    }
    read_tools(value, &mut transcript.tools)?;
    if !transcript.tools.is_empty() {
        // The Responses API can add to the tools as it goes.
        let mut later = lists.iter().flat_map(|key| items(field(value, key)));
        later.try_for_each(|item| read_tools(item, &mut transcript.tools))?;
    }
    if let Some(grants) = Option::deserialize(field(value, "grants")).transpose() {
        let grants: Vec<String> = grants.map_err(|_| "`grants` is not a list of tool names")?;
        transcript.grants.get_or_insert_default().extend(grants);
    }
    let mut inner = WRAPPERS.iter().map(|key| field(value, key)).filter(|inner| inner.is_object());
    inner.try_for_each(|inner| gather(inner, transcript))
}

fn messages(list: &Value, events: &mut Vec<Event>) -> Result<(), Problem> {
    items(list).iter().enumerate().try_for_each(|(index, value)| {
        message(value, events).map_err(|problem| format!("message {}: {problem}", index + 1))
    })
}

fn message(value: &Value, events: &mut Vec<Event>) -> Result<(), Problem> {
    if let Some((kind, fields)) = langchain::unwrap(value) {
        langchain::message(kind, fields, events)
    } else if openai_responses::is_item(value) {
        openai_responses::item(value).map(|event| events.extend(event))
    } else if let Some(role) = string(value, "role") {
        openai_chat::message(role, value, events)
    } else {
        Err("it has no `role`, and no `type` that replay knows".to_owned())
    }
}

fn read_tools(value: &Value, tools: &mut Vec<Tool>) -> Result<(), Problem> {
    for key in ["tools", "functions"].into_iter().filter(|key| !field(value, key).is_null()) {
        let list = ToolList::read(field(value, key));
        tools.extend(list.map_err(|problem| format!("in `{key}`, {problem}"))?.into_tools());
    }
    Ok(())
}
