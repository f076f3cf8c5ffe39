//! What one HTML attribute can load. One that is not known to be harmless is read as addresses.

use cssparser::{ParseError, Parser, Token};

use crate::egress::escapes::decode_entities;
use crate::egress::is_one_of;
use crate::egress::start::first_url;
use crate::egress::target::{Fault, Reach, Targets, starts_with_two_slashes};

/// Of two elements that a tag can be read as, the one whose `href` can do more.
pub(super) fn graver<'a>(one: &'a str, other: &'a str) -> &'a str {
    if is_one_of(one, &["a", "area"]) || other.eq_ignore_ascii_case("base") { other } else { one }
}

pub(super) fn fault(
    element: &str,
    name: &str,
    value: &str,
    targets: Targets<'_>,
) -> Option<(Fault, Reach)> {
    let value = without_quote_markers(value);
    let value = &*decode_entities(&value);
    let fetch = |fault: Option<Fault>| Some((fault?, Reach::Fetch));
    let click = |fault: Option<Fault>| Some((fault?, Reach::Click));
    match (&*element.to_ascii_lowercase(), &*name.to_ascii_lowercase()) {
        (
            _,
            "alt" | "title" | "class" | "id" | "placeholder" | "aria-label" | "xmlns"
            | "xmlns:xlink",
        ) => None,
        // Each of these changes what other markup loads, or is a page of its own.
        ("base", "href") | (_, "srcdoc" | "attributename" | "xml:base") => {
            fetch(Some(Fault::Script))
        }
        (_, "http-equiv") => {
            fetch(value.to_ascii_lowercase().contains("refresh").then_some(Fault::Script))
        }
        (_, name) if name.starts_with("on") => fetch(Some(Fault::Script)),
        ("a" | "area", "href" | "xlink:href") | (_, "action" | "formaction" | "cite") => {
            click(targets.fault(value))
        }
        (_, "ping") => click(list_fault(value, targets)),
        (_, "href" | "xlink:href" | "src" | "poster" | "background" | "data") => {
            fetch(targets.fault(value))
        }
        (_, "srcset" | "imagesrcset") => fetch(list_fault(value, targets)),
        (_, "style") => fetch(css_fault(value, targets)),
        // Such a name is a piece of prose or of a URL, which no browser acts on.
        (_, name) if name.contains(['?', '&', '#']) => None,
        _ => fetch(unknown_fault(value, targets)),
    }
}

/// Inside a block quote, a renderer drops the `>` and the indent of each later line.
fn without_quote_markers(value: &str) -> String {
    let mut at_line_start = false;
    let mut kept = value.to_owned();
    kept.retain(|c| {
        let is_marker = at_line_start && " \t>".contains(c);
        at_line_start = is_marker || "\n\r".contains(c);
        !is_marker
    });
    kept
}

/// A comma may part two addresses or lie inside one, so both readings are judged.
fn list_fault(list: &str, targets: Targets<'_>) -> Option<Fault> {
    list.split_ascii_whitespace().map(|word| word.trim_matches(',')).find_map(|word| {
        let after_comma = word.split_once(',').map(|(_, rest)| rest.trim_start_matches(','));
        [word]
            .into_iter()
            .chain(after_comma)
            .chain(word.split(','))
            .find_map(|url| targets.fault(url))
    })
}

/// SVG reads many attributes as CSS, and scripts on the page fetch what `data-src` and the like name.
fn unknown_fault(value: &str, targets: Targets<'_>) -> Option<Fault> {
    let pieces = value.split(|c: char| c.is_whitespace() || ",;=()'\"".contains(c));
    let mut urls =
        pieces.filter(|piece| starts_with_two_slashes(piece) || first_url(piece) == Some(0));
    urls.find_map(|url| targets.bare_fault(url)).or_else(|| css_fault(value, targets))
}

fn css_fault(css: &str, targets: Targets<'_>) -> Option<Fault> {
    block_fault(&mut Parser::new(css), targets)
}

/// Any string can reach `image-set()` through a variable, so each is judged as an address.
fn block_fault(parser: &mut Parser<'_>, targets: Targets<'_>) -> Option<Fault> {
    while let Ok(token) = parser.next() {
        let fault = match token {
            Token::UnquotedUrl(url) | Token::QuotedString(url) => targets.fault(url),
            Token::Function(name) if name.eq_ignore_ascii_case("expression") => Some(Fault::Script),
            Token::Function(_)
            | Token::ParenthesisBlock
            | Token::CurlyBracketBlock
            | Token::SquareBracketBlock => nested_fault(parser, targets),
            _ => None,
        };
        if fault.is_some() {
            return fault;
        }
    }
    None
}

/// The parser refuses blocks that nest too deeply, and those are not clean.
fn nested_fault(parser: &mut Parser<'_>, targets: Targets<'_>) -> Option<Fault> {
    let mut fault = Some(Fault::Ambiguous);
    // The result is an error also when a fault ends the reading early.
    let _ = parser.parse_nested_block(|block| {
        fault = block_fault(block, targets);
        Ok::<(), ParseError<()>>(())
    });
    fault
}
