//! All that a layer may know.

use std::sync::Arc;

use crate::{Message, Policy, Request, Tool};

/// The policy, the request and the transcript before the item being judged.
#[derive(Clone, Debug)]
pub struct Context {
    policy: Policy,
    pub(crate) request: Arc<Request>,
    pub(crate) messages: Vec<Arc<Message>>,
}

impl Context {
    pub(crate) fn new(policy: Policy, request: Request) -> Self {
        Self { policy, request: Arc::new(request), messages: Vec::new() }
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
