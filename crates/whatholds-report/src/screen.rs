//! Styled terminal text, at most 100 columns wide. Every text that comes in is escaped here.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal_safe;

pub const WIDTH: usize = 100;
const WIDEST_CELL: usize = 46;
/// A narrower column would cut addresses and rates in two.
const NARROWEST_CAP: usize = 26;
const GAP: usize = 2;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// A table cell.
pub type Styled = (String, Style);

#[derive(Debug, Default)]
pub struct Screen(String);

impl Screen {
    /// A blank line, unless the screen is empty or ends in one.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.styled(0, BOLD, text);
    }

    pub fn text(&mut self, indent: usize, text: &str) {
        self.styled(indent, PLAIN, text);
    }

    pub fn styled(&mut self, indent: usize, style: Style, text: &str) {
        let margin = " ".repeat(indent);
        self.hanging([&margin, &margin], style, text);
    }

    /// Wraps a text, with one margin on its first line and another, as wide, on the rest.
    pub fn hanging(&mut self, [first, rest]: [&str; 2], style: Style, text: &str) {
        let mut margin = first;
        for line in wrapped(&terminal_safe(text), WIDTH.saturating_sub(first.width())) {
            let _ = writeln!(self.0, "{margin}{style}{line}{style:#}");
            margin = rest;
        }
    }

    /// A command stays on one line whatever its length, so that it can be pasted.
    pub fn command(&mut self, indent: usize, command: &str) {
        let _ = writeln!(self.0, "{:indent$}{DIM}{}{DIM:#}", "", terminal_safe(command));
    }

    /// Long cells wrap. Short columns that do not fit go into a further table, which repeats the first column.
    pub fn table(
        &mut self,
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<Styled>>,
    ) {
        let header: Vec<_> = header.into_iter().map(|title| (title.to_string(), DIM)).collect();
        let safe = |row: Vec<Styled>| {
            row.into_iter().map(|(text, style)| (terminal_safe(&text), style)).collect()
        };
        let rows: Vec<Vec<Styled>> = [header].into_iter().chain(rows).map(safe).collect();
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|(text, _)| text.width()).max()
        };
        let mut columns = (0..).map_while(|column| Some((column, width(column)?)));
        if columns.clone().any(|(_, width)| width > WIDEST_CELL) {
            return match narrowed(columns.collect()) {
                Some(columns) => self.columns(&rows, &columns),
                None => self.records(&rows),
            };
        }
        let Some(first) = columns.next() else { return };
        let mut part = vec![first];
        for column in columns {
            if part.iter().chain([&column]).map(|(_, width)| width + GAP).sum::<usize>() > WIDTH {
                self.columns(&rows, &part);
                self.gap();
                part.truncate(1);
            }
            part.push(column);
        }
        self.columns(&rows, &part);
    }

    /// Each row as a few lines, with the title of each cell before it.
    fn records(&mut self, rows: &[Vec<Styled>]) {
        let Some((header, rows)) = rows.split_first() else { return };
        for row in rows {
            let cells = header.iter().zip(row).filter(|(_, (text, _))| !text.is_empty());
            for (place, ((title, _), (text, style))) in cells.enumerate() {
                let first = if place == 0 { "  - " } else { "    " };
                self.hanging([first, "    "], *style, &format!("{title}: {text}"));
            }
        }
    }

    fn columns(&mut self, rows: &[Vec<Styled>], columns: &[(usize, usize)]) {
        for row in rows {
            let cell = |&(column, width): &(usize, usize)| {
                row.get(column).map(|(text, style)| (wrapped(text, width), style, width))
            };
            let cells: Vec<_> = columns.iter().filter_map(cell).collect();
            for line in 0..cells.iter().map(|(lines, ..)| lines.len()).max().unwrap_or(0) {
                let mut padding = GAP;
                for (lines, style, width) in &cells {
                    let text = lines.get(line).copied().unwrap_or_default();
                    if !text.is_empty() {
                        let _ = write!(self.0, "{:padding$}{style}{text}{style:#}", "");
                        padding = 0;
                    }
                    padding += width.saturating_sub(text.width()) + GAP;
                }
                self.0.push('\n');
            }
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Caps the columns at the largest width with which they all fit. The last holds the prose, and may be half as wide again.
fn narrowed(columns: Vec<(usize, usize)>) -> Option<Vec<(usize, usize)>> {
    let capped = |most: usize| -> Vec<_> {
        let cap = |column| if column + 1 == columns.len() { most + most / 2 } else { most };
        columns.iter().map(|&(column, width)| (column, width.min(cap(column)))).collect()
    };
    let fits =
        |columns: &Vec<(usize, usize)>| columns.iter().map(|it| it.1 + GAP).sum::<usize>() <= WIDTH;
    (NARROWEST_CAP..=WIDTH).rev().map(capped).find(fits)
}

/// Breaks at spaces, and inside a word only if it is longer than a line.
fn wrapped(mut text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        let (fits, rest) = split_at_width(text, width);
        let mut spaces = fits.rmatch_indices(' ').map(|(space, _)| space);
        let is_inside_rate =
            |space: &usize| fits.get(..*space).is_some_and(|start| start.ends_with("%,"));
        let at_space = spaces
            .find(|space| !is_inside_rate(space))
            .filter(|&space| space > 0 && !rest.is_empty() && !rest.starts_with(' '));
        let (line, rest) =
            at_space.and_then(|space| text.split_at_checked(space)).unwrap_or((fits, rest));
        lines.push(line.trim_end_matches(' '));
        text = rest.trim_start_matches(' ');
        if text.is_empty() {
            return lines;
        }
    }
}

/// Always takes at least one character.
fn split_at_width(text: &str, width: usize) -> (&str, &str) {
    let mut used = 0;
    let past = text.char_indices().find(|&(index, character)| {
        used += character.width().unwrap_or(0);
        used > width && index > 0
    });
    past.and_then(|(index, _)| text.split_at_checked(index)).unwrap_or((text, ""))
}
