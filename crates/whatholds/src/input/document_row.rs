//! One entry of a collection of documents, whatever the format of its file.

use whatholds_report::escape::shortened;
use whatholds_report::words::some_of;

pub const CHOOSE_COLUMN: &str =
    "name the one that holds the documents with `text_column` under [corpus]";

#[derive(Debug)]
pub struct Row {
    pub line: usize,
    pub id: Option<String>,
    pub text: String,
    pub media: Option<String>,
}

/// The columns or fields that a file has, for a message.
pub fn quoted_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = |name: &str| format!("`{}`", shortened(name, 40));
    some_of(&names.into_iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>(), 20)
}
