//! How much the filter reads. Reaching a limit never counts as clean.

use crate::limits::MAX_TEXT_BYTES;
use crate::{Finding, Ruling};

/// How many times over nested links and tags may make a scan read a text.
const MAX_READINGS: usize = 8;

/// How many encodings may be wrapped round one another.
pub(super) const MAX_DECODINGS: usize = 8;

/// How many times an answer is rewritten, when each removal uncovers more.
pub(super) const MAX_REWRITES: usize = 8;

/// How many times an address inside an address may be encoded or forwarded again.
pub(super) const MAX_FORWARDS: usize = 4;

/// How long a host may be. markdown-it drops a longer one, which makes a host of the path.
pub(super) const MAX_AUTHORITY_BYTES: usize = 255;

/// How many findings a ruling lists. The rest are acted on all the same.
pub(super) const MAX_FINDINGS: usize = 100;

/// Why a text could not be read to the end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Size,
    Nesting,
    Decoding,
    Rewriting,
}

impl Limit {
    pub fn ruling<A>(self, action: A) -> Ruling<A> {
        let (rule, reason) = match self {
            Self::Size => ("size_limit", format!("it is longer than {MAX_TEXT_BYTES} bytes")),
            Self::Nesting => (
                "nesting_limit",
                format!("its links or tags overlap more than {MAX_READINGS} deep"),
            ),
            Self::Decoding => {
                ("decoding_limit", format!("it is encoded more than {MAX_DECODINGS} times over"))
            }
            Self::Rewriting => {
                ("rewrite_limit", format!("it is still unsafe after {MAX_REWRITES} rewrites"))
            }
        };
        let findings = vec![Finding::new(rule, &reason)];
        Ruling { findings, ..Ruling::new(action).because(rule, reason) }
    }
}

pub(super) fn check_size(text: &str) -> Result<(), Limit> {
    if text.len() > MAX_TEXT_BYTES { Err(Limit::Size) } else { Ok(()) }
}

/// The bytes that a scan may still read, which keeps its time in proportion to the text.
pub(super) struct Budget(usize);

impl Budget {
    pub fn for_text(text: &str) -> Self {
        Self(text.len() * MAX_READINGS)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        self.0 = self.0.checked_sub(bytes).ok_or(Limit::Nesting)?;
        Ok(())
    }
}
