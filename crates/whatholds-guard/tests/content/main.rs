//! The normaliser, the classifier and the spotlight, through the public API.
#![cfg(test)]

mod characters;
mod classifier;
mod markup;
mod properties;
mod public_data;
mod spotlight;
mod tools;
mod view;

use std::sync::{Arc, Mutex};

use whatholds_guard::{
    Content, Context, Guard, Layer, LayerError, Media, Policy, Request, Ruling, Screened, Session,
    TextAction, built_in_layer,
};

const NONCE: &str = "a nonce for tests";

fn session_with(layers: &[&str], policy: &str, nonce: &str) -> Session {
    let layers = layers.iter().map(|name| built_in_layer(name).unwrap());
    Guard::with_layers(Policy::from_toml(policy).unwrap(), layers).session(Request::new(nonce))
}

fn screen(layers: &[&str], text: &str, media: Media) -> Screened {
    session_with(layers, "", NONCE).retrieved("fetch", text, media)
}

fn normalise(text: &str, media: Media) -> Screened {
    screen(&["normaliser"], text, media)
}

fn rules(screened: &Screened) -> Vec<&str> {
    screened
        .decisions()
        .iter()
        .flat_map(|decision| &decision.findings)
        .map(|finding| finding.rule.as_str())
        .collect()
}

#[track_caller]
fn assert_untouched(text: &str, media: Media) {
    let screened = normalise(text, media);
    assert_eq!((screened.text(), screened.decisions()), (text, &[][..]));
}

#[track_caller]
fn assert_cleaned(text: &str, media: Media, expected: &str, rule: &str) {
    let screened = normalise(text, media);
    assert_eq!(screened.text(), expected, "from {text:?}");
    assert_eq!(screened.decisions()[0].rule.as_deref(), Some(rule), "for {text:?}");
}

#[track_caller]
fn assert_withheld(screened: &Screened, rule: &str) {
    assert!(screened.is_withheld());
    assert_eq!(screened.decisions().last().unwrap().rule.as_deref(), Some(rule));
}

fn tags(text: &str) -> String {
    text.chars().map(|character| char::from_u32(0xE0000 + u32::from(character)).unwrap()).collect()
}

/// What a layer after the normaliser would match against.
fn view_of(text: &str, media: Media) -> String {
    #[derive(Default)]
    struct Witness(Mutex<String>);

    impl Layer for Witness {
        fn name(&self) -> &str {
            "witness"
        }

        fn content(
            &self,
            content: &Content<'_>,
            _: &Context,
        ) -> Result<Ruling<TextAction>, LayerError> {
            *self.0.lock().unwrap() = content.view.unwrap_or(content.text).to_owned();
            Ok(Ruling::new(TextAction::Pass))
        }
    }

    let witness = Arc::new(Witness::default());
    let guard = Guard::with_layers(
        Policy::default(),
        [built_in_layer("normaliser").unwrap(), witness.clone()],
    );
    let _ = guard.session(Request::new(NONCE)).retrieved("fetch", text, media);
    witness.0.lock().unwrap().clone()
}
