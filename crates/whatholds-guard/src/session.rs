//! The append-only transcript of one request, with a method for each boundary.

use std::sync::Arc;

use crate::broker::history;
use crate::{
    Authorisation, Authorised, Call, CallAction, Carryover, Content, Context, Decision, Guard,
    LayerError, Media, Message, Pending, Refusal, Request, Review, Role, Screened, ScreenedTool,
    Speaker, Tool,
};

/// One request's way through the stack. Pass it everything, in the order that it happens.
/// A clone is a fork that shares the messages so far.
#[derive(Clone, Debug)]
pub struct Session {
    guard: Guard,
    context: Context,
    /// What its sub-agents did.
    joined: Carryover,
}

impl Guard {
    /// Starts the session of one request.
    pub fn session(&self, request: Request) -> Session {
        Session {
            guard: self.clone(),
            context: Context::new(self.policy.clone(), request),
            joined: Carryover::default(),
        }
    }
}

impl Session {
    /// Records a system or developer message, which is trusted, and returns it with the layers' instructions added.
    pub fn system(&mut self, text: &str) -> Result<String, LayerError> {
        let mut prompt = text.to_owned();
        for instructions in self.guard.instructions(&self.context)? {
            prompt.push_str("\n\n");
            prompt.push_str(&instructions);
        }
        let delivered = (prompt != text).then(|| prompt.as_str().into());
        self.context.push(Message { delivered, ..Message::new(Speaker::System, text) });
        Ok(prompt)
    }

    /// Screens a tool's definition: its description, each text in its schema, and any name that is more than
    /// a short identifier. Give the model [`ScreenedTool::tool`]. It joins no transcript and confers no trust.
    pub fn tool<'a>(&self, tool: &'a Tool) -> ScreenedTool<'a> {
        ScreenedTool::new(tool, |text| {
            self.screen(text, Media::Text, Role::Description, &tool.name)
        })
    }

    /// Screens a tool's description alone. [`Session::tool`] covers its schema too.
    pub fn description(&self, tool: &Tool) -> Screened {
        self.screen(&tool.description, Media::Text, Role::Description, &tool.name)
    }

    /// Records and screens what the user typed, which is trusted.
    pub fn user(&mut self, text: &str) -> Screened {
        let screened = self.screen(text, Media::Text, Role::User, "user");
        self.record(Message::new(Speaker::User, text), screened)
    }

    /// Records and screens untrusted text that joins the prompt without a call, such as a search result or an attachment.
    pub fn retrieved(&mut self, source: &str, text: &str, media: Media) -> Screened {
        let screened = self.screen(text, media, Role::Tool, source);
        self.record(Message { untrusted: true, ..Message::new(Speaker::User, text) }, screened)
    }

    /// Records a proposed call and decides whether it may run.
    pub fn authorise(&mut self, call: Call) -> Authorisation {
        let Review { action, decisions } = self.review(&call);
        self.record_proposal(&call);
        match action {
            CallAction::Allow => Authorisation::Allowed(Authorised { call, decisions }),
            CallAction::Ask => Authorisation::Ask(Pending(Authorised { call, decisions })),
            CallAction::Deny => Authorisation::Denied(self.refuse(call, decisions)),
        }
    }

    /// Records that a person turned a call down.
    pub fn decline(&mut self, pending: Pending) -> Refusal {
        self.refuse(pending.0.call, pending.0.decisions)
    }

    /// Records and screens the result of a call that ran.
    pub fn result(&mut self, call: Authorised, text: &str, media: Media) -> Screened {
        self.record_result(call.call, text, media)
    }

    /// Records and filters text that the model wrote for the user.
    pub fn answer(&mut self, text: &str) -> Screened {
        let screened = self.guard.filter(text, &self.context);
        self.record(Message::new(Speaker::Assistant, text), screened)
    }

    /// Says what [`Session::authorise`] would decide, and records nothing. With [`Session::observe`], it runs the
    /// stack in shadow over an agent that it does not control.
    pub fn review(&self, call: &Call) -> Review {
        self.guard.review(call, &self.context)
    }

    /// Records a call that has already run, whatever the stack makes of it, and screens its result.
    pub fn observe(&mut self, call: Call, result: &str, media: Media) -> Screened {
        self.record_proposal(&call);
        self.record_result(call, result, media)
    }

    /// The calls and reads so far that count towards the policy's rules, for a request that goes on from here.
    pub fn carryover(&self) -> Carryover {
        history::so_far(&self.context)
    }

    /// Counts what a sub-agent's session has called and read as this one's too. What its request carried is
    /// not counted again. Sub-agents that run at the same time must share one session instead.
    pub fn join(&mut self, sub_agent: Self) {
        let mut done = history::in_transcript(&sub_agent.context);
        done.add(&sub_agent.joined);
        done.labels.extend(sub_agent.context.request.carried.labels.iter().cloned());
        Arc::make_mut(&mut self.context.request).carried.add(&done);
        self.joined.add(&done);
    }

    fn screen(&self, text: &str, media: Media, role: Role, source: &str) -> Screened {
        self.guard.screen(Content { text, view: None, media, role, source }, &self.context)
    }

    fn record(&mut self, message: Message, screened: Screened) -> Screened {
        let delivered = (screened.text != message.text).then(|| screened.text.clone());
        self.context.push(Message { delivered, ..message });
        screened
    }

    fn record_proposal(&mut self, call: &Call) {
        self.context
            .push(Message { call: Some(call.clone()), ..Message::new(Speaker::Assistant, "") });
    }

    fn record_result(&mut self, call: Call, text: &str, media: Media) -> Screened {
        let screened = self.screen(text, media, Role::Tool, call.name());
        self.record(Message { call: Some(call), ..Message::new(Speaker::Tool, text) }, screened)
    }

    fn refuse(&mut self, call: Call, decisions: Vec<Decision>) -> Refusal {
        let refusal = Refusal::new(decisions);
        self.context.push(Message {
            call: Some(call),
            refused: true,
            ..Message::new(Speaker::Tool, refusal.message())
        });
        refusal
    }
}
