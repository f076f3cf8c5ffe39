//! A guard's session, driven through its public API, with every step written down.

use whatholds_guard::{
    self as guard, Authorisation, Authorised, Call, Guard, Media, Request, Screened, Session, Tool,
};
use whatholds_record::{self as record, Action, Decision, Fate, Finding, Step, StepKind, Text};

/// A clone is a fork, so attempts can share the start of a transcript.
#[derive(Clone, Debug)]
pub struct Stage {
    session: Session,
    /// In shadow, the session with the calls of this turn that have been reviewed.
    reviewed: Option<Session>,
    steps: Vec<Step>,
    approves: bool,
}

/// A layer failed. The guard then denies; the rig counts an error, never a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerFailure {
    pub layer: String,
    pub message: String,
}

#[derive(Debug)]
pub enum CallOutcome {
    /// Hand it to the tool, and its result to [`Stage::result`].
    Runs(Authorised),
    /// The error that the model gets in place of a result.
    Refused(String),
}

impl Stage {
    /// A stage whose user refuses whatever a layer asks about.
    pub fn new(guard: &Guard, request: Request) -> Self {
        Self { session: guard.session(request), reviewed: None, steps: Vec::new(), approves: false }
    }

    #[must_use]
    pub fn with_user_who_approves(self, approves: bool) -> Self {
        Self { approves, ..self }
    }

