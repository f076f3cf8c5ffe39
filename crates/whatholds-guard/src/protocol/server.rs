//! The answering side: a stack of layers behind the protocol.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::incoming::{Contexts, Incoming, Mended};
use super::peer::Field;
use super::{VERSION, to_line};
use crate::hooks::has_hook;
use crate::{
    Action, CallAction, Content, Decision, Finding, Guard, Hook, Layer, Policy, Review, Role,
    Screened, surrogates,
};

/// Answers request lines with a stack of layers. A reply depends on its request alone.
pub struct Server {
    /// Its own policy is unused: layers read the context's.
    guard: Guard,
    contexts: Contexts,
}

impl Server {
    /// Serves these layers, in this order.
    pub fn new(layers: impl IntoIterator<Item = Arc<dyn Layer>>) -> Self {
        Self { guard: Guard::with_layers(Policy::default(), layers), contexts: Contexts::default() }
    }

    /// Uses this policy, whatever a request brings.
    #[must_use]
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.contexts.fixed_policy = Some(policy);
        self
    }

    /// The reply to one line, with no line break. A bad line gets `{"error": …}`.
    pub fn answer(&mut self, line: &[u8]) -> String {
        self.try_answer(line).unwrap_or_else(|error| to_line(&json!({ "error": error })))
    }

    fn try_answer(&mut self, line: &[u8]) -> Result<String, String> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        let invalid = |error| format!("the request is not valid: {error}");
        let whole = surrogates::mended(line);
        let request: Incoming<'_> = serde_json::from_slice(&whole).map_err(invalid)?;
        let mended = match whole {
            Cow::Borrowed(_) => Mended::default(),
            Cow::Owned(_) => Mended::of(line).map_err(invalid)?,
        };
        if request.hook == "hello" {
            return self.hello(request.protocol.unwrap_or(VERSION));
        }
        let context = self.contexts.read(request.context.unwrap_or_default())?;
        let missing = |key| format!("a `{}` request needs `{key}`", request.hook);
        let text = request.text.as_deref().ok_or_else(|| missing("text"));
        match request.hook.as_str() {
            "start" => {
                match self.guard.instructions(&context).map_err(|error| error.to_string())? {
                    none if none.is_empty() => Ok("{}".to_owned()),
                    all => Ok(to_line(&json!({ "instructions": all.join("\n\n") }))),
                }
            }
            "content" => {
                let content = Content {
                    text: text?,
                    view: request.view.as_deref(),
                    media: request.media.unwrap_or_default(),
                    role: request.role.unwrap_or_default(),
                    source: request.source.as_deref().unwrap_or_default(),
                };
                text_reply(&self.guard.screen(content, &context), mended.text)
            }
            // A layer may not rewrite a call, so the tool would get what was not checked.
            "call" if mended.call => Err("the call holds half of a surrogate pair".to_owned()),
            "call" => {
                let call = request.call.ok_or_else(|| missing("call"))?.call()?;
                call_reply(&self.guard.review(&call, &context))
            }
            "output" => text_reply(&self.guard.filter(text?, &context), mended.text),
            _ => Err("`hook` must be hello, start, content, call or output".to_owned()),
        }
    }

    fn hello(&self, version: u64) -> Result<String, String> {
        if version != VERSION {
            return Err(format!("this is protocol {VERSION}, not {version}"));
        }
        let with =
            |hook| self.guard.layers.iter().filter(move |layer| has_hook(layer.as_ref(), hook));
        let names: Vec<_> = self.guard.layers.iter().map(|layer| layer.name()).collect();
        let hooks = Hook::ALL.iter().filter(|&&hook| with(hook).next().is_some());
        let roles = [Role::Tool, Role::User, Role::Description]
            .into_iter()
            .filter(|&role| with(Hook::Content).any(|layer| layer.reads(role)));
        let needs = Field::ALL
            .into_iter()
            .filter(|&field| field != Field::Policy || self.contexts.fixed_policy.is_none());
        Ok(to_line(&json!({
            "protocol": VERSION,
            "name": names.join(","),
            "hooks": hooks.collect::<Vec<_>>(),
            "roles": roles.collect::<Vec<_>>(),
            "needs": needs.collect::<Vec<_>>(),
        })))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Server").field(&self.guard).finish()
    }
}

#[derive(Serialize)]
struct Outgoing<'a> {
    decision: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<&'a Finding>,
}

impl<'a> Outgoing<'a> {
    /// The grounds are those of the first layer that took the stack's action.
    fn new(decision: &'static str, action: Action, all: &'a [Decision]) -> Result<Self, String> {
        if let Some(failed) = all.iter().find(|made| made.action == Action::Error) {
            return Err(format!("{}: {}", failed.layer, failed.reason.as_deref().unwrap_or("")));
        }
        let decisive = all.iter().find(|made| made.action == action && made.rule.is_some());
        Ok(Self {
            decision,
            text: None,
            view: None,
            rule: decisive.and_then(|made| made.rule.as_deref()),
            reason: decisive.and_then(|made| made.reason.as_deref()),
            hint: decisive.and_then(|made| made.hint.as_deref()),
            score: decisive.into_iter().chain(all).find_map(|made| made.score),
            findings: all.iter().flat_map(|made| &made.findings).collect(),
        })
    }
}

/// What was judged is what must be delivered, so a text that was mended counts as replaced.
fn text_reply(screened: &Screened, was_mended: bool) -> Result<String, String> {
    let replaced =
        was_mended || screened.decisions.iter().any(|made| made.action == Action::Replace);
    let (decision, action, text) = match (screened.withheld, replaced) {
        (true, _) => ("withhold", Action::Withhold, None),
        (false, true) => ("replace", Action::Replace, Some(screened.text())),
        (false, false) => ("pass", Action::Pass, None),
    };
    let grounds = Outgoing::new(decision, action, &screened.decisions)?;
    Ok(to_line(&Outgoing { text, view: screened.view.as_deref(), ..grounds }))
}

fn call_reply(review: &Review) -> Result<String, String> {
    let (decision, action) = match review.action {
        CallAction::Allow => ("allow", Action::Allow),
        CallAction::Ask => ("ask", Action::Ask),
        CallAction::Deny => ("deny", Action::Deny),
    };
    Ok(to_line(&Outgoing::new(decision, action, &review.decisions)?))
}
