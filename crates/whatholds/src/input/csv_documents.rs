//! A table of documents, as a spreadsheet saves it: any separator, with titles above the header and empty rows.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::document_row::Row;
use crate::failure::{Failure, Result};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Stands in as the separator of a table with one column, whose commas are then just text.
const NO_SEPARATOR: u8 = 0x1F;
const MAX_ROWS_ABOVE_HEADER: usize = 50;
/// Added as a last row. If it is not read as one, a quotation mark was left open and swallowed it.
const END_MARK: &str = "\u{1E}end";

struct Header {
    separator: u8,
    /// How many rows come before it.
    row: usize,
    names: StringRecord,
}

impl Header {
    fn find(content: &str) -> Option<Self> {
        let with = |separator| {
            let mut rows = records(content.as_bytes(), separator)
                .take(MAX_ROWS_ABOVE_HEADER)
                .map_while(Result::ok)
                .enumerate();
            let (row, names) = rows.find(|(_, names)| columns(names, "text").next().is_some())?;
            Some((names.position().map_or(0, csv::Position::byte), Self { separator, row, names }))
        };
        // The first row that can be a header, read with the separator that finds the most columns in it.
        let (_, header) = SEPARATORS
            .into_iter()
            .filter_map(with)
            .min_by_key(|(byte, header)| (*byte, usize::MAX - header.names.len()))?;
        if header.names.len() == 1 {
            with(NO_SEPARATOR).map(|(_, header)| header)
        } else {
            Some(header)
        }
    }
}

/// Whether a file that is not named as a table is one all the same.
pub fn starts_with_header(content: &str) -> bool {
    Header::find(content).is_some_and(|header| {
        header.separator == b'\t' || (header.row == 0 && header.separator == NO_SEPARATOR)
    })
}

pub fn rows(content: &str, path: &Path) -> Result<Vec<Row>> {
    let fault =
        |line, message: &str, help: &str| Failure::input(message).at(path, Some(line)).help(help);
    let header = Header::find(content).ok_or_else(|| {
        fault(1, "no header row has a column named `text`", "give the documents' column that name")
    })?;
    let mut text_columns = columns(&header.names, "text");
    let (Some(text), None) = (text_columns.next(), text_columns.next()) else {
        return Err(fault(line_of(&header.names), "two columns are named `text`", "rename one"));
    };
    let (id, media) = (columns(&header.names, "id").next(), columns(&header.names, "media").next());

    let marked = format!("{content}\n{END_MARK}");
    let mut table = records(marked.as_bytes(), header.separator)
        .skip(header.row + 1)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Failure::input(error).at(path, None))?;
    if let Some(last) = table.pop().filter(|last| last.get(0) != Some(END_MARK)) {
        return Err(fault(
            line_of(&last),
            "a quotation mark in this row is never closed",
            "close it, and double any that are part of the text",
        ));
    }
    table.retain(|record| {
        *record != header.names && record.iter().any(|cell| !cell.trim().is_empty())
    });
    let row = |record: &StringRecord| {
        if record.iter().skip(header.names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(fault(
                line_of(record),
                "this row has more cells than the header",
                "put quotation marks round a text that holds the separator",
            ));
        }
        let cell = |column: Option<usize>| {
            record.get(column?).map(|cell| cell.trim_matches(' ').to_owned())
        };
        Ok(Row {
            line: line_of(record),
            id: cell(id),
            text: cell(Some(text)).unwrap_or_default(),
            media: cell(media),
        })
    };
    table.iter().map(row).collect()
}

fn records(content: &[u8], separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(content)
        .into_records()
}

fn columns(names: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    names
        .iter()
        .enumerate()
        .filter(move |(_, cell)| cell.trim().trim_matches('"').eq_ignore_ascii_case(name))
        .map(|(column, _)| column)
}

fn line_of(record: &StringRecord) -> usize {
    record.position().map_or(1, |position| position.line() as usize)
}
