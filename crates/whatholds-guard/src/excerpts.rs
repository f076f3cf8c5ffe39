//! Keeps registered secrets out of the findings that quote a text, since findings go to logs.

use crate::{Context, Ruling, TextAction};

/// An excerpt may be cut in the middle of a secret, so its start is enough.
const TELLING_START: usize = 8;

pub(crate) fn without_secrets(
    mut ruling: Ruling<TextAction>,
    context: &Context,
) -> Ruling<TextAction> {
    for finding in &mut ruling.findings {
        let quotes = |secret: &String| {
            let start = secret.get(..secret.floor_char_boundary(TELLING_START));
            start.is_some_and(|start| !start.is_empty() && finding.value.contains(start))
        };
        if context.secrets().iter().any(quotes) {
            finding.value = "[an excerpt that holds a secret]".to_owned();
        }
    }
    ruling
}
