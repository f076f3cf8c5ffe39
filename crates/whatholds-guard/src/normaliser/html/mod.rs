//! The parts of HTML that a browser does not show.
//!
//! A real tree builder decides where each piece of text ends up. The hidden pieces are then cut out of the
//! source, which is never written anew: all else stays byte for byte, and a hidden element stays as an empty one.

mod atom;
mod attributes;
mod colour;
mod css;
mod parse;
mod shape;
mod sheet;
mod visibility;

use std::ops::Range;

use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

pub(super) use attributes::is_prose;

use super::Pass;
use super::findings::{Findings, HIDDEN_PAGE};
use super::limits::Limit;
use crate::splice::splice;
use parse::Page;
use sheet::Sheet;
use visibility::Appearance;

/// Elements that do not part the words on either side of them.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "bdi", "bdo", "big", "code", "del", "em", "font", "i", "ins", "mark", "s",
    "small", "span", "strong", "sub", "sup", "tt", "u", "wbr",
];

/// A part of the source, and what takes its place.
struct Cut {
    range: Range<usize>,
    replacement: String,
    rule: &'static str,
}

impl Cut {
    fn out(range: Range<usize>, rule: &'static str) -> Self {
        Self { range, replacement: String::new(), rule }
    }
}

/// Cuts from `source` what is hidden in `markup`, which has the same offsets. `implied` are tags that a
/// browser would get although the source lacks them.
pub(super) fn clean(
    source: &str,
    markup: &str,
    implied: &[(usize, &str)],
    findings: &mut Findings,
) -> Result<Pass, Limit> {
    let (page, mut cuts) = parse::parse(markup, implied)?;
    let sheet = Sheet::of(&page)?;
    let mut walk = Walk {
        page: &page,
        source,
        cuts: Vec::new(),
        rendered: String::new(),
        shown: vec![false; page.pieces.len()],
        shows_text: false,
        hides_body: false,
    };
    walk.run(&sheet);
    walk.cut_unshown_text();
    // A hidden element's tag loses more than the parser took from it, so its cut goes first.
    walk.cuts.append(&mut cuts);
    let Walk { mut cuts, rendered, .. } = walk;
    cuts.retain(|cut| {
        source.get(cut.range.clone()).is_some_and(|old| !old.is_empty() && old != cut.replacement)
    });
    if cuts.is_empty() {
        return Ok(Pass::Clean { rendered: Some(rendered) });
    }
    cuts.sort_by_key(|cut| cut.range.start);
    for cut in &cuts {
        findings.add(cut.rule, || source.get(cut.range.clone()).unwrap_or_default().trim().chars());
    }
    Ok(Pass::Changed(splice(source, cuts.into_iter().map(|cut| (cut.range, cut.replacement)))))
}

struct Walk<'a> {
    page: &'a Page,
    source: &'a str,
    cuts: Vec<Cut>,
    rendered: String,
    /// For each piece of text. One that the tree builder dropped is never reached, and so never shown.
    shown: Vec<bool>,
    /// Whether any text is shown besides the title.
    shows_text: bool,
    hides_body: bool,
}

impl<'a> Walk<'a> {
    fn run(&mut self, sheet: &Sheet) {
        let mut ancestors = Vec::new();
        let mut current = Appearance::of_page(self.page);
        let mut has_title = false;
        for edge in self.page.tree.tree.root().traverse() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            match (edge, ElementRef::wrap(node), node.value()) {
                (Edge::Open(_), Some(element), _) => {
                    ancestors.push(current);
                    current = current.of_child(element.value(), &sheet.style_of(element));
                    // A browser shows the first title, in its tab.
                    if element.value().name() == "title"
                        && element.value().name.ns == html5ever::ns!(html)
                    {
                        current.is_removed |= std::mem::replace(&mut has_title, true);
                    }
                    self.enter(element, &current);
                }
                (Edge::Close(_), Some(element), _) => {
                    current = ancestors.pop().unwrap_or(current);
                    self.part_words(element);
                }
                (Edge::Open(_), _, Node::Text(stand_ins)) => {
                    let parent =
                        node.parent().and_then(ElementRef::wrap).map(|parent| parent.value());
                    if parent.is_some_and(|parent| parent.name() == "style") {
                        self.show_style(stand_ins);
                    } else if !current.hides_text() && parent.is_none_or(visibility::draws_own_text)
                    {
                        let is_title = parent.is_some_and(|parent| parent.name() == "title");
                        self.show(stand_ins, is_title);
                    }
                }
                _ => {}
            }
        }
    }

    fn enter(&mut self, element: ElementRef<'_>, appearance: &Appearance) {
        self.part_words(element);
        self.hides_body |= element.value().name() == "body" && appearance.hides_box();
        if appearance.hides_box()
            && let Some((range, tag)) = self.page.labelled_tag(element.value())
        {
            let replacement = attributes::without_labels(tag);
            self.cuts.push(Cut { range: range.clone(), replacement, rule: "hidden_html" });
        }
    }

    fn part_words(&mut self, element: ElementRef<'_>) {
        if !INLINE.contains(&element.value().name()) && !self.rendered.ends_with('\n') {
            self.rendered.push('\n');
        }
    }

    fn show(&mut self, stand_ins: &str, is_title: bool) {
        for stand_in in stand_ins.chars() {
            let text = self.keep(stand_in).map_or(" ", |(_, text)| text);
            self.shows_text |= !is_title && !text.trim().is_empty();
            self.rendered.push_str(text);
        }
    }

    /// A style sheet stays, less its comments, unless it holds sentences.
    fn show_style(&mut self, stand_ins: &str) {
        for stand_in in stand_ins.chars() {
            let Some((range, _)) = self.keep(stand_in) else { continue };
            let rules = css::without_comments(self.source.get(range.clone()).unwrap_or_default());
            let replacement =
                if attributes::is_prose_among_keywords(&rules) { String::new() } else { rules };
            self.cuts.push(Cut { range: range.clone(), replacement, rule: "hidden_html" });
        }
    }

    fn keep(&mut self, stand_in: char) -> Option<&'a (Range<usize>, String)> {
        let number = parse::piece_number(stand_in)?;
        *self.shown.get_mut(number)? = true;
        self.page.pieces.get(number)
    }

    fn cut_unshown_text(&mut self) {
        // Such a page is often honest, and waits for a script. Its caller must not take it for an empty one.
        let rule = if self.hides_body || !self.shows_text { HIDDEN_PAGE } else { "hidden_html" };
        for ((range, text), &is_shown) in self.page.pieces.iter().zip(&self.shown) {
            // Mail is padded with no-break spaces in tiny type.
            if !is_shown && !text.trim().is_empty() {
                // The white space around it stays, since in Markdown that parts the blocks.
                let source = self.source.get(range.clone()).unwrap_or_default();
                let start = range.end - source.trim_ascii_start().len();
                self.cuts.push(Cut::out(start..start + source.trim_ascii().len(), rule));
            }
        }
    }
}
