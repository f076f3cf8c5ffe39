//! What an error is about, for code that must tell errors apart.

/// The kind of a [`CallError`](crate::CallError), a [`PolicyError`](crate::PolicyError), a
/// [`LayerError`](crate::LayerError) or a [`ResumeError`](crate::ResumeError).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not well-formed JSON or TOML.
    Syntax,
    /// It is well-formed, but has a key or a value that does not belong there.
    Invalid,
    /// A call gives one key twice.
    RepeatedKey,
    /// It is past a limit on size or nesting.
    TooLarge,
    /// It names a layer, a label or an argument that does not exist.
    UnknownName,
    /// A later release wrote it.
    LaterFormat,
    /// A layer could not decide.
    LayerFailed,
}
