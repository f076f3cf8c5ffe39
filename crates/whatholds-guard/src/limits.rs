//! Limits that all layers share. Past one, a layer withholds or denies and says why.

/// The longest text, or set of call arguments, that a layer reads.
pub(crate) const MAX_TEXT_BYTES: usize = 8 << 20;

/// The deepest nesting of call arguments.
pub(crate) const MAX_ARGUMENT_DEPTH: usize = 64;
