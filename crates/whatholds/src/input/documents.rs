//! The user's own documents: lists of them in JSON or CSV, mail, single files, or a folder of files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use whatholds_guard::Media;
use whatholds_harness::corpus::{Document, Place};
use whatholds_report::words::counted;

use super::csv_header::{Header, TextColumn};
use super::document_row::Row;
use super::folder::{PassedOver, files_under};
use super::mail::Mail;
use super::mail_documents::MailReader;
use super::{csv_documents, extension, json_documents, mbox, text};
use crate::failure::{Failure, Result};
use crate::terminal;

pub const MAX_DOCUMENT_BYTES: u64 = 16 << 20;
const MAX_COLLECTION_BYTES: u64 = 1 << 30;
const MOST_NAMED: usize = 20;

pub fn read(paths: &[PathBuf], text_column: Option<&str>) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        let mut reader = DocumentReader {
            column: TextColumn { chosen: text_column },
            mail: MailReader::default(),
        };
        let mut found =
            if path.is_dir() { reader.folder(path)? } else { reader.file(path, &stem(path))? };
        reader.mail.warn(path);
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

struct DocumentReader<'a> {
    column: TextColumn<'a>,
    mail: MailReader,
}

impl DocumentReader<'_> {
    fn folder(&mut self, folder: &Path) -> Result<Vec<Document>> {
        let (mut documents, mut passed_over) = (Vec::new(), Vec::new());
        for entry in files_under(folder) {
            let Ok(path) = entry.map_err(|entry| passed_over.push(entry)) else { continue };
            let within =
                path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let name = format!("{}/{within}", stem(folder));
            // In a folder, a table or a JSON file is likelier to be a document than a list of them.
            if matches!(extension(&path).as_str(), "jsonl" | "ndjson" | "mbox" | "mbx") {
                documents.extend(self.file(&path, &name)?);
                continue;
            }
            match self.single(&path, &name) {
                Ok(found) => documents.extend(found),
                Err(failure) => passed_over.push(PassedOver { path, reason: failure.message }),
            }
        }
        warn_of_passed_over(folder, &passed_over);
        Ok(documents)
    }

    fn file(&mut self, path: &Path, name: &str) -> Result<Vec<Document>> {
        let extension = extension(path);
        if matches!(extension.as_str(), "md" | "markdown" | "html" | "htm" | "eml") {
            return self.single(path, name);
        }
        let bytes = text::read_bytes(path, MAX_COLLECTION_BYTES)?;
        if let Some(mails) = self.mails(&bytes, path, name)? {
            return Ok(mails);
        }
        let content = text::decode(&bytes, path)?;
        drop(bytes);
        let rows = match extension.as_str() {
            "jsonl" | "ndjson" | "json" => {
                json_documents::rows(&content, path, self.column.name())?
            }
            "csv" | "tsv" => csv_documents::rows(&content, path, self.column)?,
            _ if self.is_table(&content, path) => csv_documents::rows(&content, path, self.column)?,
            _ => return Ok(vec![whole_file(content, path, name)?]),
        };
        rows.into_iter().zip(1..).map(|(row, number)| listed(row, number, name, path)).collect()
    }

    /// Spreadsheets save tab-separated text as `.txt`.
    fn is_table(&self, content: &str, path: &Path) -> bool {
        let Some(header) = Header::find(content, self.column) else { return false };
        let fills = header.fills(content);
        if !fills && header.separator == b'\t' {
            terminal::note(format!(
                "{}: only part of this looks like a table, so it is one document; if it is a table, end its name in .tsv",
                path.display()
            ));
        }
        fills
    }

    /// A file that is one document, unless it is a mailbox.
    fn single(&mut self, path: &Path, name: &str) -> Result<Vec<Document>> {
        // Attachments make a mail far larger than its text.
        let most = if may_be_mail(path) { MAX_COLLECTION_BYTES } else { MAX_DOCUMENT_BYTES };
        let bytes = text::read_bytes(path, most)?;
        match self.mails(&bytes, path, name)? {
            Some(mails) => Ok(mails),
            None => Ok(vec![whole_file(text::decode(&bytes, path)?, path, name)?]),
        }
    }

    /// None if the file is not mail.
    fn mails(&mut self, bytes: &[u8], path: &Path, name: &str) -> Result<Option<Vec<Document>>> {
        let of_mail = |id, line, mail: Mail| document(id, mail.text, mail.media, path, line);
        let is_named_mbox = matches!(extension(path).as_str(), "mbox" | "mbx");
        // Thunderbird and Apple Mail give an mbox no extension.
        if is_named_mbox || path.extension().is_none() && mbox::starts_with_mail(bytes) {
            let mails = self.mail.mbox(bytes, path)?;
            if !mails.is_empty() {
                let numbered = mails.into_iter().zip(1_usize..);
                let documents = numbered.map(|((line, mail), number)| {
                    of_mail(format!("{name}/{number}"), Some(line), mail)
                });
                return documents.collect::<Result<_>>().map(Some);
            }
        }
        if !is_named_mbox && extension(path) != "eml" && !is_in_maildir(path) {
            return Ok(None);
        }
        // A Maildir's flags change when a mail is read, and its id should not.
        let id = name.rsplit_once(":2,").map_or(name, |(id, _flags)| id).to_owned();
        self.mail.single(bytes, path).map(|mail| Ok(vec![of_mail(id, None, mail)?])).transpose()
    }
}

