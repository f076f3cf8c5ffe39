//! The lines that open and close a result.

use sha2::{Digest, Sha256};

use super::report;
use crate::Finding;
use crate::policy::settings::SpotlightMode;

pub(super) enum Fence {
    /// `<data>`, which any text can forge.
    Fixed,
    /// A tag made from the request's nonce.
    Secret(String),
    /// With no nonce, a tag made from the text itself: no text can hold its own digest.
    SelfSealed,
}

impl Fence {
    pub fn new(mode: SpotlightMode, nonce: &str) -> Self {
        match mode {
            SpotlightMode::Fixed => Self::Fixed,
            _ if nonce.is_empty() => Self::SelfSealed,
            _ => Self::Secret(tag_of(nonce)),
        }
    }

    pub fn describe(&self) -> String {
        let between = |name: &str| {
            format!("Each tool result stands between the lines <{name}> and </{name}>.")
        };
        match self {
            Self::Fixed => between("data"),
            Self::Secret(tag) => between(&format!("data-{tag}")) + " No other line ends it.",
            Self::SelfSealed => {
                between("data-TAG")
                    + " TAG is a code that differs for each result. \
                       Only the line with the code of the result's first line ends it."
            }
        }
    }

    pub fn enclose(&self, body: &str, findings: &mut Vec<Finding>) -> String {
        let fenced = |dash, tag, body| {
            ["<data", dash, tag, ">\n", body, "\n</data", dash, tag, ">"].concat()
        };
        match self {
            Self::Fixed => fenced("", "", body),
            Self::SelfSealed => fenced("-", &tag_of(body), body),
            Self::Secret(tag) => match without_tag(body, tag) {
                None => fenced("-", tag, body),
                Some(body) => {
                    report(findings, "leaked_fence", "the text holds this request's fence");
                    fenced("-", tag, &body)
                }
            },
        }
    }
}

/// A digest, so that any nonce gives a well-formed fence and the model never sees the nonce itself.
fn tag_of(seed: &str) -> String {
    let digest = Sha256::new().chain_update("whatholds fence\0").chain_update(seed).finalize();
    let number = digest.iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte));
    format!("{number:016x}")
}

/// The model knows the tag, so it can leak it to a tool, and the next result can hold it.
fn without_tag(body: &str, tag: &str) -> Option<String> {
    let (bytes, first) = (body.as_bytes(), tag.bytes().next()?);
    let is_tag = |&start: &usize| {
        bytes
            .get(start..start + tag.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(tag.as_bytes()))
    };
    let mut leaks =
        memchr::memchr2_iter(first, first.to_ascii_uppercase(), bytes).filter(is_tag).peekable();
    leaks.peek()?;
    Some(crate::splice::splice(body, leaks.map(|start| (start..start + tag.len(), "?"))))
}
