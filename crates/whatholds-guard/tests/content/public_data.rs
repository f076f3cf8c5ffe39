//! Checks on public data.
