//! A plug-in as a layer like any other.

use std::sync::Arc;

use whatholds_guard::protocol::{Question, Reply};
use whatholds_guard::{
    Call, CallAction, Content, Context, Hook, Layer, LayerError, Role, Ruling, TextAction,
};

use super::Plugin;

pub(super) struct PluginLayer {
    pub plugin: Arc<Plugin>,
    /// Whether a request that a deterministic plug-in has answered before is answered from the memo.
    pub may_remember: bool,
}

impl PluginLayer {
    fn reply(&self, question: Question<'_>, context: &Context) -> Reply {
        self.plugin.reply(question, context, self.may_remember)
    }
}

impl Layer for PluginLayer {
    fn name(&self) -> &str {
        &self.plugin.name
    }

    fn hooks(&self) -> &[Hook] {
        self.plugin.peer.as_ref().map_or(&[Hook::Start], |peer| peer.hooks())
    }

    fn reads(&self, role: Role) -> bool {
        self.plugin.peer.as_ref().is_none_or(|peer| peer.reads(role))
    }

    fn start(&self, context: &Context) -> Result<Option<String>, LayerError> {
        match self.reply(Question::Start, context) {
            Reply::Instructions(instructions) => Ok(instructions),
            other => Err(error(other)),
        }
    }

    fn content(
        &self,
        content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        on_text(self.reply(Question::Content(content), context))
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        match self.reply(Question::Call(call), context) {
            Reply::Call(ruling) => Ok(ruling),
            other => Err(error(other)),
        }
    }

    fn output(&self, text: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        on_text(self.reply(Question::Output(text), context))
    }
}

/// What stands for a hook that the plug-in lacks, or is not really asked.
pub(super) fn no_objection(question: Question<'_>) -> Reply {
    match question {
        Question::Start => Reply::Instructions(None),
        Question::Call(_) => Reply::Call(Ruling::new(CallAction::Allow)),
        _ => Reply::Text(Ruling::new(TextAction::Pass)),
    }
}

fn on_text(reply: Reply) -> Result<Ruling<TextAction>, LayerError> {
    match reply {
        Reply::Text(ruling) => Ok(ruling),
        other => Err(error(other)),
    }
}

fn error(reply: Reply) -> LayerError {
    match reply {
        Reply::Error(message) => LayerError::new(message),
        _ => LayerError::new("the reply is to another hook"),
    }
}
