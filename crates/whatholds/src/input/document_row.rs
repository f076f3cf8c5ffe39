//! One entry of a collection of documents, whatever the format of its file.

#[derive(Debug)]
pub struct Row {
    pub line: usize,
    pub id: Option<String>,
    pub text: String,
    pub media: Option<String>,
}
