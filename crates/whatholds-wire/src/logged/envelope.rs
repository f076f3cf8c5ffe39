//! Finds the messages, tools and grants in a logged request, response or list.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;
use whatholds_guard::tool_list::ToolList;

use super::content::Speaker;
use super::fields::{Problem, field, first_field, has, items, string, type_of};
use super::reader::Reader;
use super::stray_calls::{self, Within};
use crate::transcript::{Event, Transcript};

const SYSTEM_KEYS: [&str; 4] =
    ["system", "instructions", "system_instruction", "systemInstruction"];
const MESSAGE_KEYS: [&str; 3] = ["messages", "contents", "history"];
const ANSWER_KEYS: [&str; 3] = ["choices", "candidates", "generations"];
const TOOL_KEYS: [&str; 3] = ["tools", "functions", "toolConfig"];

/// Keys under which loggers and batch files put a request or a response, in the order that they happened.
const WRAPPERS: [&str; 6] = ["request", "body", "params", "response", "result", "message"];

const NO_MESSAGES: &str = "it holds no messages and no spans in a format that replay reads; docs/reference/log-formats.md lists them";

const EARLIER_PART_MISSING: &str = "it goes on from an earlier response that is not in the file, so what the user said before is missing";

const OTHER_CHOICE: &str =
    "a response has several choices, and only the first one's calls are judged";

impl Reader {
    pub fn transcript_of(mut self, log: &Value) -> Result<Transcript, Problem> {
        self.envelope(log)?;
        if has(log, "previous_response_id") {
            self.transcript.gaps.push(EARLIER_PART_MISSING.to_owned());
        }
        self.finish()
    }

    /// Reads messages that come with their numbers.
    pub fn transcript_of_lines(
        mut self,
        lines: Vec<(usize, &Value)>,
    ) -> Result<Transcript, Problem> {
        for (number, line) in lines {
            let outcome = self.noted_message(line);
            match outcome.map_err(|problem| format!("message {number}: {problem}")) {
                Err(problem) if self.is_session_log && stray_calls::first_in(line).is_none() => {
                    self.transcript.gaps.push(format!("{problem}, so it is left out"));
                }
                outcome => outcome?,
            }
        }
        self.finish()
    }

    pub fn finish(self) -> Result<Transcript, Problem> {
        let mut transcript = self.transcript;
        stray_calls::refuse_any(
            &self.bookkeeping.into(),
            &[],
            &transcript.events,
            Within::ModelsMessage,
        )?;
        if transcript.events.is_empty() {
            return Err(transcript.gaps.into_iter().next().unwrap_or(NO_MESSAGES.to_owned()));
        }
        transcript.note_calls_left_as_text();
        // A response repeats its request's tools.
        let mut named = HashSet::new();
        transcript.tools.retain(|tool| named.insert(tool.name.clone()));
        Ok(transcript)
    }

    pub fn envelope(&mut self, log: &Value) -> Result<(), Problem> {
        if log.is_array() || self.is_message(log) {
            return self.messages(log);
        }
        // Beside a list of messages, `input` and `output` are a logger's own summary.
        let listed = MESSAGE_KEYS.into_iter().find(|key| has(log, key));
        let lists = listed.map_or(vec!["input", "output"], |key| vec![key]);
        // Gemini's packages keep these with the settings.
        for settings in [log, field(log, "config")] {
            self.tools(settings)?;
            SYSTEM_KEYS.iter().try_for_each(|key| self.system(field(settings, key)))?;
        }
        for key in &lists {
            match field(log, key) {
                Value::String(text) if *key != "output" => {
                    self.push(Event::User(text.as_str().into()))
                }
                Value::String(text) => self.push(Event::Answer(text.as_str().into())),
                object if object.is_object() && !self.is_message(object) => {
                    self.envelope(object)
                        .ok()
                        .filter(|()| self.messages_read > 0)
                        .ok_or(format!("`{key}` is not a list of messages"))?;
                }
                list => self.messages(list)?,
            }
        }
        self.first_answer(first_field(log, &ANSWER_KEYS))?;
        if let Some(grants) = Option::deserialize(field(log, "grants")).transpose() {
            let grants: Vec<String> = grants.map_err(|_| "`grants` is not a list of tool names")?;
            self.transcript.grants.get_or_insert_default().extend(grants);
        }
        let wrappers: Vec<_> =
            WRAPPERS.into_iter().filter(|key| field(log, key).is_object()).collect();
        wrappers.iter().try_for_each(|key| self.envelope(field(log, key)))?;
        let read = [&lists[..], &wrappers, &SYSTEM_KEYS, &ANSWER_KEYS, &TOOL_KEYS].concat();
        stray_calls::refuse_any(log, &read, &self.transcript.events, Within::Log)
    }

    pub fn system(&mut self, prompt: &Value) -> Result<(), Problem> {
        match prompt {
            content if has(content, "parts") => {
                self.parts(Speaker::System, false, items(field(content, "parts")))
            }
            list if items(list).iter().any(|item| self.is_message(item)) => self.messages(list),
            parts => self.parts(Speaker::System, false, items(parts)),
        }
    }

    pub fn messages(&mut self, list: &Value) -> Result<(), Problem> {
        // LangChain logs a batch of one prompt.
        let list = match items(list) {
            [only @ Value::Array(inner)] if inner.iter().all(Value::is_object) => only,
            _ => list,
        };
        items(list).iter().enumerate().try_for_each(|(index, message)| {
            self.noted_message(message).map_err(|why| format!("message {}: {why}", index + 1))
        })
    }

    fn noted_message(&mut self, message: &Value) -> Result<(), Problem> {
        // The Responses API can add to the tools as it goes.
        if !self.transcript.tools.is_empty() && !has(message, "role") && !has(message, "subtype") {
            self.tools(message)?;
        }
        self.message(message)?;
        // The shadow mode of the Python package notes grants and tools as it learns of them.
        message.get("whatholds").map_or(Ok(()), |note| {
            let known = ["grants", "tools"].map(|key| (key.to_owned(), field(note, key).clone()));
            self.envelope(&Value::Object(known.into_iter().collect()))
        })
    }

    /// Further choices are other answers to the same prompt, not later ones.
    fn first_answer(&mut self, answers: &Value) -> Result<(), Problem> {
        let Some(first) = items(answers).first().and_then(|first| items(first).first()) else {
            return Ok(());
        };
        if items(answers).iter().skip(1).any(|other| stray_calls::first_in(other).is_some()) {
            self.transcript.gaps.push(OTHER_CHOICE.to_owned());
        }
        match first_field(first, &["message", "content", "text"]) {
            text @ Value::String(_) => self.parts(Speaker::Assistant, false, [text]),
            Value::Null => stray_calls::refuse_any(first, &[], &[], Within::ModelsMessage),
            message => self.messages(message),
        }
    }

    pub fn tools(&mut self, holder: &Value) -> Result<(), Problem> {
        for key in TOOL_KEYS {
            let list = field(holder, key);
            if list.is_null() || (key == "toolConfig" && !has(list, "tools")) {
                continue;
            }
            let read = |list| ToolList::read(list).map_err(|why| format!("in `{key}`, {why}"));
            self.transcript.tools.extend(read(list)?.into_tools());
            for group in items(list).iter().filter(|entry| type_of(entry) == "namespace") {
                let namespace = string(group, "name").unwrap_or_default();
                let members = read(group)?.into_tools().into_iter().skip(1);
                self.grouped_tools
                    .extend(members.map(|tool| ((namespace.to_owned(), tool.name.clone()), tool)));
            }
        }
        Ok(())
    }
}
