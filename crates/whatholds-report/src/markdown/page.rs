//! Markdown, block by block. Callers escape what they put in.

use std::fmt::{Display, Write};

#[derive(Debug, Default)]
pub struct Page(String);

impl Page {
    pub fn heading(&mut self, depth: usize, title: &str) {
        self.paragraph(format!("{} {title}", "#".repeat(depth)));
    }

    pub fn paragraph(&mut self, text: impl Display) {
        let _ = write!(self.0, "{text}\n\n");
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = impl Display>) {
        let lines: Vec<_> = items.into_iter().map(|item| format!("- {item}")).collect();
        if !lines.is_empty() {
            self.paragraph(lines.join("\n"));
        }
    }

    /// A table with no rows is left out.
    pub fn table(
        &mut self,
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let line = |cells: &[String]| format!("| {} |", cells.join(" | "));
        let header: Vec<_> = header.into_iter().map(|title| title.to_string()).collect();
        let rows: Vec<_> = rows.into_iter().map(|row| line(&row)).collect();
        if !rows.is_empty() {
            self.paragraph(format!(
                "{}\n{}|\n{}",
                line(&header),
                "|---".repeat(header.len()),
                rows.join("\n")
            ));
        }
    }

    pub fn finish(mut self) -> String {
        self.0.pop();
        self.0
    }
}
