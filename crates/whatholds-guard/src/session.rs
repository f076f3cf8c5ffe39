//! The append-only transcript of one request, with a method for each boundary.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::broker::history;
use crate::{
    Authorisation, Authorised, Call, CallAction, Carryover, Content, Context, Guard, LayerError,
    Media, Message, Pending, Refusal, Request, Review, Role, Screened, ScreenedTool, Speaker, Tool,
};

/// One request's way through the stack. Pass it everything, in the order that it happens.
/// A clone is a fork that shares the messages so far.
#[derive(Clone, Debug)]
pub struct Session {
    pub(crate) guard: Guard,
    pub(crate) context: Context,
    /// What its sub-agents did.
    pub(crate) joined: Carryover,
    /// The place of each proposal that has no result yet, and whether a person has approved it.
    pub(crate) open: BTreeMap<usize, bool>,
}

impl Guard {
    /// Starts the session of one request.
    pub fn session(&self, request: Request) -> Session {
        Session {
            guard: self.clone(),
            context: Context::new(self.policy.clone(), request),
            joined: Carryover::default(),
            open: BTreeMap::new(),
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
        let (review, place) = (self.review(&call), self.context.messages.len());
        self.record_proposal(&call);
        self.open.insert(place, false);
        self.conclude(call, place, review)
    }

    /// Records that a person approved a call, so that nobody is asked again after a [resume](Guard::resume).
    pub fn approve(&mut self, pending: Pending) -> Authorised {
        if self.is_open(&pending.0) {
            self.open.insert(pending.0.place, true);
        }
        pending.approve()
    }

    /// Records that a person turned a call down.
    pub fn decline(&mut self, pending: Pending) -> Refusal {
        self.refuse(pending.0)
    }

    /// Records and screens the result of a call that ran.
    pub fn result(&mut self, call: Authorised, text: &str, media: Media) -> Screened {
        self.close(&call);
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

    /// Counts at least the calls and reads of an earlier [`Session::carryover`] of this same conversation. Use it when
    /// the transcript has been rebuilt, and may lack some of them.
    pub fn catch_up(&mut self, earlier: &Carryover) {
        let missing = earlier.beyond(&self.carryover());
        Arc::make_mut(&mut self.context.request).carried.add(&missing);
    }

    /// Replaces the grants, for a later turn of the user's. They must not depend on any untrusted text.
    pub fn set_grants(&mut self, tools: impl IntoIterator<Item = impl Into<String>>) {
        Arc::make_mut(&mut self.context.request).grants =
            tools.into_iter().map(Into::into).collect();
    }

    /// Replaces the tools on offer, for an agent that learns of them as it goes.
    pub fn set_tools(&mut self, tools: impl Into<Arc<[Tool]>>) {
        Arc::make_mut(&mut self.context.request).tools = tools.into();
    }

    /// What a layer would be shown now.
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn conclude(&mut self, call: Call, place: usize, review: Review) -> Authorisation {
        let judged = Authorised { call, decisions: review.decisions, place };
        match review.action {
            CallAction::Allow => Authorisation::Allowed(judged),
            CallAction::Ask => Authorisation::Ask(Pending(judged)),
            CallAction::Deny => Authorisation::Denied(self.refuse(judged)),
        }
    }

    /// A call may come from another session, where its place means something else.
    fn is_open(&self, judged: &Authorised) -> bool {
        let proposal = self.context.messages.get(judged.place);
        self.open.contains_key(&judged.place)
            && proposal.is_some_and(|it| it.call() == Some(&judged.call))
    }

    fn close(&mut self, judged: &Authorised) {
        if self.is_open(judged) {
            self.open.remove(&judged.place);
        }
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

    fn refuse(&mut self, judged: Authorised) -> Refusal {
        self.close(&judged);
        let Authorised { call, decisions, .. } = judged;
        let refusal = Refusal::new(decisions);
        self.context.push(Message {
            call: Some(call),
            refused: true,
            ..Message::new(Speaker::Tool, refusal.message())
        });
        refusal
    }
}
