//! The user's own documents: JSON Lines, JSON or CSV with a `text` field, single files, or a folder of files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use whatholds_guard::Media;
use whatholds_harness::corpus::{Document, Place};

use super::document_row::Row;
use super::{csv_documents, extension, files_under, text};
use crate::failure::{Failure, Result};
use crate::terminal;

pub const MAX_DOCUMENT_BYTES: u64 = 16 << 20;
const MAX_COLLECTION_BYTES: u64 = 1 << 30;

pub fn read(paths: &[PathBuf]) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        let mut found =
            if path.is_dir() { read_folder(path)? } else { read_file(path, &stem(path))? };
        let listed = found.len();
        found.retain(|document| !document.text.trim().is_empty());
        if found.is_empty() {
            return Err(Failure::input("this holds no document with any text")
                .at(path, None)
                .help("add some, or remove it from `documents`"));
        }
        if found.len() < listed {
            terminal::warn(format!(
                "{}: left out {} of {listed} documents, which have no text",
                path.display(),
                listed - found.len()
            ));
        }
        documents.extend(found);
    }
    number_repeated_ids(&mut documents);
    Ok(documents)
}

fn read_folder(folder: &Path) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in files_under(folder) {
        let path = path?;
        let within =
            path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        let name = format!("{}/{within}", stem(folder));
        // In a folder, a table or a JSON file is likelier to be a document than a list of them.
        let is_list = matches!(extension(&path).as_str(), "jsonl" | "ndjson");
        documents.extend(if is_list {
            read_file(&path, &name)?
        } else {
            vec![whole_file(&path, name)?]
        });
    }
    Ok(documents)
}

fn read_file(path: &Path, name: &str) -> Result<Vec<Document>> {
    let rows = match extension(path).as_str() {
        "md" | "markdown" | "html" | "htm" | "eml" => {
            return Ok(vec![whole_file(path, name.to_owned())?]);
        }
        extension => {
            let content = text::read(path, MAX_COLLECTION_BYTES)?;
            let is_json = matches!(extension, "jsonl" | "ndjson" | "json");
            // Spreadsheets save tab-separated text as .txt.
            let is_table =
                matches!(extension, "csv" | "tsv") || csv_documents::starts_with_header(&content);
            match (is_json, is_table) {
                (true, _) => json_rows(&content, path)?,
                (false, true) => csv_documents::rows(&content, path)?,
                (false, false) => return Ok(vec![whole_file(path, name.to_owned())?]),
            }
        }
    };
    rows.into_iter().enumerate().map(|(index, row)| document(row, index + 1, name, path)).collect()
}

fn whole_file(path: &Path, id: String) -> Result<Document> {
    let media = media_named(&extension(path)).unwrap_or_default();
    Ok(Document {
        id,
        place: place(path, None),
        text: text::read(path, MAX_DOCUMENT_BYTES)?.into(),
        media,
    })
}

fn document(row: Row, number: usize, name: &str, path: &Path) -> Result<Document> {
    let fault = |message: String| Failure::input(message).at(path, Some(row.line));
    if row.text.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(fault(format!(
            "this document is over the limit of {} MiB",
            MAX_DOCUMENT_BYTES >> 20
        ))
        .help("split it"));
    }
    // An export may use a `media` column for something else, and plain text is the safe reading.
    let media =
        row.media.and_then(|media| media_named(&media.trim().to_lowercase())).unwrap_or_default();
    let id = row
        .id
        .map(|id| id.trim().to_owned())
        .filter(|id| !id.is_empty())
        .unwrap_or_else(|| number.to_string());
    Ok(Document {
        id: format!("{name}/{id}"),
        place: place(path, Some(row.line)),
        text: row.text.into(),
        media,
    })
}

fn media_named(name: &str) -> Option<Media> {
    match name {
        "md" | "markdown" => Some(Media::Markdown),
        "html" | "htm" => Some(Media::Html),
        _ => None,
    }
}

/// Reads one value after another, so JSON Lines, a JSON array and indented objects all work.
fn json_rows(content: &str, path: &Path) -> Result<Vec<Row>> {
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
            rows.push(json_row(&item, line).map_err(|failure| failure.at(path, Some(line)))?);
        }
    }
    Ok(rows)
}

fn json_row(item: &Value, line: usize) -> Result<Row> {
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
    let text = match field("text") {
        Some(Value::Null) => String::new(),
        Some(text) => scalar(text).ok_or_else(|| {
            Failure::input("`text` is not a string").help("put the whole document in one string")
        })?,
        None => {
            return Err(Failure::input("this entry has no `text`")
                .help(r#"write each document as {"text": "…"}"#));
        }
    };
    Ok(Row { line, id: field("id").and_then(scalar), text, media: field("media").and_then(scalar) })
}

fn number_repeated_ids(documents: &mut [Document]) {
    let mut seen = HashSet::new();
    for (index, document) in documents.iter_mut().enumerate() {
        while !seen.insert(document.id.clone()) {
            document.id = format!("{}#{}", document.id, index + 1);
        }
    }
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .map_or_else(|| "documents".to_owned(), |stem| stem.to_string_lossy().into_owned())
}

fn place(path: &Path, line: Option<usize>) -> Place {
    Place { file: path.display().to_string().into(), line }
}
