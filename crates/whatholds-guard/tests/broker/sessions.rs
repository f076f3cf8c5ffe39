//! How a session combines layers and what it shows them.

use std::sync::Arc;

use serde_json::json;
use whatholds_guard::{
    Action, Authorisation, Call, CallAction, Content, Context, Guard, Layer, LayerError, Media,
    Policy, Ruling, Session, TextAction,
};

use crate::{act, call, guarding, request};

/// Gives one answer to every call and, unless it fails, shouts every text.
struct Fixed(Option<CallAction>);

impl Layer for Fixed {
    fn name(&self) -> &str {
        "fixed"
    }

    fn content(
        &self,
        content: &Content<'_>,
        _: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        let shouted = Ruling::new(TextAction::Replace(content.text.to_uppercase()));
        self.0.map(|_| shouted).ok_or_else(|| LayerError::new("down"))
    }

    fn call(&self, _: &Call, _: &Context) -> Result<Ruling<CallAction>, LayerError> {
        self.0.map(Ruling::new).ok_or_else(|| LayerError::new("down"))
    }
}

/// Replaces an answer with the transcript that it was shown.
struct Transcript;

impl Layer for Transcript {
    fn name(&self) -> &str {
        "transcript"
    }

    fn output(&self, _: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        let lines = context.messages().map(|message| {
            let marks =
                [(message.is_refused(), " refused"), (message.is_marked_untrusted(), " untrusted")];
            let marks: String =
                marks.iter().filter(|(set, _)| *set).map(|(_, mark)| *mark).collect();
            let tool = message.call().map_or("", Call::name);
            format!(
                "{:?}({tool}){marks}: {:.5} {:?}\n",
                message.speaker(),
                message.text(),
                message.delivered()
            )
        });
        Ok(Ruling::new(TextAction::Replace(lines.collect())))
    }
}

fn stack(actions: &[Option<CallAction>]) -> Session {
    let fixed = actions.iter().map(|action| Arc::new(Fixed(*action)) as Arc<dyn Layer>);
    let layers = fixed.chain([Arc::new(Transcript) as Arc<dyn Layer>]);
    Guard::with_layers(Policy::default(), layers).session(request())
}

#[test]
fn deny_beats_ask_beats_allow_and_an_error_denies() {
    use CallAction::{Allow, Ask, Deny};
    for (actions, expected) in [
        ([Some(Allow), Some(Allow)], Allow),
        ([Some(Ask), Some(Allow)], Ask),
        ([Some(Deny), Some(Ask)], Deny),
        ([None, Some(Allow)], Deny),
    ] {
        assert_eq!(stack(&actions).review(&call("act", json!({}))).action, expected);
    }
}

#[test]
fn a_layer_that_fails_withholds_the_text_and_is_recorded_as_an_error() {
    let screened = stack(&[None]).observe(call("read", json!({})), "page", Media::Text);
    assert!(screened.is_withheld() && !screened.text().contains("page"));
    assert_eq!(screened.decisions()[0].action, Action::Error);
}

#[test]
fn an_approved_call_is_the_one_that_was_checked() {
    let proposed = call("pay", json!({ "amount": 3 }));
    let Authorisation::Ask(pending) = stack(&[Some(CallAction::Ask)]).authorise(proposed.clone())
    else {
        panic!()
    };
    assert_eq!((pending.call(), pending.decisions()[0].action), (&proposed, Action::Ask));
    assert_eq!(pending.approve().call(), &proposed);
}

#[test]
fn a_refusal_says_who_refused_and_quotes_nothing() {
    let proposed = call("pay", json!({ "amount": 3 }));
    for action in [Some(CallAction::Deny), None] {
        let Authorisation::Denied(refusal) = stack(&[action]).authorise(proposed.clone()) else {
            panic!()
        };
        assert_eq!(
            refusal.message(),
            "Error: this call was refused by the security policy and did not run."
        );
        assert_eq!(refusal.decisions().len(), 1);
    }
    let mut session = stack(&[Some(CallAction::Ask)]);
    let Authorisation::Ask(pending) = session.authorise(proposed) else { panic!() };
    assert_eq!(
        session.decline(pending).message(),
        "Error: this call was refused by the user and did not run."
    );
}

#[test]
fn layers_see_results_as_returned_and_a_review_leaves_no_trace() {
    let mut session = stack(&[Some(CallAction::Ask)]);
    session.system("rules").unwrap();
    let _ = session.user("hello");
    let _ = session.retrieved("search", "found", Media::Text);
    session.review(&call("unseen", json!({})));
    assert_eq!(session.observe(call("read", json!({})), "page", Media::Text).text(), "PAGE");
    let Authorisation::Ask(pending) = session.authorise(call("pay", json!({}))) else { panic!() };
    session.decline(pending);
    let expected = "System(): rules None\nUser(): hello None\nUser() untrusted: found Some(\"FOUND\")\n\
                    Assistant(read):  None\nTool(read): page Some(\"PAGE\")\n\
                    Assistant(pay):  None\nTool(pay) refused: Error None\n";
    assert_eq!(session.answer("").text(), expected);
}

#[test]
fn a_fork_shares_the_past_and_not_the_future() {
    let mut session = guarding("number", &[]);
    let _ = session.user("1");
    let mut fork = session.clone();
    let _ = fork.user("2");
    assert_eq!(
        [act(&fork, 1), act(&fork, 2), act(&session, 2)],
        ["allow", "allow", "unknown_origin"]
    );
}

#[test]
fn debug_output_holds_no_secret_nonce_or_text() {
    let mut session = Guard::new(Policy::default()).session(request().secret("TOKEN-41X9"));
    let _ = session.user("the key is TOKEN-41X9");
    let shown = format!("{session:?}");
    assert!(shown.contains("User") && !shown.contains("41X9") && !shown.contains("0123456789"));
}
