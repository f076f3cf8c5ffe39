//! Lays a document out as Markdown.

use super::text::{Span, Text, Tone};
use super::{Block, Detail, Document};
use crate::escape::{markdown_code, markdown_text, markdown_words, terminal_safe};

impl Document {
    pub fn as_markdown(&self, detail: Detail) -> String {
        let mut blocks = vec![format!("# {}", markdown_text(&self.title))];
        blocks.extend(self.warnings.iter().map(|it| format!("> **{}**", markdown_text(it))));
        for section in self.sections(detail) {
            blocks.extend(
                (!section.title.is_empty())
                    .then(|| format!("## {}", markdown_words(&section.title, false))),
            );
            blocks.extend(section.blocks.iter().filter_map(|block| self.markdown_block(block)));
        }
        blocks.join("\n\n") + "\n"
    }

    fn markdown_block(&self, block: &Block) -> Option<String> {
        let lines = |texts: &[Text], start: &str, between| {
            texts
                .iter()
                .map(|text| format!("{start}{}", line(text)))
                .collect::<Vec<_>>()
                .join(between)
        };
        let row = |cells: &[Text]| format!("|{} |", lines(cells, " ", " |"));
        Some(match block {
            Block::Heading(text) => format!("### {}", line(text)),
            Block::Paragraph(text) | Block::Note(text) => line(text),
            Block::Quote(paragraphs) => lines(paragraphs, "> ", "\n>\n"),
            Block::List(items) => lines(items, "- ", "\n"),
            Block::Table { header, rows } => {
                let body: Vec<_> = rows.iter().map(|cells| row(cells)).collect();
                format!("{}\n{}|\n{}", row(header), "|---".repeat(header.len()), body.join("\n"))
            }
            // Each line starts with a header, a key or the program's name, so none can close the fence.
            Block::Toml(lines) => format!("```toml\n{lines}\n```"),
            Block::Show(_) | Block::Reproduce(_) => {
                let (verb, rest) = self.after_folder(block)?;
                format!("```console\nwhatholds {verb} DIR {}\n```", terminal_safe(&rest))
            }
            Block::Plot { name, about, has_file: true } => format!("![{about}]({name}.svg)"),
            Block::Plot { .. } | Block::Bars(_) | Block::Panel { .. } | Block::Transcript(..) => {
                return None;
            }
        })
    }
}

fn line(text: &Text) -> String {
    inline(text, true).trim().to_owned()
}

fn inline(text: &Text, starts_line: bool) -> String {
    let span = |(place, span): (usize, &Span)| match span {
        Span::Plain(words) => markdown_words(words, starts_line && place == 0),
        Span::Code(name) => markdown_code(name),
        Span::Strong(text) => format!("**{}**", inline(text, false).trim()),
        Span::Aside(text) => format!(" ({})", inline(text, false)),
        Span::Link(text, _) => inline(text, starts_line && place == 0),
        Span::Rate(rate) => rate.to_string(),
        Span::Badge(Tone::Bad, words) => format!("**{}**", markdown_text(words)),
        Span::Badge(_, words) => markdown_text(words),
    };
    text.0.iter().enumerate().map(span).collect()
}
