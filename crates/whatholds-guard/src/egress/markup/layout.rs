//! What one dialect of Markdown makes of a text, and how far that can be trusted.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};

use crate::egress::{Parts, seek};

/// One dialect's reading. Each list is in order.
#[derive(Default)]
pub(super) struct Layout {
    code: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
    quotes: Vec<Range<usize>>,
    /// By the end of the label.
    pub links: Vec<Link>,
    definitions: Vec<Range<usize>>,
    /// From here on, another parser may see raw HTML where this one does not.
    unsure_from: Option<usize>,
}

/// A link or an image with a label in brackets.
pub(super) struct Link {
    pub range: Range<usize>,
    pub is_image: bool,
    /// The offset of the label's `]`.
    pub label_end: usize,
    /// Where its definition starts, if it is a reference.
    pub definition: Option<usize>,
}

impl Layout {
    pub fn is_code(&self, at: usize) -> bool {
        holding(&self.code, at).is_some() && !self.is_unsure(at)
    }

    pub fn is_quoted(&self, at: usize) -> bool {
        holding(&self.quotes, at).is_some()
    }

    /// Where the raw HTML that holds `at` ends. Where that is not sure, it may end at once.
    pub fn html_end(&self, at: usize) -> Option<usize> {
        self.is_unsure(at).then_some(at).or(holding(&self.html, at).map(|html| html.end))
    }

    fn is_unsure(&self, at: usize) -> bool {
        self.unsure_from.is_some_and(|start| start <= at)
    }

    pub fn link_closed_at(&self, label_end: usize) -> Option<&Link> {
        self.links.get(self.links.binary_search_by_key(&label_end, |link| link.label_end).ok()?)
    }

    /// Where the definition that holds `at` starts.
    pub fn definition_at(&self, at: usize) -> Option<usize> {
        holding(&self.definitions, at).map(|definition| definition.start)
    }

    pub fn read(text: &str, options: Options) -> Self {
        let text = &*with_line_feeds(text);
        let mut reader = Reader {
            text,
            layout: Self::default(),
            open: Vec::new(),
            inner_end: 0,
            container_end: 0,
        };
        let mut events = Parser::new_ext(text, options).into_offset_iter();
        while let Some((event, range)) = events.next() {
            reader.take(&event, range, events.reference_definitions());
        }
        let mut layout = reader.layout;
        let definitions = events.reference_definitions().iter();
        layout.definitions = definitions.map(|(_, definition)| definition.span.clone()).collect();
        layout.definitions.sort_by_key(|definition| definition.start);
        layout
    }
}

/// The parser lets a code block run on past a lone carriage return, where others end the line.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let lines: Vec<_> = text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
    lines.join("\r\n").into()
}

/// The one of these ordered, separate ranges that holds `at`.
pub(super) fn holding(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= at)).filter(|range| range.contains(&at))
}

struct Reader<'a> {
    text: &'a str,
    layout: Layout,
    /// The links that have started, or `None` for one with no label.
    open: Vec<Option<Link>>,
    /// How far the innermost open label has been read.
    inner_end: usize,
    /// The furthest end of a table, list item, quote or footnote so far.
    container_end: usize,
}

impl Reader<'_> {
    fn take(&mut self, event: &Event<'_>, range: Range<usize>, definitions: &RefDefs<'_>) {
        let inner_end = if matches!(event, Event::Start(_)) { range.start } else { range.end };
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => self.layout.code.push(range),
            Event::Start(Tag::HtmlBlock) => self.layout.html.push(range),
            Event::InlineHtml(_) => self.take_inline_html(range),
            Event::Start(
                tag @ (Tag::BlockQuote(_) | Tag::Table(_) | Tag::Item | Tag::FootnoteDefinition(_)),
            ) => {
                self.container_end = self.container_end.max(range.end);
                if matches!(tag, Tag::BlockQuote(_)) && !self.layout.is_quoted(range.start) {
                    self.layout.quotes.push(range);
                }
            }
            Event::Start(
                tag @ (Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }),
            ) => {
                let link = Link {
                    range,
                    is_image: matches!(tag, Tag::Image { .. }),
                    label_end: 0,
                    definition: definitions.get(id).map(|definition| definition.span.start),
                };
                let has_label = !matches!(link_type, LinkType::Autolink | LinkType::Email);
                self.open.push(has_label.then_some(link));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let link = self.open.pop().flatten();
                let closed = |link| Link {
                    label_end: seek(self.text, self.inner_end, |c| c == ']'),
                    ..link
                };
                self.layout.links.extend(link.map(closed));
            }
            _ => {}
        }
        self.inner_end = inner_end;
    }

    /// Some parsers end a table or a container at a line of one tag, and start an HTML block there.
    fn take_inline_html(&mut self, range: Range<usize>) {
        let before = self.text.before(range.start).trim_end_matches([' ', '\t', '>']);
        let after =
            self.text.onward(range.end).trim_start_matches([' ', '\t', '\u{B}', '\u{C}', '\r']);
        if (0..self.container_end).contains(&range.start)
            && before.ends_with('\n')
            && after.starts_with('\n')
        {
            self.layout.unsure_from.get_or_insert(range.end);
        }
        self.layout.html.push(range);
    }
}
