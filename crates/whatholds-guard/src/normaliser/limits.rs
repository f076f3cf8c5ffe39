//! The limits past which the normaliser withholds a text.

use crate::{Ruling, TextAction};

/// A removal can put new hidden text together, so passes repeat until one changes nothing.
pub(super) const MAX_PASSES: usize = 8;

/// A page this deep is always read. It is as deep as Chromium builds a tree.
pub(super) const MAX_HTML_DEPTH: usize = 512;

pub(super) const MAX_ATTRIBUTES: usize = 1024;

/// How many encodings may be wrapped around one another.
pub(super) const MAX_DECODE_DEPTH: usize = 8;

/// A text that could not be read to the end, and so cannot be called clean.
#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Passes,
    HtmlDepth,
    HtmlAttributes,
    HtmlNodes,
    StyleWork,
    DecodeDepth,
}

impl Limit {
    pub fn ruling(self) -> Ruling<TextAction> {
        let (rule, reason) = match self {
            Self::Passes => (
                "rewrite_limit",
                format!("hidden text was still appearing after {MAX_PASSES} passes"),
            ),
            Self::HtmlDepth => {
                ("nesting_limit", format!("the HTML nests deeper than {MAX_HTML_DEPTH} elements"))
            }
            Self::DecodeDepth => (
                "decoding_limit",
                format!("the text is encoded more than {MAX_DECODE_DEPTH} times over"),
            ),
            Self::HtmlAttributes => {
                ("complexity_limit", format!("an element has over {MAX_ATTRIBUTES} attributes"))
            }
            Self::HtmlNodes => ("complexity_limit", "the HTML makes too large a tree".to_owned()),
            Self::StyleWork => {
                ("complexity_limit", "the page's style rules take too long to apply".to_owned())
            }
        };
        Ruling::new(TextAction::Withhold).because(rule, reason)
    }
}
