//! Reads a request line. What is the same as in the last request is not parsed or indexed again.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::value::RawValue;

use super::transcript::{self, ChatMessage, Function};
use crate::call::UniqueKeys;
use crate::surrogates::mended;
use crate::tool_list::ToolList;
use crate::{Carryover, Context, Media, Message, Policy, Request, Role, Tool};

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
pub(super) struct Incoming<'a> {
    pub hook: String,
    pub protocol: Option<u64>,
    pub text: Option<String>,
    pub view: Option<String>,
    pub media: Option<Media>,
    pub role: Option<Role>,
    pub source: Option<String>,
    #[serde(borrow)]
    pub call: Option<Function<'a>>,
    #[serde(borrow)]
    pub context: Option<GivenContext<'a>>,
}

/// Which of the items to be judged had half of a surrogate pair, and so was not read as it was sent.
#[derive(Default)]
pub(super) struct Mended {
    pub text: bool,
    pub call: bool,
}

impl Mended {
    pub fn of(line: &[u8]) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Items<'a> {
            #[serde(borrow)]
            text: Option<&'a RawValue>,
            #[serde(borrow)]
            call: Option<&'a RawValue>,
        }
        let Items { text, call } = serde_json::from_slice(line)?;
        let is_cut = |json: &RawValue| matches!(mended(json.get().as_bytes()), Cow::Owned(_));
        Ok(Self { text: text.is_some_and(is_cut), call: call.is_some_and(is_cut) })
    }
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct GivenContext<'a> {
    #[serde(borrow)]
    messages: Option<Vec<ChatMessage<'a>>>,
    #[serde(borrow)]
    tools: Option<&'a RawValue>,
    grants: Option<Vec<String>>,
    #[serde(borrow)]
    policy: Option<&'a RawValue>,
    secrets: Option<Vec<String>>,
    nonce: Option<String>,
    carried: Option<Carryover>,
}

/// Makes each request's context.
#[derive(Default)]
pub(super) struct Contexts {
    /// Used in place of any that a request brings.
    pub fixed_policy: Option<Policy>,
    policy: Parsed<Policy>,
    tools: Parsed<Arc<[Tool]>>,
    last: Option<Context>,
}

impl Contexts {
    pub fn read(&mut self, given: GivenContext<'_>) -> Result<Context, String> {
        let policy = match &self.fixed_policy {
            Some(policy) => policy.clone(),
            None => self.policy.read("policy", given.policy, policy)?,
        };
        let request = Request {
            nonce: given.nonce.unwrap_or_default(),
            tools: self.tools.read("tools", given.tools, tools)?,
            grants: given.grants.unwrap_or_default(),
            secrets: given.secrets.unwrap_or_default(),
            carried: given.carried.unwrap_or_default(),
        };
        let mut context = Context::new(policy, request);
        let messages = transcript::read(given.messages.unwrap_or_default())?;
        if let Some(last) = self.last.take().filter(|last| indexes_alike(last, &context)) {
            let pairs = last.messages.iter().zip(&messages);
            let shared = pairs.take_while(|(old, new)| same(old, new)).count();
            context.messages = last.messages;
            context.messages.truncate(shared);
        }
        let kept = context.messages.len();
        messages.into_iter().skip(kept).for_each(|message| context.push(message));
        self.last = Some(context.clone());
        Ok(context)
    }
}

fn indexes_alike(a: &Context, b: &Context) -> bool {
    a.policy().is_clone_of(b.policy())
        && Arc::ptr_eq(&a.request.tools, &b.request.tools)
        && (a.grants(), a.secrets(), a.nonce()) == (b.grants(), b.secrets(), b.nonce())
}

fn same(a: &Message, b: &Message) -> bool {
    (a.speaker, a.untrusted, a.refused, &a.text, &a.delivered, &a.call)
        == (b.speaker, b.untrusted, b.refused, &b.text, &b.delivered, &b.call)
}

/// A value, with the JSON that it was read from. No JSON stands for the default.
#[derive(Default)]
struct Parsed<T> {
    json: String,
    value: T,
}

impl<T: Clone + Default> Parsed<T> {
    fn read(
        &mut self,
        field: &str,
        given: Option<&RawValue>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<T, String> {
        let json = given.map_or("", RawValue::get);
        if json != self.json {
            let value = if json.is_empty() { Ok(T::default()) } else { parse(json) };
            self.value = value.map_err(|error| format!("`context.{field}` is wrong: {error}"))?;
            json.clone_into(&mut self.json);
        }
        Ok(self.value.clone())
    }
}

fn policy(json: &str) -> Result<Policy, String> {
    let value = UniqueKeys.deserialize(&mut serde_json::Deserializer::from_str(json));
    Policy::from_json(&value.map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

fn tools(json: &str) -> Result<Arc<[Tool]>, String> {
    let json = serde_json::from_str(json).map_err(|error| error.to_string())?;
    Ok(ToolList::read(&json)?.into_tools().into())
}
