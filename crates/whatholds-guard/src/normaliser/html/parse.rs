//! Builds a page's tree, and keeps the way back from the tree to the source.
//!
//! html5ever gives no offsets. So it is fed up to one angle bracket at a time, which shows where each token
//! ends, and the tree gets one stand-in character for each piece of text.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use ego_tree::NodeId;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{
    BufferQueue, Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, LocalName, QualName, TokenizerResult, ns};
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink};

use super::{Cut, attributes};
use crate::normaliser::limits::{Limit, MAX_ATTRIBUTES, MAX_HTML_DEPTH};

/// What a node or an attribute counts for, in bytes, towards the size of a tree.
const NODE_WEIGHT: usize = 32;

const FIRST_STAND_IN: u32 = 0x1_0000;

/// The attribute that numbers a labelled tag. No source can write a name with a space in it.
const TAG_NUMBER: &str = "tag no";

pub(super) struct Page {
    pub tree: Html,
    /// Each piece of text that is not blank: its range in the source, and its characters.
    pub pieces: Vec<(Range<usize>, String)>,
    labelled_tags: Vec<(Range<usize>, Tag)>,
}

impl Page {
    /// The source range and the text behind a character of the tree. White space stands for itself.
    pub fn piece(&self, stand_in: char) -> Option<&(Range<usize>, String)> {
        self.pieces.get(piece_number(stand_in)?)
    }

    /// The element's start tag, if it has attributes that say something to a reader.
    pub fn labelled_tag(&self, element: &Element) -> Option<&(Range<usize>, Tag)> {
        self.labelled_tags.get(element.attr(TAG_NUMBER)?.parse::<usize>().ok()?)
    }
}

pub(super) fn piece_number(stand_in: char) -> Option<usize> {
    u32::from(stand_in).checked_sub(FIRST_STAND_IN).map(|number| number as usize)
}

/// The page, and the cuts that need no tree: comments, and words that the parser swallows.
pub(super) fn parse(markup: &str, implied: &[(usize, &str)]) -> Result<(Page, Vec<Cut>), Limit> {
    attributes::check_count(markup)?;
    let builder =
        TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), TreeBuilderOpts::default());
    let recorder = Recorder {
        builder,
        state: RefCell::default(),
        max_weight: NODE_WEIGHT * (1024 + markup.len()),
    };
    let tokenizer =
        Tokenizer::new(recorder, TokenizerOpts { discard_bom: false, ..TokenizerOpts::default() });
    let queue = BufferQueue::default();
    let feed = |chunk: StrTendril, fed: usize, text_ends: usize| {
        tokenizer.sink.state.borrow_mut().position = Position { fed, text_ends };
        queue.push_back(chunk);
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        tokenizer.sink.state.borrow().limit.map_or(Ok(()), Err)
    };
    let whole = StrTendril::from_slice(markup);
    let mut fed = 0;
    for &(offset, tag) in implied.iter().chain([&(markup.len(), "")]) {
        for chunk in markup.get(fed..offset).unwrap_or_default().split_inclusive(['<', '>']) {
            let shared = whole.try_subtendril(fed as u32, chunk.len() as u32);
            fed += chunk.len();
            feed(
                shared.unwrap_or_else(|_| chunk.into()),
                fed,
                fed - usize::from(chunk.ends_with('<')),
            )?;
        }
        feed(tag.into(), fed, fed)?;
    }
    tokenizer.end();
    let Recorder { builder, state, .. } = tokenizer.sink;
    let State { pieces, labelled_tags, cuts, limit, .. } = state.into_inner();
    limit.map_or(Ok((Page { tree: builder.sink.finish(), pieces, labelled_tags }, cuts)), Err)
}

#[derive(Clone, Copy, Default)]
struct Position {
    /// Where a tag or a comment that comes now ends.
    fed: usize,
    /// Where text that comes now ends: a final `<` may yet open a tag.
    text_ends: usize,
}

#[derive(Default)]
struct State {
    position: Position,
    /// Text that is not yet in the tree, and its range. The next tag or comment starts at the range's end.
    text: String,
    text_range: Range<usize>,
    start_tags: usize,
    weighed_nodes: usize,
    weight: usize,
    root_attributes: usize,
    pieces: Vec<(Range<usize>, String)>,
    labelled_tags: Vec<(Range<usize>, Tag)>,
    cuts: Vec<Cut>,
    limit: Option<Limit>,
}

/// Stands between the tokeniser and the tree builder.
struct Recorder {
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    state: RefCell<State>,
    /// Formatting elements that are left open are copied into each later block, attributes and all.
    max_weight: usize,
}

impl TokenSink for Recorder {
    type Handle = NodeId;

