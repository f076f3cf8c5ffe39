//! Limits that all layers share. Past one, a layer withholds or denies and says why.

/// The longest text, or set of call arguments, that a layer reads.
pub(crate) const MAX_TEXT_BYTES: usize = 8 << 20;

/// The deepest nesting of call arguments.
pub(crate) const MAX_ARGUMENT_DEPTH: usize = 64;

/// The ruling for a text that is too long to read.
pub(crate) fn withhold_if_too_long(text: &str) -> Option<crate::Ruling<crate::TextAction>> {
    (text.len() > MAX_TEXT_BYTES).then(|| {
        let reason = format!("the text is longer than {MAX_TEXT_BYTES} bytes");
        crate::Ruling::new(crate::TextAction::Withhold).because("size_limit", reason)
    })
}
