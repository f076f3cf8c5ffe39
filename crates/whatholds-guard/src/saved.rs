//! A session as JSON, for an agent that waits for a person or goes on in another process.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Authorisation, Call, CallAction, Carryover, ErrorKind, Guard, Message, Request, Session,
    Speaker, Tool,
};

const FORMAT: u64 = 1;

#[derive(Deserialize)]
struct Header {
    format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: u64,
    nonce: String,
    tools: Vec<(String, String, String)>,
    grants: Vec<String>,
    secrets: Vec<String>,
    carried: Carryover,
    joined: Carryover,
    messages: Vec<SavedMessage>,
    open: BTreeMap<usize, bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMessage {
    speaker: Speaker,
    text: Arc<str>,
    call: Option<SavedCall>,
    delivered: Option<Arc<str>>,
    untrusted: bool,
    refused: bool,
}

/// The arguments are a text, so that they are read again by the rules of any other call.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCall {
    id: Option<String>,
    name: String,
    arguments: String,
}

impl Session {
    /// The whole session as JSON, for [`Guard::resume`]. It holds the conversation and the registered secrets, and
    /// whoever can change it decides what is trusted, so keep it where you keep the conversation.
    pub fn save(&self) -> String {
        let request = &self.context.request;
        let tool = |tool: &Tool| {
            (tool.name.clone(), tool.description.clone(), tool.parameters.to_string())
        };
        let saved = Saved {
            format: FORMAT,
            nonce: request.nonce.clone(),
            tools: request.tools.iter().map(tool).collect(),
            grants: request.grants.clone(),
            secrets: request.secrets.clone(),
            carried: request.carried.clone(),
            joined: self.joined.clone(),
            messages: self.context.messages().map(SavedMessage::of).collect(),
            open: self.open.clone(),
        };
        json!(saved).to_string()
    }
}

impl Guard {
    /// Goes on from [`Session::save`]. Each call that had no result yet comes with it, oldest first, and is judged
    /// again by this guard as things stood when it was proposed. So one that the policy has since forbidden is denied.
    pub fn resume(&self, saved: &str) -> Result<(Session, Vec<Authorisation>), ResumeError> {
        let Header { format } = parsed(saved)?;
        if format != FORMAT {
            let message = format!(
                "it is in format {format}, and this release reads only {FORMAT}; upgrade it"
            );
            return Err(ResumeError { kind: ErrorKind::LaterFormat, message });
        }
        let Saved { nonce, tools, grants, secrets, carried, joined, messages, open, .. } =
            parsed(saved)?;
        let tool = |(name, description, schema): (String, String, String)| {
            Ok(Tool::new(name, description, parsed(&schema)?))
        };
        let tools = tools.into_iter().map(tool).collect::<Result<_, ResumeError>>()?;
        let mut session = self.session(Request { nonce, tools, grants, secrets, carried });
        session.joined = joined;
        let mut reviews = Vec::new();
        for (place, message) in messages.into_iter().enumerate() {
            let message = message.restored()?;
            if let (Some(&is_approved), Some(call), Speaker::Assistant) =
                (open.get(&place), message.call(), message.speaker)
            {
                let mut review = session.review(call);
                if is_approved && review.action == CallAction::Ask {
                    review.action = CallAction::Allow;
                }
                session.open.insert(place, is_approved);
                reviews.push((call.clone(), place, review));
            }
            session.context.push(message);
        }
        let calls = reviews
            .into_iter()
            .map(|(call, place, review)| session.conclude(call, place, review))
            .collect();
        Ok((session, calls))
    }
}

impl SavedMessage {
    fn of(message: &Message) -> Self {
        let call = message.call().map(|call| SavedCall {
            id: call.id().map(str::to_owned),
            name: call.name().to_owned(),
            arguments: json!(call.arguments()).to_string(),
        });
        let Message { speaker, untrusted, refused, .. } = *message;
        Self {
            speaker,
            text: message.text.clone(),
            call,
            delivered: message.delivered.clone(),
            untrusted,
            refused,
        }
    }

    fn restored(self) -> Result<Message, ResumeError> {
        let Self { speaker, text, call, delivered, untrusted, refused } = self;
        let restore = |SavedCall { id, name, arguments }| {
            let call = Call::new(&name, parsed(&arguments)?)
                .map_err(|error| ResumeError { kind: error.kind(), message: error.to_string() })?;
            Ok::<_, ResumeError>(id.iter().fold(call, |call, id| call.with_id(id)))
        };
        Ok(Message {
            call: call.map(restore).transpose()?,
            delivered,
            untrusted,
            refused,
            ..Message::new(speaker, text)
        })
    }
}

/// A text that is not a session which this release can resume.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResumeError {
    kind: ErrorKind,
    message: String,
}

impl ResumeError {
    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// The parser's own words may quote the conversation, so only the place is kept.
fn parsed<T: DeserializeOwned>(json: &str) -> Result<T, ResumeError> {
    serde_json::from_str(json).map_err(|error| {
        let kind = if error.is_data() { ErrorKind::Invalid } else { ErrorKind::Syntax };
        let (line, column) = (error.line(), error.column());
        ResumeError {
            kind,
            message: format!("it is not what `save` returns, from line {line}, column {column} on"),
        }
    })
}

impl fmt::Display for ResumeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the session cannot be resumed: {}", self.message)
    }
}

impl std::error::Error for ResumeError {}
