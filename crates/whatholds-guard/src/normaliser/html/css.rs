//! Reads CSS declarations into a form that is easy to ask questions of.

use std::rc::Rc;

use cssparser::{ParseError, Parser, Token};

use super::atom::Atom;
use super::colour::Colour;

/// The screen that a page is judged on, in pixels.
pub(super) const SCREEN_WIDTH: f32 = 1280.0;
pub(super) const DEFAULT_FONT_SIZE: f32 = 16.0;

/// No value that decides visibility has more parts than this.
const MAX_ATOMS: usize = 32;

/// The properties that can hide text.
const WATCHED: &[&str] = &[
    "-webkit-text-fill-color",
    "background",
    "background-clip",
    "background-image",
    "bottom",
    "clip",
    "clip-path",
    "color",
    "content-visibility",
    "display",
    "fill",
    "fill-opacity",
    "filter",
    "font-size",
    "height",
    "left",
    "margin",
    "margin-left",
    "margin-top",
    "max-height",
    "max-width",
    "opacity",
    "overflow",
    "position",
    "right",
    "scale",
    "text-indent",
    "top",
    "transform",
    "translate",
    "visibility",
    "width",
    "zoom",
];

#[derive(Clone)]
pub(super) struct Declaration {
    pub property: Rc<str>,
    pub value: Rc<[Atom]>,
    pub is_important: bool,
}

/// The declarations of a block that bear on visibility, custom properties among them.
pub(super) fn declarations(parser: &mut Parser<'_>) -> Vec<Declaration> {
    let mut found = Vec::new();
    while !parser.is_exhausted() {
        let read = |parser: &mut Parser<'_>| {
            declaration(parser).ok_or(ParseError::<()>::unexpected_token())
        };
        found.extend(parser.parse_until_after(cssparser::Delimiter::Semicolon, read));
    }
    found
}

fn declaration(parser: &mut Parser<'_>) -> Option<Declaration> {
    let name = parser.expect_ident().ok()?.to_ascii_lowercase();
    let property = match name.as_str() {
        "background-color" => "background",
        "-webkit-background-clip" => "background-clip",
        "font" => "font-size",
        "overflow-x" | "overflow-y" => "overflow",
        "inset" | "inset-inline-start" => "left",
        "-webkit-transform" => "transform",
        other if other.starts_with("--") || WATCHED.binary_search(&other).is_ok() => other,
        _ => return None,
    };
    parser.expect_colon().ok()?;
    let mut value = atoms(parser);
    let is_important = value.pop_if(|last| last.is("important")).is_some();
    if name == "font" {
        // The size is the first length; a bare number before it is the weight.
        let is_size = |atom: &Atom| {
            atom.amount().is_some_and(|n| n == 0.0 || !matches!(atom, Atom::Number(_)))
        };
        value = vec![value.into_iter().find(is_size)?];
    }
    is_valid(property, &value).then(|| Declaration {
        property: property.into(),
        value: value.into(),
        is_important,
    })
}

/// A browser drops a value that it does not know, so `display:none; display:x` still hides.
fn is_valid(property: &str, value: &[Atom]) -> bool {
    let Some(first) = value.first() else { return false };
    let is_among = |words: &str| words.split(' ').any(|word| first.is(word));
    let is_number = first.amount().is_some() || is_among("calc min max clamp");
    match property {
        _ if is_among("var inherit initial unset revert") => true,
        "display" => is_among(
            "none block inline inline-block flex inline-flex grid inline-grid contents flow-root list-item \
             table inline-table table-row table-cell table-row-group table-header-group table-footer-group \
             table-caption -webkit-box",
        ),
        "visibility" => is_among("visible hidden collapse"),
        "opacity" => is_number,
        "font-size" => {
            is_number
                || is_among("xx-small x-small small medium large x-large xx-large smaller larger")
        }
        "color" => Colour::first_in(value).is_some() || value.len() > 1 || is_among("currentcolor"),
        _ => true,
    }
}

/// The parts of what is left in the parser, with brackets flattened. The parser limits their nesting.
pub(super) fn atoms(parser: &mut Parser<'_>) -> Vec<Atom> {
    let mut found = Vec::new();
    while let Ok(token) = parser.next() {
        let opens = matches!(token, Token::Function(_) | Token::ParenthesisBlock);
        found.extend(atom(token));
        if opens {
            let inner = parser.parse_nested_block(|inner| Ok::<_, ParseError<()>>(atoms(inner)));
            found.extend(inner.unwrap_or_default());
        }
        found.truncate(MAX_ATOMS);
    }
    found
}

fn atom(token: &Token<'_>) -> Option<Atom> {
    Some(match token {
        Token::Ident(word) | Token::Function(word) => Atom::Word(word.to_ascii_lowercase()),
        Token::UnquotedUrl(_) => Atom::Word("url".to_owned()),
        Token::Hash(digits) | Token::IDHash(digits) => Atom::Hash(digits.to_string()),
        Token::Number { value, .. } => Atom::Number(*value),
        Token::Percentage { unit_value, .. } => Atom::Share(*unit_value),
        Token::Dimension { value, unit, .. } => match unit.to_ascii_lowercase().as_str() {
            "em" | "ex" | "ch" | "lh" => Atom::Ems(*value),
            "rem" | "pc" => Atom::Pixels(value * DEFAULT_FONT_SIZE),
            "pt" => Atom::Pixels(value * 96.0 / 72.0),
            "in" => Atom::Pixels(value * 96.0),
            "cm" => Atom::Pixels(value * 96.0 / 2.54),
            "mm" => Atom::Pixels(value * 96.0 / 25.4),
            "vw" | "vh" | "vmin" | "vmax" => Atom::Pixels(value * SCREEN_WIDTH / 100.0),
            _ => Atom::Pixels(*value),
        },
        _ => return None,
    })
}

pub(super) fn without_comments(css: &str) -> String {
    let mut kept = String::with_capacity(css.len());
    let mut rest = css;
    while let Some((before, comment)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_watched_properties_are_sorted_for_binary_search() {
        assert!(super::WATCHED.is_sorted());
    }
}
