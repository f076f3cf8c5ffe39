//! All that a layer may know.

use std::sync::{Arc, OnceLock};

use crate::elided::debug_only;
use crate::message_list::MessageList;
use crate::{Message, Policy, Request, Tool};

/// The policy, the request and the transcript before the item being judged.
#[derive(Clone)]
pub struct Context {
    policy: Policy,
    pub(crate) request: Arc<Request>,
    pub(crate) messages: MessageList,
    /// Set only while a hook is being tried: the type of the layer whose default ran.
    pub(crate) defaulting_type: Option<Arc<OnceLock<&'static str>>>,
}

debug_only!(Context: request, messages);

impl Context {
    /// A context with no messages, for a test of a layer. For one with a transcript, take that of a
    /// [`Session`](crate::Session::context).
    pub fn new(policy: Policy, request: Request) -> Self {
        Self {
            policy,
            request: Arc::new(request),
            messages: MessageList::default(),
            defaulting_type: None,
        }
    }

    pub(crate) fn note_default_hook_of(&self, layer_type: &'static str) {
        if let Some(noted) = &self.defaulting_type {
            noted.get_or_init(|| layer_type);
        }
    }

    pub(crate) fn push(&mut self, message: Message) {
        self.messages.push(Arc::new(message));
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The transcript, oldest first.
    pub fn messages(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Message> + ExactSizeIterator + Clone {
        self.messages.iter().map(|message| &**message)
    }

    /// The tools on offer. Empty if the application gave no schemas.
    pub fn tools(&self) -> &[Tool] {
        &self.request.tools
    }

    /// The tools that this request may use.
    pub fn grants(&self) -> &[String] {
        &self.request.grants
    }

    /// The strings that must not leave.
    pub fn secrets(&self) -> &[String] {
        &self.request.secrets
    }

    /// A value that untrusted text cannot know.
    pub fn nonce(&self) -> &str {
        &self.request.nonce
    }
}
