//! One value, made ready to be looked for in every message.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::kinds::{Kind, skeleton};

/// From this many letters and digits, a value inside a longer argument is no coincidence.
const DISTINCTIVE_LENGTH: usize = 8;

/// Each ASCII letter or digit in lower case, and zero for any other byte.
static FOLDED: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let fold = |byte: u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { 0 };
    std::array::from_fn(|byte| fold(byte as u8))
});

pub(super) struct Sought<'a> {
    pub kind: Kind,
    pub key: &'a str,
    /// What every spelling of it leaves in a [`squeezed`] text. Most messages lack it, and need no index.
    pub anchor: Finder<'static>,
    /// What it leaves among the skeletons of a call's arguments, each of which stands between spaces.
    pub echo: String,
}

impl<'a> Sought<'a> {
    pub fn new(kind: Kind, key: &'a str) -> Self {
        let bare = key.split_once("://").map_or(key, |(_, rest)| rest);
        let constant = match kind {
            // A default port may stand after the host, and `.5` has no zero.
            Kind::Url => bare.split('/').next().unwrap_or(bare),
            _ => bare.trim_start_matches(['-', '0']),
        };
        let letters = skeleton(bare);
        let echo =
            if letters.len() < DISTINCTIVE_LENGTH { format!(" {letters} ") } else { letters };
        Self { kind, key, anchor: Finder::new(&squeezed(constant)).into_owned(), echo }
    }

    pub fn is_distinctive(&self) -> bool {
        !self.echo.starts_with(' ')
    }
}

/// The ASCII letters and digits of a text, in lower case.
pub(super) fn squeezed(text: &str) -> Vec<u8> {
    let mut kept = vec![0; text.len()];
    let (table, mut length) = (&*FOLDED, 0);
    // Writing every byte and then counting it or not avoids a branch that cannot be predicted.
    for byte in text.bytes() {
        let folded = table.get(usize::from(byte)).copied().unwrap_or_default();
        if let Some(slot) = kept.get_mut(length) {
            *slot = folded;
        }
        length += usize::from(folded != 0);
    }
    kept.truncate(length);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squeezing_keeps_only_ascii_letters_and_digits() {
        assert_eq!(squeezed("Zoë K-9, é!"), b"zok9");
    }
}
