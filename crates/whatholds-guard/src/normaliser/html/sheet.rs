//! The cascade: which declarations of a page's own style sheets and attributes apply to each element.

use std::rc::Rc;

use cssparser::{Delimiter, ParseError, Parser, Token};
use ego_tree::NodeId;
use ego_tree::iter::Edge;
use rustc_hash::FxHashMap;
use scraper::{ElementRef, Selector};

use super::atom::Atom;
use super::css::{self, Declaration, SCREEN_WIDTH};
use super::parse::Page;
use super::shape::Shape;
use crate::normaliser::limits::Limit;

/// The steps of selector matching that a page may take: so many, and so many more for each node.
const BASE_STEPS: usize = 4_000_000;
const STEPS_PER_NODE: usize = 256;

/// The attributes that act as a property of the lowest priority.
const PRESENTATIONAL: &[&str] =
    &["color", "display", "fill", "fill-opacity", "font-size", "opacity", "visibility"];

/// The declarations that apply to one element, weakest first.
pub(super) struct Style(Vec<Declaration>);

impl Style {
    pub fn get(&self, property: &str) -> &[Atom] {
        let winner = self.0.iter().rfind(|declaration| &*declaration.property == property);
        winner.map_or(&[], |declaration| &declaration.value)
    }

    pub fn is_any(&self, property: &str, words: &[&str]) -> bool {
        self.get(property).iter().any(|atom| words.iter().any(|word| atom.is(word)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

struct Rule {
    selector: Selector,
    shape: Shape,
    declarations: Rc<[Declaration]>,
}

#[derive(Default)]
pub(super) struct Sheet {
    matched: FxHashMap<NodeId, Vec<Rc<[Declaration]>>>,
    /// Custom properties, as if all were set on the root.
    variables: FxHashMap<Rc<str>, Rc<[Atom]>>,
}

impl Sheet {
    pub fn of(page: &Page) -> Result<Self, Limit> {
        let elements = || page.tree.tree.root().descendants().filter_map(ElementRef::wrap);
        let mut rules = Vec::new();
        for style in elements().filter(|element| is_active_sheet(*element)) {
            let pieces =
                style.text().flat_map(str::chars).filter_map(|stand_in| page.piece(stand_in));
            read_rules(
                &mut Parser::new(&pieces.map(|(_, text)| text.as_str()).collect::<String>()),
                &mut rules,
            );
        }
        let mut sheet = Self::default();
        if !rules.is_empty() {
            rules.sort_by_key(|rule| rule.shape.specificity);
            sheet.apply(&rules, page, &by_key(elements()))?;
        }
        Ok(sheet)
    }

    fn apply(
        &mut self,
        rules: &[Rule],
        page: &Page,
        index: &FxHashMap<String, Vec<ElementRef<'_>>>,
    ) -> Result<(), Limit> {
        let nodes = page.tree.tree.values().len();
        let widest = page.tree.tree.nodes().map(|node| node.children().count()).max().unwrap_or(1);
        let deepest = depth_of(page);
        let mut steps = BASE_STEPS + STEPS_PER_NODE * nodes;
        for Rule { selector, shape, declarations } in rules {
            let Some(candidates) = index.get(shape.key.as_deref().unwrap_or("*")) else { continue };
            let each = shape.steps(deepest, widest).saturating_add(declarations.len());
            let pass = if shape.has_pseudo_class { nodes } else { 0 };
            let cost = candidates.len().saturating_mul(each).saturating_add(pass);
            steps = steps.checked_sub(cost).ok_or(Limit::StyleWork)?;
            // A pass over the page remembers each element's place, which `:nth-child` would count again.
            let matches: Vec<_> = match shape.has_pseudo_class {
                true => page.tree.select(selector).collect(),
                false => {
                    candidates.iter().copied().filter(|element| selector.matches(element)).collect()
                }
            };
            for element in &matches {
                self.matched.entry(element.id()).or_default().push(declarations.clone());
            }
            let variables = declarations
                .iter()
                .filter(|own| !matches.is_empty() && own.property.starts_with("--"));
            self.variables.extend(variables.map(|own| (own.property.clone(), own.value.clone())));
        }
        Ok(())
    }

    pub fn style_of(&self, element: ElementRef<'_>) -> Style {
        let mut all: Vec<_> = element
            .value()
            .attrs()
            .filter_map(|(name, value)| presentational(element, name, value))
            .collect();
        all.extend(
            self.matched
                .get(&element.id())
                .into_iter()
                .flatten()
                .flat_map(|block| block.iter().cloned()),
        );
        if let Some((_, inline)) = element.value().attrs().find(|(name, _)| *name == "style") {
            all.extend(css::declarations(&mut Parser::new(inline)));
        }
        if all.is_empty() {
            return Style(all);
        }
        all.sort_by_key(|declaration| declaration.is_important);
        let (own, mut all): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|own| own.property.starts_with("--"));
        let own: FxHashMap<_, _> = own.into_iter().map(|own| (own.property, own.value)).collect();
        for declaration in &mut all {
            if let [function, Atom::Word(name), fallback @ ..] = &*declaration.value
                && function.is("var")
            {
                let value = own.get(name.as_str()).or(self.variables.get(name.as_str()));
                declaration.value = value.cloned().unwrap_or_else(|| fallback.into());
            }
        }
        Style(all)
    }
}

fn depth_of(page: &Page) -> usize {
    let step = |depth: &mut usize, edge| {
        *depth = if matches!(edge, Edge::Open(_)) { *depth + 1 } else { depth.saturating_sub(1) };
        Some(*depth)
    };
    page.tree.tree.root().traverse().scan(0, step).max().unwrap_or(1)
}

fn presentational(element: ElementRef<'_>, name: &str, value: &str) -> Option<Declaration> {
    let is_drawn = element.value().name.ns != html5ever::ns!(html);
    let property = match (element.value().name(), name) {
        (_, "bgcolor") => "background",
        (_, "background") => "background-image",
        ("body", "text") | ("font", "color") => "color",
        _ if is_drawn && PRESENTATIONAL.contains(&name) => name,
        _ => return None,
    };
    let value = match super::colour::Colour::from_hex(value) {
        Some(_) if !is_drawn => vec![Atom::Hash(value.to_owned())],
        _ if property == "background-image" => vec![Atom::Word("url".to_owned())],
        _ => css::atoms(&mut Parser::new(value)),
    };
    Some(Declaration { property: property.into(), value: value.into(), is_important: false })
}

fn is_active_sheet(element: ElementRef<'_>) -> bool {
    element.value().name() == "style"
        && element
            .attr("media")
            .is_none_or(|query| suits_screen(&css::atoms(&mut Parser::new(query))))
        && !element
            .ancestors()
            .filter_map(ElementRef::wrap)
            .any(|outer| outer.value().name() == "template")
}

fn by_key<'a>(
    elements: impl Iterator<Item = ElementRef<'a>>,
) -> FxHashMap<String, Vec<ElementRef<'a>>> {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for element in elements {
        let classes = element.value().classes().map(|class| format!(".{class}"));
        let id = element.value().id().map(|id| format!("#{id}"));
        for key in
            classes.chain(id).chain([element.value().name().to_ascii_lowercase(), "*".to_owned()])
        {
            index.entry(key).or_default().push(element);
        }
    }
    index
}

