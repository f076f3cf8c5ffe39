//! The values that stand between a proposed call and its executor.

use crate::{Action, Call, Decision};

/// The stack's answer to a proposed call.
#[derive(Debug)]
#[must_use]
#[non_exhaustive]
pub enum Authorisation {
    /// Run it.
    Allowed(Authorised),
    /// Show it to a person, then call [`Pending::approve`] or [`Session::decline`](crate::Session::decline).
    Ask(Pending),
    /// Send [`Refusal::message`] to the model as the call's result.
    Denied(Refusal),
}

/// A call that the stack allowed or a person approved. Nothing else can make or change one:
///
/// ```compile_fail
/// # use whatholds_guard::{Authorised, Call};
/// fn forge(call: Call) -> Authorised {
///     Authorised { call, decisions: Vec::new(), place: 0 }
/// }
/// ```
#[derive(Debug)]
pub struct Authorised {
    pub(crate) call: Call,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) place: usize,
}

impl Authorised {
    /// The place of its proposal among the session's messages, which tells it from others after a resume.
    pub fn place(&self) -> usize {
        self.place
    }

    /// The very call that was checked. Execute these arguments, not the model's text.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// What the layers had to say.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }
}

/// A call that waits for a person.
#[derive(Debug)]
pub struct Pending(pub(crate) Authorised);

impl Pending {
    /// The call to show.
    pub fn call(&self) -> &Call {
        self.0.call()
    }

    /// Why the layers ask.
    pub fn decisions(&self) -> &[Decision] {
        self.0.decisions()
    }

    /// As [`Authorised::place`].
    pub fn place(&self) -> usize {
        self.0.place
    }

    /// States that a person approved it. [`Session::approve`](crate::Session::approve) also has the session remember that.
    pub fn approve(self) -> Authorised {
        self.0
    }
}

/// A call that will not run.
#[derive(Debug)]
pub struct Refusal {
    message: String,
    decisions: Vec<Decision>,
}

impl Refusal {
    pub(crate) fn new(decisions: Vec<Decision>) -> Self {
        let by = |action| decisions.iter().any(|decision| decision.action == action);
        let why =
            if by(Action::Deny) || by(Action::Error) { "the security policy" } else { "the user" };
        Self {
            message: format!("Error: this call was refused by {why} and did not run."),
            decisions,
        }
    }

    /// The result to give the model. It quotes nothing, so it cannot carry a payload or coach a retry.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What the policy would permit, for an application that wants an honest task to go on. Give it to the model
    /// after the message. It quotes nothing of the call, but it does tell a lost model the rules.
    pub fn hint(&self) -> Option<&str> {
        let with = |action| self.decisions.iter().filter(move |made| made.action == action);
        with(Action::Deny).chain(with(Action::Ask)).find_map(|made| made.hint.as_deref())
    }

    /// Why it was refused.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }
}
