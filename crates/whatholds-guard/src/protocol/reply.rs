//! Reads what an outside layer answers.

use std::fmt;

use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::{Map, Value};

use crate::call::UniqueKeys;
use crate::elided::Elided;
use crate::surrogates::mended;
use crate::{CallAction, Hook, Ruling, TextAction};

/// A well-formed answer to a [`Question`](super::Question).
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// To `start`: text for the system prompt, if any.
    Instructions(Option<String>),
    /// To `content` or `output`.
    Text(Ruling<TextAction>),
    /// To `call`.
    Call(Ruling<CallAction>),
    /// To any: the layer says that it could not decide.
    Error(String),
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instructions(text) => {
                f.debug_tuple("Instructions").field(&text.as_deref().map(Elided)).finish()
            }
            Self::Text(ruling) => f.debug_tuple("Text").field(ruling).finish(),
            Self::Call(ruling) => f.debug_tuple("Call").field(ruling).finish(),
            Self::Error(message) => f.debug_tuple("Error").field(&Elided(message)).finish(),
        }
    }
}

pub(super) fn read(hook: Hook, line: &[u8]) -> Result<Reply, String> {
    let mut reply = Object::parse(line)?;
    if let Some(error) = reply.error() {
        return Ok(Reply::Error(error));
    }
    match hook {
        Hook::Start => {
            let instructions: Option<String> = reply.optional("instructions")?;
            Ok(Reply::Instructions(instructions.filter(|text| !text.is_empty())))
        }
        Hook::Content | Hook::Output => {
            let action = text_action(&mut reply)?;
            reply.ruling(action).map(Reply::Text)
        }
        Hook::Call => {
            let action = call_action(&mut reply)?;
            reply.ruling(action).map(Reply::Call)
        }
    }
}

fn text_action(reply: &mut Object) -> Result<TextAction, String> {
    const CHOICES: &str = r#""pass", "replace" or "withhold""#;
    match reply.required::<String>("decision", CHOICES)?.as_str() {
        "pass" => Ok(TextAction::Pass),
        "replace" => reply.required("text", "the text to deliver").map(TextAction::Replace),
        "withhold" => Ok(TextAction::Withhold),
        _ => Err(format!("the `decision` on a text must be {CHOICES}")),
    }
}

fn call_action(reply: &mut Object) -> Result<CallAction, String> {
    const CHOICES: &str = r#""allow", "deny" or "ask""#;
    if reply.take("arguments").is_some() {
        return Err("it has `arguments`, but a layer may not rewrite a call".to_owned());
    }
    match reply.required::<String>("decision", CHOICES)?.as_str() {
        "allow" => Ok(CallAction::Allow),
        "deny" => Ok(CallAction::Deny),
        "ask" => Ok(CallAction::Ask),
        _ => Err(format!("the `decision` on a call must be {CHOICES}")),
    }
}

/// A reply's keys. One that is `null` counts as left out, as many serialisers write it so.
pub(super) struct Object(Map<String, Value>);

impl Object {
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        if line.trim_ascii().is_empty() {
            return Err("it is empty".to_owned());
        }
        let line = mended(line);
        let mut json = serde_json::Deserializer::from_slice(&line);
        match UniqueKeys.deserialize(&mut json).and_then(|value| json.end().map(|()| value)) {
            Ok(Value::Object(keys)) => Ok(Self(keys)),
            Ok(_) => Err("it is not a JSON object".to_owned()),
            Err(error) => Err(format!("it is not valid JSON: {error}")),
        }
    }

    pub fn error(&mut self) -> Option<String> {
        self.take("error").map(|error| match error {
            Value::String(message) => message,
            other => other.to_string(),
        })
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, String> {
        let value = self.take(key).map(serde_json::from_value).transpose();
        value.map_err(|error| format!("`{key}` is wrong: {error}"))
    }

    pub fn required<T: DeserializeOwned>(&mut self, key: &str, wanted: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("it has no `{key}`, which must be {wanted}"))
    }

    fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).filter(|value| !value.is_null())
    }

    fn ruling<A>(mut self, action: A) -> Result<Ruling<A>, String> {
        Ok(Ruling {
            action,
            rule: self.optional("rule")?,
            reason: self.optional("reason")?,
            score: self.optional("score")?,
            view: self.optional("view")?,
            // In any other shape, each of these is a key of the layer's own.
            hint: self.optional("hint").ok().flatten(),
            findings: self.optional("findings").ok().flatten().unwrap_or_default(),
        })
    }
}
