//! A text as it reads once rendered, with the way back to its source. Some clients link URLs only then.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::dialects::Layouts;
use super::tag::Tag;
use crate::egress::escapes::entity;
use crate::egress::limits::{Budget, Limit};
use crate::egress::{Parts, is_one_of, seek};

/// Tags that part the text on their two sides wherever they stand. A browser may drop any other.
const BREAKS: &[&str] = &["br", "/br", "p", "/p", "div", "li", "hr"];

/// What rendering takes away.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Undone {
    Escapes,
    /// Also tags, comments and the marks of emphasis.
    Markup,
}

pub(super) struct Shown {
    /// The whole text, and then a line for each tag that hides markup, read as if it were no tag.
    pub text: String,
    /// The two ends of each change, as an offset here and one in the source.
    seams: Vec<(usize, usize)>,
}

impl Shown {
    /// `None` if the text reads as it is written.
    pub fn of(source: &str, undone: Undone, layouts: &Layouts<'_>) -> Result<Option<Self>, Limit> {
        let mut reader = Reader {
            source,
            undone,
            layouts,
            budget: Budget::for_text(source),
            shown: Self { text: String::new(), seams: Vec::new() },
            doubtful: Vec::new(),
        };
        reader.read(0..source.len())?;
        let mut already_read = FxHashSet::default();
        while let Some(inside) = reader.doubtful.pop() {
            if already_read.insert(inside.start) {
                reader.shown.text.push('\n');
                reader.shown.mark_seam(inside.start);
                reader.read(inside)?;
            }
        }
        Ok(Some(reader.shown).filter(|shown| !shown.seams.is_empty()))
    }

    fn mark_seam(&mut self, in_source: usize) {
        self.seams.push((self.text.len(), in_source));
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

struct Reader<'a> {
    source: &'a str,
    undone: Undone,
    layouts: &'a Layouts<'a>,
    budget: Budget,
    shown: Shown,
    /// The insides of tags that hold markup, which is live for a renderer that takes the tag for text.
    doubtful: Vec<Range<usize>>,
}

impl Reader<'_> {
    /// Reads a stretch, and on to the end of its last word.
    fn read(&mut self, stretch: Range<usize>) -> Result<(), Limit> {
        let source = self.source;
        let (mut done, mut at) = (stretch.start, stretch.start);
        while let Some(&byte) = source.as_bytes().get(at)
            && (at < stretch.end || !byte.is_ascii_whitespace())
        {
            let Some((character, length)) = self.change(byte, at)? else {
                at += 1;
                continue;
            };
            self.shown.text.push_str(source.part(done..at));
            self.shown.mark_seam(at);
            self.shown.text.extend(character);
            at += 1 + length;
            done = at;
            self.shown.mark_seam(at);
        }
        self.shown.text.push_str(source.part(done..at));
        self.budget.spend(at - stretch.start)
    }

    /// What is shown in place of the markup that starts with `mark` at `at`, and how much of it follows the mark.
    fn change(&mut self, mark: u8, at: usize) -> Result<Option<(Option<char>, usize)>, Limit> {
        let rest = || self.source.onward(at + 1);
        Ok(match mark {
            b'&' => entity(rest()).map(|(character, length)| (Some(character), length)),
            b'\\' => rest().chars().next().filter(char::is_ascii_punctuation).map(|c| (Some(c), 1)),
            _ if self.undone == Undone::Escapes => None,
            b'<' => tag_length(self.source, at, self.layouts, &mut self.budget)?
                .map(|length| (self.tag(at + 1..at + 1 + length), length)),
            b'\0' => Some((None, 0)),
            b'*' | b'~' => emphasis_length(self.source, at).map(|length| (None, length)),
            _ => None,
        })
    }

    /// What is shown in place of a tag.
    fn tag(&mut self, inside: Range<usize>) -> Option<char> {
        let text = self.source.part(inside.clone());
        if text.contains(['<', '\0', '*']) || text.contains("~~") {
            self.doubtful.push(inside);
        }
        let name = text.before(seek(text, 1, |c| c.is_ascii_whitespace() || "/>".contains(c)));
        is_one_of(name, BREAKS).then_some(' ')
    }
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
