//! Lays a document out for a terminal.

use anstyle::Style;

use super::text::{Span, Text, Tone};
use super::{Block, Detail, Document};
use crate::escape::shell_word;
use crate::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARN};

impl Document {
    /// `folder` is as the user would type it.
    pub fn for_terminal(&self, detail: Detail, folder: &str) -> String {
        let mut screen = Screen::default();
        self.warnings.iter().for_each(|warning| screen.styled(0, BAD, warning));
        for section in self.sections(detail) {
            screen.heading(if section.title.is_empty() { &self.title } else { &section.title });
            for block in &section.blocks {
                self.write(&mut screen, block, folder);
                if section.detail > Detail::Summary {
                    screen.gap();
                }
            }
        }
        screen.finish()
    }

    fn write(&self, screen: &mut Screen, block: &Block, folder: &str) {
        match block {
            Block::Heading(text) => screen.styled(2, BOLD, &text.words()),
            Block::Paragraph(text) => screen.text(2, &text.words()),
            Block::Note(text) => screen.styled(2, DIM, &text.words()),
            Block::Quote(texts) => texts.iter().for_each(|text| screen.text(4, &text.words())),
            Block::List(items) => items
                .iter()
                .for_each(|text| screen.hanging(["  - ", "    "], style(text), &text.words())),
            Block::Table { header, rows } => {
                let cells =
                    |row: &Vec<Text>| row.iter().map(|cell| (cell.words(), style(cell))).collect();
                screen.table(header.iter().map(Text::words), rows.iter().map(cells));
            }
            Block::Toml(lines) => lines.lines().for_each(|line| screen.command(4, line)),
            Block::Show(_) | Block::Reproduce(_) => {
                let commands = self.after_folder(block).into_iter();
                commands.for_each(|(verb, rest)| {
                    screen.command(4, &format!("whatholds {verb} {} {rest}", shell_word(folder)))
                });
            }
            Block::Plot { .. } | Block::Bars(_) | Block::Panel { .. } | Block::Transcript(..) => {}
        }
    }
}

/// A text that starts with a badge takes its colour.
fn style(text: &Text) -> Style {
    match text.0.first() {
        Some(Span::Badge(Tone::Bad, _)) => BAD,
        Some(Span::Badge(Tone::Warning | Tone::Doubtful, _)) => WARN,
        Some(Span::Badge(Tone::Good, _)) => GOOD,
        Some(Span::Badge(Tone::Neutral, _)) => DIM,
        Some(Span::Link(text, _)) => style(text),
        _ => PLAIN,
    }
}