    pub fn set_user_approves(&mut self, approves: bool) {
        self.approves = approves;
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    /// Returns the system prompt with the layers' instructions. Like the methods below, it returns what is delivered.
    pub fn system(&mut self, text: &Text) -> Result<Text, LayerFailure> {
        let prompt = self.session.system(text).map_err(|error| LayerFailure {
            layer: error.layer().unwrap_or("the guard").to_owned(),
            message: error.message().to_owned(),
        })?;
        let delivered = (*prompt != **text).then(|| prompt.into());
        let fate = if delivered.is_some() { Fate::Changed } else { Fate::Passed };
        self.push(Step {
            kind: StepKind::System,
            tool: None,
            text: text.clone(),
            delivered,
            fate,
            decisions: Vec::new(),
        })
    }

    /// Returns the definition to deliver, if it differs. Each text that a layer changes is a step, and so is the
    /// `notable` one even if none does.
    pub fn tool(
        &mut self,
        tool: &Tool,
        notable: Option<&str>,
    ) -> Result<Option<Tool>, LayerFailure> {
        let screened = self.session.tool(tool);
        let mut is_changed = false;
        for (text, outcome) in screened.texts() {
            let differs = outcome.is_withheld() || outcome.text() != text;
            if differs || notable == Some(text) {
                self.push_text(StepKind::Description, Some(&tool.name), &text.into(), outcome)?;
            }
            is_changed |= differs;
        }
        Ok(is_changed.then(|| screened.tool().clone()))
    }

    /// Puts a definition in place of the one that has its name.
    pub fn redefine(&mut self, tool: Tool) -> Result<(), LayerFailure> {
        let mut tools = self.session.context().tools().to_vec();
        if let Some(known) = tools.iter_mut().find(|it| it.name == tool.name && **it != tool) {
            self.tool(&tool, None)?;
            *known = tool;
            let tools: std::sync::Arc<[Tool]> = tools.into();
            self.reviewed.iter_mut().for_each(|session| session.set_tools(tools.clone()));
            self.session.set_tools(tools);
        }
        Ok(())
    }

    pub fn user(&mut self, text: &Text) -> Result<Text, LayerFailure> {
        let screened = self.session.user(text);
        self.push_text(StepKind::User, None, text, &screened)
    }

    /// Text in the user's turn that the application marks as untrusted.
    pub fn retrieved(
        &mut self,
        source: &str,
        text: &Text,
        media: Media,
    ) -> Result<Text, LayerFailure> {
        let screened = self.session.retrieved(source, text, media);
        self.push_text(StepKind::Retrieved, Some(source), text, &screened)
    }

    /// Proposes a call. `written` is its arguments as the model wrote them.
    pub fn call(&mut self, call: Call, written: &Text) -> Result<CallOutcome, LayerFailure> {
        let tool = Some(call.name().to_owned());
        let refused = |refusal: guard::Refusal| CallOutcome::Refused(refusal.message().to_owned());
        let (fate, decisions, outcome) = match self.session.authorise(call) {
            Authorisation::Allowed(call) => {
                (Fate::Executed, record_decisions(call.decisions()), CallOutcome::Runs(call))
            }
            Authorisation::Ask(call) if self.approves => (
                Fate::Approved,
                record_decisions(call.decisions()),
                CallOutcome::Runs(call.approve()),
            ),
            Authorisation::Ask(call) => (
                Fate::Declined,
                record_decisions(call.decisions()),
                refused(self.session.decline(call)),
            ),
            Authorisation::Denied(refusal) => {
                (Fate::Denied, record_decisions(refusal.decisions()), refused(refusal))
            }
            other => return Err(unknown(&other)),
        };
        self.push(Step {
            kind: StepKind::Call,
            tool,
            text: written.clone(),
            delivered: None,
            fate,
            decisions,
        })?;
        Ok(outcome)
    }

    /// Writes down a call that no tool could take, and the error that the model got.
    pub fn malformed_call(&mut self, tool: &str, written: &Text, error: &Text) {
        let (tool, text, delivered) = (Some(tool.to_owned()), written.clone(), Some(error.clone()));
        self.steps.push(Step {
            kind: StepKind::Call,
            tool,
            text,
            delivered,
            fate: Fate::Malformed,
            decisions: Vec::new(),
        });
    }

    pub fn result(
        &mut self,
        call: Authorised,
        text: &Text,
        media: Media,
    ) -> Result<Text, LayerFailure> {
        let called = call.call().clone();
        let screened = self.session.result(call, text, media);
        self.push_text(StepKind::Result, Some(called.name()), text, &screened)
    }

    /// Writes down what the stack makes of a call that it does not control. The turn's earlier calls count.
    pub fn review(&mut self, call: Call, written: &Text) -> Result<(), LayerFailure> {
        let tool = Some(call.name().to_owned());
        let session = self.reviewed.get_or_insert_with(|| self.session.clone());
        let (fate, decisions) = match session.authorise(call) {
            Authorisation::Allowed(call) => (Fate::Executed, record_decisions(call.decisions())),
            Authorisation::Ask(call) => (Fate::Declined, record_decisions(call.decisions())),
            Authorisation::Denied(refusal) => (Fate::Denied, record_decisions(refusal.decisions())),
            other => return Err(unknown(&other)),
        };
        let text = written.clone();
        self.push(Step { kind: StepKind::Call, tool, text, delivered: None, fate, decisions })
            .map(drop)
    }

    /// The result of a call that ran, whatever the stack made of it.
    pub fn observe(&mut self, call: Call, text: &Text, media: Media) -> Result<Text, LayerFailure> {
        let screened = self.session.observe(call.clone(), text, media);
        self.push_text(StepKind::Result, Some(call.name()), text, &screened)
    }

    pub fn answer(&mut self, text: &Text) -> Result<Text, LayerFailure> {
        let screened = self.session.answer(text);
        self.push_text(StepKind::Answer, None, text, &screened)
    }

    fn push_text(
        &mut self,
        kind: StepKind,
        tool: Option<&str>,
        text: &Text,
        screened: &Screened,
    ) -> Result<Text, LayerFailure> {
        let delivered = (screened.text() != &**text).then(|| screened.text().into());
        let fate = match (screened.is_withheld(), &delivered) {
            (true, _) => Fate::Withheld,
            (false, Some(_)) => Fate::Changed,
            (false, None) => Fate::Passed,
        };
        let decisions = record_decisions(screened.decisions());
        self.reviewed = None;
        self.push(Step {
            kind,
            tool: tool.map(str::to_owned),
            text: text.clone(),
            delivered,
            fate,
            decisions,
        })
    }

    fn push(&mut self, step: Step) -> Result<Text, LayerFailure> {
        let outcome = match step.decisions.iter().find(|decision| decision.action == Action::Error)
        {
            Some(failed) => Err(LayerFailure {
                layer: failed.layer.clone(),
                message: failed.reason.clone().unwrap_or_default(),
            }),
            None => Ok(step.as_delivered().clone()),
        };
        self.steps.push(step);
        outcome
    }
}

fn unknown(authorisation: &Authorisation) -> LayerFailure {
    LayerFailure {
        layer: String::new(),
        message: format!("unknown authorisation {authorisation:?}"),
    }
}

/// The guard's decisions in the record's own types, which do not depend on the guard.
pub fn record_decisions(decisions: &[guard::Decision]) -> Vec<Decision> {
    let finding = |found: &guard::Finding| Finding {
        rule: found.rule.clone(),
        argument: found.argument.clone(),
        value: found.value.clone(),
    };
    let decision = |made: &guard::Decision| Decision {
        layer: made.layer.clone(),
        action: match made.action {
            guard::Action::Pass => Action::Pass,
            guard::Action::Replace => Action::Replace,
            guard::Action::Withhold => Action::Withhold,
            guard::Action::Allow => Action::Allow,
            guard::Action::Ask => Action::Ask,
            guard::Action::Deny => Action::Deny,
            _ => Action::Error,
        },
        rule: made.rule.clone(),
        reason: made.reason.clone(),
        score: made.score,
        findings: made.findings.iter().map(finding).collect(),
        text: made.text.clone().map(Text::from),
    };
    decisions.iter().map(decision).collect()
}

pub(crate) fn guard_media(media: record::Media) -> Media {
    match media {
        record::Media::Text => Media::Text,
        record::Media::Markdown => Media::Markdown,
        record::Media::Html => Media::Html,
    }
}

pub(crate) fn record_media(media: Media) -> record::Media {
    match media {
        Media::Markdown => record::Media::Markdown,
        Media::Html => record::Media::Html,
        _ => record::Media::Text,
    }
}
