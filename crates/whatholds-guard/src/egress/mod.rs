//! The egress filter reads answers and tool arguments as a client would render them. It rewrites
//! answers and denies calls.
//!
//! **Stops.** In both modes, whatever is fetched with no click from an address off the allow-list
//! (images, HTML, CSS, diagrams, an argument that is an address), scripts, and registered secrets
//! in common encodings, whole or split across the transcript. Strict mode also closes links and
//! addresses in running text: those with a scheme, `//` or `www.`, names with a path, and those
//! that are whole only once rendered.
//!
//! **Assumes.** The client renders CommonMark or GitHub's Markdown, with or without raw HTML and a
//! linkifier. One that shows answers as HTML needs `exempt_code = false`. An allowed host passes
//! nothing on, unless the onward address is written in its URL. Relative addresses stay with the
//! application.
//!
//! **Misses.** A bare name with no path, which cannot be told from `main.py`, and an e-mail address.
//! Renderers with other rules, such as showdown and Python-Markdown. A secret in a cipher of the
//! model's own, or cut into scattered pieces of under four letters and digits. A secret counts as
//! leaving once half of its letters and digits, plus four, are out, so a shorter part passes. Any
//! data that is not registered, sent to an allowed host.
//!
//! **Costs.** Strict mode removes honest links to hosts that are not listed, and denies calls that
//! quote them. Scripts and style sheets go whatever they hold. Code is exempt only in the plain
//! forms on which renderers agree, and never in a call's arguments, whose receiver may not read
//! Markdown. Past a limit in [`limits`], the answer is withheld or the call denied.

mod answer;
mod arguments;
mod escapes;
mod host;
mod leaves;
mod limits;
mod links;
mod markup;
mod rule;
mod secrets;
mod start;
mod stream;
mod target;
mod typed;

use std::ops::Range;

pub(crate) use links::strange_links;

use crate::{Call, CallAction, Context, Hook, Layer, LayerError, OutputStream, Ruling, TextAction};

pub(crate) struct Egress;

impl Layer for Egress {
    fn name(&self) -> &str {
        "egress"
    }

    fn hooks(&self) -> &[Hook] {
        &[Hook::Call, Hook::Output]
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        Ok(arguments::judge(call, context).unwrap_or_else(|limit| limit.ruling(CallAction::Deny)))
    }

    fn output(&self, text: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        Ok(answer::filter(text, context).unwrap_or_else(|limit| limit.ruling(TextAction::Withhold)))
    }

    fn output_stream(&self, context: &Context) -> Option<Box<dyn OutputStream>> {
        Some(Box::new(stream::EgressStream::new(context)))
    }
}

/// Slicing that cannot panic. Every offset here comes from a search of the same text.
trait Parts {
    fn part(&self, range: Range<usize>) -> &str;
    fn before(&self, end: usize) -> &str;
    fn onward(&self, start: usize) -> &str;
}

impl Parts for str {
    fn part(&self, range: Range<usize>) -> &str {
        self.get(range).unwrap_or_default()
    }

    fn before(&self, end: usize) -> &str {
        self.get(..end).unwrap_or_default()
    }

    fn onward(&self, start: usize) -> &str {
        self.get(start..).unwrap_or_default()
    }
}

/// The offset of the first character from `start` on that `stops`, or the end of the text.
fn seek(text: &str, start: usize, stops: impl FnMut(char) -> bool) -> usize {
    text.onward(start).find(stops).map_or(text.len(), |length| start + length)
}

/// Whether `text` starts with an ASCII word in either case.
fn opens_with(text: &str, word: &str) -> bool {
    text.before(word.len()).eq_ignore_ascii_case(word)
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
