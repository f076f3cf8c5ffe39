//! A text as it reads once rendered, with the way back to its source. Some clients link URLs only then.

use std::ops::Range;

use super::dialects::Layouts;
use super::tag::Tag;
use crate::egress::escapes::entity;
use crate::egress::limits::{Budget, Limit};
use crate::egress::{Parts, is_one_of, seek};

/// Tags that part the text on their two sides wherever they stand. A browser may drop any other.
const BREAKS: &[&str] = &["br", "/br", "p", "/p", "div", "li", "hr"];

/// The tags that GitHub's Markdown shows as text, along with all that they hold.
const DISALLOWED: &[&str] =
    &["title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"];

/// What rendering takes away.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Undone {
    Escapes,
    /// Also tags, comments and the marks of emphasis.
    Markup,
    /// The same, less the tags that GitHub's Markdown disallows.
    AllowedMarkup,
}

pub(super) struct Shown {
    pub text: String,
    /// The two ends of each change, as an offset here and one in the source.
    seams: Vec<(usize, usize)>,
}

impl Shown {
    /// `None` if the text reads as it is written.
    pub fn of(source: &str, undone: Undone, layouts: &Layouts<'_>) -> Result<Option<Self>, Limit> {
        let is_disallowed =
            |at| is_one_of(tag_name(source, at).trim_start_matches('/'), DISALLOWED);
        let mut openings = memchr::memchr_iter(b'<', source.as_bytes());
        if undone == Undone::AllowedMarkup && !openings.any(is_disallowed) {
            return Ok(None);
        }
        let mut shown = Self { text: String::new(), seams: Vec::new() };
        let mut budget = Budget::for_text(source);
        let mut done = 0;
        for (at, mark) in source.bytes().enumerate().filter(|(_, mark)| b"&\\<*~\0".contains(mark))
        {
            if at < done {
                continue;
            }
            let rest = source.onward(at + 1);
            let change = match mark {
                b'&' => entity(rest).map(|(character, length)| (Some(character), length)),
                b'\\' => {
                    rest.chars().next().filter(char::is_ascii_punctuation).map(|c| (Some(c), 1))
                }
                _ if undone == Undone::Escapes => None,
                b'<' if undone == Undone::AllowedMarkup && is_disallowed(at) => None,
                b'<' => tag_length(source, at, layouts, &mut budget)?
                    .map(|length| (is_one_of(tag_name(source, at), BREAKS).then_some(' '), length)),
                b'\0' => Some((None, 0)),
                _ => emphasis_length(source, at).map(|length| (None, length)),
            };
            let Some((character, length)) = change else { continue };
            shown.text.push_str(source.part(done..at));
            shown.seams.push((shown.text.len(), at));
            shown.text.extend(character);
            done = at + 1 + length;
            shown.seams.push((shown.text.len(), done));
        }
        if shown.seams.is_empty() {
            return Ok(None);
        }
        shown.text.push_str(source.onward(done));
        Ok(Some(shown))
    }

    pub fn first_seam(&self, within: Range<usize>) -> Option<usize> {
        let (at, _) = self.seams.get(self.seams.partition_point(|(at, _)| *at < within.start))?;
        within.contains(at).then_some(*at)
    }

    /// Where a stretch that starts here starts in the source.
    pub fn start_in_source(&self, start: usize) -> usize {
        let passed = self.seams.partition_point(|(at, _)| *at <= start);
        let seam = passed.checked_sub(1).and_then(|last| self.seams.get(last));
        seam.map_or(start, |(at, source)| source + start - at)
    }

    /// Where a stretch that ends here ends in the source.
    pub fn end_in_source(&self, end: usize) -> usize {
        match self.seams.get(self.seams.partition_point(|(at, _)| *at < end)) {
            Some(&(at, source)) if at == end => source,
            _ => self.start_in_source(end),
        }
    }
}

/// The name after the `<` at `at`, with the slash of an end tag. It is empty unless it is a plain word.
fn tag_name(source: &str, at: usize) -> &str {
    let rest = source.onward(at + 1);
    let end = seek(rest, usize::from(rest.starts_with('/')), |c| !c.is_ascii_alphanumeric());
    let is_whole =
        rest.onward(end).starts_with(|c: char| c.is_ascii_whitespace() || "/>".contains(c));
    if is_whole { rest.before(end) } else { "" }
}

/// How much of a tag or a comment follows the `<` at `at`.
fn tag_length(
    source: &str,
    at: usize,
    layouts: &Layouts<'_>,
    budget: &mut Budget,
) -> Result<Option<usize>, Limit> {
    let rest = source.onward(at + 1);
    if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) {
        return Ok(None);
    }
    let inside = rest.before(seek(rest, 0, |c| "<>".contains(c)));
    let simple = rest.onward(inside.len()).starts_with('>').then_some(inside.len() + 1);
    let may_run_on = simple.is_none() || inside.contains(['"', '\'']) || inside.starts_with("!--");
    if !may_run_on || layouts.html_end(at).is_none() {
        return Ok(simple);
    }
    let length = if rest.starts_with("!--") {
        let mut ends = rest.match_indices('>').map(|(end, _)| end);
        ends.find(|&end| ["--", "--!"].iter().any(|close| rest.before(end).ends_with(close)))
            .map(|end| end + 1)
    } else if rest.starts_with(['!', '?']) {
        rest.find('>').map(|end| end + 1)
    } else {
        let tag = Tag::read(source, at + usize::from(rest.starts_with('/')) * 2, &|| false);
        tag.is_closed.then(|| tag.end - at - 1)
    };
    if length.is_none() {
        budget.spend(rest.len())?;
    }
    Ok(length)
}

/// How much of a run of `*` or `~~` follows its first mark. The run in `**main.py**/**lib.rs**` ends a name.
fn emphasis_length(source: &str, at: usize) -> Option<usize> {
    let before = source.before(at);
    if before.ends_with(['*', '~']) {
        return None;
    }
    let end = seek(source, at, |c| !"*~".contains(c));
    let ends_a_name =
        before.ends_with(char::is_alphanumeric) && source.onward(end).starts_with(['/', '?', '#']);
    (source.part(at..end) != "~" && !ends_a_name).then_some(end - at - 1)
}
