//! Finds a table's separator and its header, which may stand under titles.

use csv::{ReaderBuilder, StringRecord};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Stands in as the separator of a table with one column, whose commas are then just text.
const NO_SEPARATOR: u8 = 0x1F;
const MAX_ROWS_ABOVE_HEADER: usize = 50;
/// In a file that is not named as a table, more lines than this above the header are prose.
const MAX_TITLES: usize = 3;

/// The column or field that holds the documents.
#[derive(Clone, Copy, Debug)]
pub struct TextColumn<'a> {
    /// The name that the experiment gives it.
    pub chosen: Option<&'a str>,
}

impl TextColumn<'_> {
    pub fn name(&self) -> &str {
        self.chosen.map_or("text", str::trim)
    }
}

pub struct Header {
    pub separator: u8,
    /// How many rows come before it.
    pub row: usize,
    pub names: StringRecord,
}

impl Header {
    pub fn find(content: &str, column: TextColumn<'_>) -> Option<Self> {
        let with = |separator| {
            let mut rows = first_rows(content, separator).into_iter().enumerate();
            let (row, names) =
                rows.find(|(_, names)| columns(names, column.name()).next().is_some())?;
            Some((names.position().map_or(0, csv::Position::byte), Self { separator, row, names }))
        };
        // The first row that can be a header, read with the separator that finds the most columns in it.
        let (_, header) = SEPARATORS
            .into_iter()
            .filter_map(with)
            .min_by_key(|(byte, header)| (*byte, usize::MAX - header.names.len()))?;
        let header = if header.names.len() == 1 { with(NO_SEPARATOR)?.1 } else { header };
        // `text` is a common value, but a name that the user chose is surely the header's.
        (column.chosen.is_some() || !header.is_data(content)).then_some(header)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        columns(&self.names, name).next()
    }

    /// Whether a file that is not named as a table is one all the same, and not a note that holds such a line.
    pub fn fills(&self, content: &str) -> bool {
        if self.separator != b'\t' {
            return self.row == 0 && self.separator == NO_SEPARATOR;
        }
        let rows = records(content.as_bytes(), b'\t').map_while(Result::ok).enumerate();
        let (mut titles, mut split, mut unsplit) = (0, 0, 0);
        for (index, row) in rows.filter(|(index, row)| *index != self.row && width(row) > 0) {
            match (index < self.row, row.len() > 1) {
                (true, has_tabs) => titles += usize::from(!has_tabs),
                (false, true) => split += 1,
                (false, false) => unsplit += 1,
            }
        }
        // A spreadsheet pads every row with tabs. A table that was typed has to show more.
        split > 0
            && (titles + unsplit == 0
                || self.has_known_column() && titles <= MAX_TITLES && unsplit < split)
    }

    fn has_known_column(&self) -> bool {
        self.column("id").or(self.column("media")).is_some()
    }

    /// Whether a table began above this row, so that the word in it is a value.
    fn is_data(&self, content: &str) -> bool {
        if self.separator == NO_SEPARATOR {
            let splits_rows_above = |separator| {
                let above = first_rows(content, separator).into_iter().take(self.row);
                above.filter(|row| width(row) > 1).count() > 1
            };
            return SEPARATORS.into_iter().any(splits_rows_above);
        }
        let mut above = first_rows(content, self.separator).into_iter().take(self.row);
        !self.has_known_column() && above.any(|row| width(&row) >= width(&self.names).max(2))
    }
}

/// The cells of the row that is likeliest to be the header, for a message.
pub fn likely_names(content: &str) -> Vec<String> {
    let starts_table = |separator| {
        let rows = first_rows(content, separator);
        let pairs = rows.iter().zip(rows.iter().skip(1));
        let mut starts = pairs.filter(|(row, next)| width(row) > 1 && row.len() == next.len());
        starts.next().map(|(row, _)| row.clone())
    };
    let earliest =
        |row: &StringRecord| (row.position().map(csv::Position::byte), usize::MAX - row.len());
    let names = (SEPARATORS.into_iter().filter_map(starts_table).min_by_key(earliest))
        .or_else(|| first_rows(content, b',').into_iter().next());
    names
        .iter()
        .flatten()
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

pub fn records(content: &[u8], separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(content)
        .into_records()
}

pub fn columns(names: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    let name = name.to_lowercase();
    names
        .iter()
        .enumerate()
        .filter(move |(_, cell)| cell.trim().trim_matches('"').to_lowercase() == name)
        .map(|(column, _)| column)
}

fn first_rows(content: &str, separator: u8) -> Vec<StringRecord> {
    records(content.as_bytes(), separator)
        .take(MAX_ROWS_ABOVE_HEADER)
        .map_while(Result::ok)
        .collect()
}

/// The number of cells up to the last one that is filled.
pub fn width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}
