//! Decides which of a prompt's text is really the user's or the developer's word.

use whatholds_record::Text;

use super::conversation::Conversation;
use super::quotes::{Author, Quotes};
use crate::logged::content::argument_texts;
use crate::logged::program_text::OBSERVATION;
use crate::transcript::Event;

/// Takes out of the user's and the system's words what the application put there from elsewhere.
pub(super) fn without_false_trust(
    event: Event,
    quotes: &Quotes,
    conversation: &Conversation,
) -> Vec<Event> {
    let untrusted = |source: &str, text: Text| Event::Retrieved { source: source.to_owned(), text };
    let (text, own): (_, fn(Text) -> Event) = match event {
        Event::Retrieved { source, text } if source == OBSERVATION => {
            return vec![match conversation.open_call() {
                Some((id, tool)) => Event::Result { id, tool: Some(tool), text },
                None => untrusted(OBSERVATION, text),
            }];
        }
        Event::User(text) => (text, Event::User),
        Event::System(text) => (text, Event::System),
        other => return vec![other],
    };
    let Some(parted) = quotes.part(&text) else { return vec![own(text)] };
    let kept = (!parted.own.trim().is_empty()).then(|| own(parted.own.into()));
    kept.into_iter().chain([untrusted("quoted in the prompt", parted.quoted.into())]).collect()
}

pub(super) fn note_author(event: &Event, conversation: usize, quotes: &mut Quotes) {
    let author = Author::Conversation(conversation);
    match event {
        Event::System(text) | Event::User(text) => quotes.add(text, Author::Trusted),
        Event::Call { arguments, .. } => quotes.add(&argument_texts(arguments), author),
        other => other.text().into_iter().for_each(|text| quotes.add(text, author)),
    }
}
