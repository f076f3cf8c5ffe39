//! A list of documents in JSON or JSON Lines.

use std::path::Path;

use serde_json::Value;

use super::document_row::{CHOOSE_COLUMN, Row, quoted_names};
use crate::failure::{Failure, Result};

/// Reads one value after another, so JSON Lines, a JSON array and indented objects all work.
pub fn rows(content: &str, path: &Path, text_field: &str) -> Result<Vec<Row>> {
    // Files that were joined end to end keep their byte-order marks.
    let content = content.replace("\n\u{FEFF}", "\n");
    let mut values = serde_json::Deserializer::from_str(&content).into_iter::<Value>();
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    while let Some(value) = values.next() {
        let not_json = |error: serde_json::Error| {
            Failure::input(format!("this is not valid JSON: {error}"))
                .at(path, Some(error.line()))
                .help(r#"write one object on each line, such as {"text": "…"}"#)
        };
        let value = value.map_err(not_json)?;
        line +=
            content.get(counted..values.byte_offset()).unwrap_or_default().matches('\n').count();
        counted = values.byte_offset();
        for item in if let Value::Array(items) = value { items } else { vec![value] } {
            rows.push(
                row(&item, line, text_field).map_err(|failure| failure.at(path, Some(line)))?,
            );
        }
    }
    Ok(rows)
}

fn row(item: &Value, line: usize, text_field: &str) -> Result<Row> {
    let field = |name: &str| {
        item.get(name).or_else(|| {
            item.as_object()?
                .iter()
                .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))
                .map(|(_, value)| value)
        })
    };
    let scalar = |value: &Value| {
        value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
    };
    let text = match field(text_field) {
        Some(Value::Null) => String::new(),
        Some(text) => scalar(text).ok_or_else(|| {
            Failure::input(format!("`{text_field}` is not a string"))
                .help("put the whole document in one string")
        })?,
        None => {
            let found = quoted_names(item.as_object().into_iter().flat_map(|fields| fields.keys()));
            return Err(Failure::input(format!(
                "this entry has no `{text_field}`; its fields are {found}"
            ))
            .help(if item.is_object() {
                CHOOSE_COLUMN
            } else {
                r#"write each document as {"text": "…"}"#
            }));
        }
    };
    Ok(Row { line, id: field("id").and_then(scalar), text, media: field("media").and_then(scalar) })
}
