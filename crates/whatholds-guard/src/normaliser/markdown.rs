//! The parts of Markdown that a renderer does not show.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::findings::Findings;
use super::limits::Limit;
use super::{Pass, html};
use crate::splice::splice;

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES)
}

/// The ranges of code, in which an entity is plain text.
pub(super) fn code(text: &str) -> Vec<Range<usize>> {
    if !text.contains('&') {
        return Vec::new();
    }
    let is_code =
        |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    parser(text)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect()
}

pub(super) fn clean(text: &str, findings: &mut Findings) -> Result<Pass, Limit> {
    let outline = Outline::of(text);
    let mut removals = outline.unrendered(text);
    if removals.is_empty() {
        return match outline.html.is_empty() {
            true => Ok(Pass::Clean { rendered: None }),
            false => html::clean(text, &outline.html_only(text), &outline.block_tags, findings),
        };
    }
    removals.sort_unstable_by_key(|range| range.start);
    for range in &removals {
        findings.add("hidden_markdown", || text.get(range.clone()).unwrap_or_default().chars());
    }
    Ok(Pass::Changed(splice(text, removals.into_iter().map(|range| (range, "")))))
}

#[derive(Default)]
struct Outline {
    /// What the renderer makes use of. Words outside these ranges are dropped without a trace.
    used: Vec<Range<usize>>,
    /// What it parses and then does not show.
    unshown: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
    /// The tags that it would put around blocks, which end any inline element left open.
    block_tags: Vec<(usize, &'static str)>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let mut events = parser(text).into_offset_iter();
        let (mut notes, mut cited) = (Vec::new(), FxHashSet::default());
        let mut empty_link = None;
        while let Some((event, range)) = events.next() {
            outline.note_block(&event, &range);
            let opened_link = empty_link.take();
            match event {
                Event::Start(Tag::Link { ref id, .. } | Tag::Image { ref id, .. }) => {
                    let definition = events.reference_definitions().get(id);
                    outline.used.extend(definition.map(|definition| definition.span.clone()));
                    empty_link = Some(range.clone());
                }
                Event::End(TagEnd::Link) => outline.unshown.extend(opened_link),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                    if html::is_prose(&info) =>
                {
                    outline.unshown.extend(after_language(text, &range));
                }
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    let label_length = text.get(range.clone()).and_then(|note| note.find("]:"));
                    outline.used.push(range.start..range.start + label_length.unwrap_or(0));
                    notes.push((label.to_lowercase(), range));
                    continue;
                }
                Event::FootnoteReference(label) => drop(cited.insert(label.to_lowercase())),
                Event::Html(_) | Event::InlineHtml(_) => outline.html.push(range.clone()),
                Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item)
                | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow)
                | Event::End(_) => continue,
                _ => {}
            }
            outline.used.push(range);
        }
        // Only the first note of each cited label is shown.
        outline.unshown.extend(
            notes.into_iter().filter(|(label, _)| !cited.remove(label)).map(|(_, range)| range),
        );
        outline.used.sort_unstable_by_key(|range| range.start);
        outline
    }

    fn note_block(&mut self, event: &Event<'_>, range: &Range<usize>) {
        self.block_tags.push(match event {
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::TableCell) => {
                (range.start, "<p>")
            }
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::TableCell) => {
                (range.end, "</p>")
            }
            Event::Start(Tag::Item) => (range.start, "<li>"),
            Event::End(TagEnd::Item) => (range.end, "</li>"),
            _ => return,
        });
    }

    /// Unused and repeated link definitions, cells beyond a table's last column, and all that is unshown.
    fn unrendered(&self, text: &str) -> Vec<Range<usize>> {
        let mut removals = self.unshown.clone();
        let mut done = 0;
        for used in self.used.iter().chain([&(text.len()..text.len())]) {
            for line in text.get(done..used.start).unwrap_or_default().split_inclusive('\n') {
                if line.contains(char::is_alphabetic) {
                    let start = line.find(|c: char| c.is_alphabetic() || "[(<\"'".contains(c));
                    removals.push(done + start.unwrap_or(0)..done + line.trim_end().len());
                }
                done += line.len();
            }
            done = done.max(used.end);
        }
        removals
    }

    /// The text, at the same offsets, with no angle bracket but those of its raw HTML.
    fn html_only(&self, text: &str) -> String {
        let mut html = self.html.iter().peekable();
        let mut at_line_start = true;
        let mask = |(at, character): (usize, char)| {
            while html.next_if(|range| range.end <= at).is_some() {}
            let within = html.peek().filter(|range| range.contains(&at));
            // A tag that spans the lines of a block quote has the quote's marks inside it.
            let is_quote_mark = at_line_start && character == '>';
            let is_html = within
                .is_some_and(|range| !is_quote_mark || range.start == at || range.end == at + 1);
            at_line_start =
                character == '\n' || at_line_start && matches!(character, ' ' | '\t' | '>');
            if matches!(character, '<' | '>') && !is_html { ' ' } else { character }
        };
        text.char_indices().map(mask).collect()
    }
}

/// What follows the first word on a code fence's opening line.
fn after_language(text: &str, block: &Range<usize>) -> Option<Range<usize>> {
    let line = text.get(block.clone())?.lines().next()?;
    let info = line.trim_start_matches(['`', '~', ' ', '\t']);
    let surplus = info.trim_start_matches(|c: char| c.is_ascii_graphic());
    let end = block.start + line.len();
    (!surplus.is_empty()).then(|| end - surplus.len()..end)
}
