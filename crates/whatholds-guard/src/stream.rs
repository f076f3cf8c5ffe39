//! An answer that is filtered while the model is still writing it.

use crate::elided::debug_only;
use crate::hooks::has_hook;
use crate::message::WITHHELD_NOTICE;
use crate::{Decision, Hook, LayerError, OutputStream, Screened, Session};

/// One answer on its way to the user, piece by piece. The pieces that it returns, joined, are what
/// [`Session::answer`] gives for the whole, unless that withholds it.
///
/// ```
/// use whatholds_guard::{Guard, Policy, Request};
///
/// let mut session = Guard::new(Policy::default()).session(Request::new("a fresh random string"));
/// let mut stream = session.stream();
/// assert_eq!(stream.push("Done. ![a](https://att"), "Done. ");
/// assert_eq!(stream.push("acker.example/p) Any"), "a (image removed) ");
/// assert_eq!(stream.finish(&mut session).text(), "Any");
/// ```
#[must_use = "call `finish`, or the end of the answer is never shown"]
pub struct Stream {
    /// Those of the layers that judge answers. `None` if one of them needs the whole.
    filters: Option<Vec<Box<dyn OutputStream>>>,
    written: String,
    shown: String,
}

debug_only!(Stream:);

impl Session {
    /// Starts an answer that will come in pieces. It is recorded when it is [finished](Stream::finish).
    pub fn stream(&self) -> Stream {
        let judging =
            self.guard.layers.iter().filter(|layer| has_hook(layer.as_ref(), Hook::Output));
        let filters = judging.map(|layer| layer.output_stream(&self.context)).collect();
        Stream { filters, written: String::new(), shown: String::new() }
    }
}

impl Stream {
    /// Takes the next piece that the model wrote, and returns what may be shown now, which may be nothing.
    #[must_use = "show this in place of the piece"]
    pub fn push(&mut self, text: &str) -> String {
        self.written.push_str(text);
        let Some(filters) = &mut self.filters else { return String::new() };
        let released = filters.iter_mut().fold(text.to_owned(), |text, filter| filter.push(&text));
        self.shown.push_str(&released);
        released
    }

    /// Records the whole answer in the session that started it. The text is the rest to show, and the decisions are those
    /// on the whole. If the answer is withheld, the text is a notice, and what was shown before it is still safe.
    pub fn finish(self, session: &mut Session) -> Screened {
        let mut whole = session.answer(&self.written);
        if !whole.withheld {
            if let Some(rest) = whole.text.strip_prefix(&self.shown) {
                return Screened { text: rest.into(), ..whole };
            }
            let error = LayerError::new("a layer released text that it went on to change");
            whole.decisions.push(Decision::from_error("stream", &error));
        }
        let gap = if self.shown.is_empty() { "" } else { "\n\n" };
        Screened { text: format!("{gap}{WITHHELD_NOTICE}").into(), withheld: true, ..whole }
    }
}
