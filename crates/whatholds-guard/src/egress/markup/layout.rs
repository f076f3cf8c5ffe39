//! What one dialect of Markdown makes of a text, and how far that can be trusted.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};

use crate::egress::start::first_url;
use crate::egress::{Parts, is_one_of, seek};

/// Fences that some clients draw, and whose languages can load an address.
const DRAWN_LANGUAGES: &[&str] = &[
    "mermaid",
    "plantuml",
    "puml",
    "dot",
    "graphviz",
    "d2",
    "vega",
    "vega-lite",
    "vegalite",
    "echarts",
    "markmap",
    "svg",
    "math",
];

/// One dialect's reading. Each list is in order.
#[derive(Default)]
pub(super) struct Layout {
    code: Vec<Range<usize>>,
    pub drawings: Vec<Range<usize>>,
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
            code_end: 0,
            in_doubt: false,
            container_end: 0,
            tables: OnceCell::new(),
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
fn holding(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= at)).filter(|range| range.contains(&at))
}

struct Reader<'a> {
    text: &'a str,
    layout: Layout,
    /// The links that have started, or `None` for one with no label.
    open: Vec<Option<Link>>,
    /// How far the innermost open label has been read.
    inner_end: usize,
    code_end: usize,
    /// Whether another parser could pair this paragraph's backticks differently.
    in_doubt: bool,
    /// The furthest end of a table, list item, quote or footnote so far.
    container_end: usize,
    tables: OnceCell<Vec<Range<usize>>>,
}

impl Reader<'_> {
    fn take(&mut self, event: &Event<'_>, range: Range<usize>, definitions: &RefDefs<'_>) {
        let inner_end = if matches!(event, Event::Start(_)) { range.start } else { range.end };
        match event {
            Event::Code(_) => self.take_code_span(range),
            Event::Start(Tag::CodeBlock(kind)) => self.take_code_block(kind, range),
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

    fn take_code_block(&mut self, kind: &CodeBlockKind<'_>, range: Range<usize>) {
        self.code_end = range.end;
        match kind {
            CodeBlockKind::Fenced(info) if is_drawn(info) => self.layout.drawings.push(range),
            _ => self.layout.code.push(range),
        }
    }

    /// A span is doubted after a stray backtick, and where a bare URL, a comment or the end of a
    /// block or cell could part it from one of its own. So is every later span of its paragraph.
    fn take_code_span(&mut self, range: Range<usize>) {
        let gap = self.text.part(self.code_end..range.start);
        let paragraph = memchr::memrchr_iter(b'\n', gap.as_bytes()).find(|&at| {
            matches!(gap.onward(at).as_bytes(), [_, b'\n', ..] | [_, b'\r', b'\n', ..])
        });
        let lead = gap.onward(paragraph.unwrap_or(0));
        let last_word = lead.rsplit([' ', '\t', '\n']).next().unwrap_or_default();
        self.in_doubt = (self.in_doubt && paragraph.is_none())
            || ["`", "<!", "<?"].iter().any(|mark| lead.contains(mark))
            || first_url(last_word).is_some()
            || self.text.part(range.clone()).contains('\n')
            || self.may_span_cells(range.clone());
        self.code_end = range.end;
        if !self.in_doubt {
            self.layout.code.push(range);
        }
    }

    /// Parsers differ on where a table can start.
    fn may_span_cells(&self, range: Range<usize>) -> bool {
        let span = self.text.part(range.clone());
        span.match_indices('|').any(|(at, _)| !span.before(at).ends_with('\\'))
            && holding(self.tables.get_or_init(|| possible_tables(self.text)), range.start)
                .is_some()
    }
}

/// The paragraphs with a line such as `|:-|-|`.
fn possible_tables(text: &str) -> Vec<Range<usize>> {
    let is_rule = |line: &str| {
        line.contains('-')
            && line.contains(['|', ':'])
            && line.chars().all(|c| c.is_whitespace() || "-|:>".contains(c))
    };
    let mut end = 0;
    let paragraphs = text.split_inclusive("\n\n").map(|paragraph| {
        let start = end;
        end += paragraph.len();
        start..end
    });
    paragraphs.filter(|paragraph| text.part(paragraph.clone()).lines().any(is_rule)).collect()
}

/// Braces are how MyST, Quarto and Pandoc ask for a block to be run or passed through.
pub(super) fn is_drawn(info: &str) -> bool {
    let language = info.before(seek(info, 0, |c| !c.is_ascii_alphanumeric() && c != '-'));
    info.starts_with('{') || is_one_of(language, DRAWN_LANGUAGES)
}
