//! A table of documents, as a spreadsheet saves it: any separator, with titles above the header and empty rows.

use std::path::Path;

use csv::StringRecord;

use super::csv_header::{Header, TextColumn, columns, likely_names, records, width};
use super::document_row::{CHOOSE_COLUMN, Row, quoted_names};
use crate::failure::{Failure, Result};

/// Added as a last row. If it is not read as one, a quotation mark was left open and swallowed it.
const END_MARK: &str = "\u{1E}end";

pub fn rows(content: &str, path: &Path, column: TextColumn<'_>) -> Result<Vec<Row>> {
    let name = column.name();
    let header = Header::find(content, column).ok_or_else(|| {
        let found = quoted_names(likely_names(content));
        Failure::input(format!(
            "no header row has a column named `{name}`; the columns are {found}"
        ))
        .at(path, Some(1))
        .help(CHOOSE_COLUMN)
    })?;
    let marked = format!("{content}\n{END_MARK}");
    let line_of = |record: &StringRecord| {
        // The reader's position is before any empty lines that it passed.
        let blank = source(&marked, record).bytes().take_while(|&byte| byte == b'\n').count();
        record.position().map_or(1, |position| position.line() as usize) + blank
    };
    let fault = |record: &StringRecord, message: &str, help: &str| {
        Failure::input(message).at(path, Some(line_of(record))).help(help)
    };
    let mut text_columns = columns(&header.names, name);
    let (Some(text), None) = (text_columns.next(), text_columns.next()) else {
        return Err(fault(&header.names, &format!("two columns are named `{name}`"), "rename one"));
    };
    let [id, media] =
        ["id", "media"].map(|name| header.column(name).filter(|&other| other != text));

    let mut table = records(marked.as_bytes(), header.separator)
        .skip(header.row + 1)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Failure::input(error).at(path, None))?;
    let has_end = table.pop_if(|last| last.get(0) == Some(END_MARK)).is_some();
    let left_open = table.iter().find(|record| has_run_on(record, source(&marked, record)));
    if let Some(record) = left_open.or(table.last().filter(|_| !has_end)) {
        return Err(fault(
            record,
            "a quotation mark in this row is never closed",
            "close it, and double any that are part of the text",
        ));
    }
    table.retain(|record| *record != header.names && width(record) > 0);
    let row = |record: &StringRecord| {
        if width(record) > header.names.len() {
            return Err(fault(
                record,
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

/// The file from this row on.
fn source<'a>(content: &'a str, record: &StringRecord) -> &'a str {
    let start = record.position().map_or(0, csv::Position::byte);
    content.get(start as usize..).unwrap_or_default()
}

/// Whether a cell of several lines was not quoted as one. The reader ends an open quotation at the next mark, even
/// in the middle of a later row.
fn has_run_on(record: &StringRecord, source: &str) -> bool {
    record.iter().filter(|cell| cell.contains('\n')).any(|cell| {
        let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
        // No row is longer than this, so that the search stays within it.
        let longest = 2 * record.as_slice().len() + 4 * record.len();
        let row = source.trim_start_matches('\n');
        let row = row.get(..row.ceil_char_boundary(longest.min(row.len()))).unwrap_or(row);
        ![cell, cell.trim_end_matches(' ')].into_iter().any(|cell| row.contains(&quoted(cell)))
    })
}
