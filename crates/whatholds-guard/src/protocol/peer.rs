//! The asking side: what an outside layer said of itself, and the requests that it is sent.

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::chat::{self, ChatMessage};
use super::{Reply, VERSION, reply, to_line};
use crate::{Call, Carryover, Content, Context, ErrorKind, Hook, LayerError, Policy, Role, Tool};

/// How many policies, or lists of tools, keep their JSON.
const REMEMBERED: usize = 32;

/// One thing to ask of a layer.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Question<'a> {
    /// What to add to the system prompt.
    Start,
    /// What to do with text on its way to the model.
    Content(&'a Content<'a>),
    /// What to do with a proposed call.
    Call(&'a Call),
    /// What to do with an answer.
    Output(&'a str),
}

impl<'a> std::fmt::Debug for Question<'a> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Question").field(&self.hook()).finish()
    }
}

impl Question<'_> {
    /// The hook that answers it.
    pub fn hook(self) -> Hook {
        match self {
            Self::Start => Hook::Start,
            Self::Content(_) => Hook::Content,
            Self::Call(_) => Hook::Call,
            Self::Output(_) => Hook::Output,
        }
    }

    /// Reads the line that answers it. The error says why the line is no reply to this question.
    pub fn read_reply(self, line: &[u8]) -> Result<Reply, LayerError> {
        reply::read(self.hook(), line).map_err(invalid)
    }
}

fn invalid(problem: String) -> LayerError {
    LayerError::new(problem).with_kind(ErrorKind::Invalid)
}

/// A field of `context`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Field {
    #[serde(alias = "carried")]
    Messages,
    Tools,
    Grants,
    Policy,
    Secrets,
    Nonce,
}

impl Field {
    pub const ALL: [Self; 6] =
        [Self::Messages, Self::Tools, Self::Grants, Self::Policy, Self::Secrets, Self::Nonce];
}

/// An outside layer, as its reply to [`HELLO`](super::HELLO) describes it.
#[derive(Debug)]
pub struct Peer {
    name: Option<String>,
    hooks: Vec<Hook>,
    roles: Vec<Role>,
    needs: Vec<Field>,
    deterministic: bool,
    policies: Written<Policy>,
    tools: Written<Arc<[Tool]>>,
}

impl Peer {
    /// Reads the reply to [`HELLO`](super::HELLO).
    pub fn from_hello(line: &[u8]) -> Result<Self, LayerError> {
        Self::read_hello(line).map_err(invalid)
    }

    fn read_hello(line: &[u8]) -> Result<Self, String> {
        let mut hello = reply::Object::parse(line)?;
        if let Some(error) = hello.error() {
            return Err(format!("it reports an error: {error}"));
        }
        let version: u64 = hello.required("protocol", "1")?;
        if version != VERSION {
            return Err(format!("it speaks protocol {version}, and this is protocol {VERSION}"));
        }
        Ok(Self {
            // Only a label, so a name that is no string is no reason to refuse the layer.
            name: hello.optional("name").ok().flatten(),
            hooks: hello
                .required("hooks", r#"a list of "start", "content", "call" or "output""#)?,
            roles: hello.optional("roles")?.unwrap_or_else(|| vec![Role::Tool]),
            needs: hello.optional("needs")?.unwrap_or_else(|| Field::ALL.into()),
            deterministic: hello.optional("deterministic")?.unwrap_or(true),
            policies: Written(Mutex::default()),
            tools: Written(Mutex::default()),
        })
    }

    /// What it calls itself.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The hooks that it answers.
    pub fn hooks(&self) -> &[Hook] {
        &self.hooks
    }

    /// Whether its content hook wants text of this role.
    pub fn reads(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// Whether it always gives the same reply to the same request.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// The request, with no line break and only the context that the layer needs.
    pub fn request(&self, question: Question<'_>, context: &Context) -> String {
        let needs = |field| self.needs.contains(&field);
        let context = Needed {
            messages: needs(Field::Messages).then(|| chat::messages(context)),
            carried: Some(&context.request.carried)
                .filter(|carried| needs(Field::Messages) && !carried.is_empty()),
            tools: needs(Field::Tools).then(|| {
                self.tools.json(
                    &context.request.tools,
                    |a, b| Arc::ptr_eq(a, b) || a == b,
                    Arc::clone,
                )
            }),
            grants: needs(Field::Grants).then(|| context.grants()),
            policy: needs(Field::Policy).then(|| {
                self.policies.json(context.policy(), Policy::is_clone_of, Policy::for_a_layer)
            }),
            secrets: needs(Field::Secrets).then(|| context.secrets()),
            nonce: needs(Field::Nonce).then(|| context.nonce()),
        };
        let item = match question {
            Question::Start => Item::Start,
            Question::Content(content) => Item::Content(content),
            Question::Call(call) => {
                Item::Call { call: Proposed { name: call.name(), arguments: call.arguments() } }
            }
            Question::Output(text) => Item::Output { text },
        };
        to_line(&Outgoing { item, context })
    }
}

#[derive(Serialize)]
struct Outgoing<'a> {
    #[serde(flatten)]
    item: Item<'a>,
    context: Needed<'a>,
}

#[derive(Serialize)]
#[serde(tag = "hook", rename_all = "snake_case")]
enum Item<'a> {
    Start,
    Content(&'a Content<'a>),
    Call { call: Proposed<'a> },
    Output { text: &'a str },
}

#[derive(Serialize)]
struct Proposed<'a> {
    name: &'a str,
    arguments: &'a Map<String, Value>,
}

#[derive(Serialize)]
struct Needed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    messages: Option<Vec<ChatMessage<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    carried: Option<&'a Carryover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Arc<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grants: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Arc<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    secrets: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<&'a str>,
}

/// The JSON of the latest values. Tools and policy are most of each request, and seldom change.
#[derive(Debug)]
struct Written<T>(Mutex<Vec<(T, Arc<RawValue>)>>);

impl<T: Clone + Serialize> Written<T> {
    fn json(
        &self,
        value: &T,
        same: impl Fn(&T, &T) -> bool,
        as_sent: fn(&T) -> T,
    ) -> Arc<RawValue> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, json)) = known.iter().rfind(|(known, _)| same(known, value)) {
            return json.clone();
        }
        if known.len() == REMEMBERED {
            known.remove(0);
        }
        let json: Arc<RawValue> =
            RawValue::from_string(to_line(&as_sent(value))).unwrap_or_default().into();
        known.push((value.clone(), json.clone()));
        json
    }
}