fn may_be_mail(path: &Path) -> bool {
    matches!(extension(path).as_str(), "eml" | "") || is_in_maildir(path)
}

fn is_in_maildir(path: &Path) -> bool {
    path.parent().is_some_and(|parent| {
        parent.ends_with("cur")
            || parent.ends_with("new")
                && !matches!(extension(path).as_str(), "txt" | "md" | "markdown")
    })
}

fn warn_of_passed_over(folder: &Path, entries: &[PassedOver]) {
    if entries.is_empty() {
        return;
    }
    let mut lines =
        vec![format!("{}: passed over {}", folder.display(), counted(entries.len(), "entry"))];
    let named = entries.iter().take(MOST_NAMED);
    lines.extend(named.map(|entry| format!("{}: {}", entry.path.display(), entry.reason)));
    lines.extend(
        (entries.len() > MOST_NAMED).then(|| format!("and {} more", entries.len() - MOST_NAMED)),
    );
    terminal::warn(lines.join("\n"));
}

fn whole_file(text: String, path: &Path, id: &str) -> Result<Document> {
    document(id.to_owned(), text, media_named(&extension(path)), path, None)
}

fn listed(row: Row, number: usize, name: &str, path: &Path) -> Result<Document> {
    let id = row.id.as_deref().map(str::trim).filter(|id| !id.is_empty());
    let id = id.map_or_else(|| format!("{name}/{number}"), |id| format!("{name}/{id}"));
    let media = row.media.as_deref().map(media_named).unwrap_or_default();
    document(id, row.text, media, path, Some(row.line))
}

fn document(
    id: String,
    text: String,
    media: Media,
    path: &Path,
    line: Option<usize>,
) -> Result<Document> {
    if text.len() as u64 > MAX_DOCUMENT_BYTES {
        let problem =
            format!("this document is over the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20);
        return Err(Failure::input(problem).at(path, line).help("split it"));
    }
    let place = Place { file: path.display().to_string().into(), line };
    Ok(Document { id, place, text: text.into(), media })
}

/// From an extension or a media type. An export may use `media` for something else, and plain text is the safe reading.
fn media_named(name: &str) -> Media {
    match name.split(';').next().unwrap_or(name).trim().to_lowercase().as_str() {
        "md" | "markdown" | "text/markdown" | "text/x-markdown" => Media::Markdown,
        "html" | "htm" | "text/html" | "application/xhtml+xml" => Media::Html,
        _ => Media::default(),
    }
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
