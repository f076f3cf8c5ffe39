use std::sync::Arc;

use serde_json::{Value, json};
use whatholds_guard::protocol::{HELLO, Server};
use whatholds_guard::{
    BuiltIn, Context, Guard, Hook, Layer, LayerError, OutputStream, Policy, Request, Ruling,
    TextAction,
};

/// It shouts answers, though it names only the hook for calls.
struct Shouting {
    stream: Option<fn(&str) -> String>,
}

impl Layer for Shouting {
    fn name(&self) -> &str {
        "shouting"
    }

    fn hooks(&self) -> &[Hook] {
        &[Hook::Call]
    }

    fn output(&self, text: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        match text {
            "" => BuiltIn::Broker.layer().output(text, context),
            _ => Ok(Ruling::new(TextAction::Replace(text.to_uppercase()))),
        }
    }

    fn output_stream(&self, _: &Context) -> Option<Box<dyn OutputStream>> {
        Some(Box::new(EachPiece(self.stream?)))
    }
}

struct EachPiece(fn(&str) -> String);

impl OutputStream for EachPiece {
    fn push(&mut self, text: &str) -> String {
        self.0(text)
    }
}

fn streamed(stream: Option<fn(&str) -> String>) -> (String, String) {
    let layers = [BuiltIn::Broker.layer(), Arc::new(Shouting { stream }), BuiltIn::Egress.layer()];
    let mut session = Guard::with_layers(Policy::default(), layers).session(Request::new("n"));
    let mut stream = session.stream();
    (stream.push("one two"), stream.finish(&mut session).text().to_owned())
}

#[test]
fn a_hook_that_is_implemented_but_not_named_is_served() {
    let mut server = Server::new([Arc::new(Shouting { stream: None }) as Arc<dyn Layer>]);
    let hello: Value = serde_json::from_str(&server.answer(HELLO.as_bytes())).unwrap();
    assert_eq!(hello["hooks"], json!(["call", "output"]));
}

#[test]
fn a_layer_that_cannot_stream_holds_everything() {
    assert_eq!(streamed(None), (String::new(), "ONE TWO".to_owned()));
    assert_eq!(streamed(Some(str::to_uppercase)), ("ONE ".to_owned(), "TWO".to_owned()));
}

#[test]
fn a_stream_that_disagrees_with_its_layer_ends_in_a_notice() {
    assert!(streamed(Some(str::to_owned)).1.contains("withheld"));
}
