//! What Markdown parsers make of a text. Each dialect is parsed only when a question needs it.

use std::cell::OnceCell;
use std::iter;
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

/// GitHub's extensions, each with the mark that a text needs for it to matter.
const EXTENSIONS: [(&str, Options); 3] =
    [("|", Options::ENABLE_TABLES), ("[^", Options::ENABLE_FOOTNOTES), ("$", Options::ENABLE_MATH)];

pub(super) struct Layouts<'a> {
    text: &'a str,
    main: OnceCell<Layout>,
    others: OnceCell<Vec<Layout>>,
}

/// One dialect's reading. Each list is in order.
#[derive(Default)]
pub(super) struct Layout {
    code: Vec<Range<usize>>,
    drawings: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
    quotes: Vec<Range<usize>>,
    /// By the end of the label.
    pub links: Vec<Link>,
    definitions: Vec<Range<usize>>,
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

impl<'a> Layouts<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, main: OnceCell::new(), others: OnceCell::new() }
    }

    /// The reading with every extension on.
    pub fn main(&self) -> &Layout {
        let options = EXTENSIONS.iter().map(|(_, option)| *option);
        self.main.get_or_init(|| Layout::read(self.text, options.collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = &Layout> {
        let others = iter::once_with(|| self.others.get_or_init(|| self.read_others()));
        iter::once(self.main()).chain(others.flatten())
    }

    pub fn is_code(&self, at: usize) -> bool {
        self.all().all(|layout| layout.is_code(at))
    }

    /// The fences that a client may draw. A text that names no such language is not parsed.
    pub fn drawings(&self) -> &[Range<usize>] {
        let may_draw = |rest: &str| {
            let info = rest.trim_start_matches(['`', '~', ' ', '\t']);
            is_drawn(info) || info.trim_start_matches(char::is_alphabetic).starts_with(['&', '\\'])
        };
        let mut fences = ["```", "~~~"].into_iter().filter(|fence| self.text.contains(fence));
        if fences.any(|fence| self.text.split(fence).skip(1).any(may_draw)) {
            &self.main().drawings
        } else {
            &[]
        }
    }

    pub fn is_quoted(&self, at: usize) -> bool {
        self.all().any(|layout| holding(&layout.quotes, at).is_some())
    }

    /// The first place where a stretch of raw HTML that holds `at` ends.
    pub fn html_end(&self, at: usize) -> Option<usize> {
        self.all().filter_map(|layout| holding(&layout.html, at)).map(|html| html.end).min()
    }

    fn read_others(&self) -> Vec<Layout> {
        let mut dialects = vec![Options::empty()];
        for (_, option) in EXTENSIONS.iter().filter(|(mark, _)| self.text.contains(mark)) {
            dialects.extend(dialects.clone().iter().map(|dialect| dialect.union(*option)));
        }
        // With raw HTML off, `<` is punctuation like any other.
        let without_html = self.text.contains('<').then(|| self.text.replace('<', "%"));
        let html_off =
            without_html.iter().flat_map(|text| dialects.iter().map(move |d| (&**text, d)));
        // The last dialect reads this text as the main one does.
        let html_on = dialects.iter().rev().skip(1).map(|dialect| (self.text, dialect));
        html_on.chain(html_off).map(|(text, dialect)| Layout::read(text, *dialect)).collect()
    }
}

impl Layout {
    pub fn is_code(&self, at: usize) -> bool {
        holding(&self.code, at).is_some()
    }

    pub fn link_closed_at(&self, label_end: usize) -> Option<&Link> {
        self.links.get(self.links.binary_search_by_key(&label_end, |link| link.label_end).ok()?)
    }

    /// Where the definition that holds `at` starts.
    pub fn definition_at(&self, at: usize) -> Option<usize> {
        holding(&self.definitions, at).map(|definition| definition.start)
    }

    fn read(text: &str, options: Options) -> Self {
        let mut reader = Reader {
            text,
            layout: Self::default(),
            open: Vec::new(),
            inner_end: 0,
            code_end: 0,
            in_doubt: false,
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
}

impl Reader<'_> {
    fn take(&mut self, event: &Event<'_>, range: Range<usize>, definitions: &RefDefs<'_>) {
        let inner_end = if matches!(event, Event::Start(_)) { range.start } else { range.end };
        match event {
            Event::Code(_) => self.take_code_span(range),
            Event::Start(Tag::CodeBlock(kind)) => self.take_code_block(kind, range),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.layout.html.push(range),
            Event::Start(Tag::BlockQuote(_))
                if holding(&self.layout.quotes, range.start).is_none() =>
            {
                self.layout.quotes.push(range);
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

    fn take_code_block(&mut self, kind: &CodeBlockKind<'_>, range: Range<usize>) {
        self.code_end = range.end;
        match kind {
            CodeBlockKind::Fenced(info) if is_drawn(info) => self.layout.drawings.push(range),
            _ => self.layout.code.push(range),
        }
    }

    /// A span is doubted after a stray backtick, and where a bare URL, a comment or the end of a
    /// block could swallow one of its own. So is every later span of its paragraph.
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
            || self.text.part(range.clone()).contains(['\n', '\r']);
        self.code_end = range.end;
        if !self.in_doubt {
            self.layout.code.push(range);
        }
    }
}

/// Braces are how MyST, Quarto and Pandoc ask for a block to be run or passed through.
fn is_drawn(info: &str) -> bool {
    let language = info.before(seek(info, 0, |c| !c.is_ascii_alphanumeric() && c != '-'));
    info.starts_with('{') || is_one_of(language, DRAWN_LANGUAGES)
}
