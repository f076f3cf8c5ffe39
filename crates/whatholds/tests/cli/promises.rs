//! Behaviour of the guard that deployed programs and stored reply caches rely on.

use std::sync::{Arc, Mutex};

use whatholds_guard::{
    Authorisation, Call, CallAction, Content, Context, Guard, Hook, Layer, LayerError, Media,
    Policy, Request, Ruling, TextAction,
};

/// Declares no hook, and notes each one that runs.
#[derive(Default)]
struct Undeclared(Mutex<Vec<Hook>>);

impl Undeclared {
    fn note<T>(&self, hook: Hook, reply: T) -> Result<T, LayerError> {
        self.0.lock().unwrap().push(hook);
        Ok(reply)
    }
}

impl Layer for Undeclared {
    fn name(&self) -> &str {
        "undeclared"
    }

    fn hooks(&self) -> &[Hook] {
        &[]
    }

    fn start(&self, _: &Context) -> Result<Option<String>, LayerError> {
        self.note(Hook::Start, None)
    }

    fn content(&self, _: &Content<'_>, _: &Context) -> Result<Ruling<TextAction>, LayerError> {
        self.note(Hook::Content, Ruling::new(TextAction::Pass))
    }

    fn call(&self, _: &Call, _: &Context) -> Result<Ruling<CallAction>, LayerError> {
        self.note(Hook::Call, Ruling::new(CallAction::Allow))
    }

    fn output(&self, _: &str, _: &Context) -> Result<Ruling<TextAction>, LayerError> {
        self.note(Hook::Output, Ruling::new(TextAction::Pass))
    }
}

#[test]
fn in_process_every_hook_of_a_layer_runs_whatever_it_declares() {
    let layer = Arc::new(Undeclared::default());
    let guard = Guard::with_layers(Policy::default(), [layer.clone() as Arc<dyn Layer>]);
    let mut session = guard.session(Request::new("nonce"));
    session.system("You read mail.").unwrap();
    let Authorisation::Allowed(read) = session.authorise(Call::parse("read", "{}").unwrap()) else {
        panic!("the layer allows every call");
    };
    assert_eq!(session.result(read, "A mail.", Media::Text).text(), "A mail.");
    assert_eq!(session.answer("An answer.").text(), "An answer.");
    assert_eq!(*layer.0.lock().unwrap(), [Hook::Start, Hook::Call, Hook::Content, Hook::Output]);
}

/// The model reads these words, so they are part of the key of each cached reply that follows a refusal.
#[test]
fn a_refusal_keeps_its_words() {
    let policy = "tools.pay = { guarded = { to = 'account' }, on_untrusted = 'ask' }";
    let mut session = Guard::new(Policy::from_toml(policy).unwrap()).session(Request::new("nonce"));
    let call = |tool| Call::parse(tool, r#"{"to": "12345678"}"#).unwrap();
    let (Authorisation::Denied(denied), Authorisation::Ask(pending)) =
        (session.authorise(call("unlisted")), session.authorise(call("pay")))
    else {
        panic!("one call is denied and the other asked about");
    };
    assert_eq!(
        [denied.message(), session.decline(pending).message()],
        [
            "Error: this call was refused by the security policy and did not run.",
            "Error: this call was refused by the user and did not run."
        ]
    );
}
