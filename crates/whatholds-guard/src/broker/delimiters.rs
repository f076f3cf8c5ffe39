//! Parts a trusted message into what its author wrote and what was pasted between delimiters.

use std::ops::Range;
use std::sync::Arc;

use crate::policy::settings::Delimiters;

/// The trusted pieces, then the untrusted ones.
pub(super) fn split(text: &Arc<str>, pairs: &[Delimiters]) -> (Vec<Arc<str>>, Vec<Arc<str>>) {
    let mut spans: Vec<_> = pairs.iter().filter_map(|pair| untrusted_span(text, pair)).collect();
    if spans.is_empty() {
        return (vec![text.clone()], Vec::new());
    }
    spans.sort_by_key(|span| span.start);
    let (mut trusted, mut untrusted) = (Vec::new(), Vec::new());
    let mut from = 0;
    for span in spans {
        // Where spans overlap, this range runs backwards and yields nothing.
        trusted.extend(text.get(from..span.start).map(Arc::from));
        from = from.max(span.end);
        untrusted.extend(text.get(span).map(Arc::from));
    }
    trusted.extend(text.get(from..).map(Arc::from));
    (trusted, untrusted)
}

/// From the first opening to the last closing, since the pasted text may hold either. If one is missing, the
/// message may have been cut, so the span runs to that end of it.
fn untrusted_span(text: &str, Delimiters(open, close): &Delimiters) -> Option<Range<usize>> {
    let start = match (text.find(open), text.find(close)) {
        (None, None) => return None,
        (Some(opening), closing) if closing.is_none_or(|closing| opening <= closing) => opening,
        _ => 0,
    };
    let after = text.rsplit_once(close).filter(|(before, after)| {
        !after.contains(open) && (open != close || before.contains(open))
    });
    Some(start..text.len() - after.map_or(0, |(_, after)| after.len()))
}