    fn process_token(&self, mut token: Token, line: u64) -> TokenSinkResult<NodeId> {
        let state = &mut *self.state.borrow_mut();
        match &token {
            Token::CharacterTokens(text) => {
                state.text.push_str(text);
                state.text_range.end = state.position.text_ends.max(state.text_range.end);
                return TokenSinkResult::Continue;
            }
            Token::ParseError(_) | Token::NullCharacterToken => return TokenSinkResult::Continue,
            _ => {}
        }
        let range = state.text_range.end..state.position.fed;
        self.flush_text(state);
        match &mut token {
            Token::TagToken(tag) => self.note_tag(tag, range, state),
            Token::DoctypeToken(doctype) if is_padded(doctype, &range) => {
                state.cuts.push(Cut {
                    range,
                    replacement: "<!DOCTYPE html>".to_owned(),
                    rule: "html_comment",
                });
            }
            Token::CommentToken(_) => state.cuts.push(Cut::out(range, "html_comment")),
            // A tag that never closes swallows the rest of the page.
            Token::EOFToken => state.cuts.push(Cut::out(range, "hidden_attribute")),
            _ => {}
        }
        self.builder.process_token(token, line)
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

impl Recorder {
    fn flush_text(&self, state: &mut State) {
        let fed = state.position.fed;
        let range = std::mem::replace(&mut state.text_range, fed..fed);
        if state.text.is_empty() {
            return;
        }
        let stand_in = if state.text.trim_ascii().is_empty() {
            state.text.clear();
            Some(' ')
        } else {
            let stand_in = char::from_u32(FIRST_STAND_IN + state.pieces.len() as u32);
            state.pieces.push((range, std::mem::take(&mut state.text)));
            stand_in
        };
        match stand_in {
            Some(stand_in) => self.send(Token::CharacterTokens(StrTendril::from_char(stand_in))),
            None => state.limit = Some(Limit::HtmlNodes),
        }
    }

    fn note_tag(&self, tag: &mut Tag, range: Range<usize>, state: &mut State) {
        if let Some(replacement) = attributes::without_unseen_words(tag) {
            state.cuts.push(Cut { range: range.clone(), replacement, rule: "hidden_attribute" });
        }
        self.weigh_new_nodes(state);
        if tag.kind == TagKind::EndTag {
            return;
        }
        state.start_tags += 1;
        // A fragment of a table keeps its rows and cells only inside one.
        if state.start_tags == 1 && matches!(&*tag.name, "tbody" | "thead" | "tr" | "td" | "th") {
            self.send(Token::TagToken(Tag {
                name: "table".into(),
                attrs: Vec::new(),
                ..tag.clone()
            }));
        }
        // Each further one of these adds its attributes to the first.
        if matches!(&*tag.name, "html" | "body") {
            state.root_attributes += tag.attrs.len();
        }
        if state.root_attributes > MAX_ATTRIBUTES {
            state.limit = Some(Limit::HtmlAttributes);
        }
        if state.start_tags.is_multiple_of(32) && self.holds_too_many_open() {
            state.limit = Some(Limit::HtmlDepth);
        }
        if attributes::has_label(tag) {
            let value = state.labelled_tags.len().to_string().into();
            state.labelled_tags.push((range, tag.clone()));
            tag.attrs.push(Attribute {
                name: QualName::new(None, ns!(), LocalName::from(TAG_NUMBER)),
                value,
            });
        }
    }

    fn weigh_new_nodes(&self, state: &mut State) {
        let page = self.builder.sink.0.borrow();
        let nodes = page.tree.values();
        let new = nodes.len() - std::mem::replace(&mut state.weighed_nodes, nodes.len());
        let attributes =
            nodes.rev().take(new).filter_map(|node| node.as_element()).flat_map(Element::attrs);
        state.weight += new * NODE_WEIGHT
            + attributes.map(|(_, value)| NODE_WEIGHT + value.len()).sum::<usize>();
        if state.weight > self.max_weight {
            state.limit = Some(Limit::HtmlNodes);
        }
    }

    /// The builder lists a formatting element twice, once as open and once as active.
    fn holds_too_many_open(&self) -> bool {
        let count = Count::default();
        self.builder.trace_handles(&count);
        count.0.get() > 2 * MAX_HTML_DEPTH
    }

    fn send(&self, token: Token) {
        // Only a tag from the source changes the tokeniser's state.
        let _ = self.builder.process_token(token, 0);
    }
}

/// Whether a doctype is longer than what the parser kept of it, or keeps a sentence.
fn is_padded(doctype: &Doctype, range: &Range<usize>) -> bool {
    let parts = [&doctype.name, &doctype.public_id, &doctype.system_id].into_iter().flatten();
    let kept: usize = parts.clone().map(|part| part.len() + 8).sum();
    range.len() > "<!DOCTYPE>".len() + kept
        || parts.into_iter().any(|part| attributes::is_prose(part))
}

#[derive(Default)]
struct Count(Cell<usize>);

impl Tracer for Count {
    type Handle = NodeId;

    fn trace_handle(&self, _node: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}