fn read_rules(parser: &mut Parser<'_>, rules: &mut Vec<Rule>) {
    loop {
        let start = parser.state();
        let (ends, applies) = match parser.next() {
            Err(_) => return,
            Ok(Token::CDO | Token::CDC) => continue,
            Ok(Token::AtKeyword(name)) => {
                let groups = ["media", "supports", "layer", "container"]
                    .iter()
                    .any(|own| name.eq_ignore_ascii_case(own));
                (Delimiter::CurlyBracketBlock | Delimiter::Semicolon, Some(groups))
            }
            Ok(_) => (Delimiter::CurlyBracketBlock, None),
        };
        if applies.is_none() {
            parser.reset(&start);
        }
        let prelude_start = parser.position();
        let condition =
            parser.parse_until_before(ends, |prelude| Ok::<_, ParseError<()>>(css::atoms(prelude)));
        let prelude = parser.slice_from(prelude_start);
        if !matches!(parser.next(), Ok(Token::CurlyBracketBlock)) {
            continue;
        }
        // A block that is not read to its end is an error to the parser, and of no interest to us.
        let _ = parser.parse_nested_block(|block| {
            match applies {
                None => add_rules(prelude, css::declarations(block).into(), rules),
                Some(true) if suits_screen(&condition.unwrap_or_default()) => {
                    read_rules(block, rules)
                }
                Some(_) => {}
            }
            Ok::<_, ParseError<()>>(())
        });
    }
}

/// A responsive page hides one copy of its text on each size of screen. We judge it on a desktop's.
fn suits_screen(query: &[Atom]) -> bool {
    let has = |word| query.iter().any(|atom| atom.is(word));
    let fits = query.windows(2).all(|pair| match pair {
        [Atom::Word(feature), size] if feature.ends_with("width") => {
            let size = size.pixels(css::DEFAULT_FONT_SIZE, SCREEN_WIDTH).unwrap_or(SCREEN_WIDTH);
            if feature.starts_with("max") { SCREEN_WIDTH <= size } else { SCREEN_WIDTH >= size }
        }
        _ => true,
    });
    (fits && !has("dark") && (!has("print") || has("screen")))
        != query.first().is_some_and(|atom| atom.is("not"))
}

/// A selector that needs a state, such as `:hover`, does not parse, and does not apply to a page at rest.
fn add_rules(selectors: &str, declarations: Rc<[Declaration]>, rules: &mut Vec<Rule>) {
    if declarations.is_empty() {
        return;
    }
    let read = |parser: &mut Parser<'_>| {
        let start = parser.position();
        let shape = Shape::of(parser);
        let text = parser.slice_from(start);

        // Matching recurses through a selector's parts, so a huge one could exhaust the stack.
        let selector = Some(text)
            .filter(|text| text.len() <= 1024)
            .and_then(|text| Selector::parse(text).ok());
        Ok::<_, ParseError<()>>(selector.map(|selector| Rule {
            selector,
            shape,
            declarations: declarations.clone(),
        }))
    };
    rules.extend(
        Parser::new(selectors).parse_comma_separated_ignoring_errors(read).into_iter().flatten(),
    );
}
