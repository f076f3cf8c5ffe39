//! Lays a document out as the body of a page, which reads without scripts.

use super::text::{Span, Target, Text, Tone};
use super::{Bars, Block, Detail, Document};
use crate::escape::xml_text;

impl Document {
    pub(crate) fn as_html(&self) -> String {
        let mut page = each(&self.warnings, |it| {
            format!("<p class=\"warning\" role=\"alert\">{}</p>", xml_text(it))
        });
        page += &format!("<h1>{}</h1>\n", xml_text(&self.title));
        for section in self.sections(Detail::Page) {
            let is_drawn = section.detail == Detail::Page
                && section.blocks.iter().any(|it| matches!(it, Block::Plot { .. }));
            let (id, body) =
                (xml_text(&section.id), each(&section.blocks, |block| self.html_block(block)));
            page += &match section.blocks.first() {
                // The viewer opens these. Without scripts, a link jumps to its own.
                Some(Block::Panel { .. }) => format!(
                    "<details class=\"unscripted\"><summary>{}</summary>{body}</details>\n",
                    xml_text(&section.title)
                ),
                _ => {
                    let title = if section.title.is_empty() {
                        String::new()
                    } else {
                        format!("<h2>{}</h2>", xml_text(&section.title))
                    };
                    let kind = if is_drawn {
                        "scripted"
                    } else if section.detail == Detail::Summary {
                        "summary"
                    } else {
                        ""
                    };
                    format!("<section id=\"{id}\" class=\"{kind}\">{title}\n{body}</section>\n")
                }
            };
        }
        page
    }

    fn html_block(&self, block: &Block) -> String {
        let markup = match block {
            Block::Heading(text) => element("h3", text),
            Block::Paragraph(text) => element("p", text),
            Block::Note(text) => format!("<p class=\"note\">{}</p>", inline(text)),
            Block::Quote(texts) => {
                format!("<blockquote>{}</blockquote>", each(texts, |it| element("p", it)))
            }
            Block::List(items) => {
                format!("<ul class=\"prose\">{}</ul>", each(items, |it| element("li", it)))
            }
            Block::Table { header, rows } => table(header, rows),
            Block::Toml(lines) => {
                format!("<pre>{}</pre>", lines.lines().map(xml_text).collect::<Vec<_>>().join("\n"))
            }
            Block::Show(_) | Block::Reproduce(_) => {
                each(self.after_folder(block), |(verb, rest)| {
                    format!(
                        "<pre class=\"command\">whatholds {verb} <span class=\"folder\">DIR</span> {}</pre>",
                        xml_text(&rest)
                    )
                })
            }
            Block::Plot { name, .. } => {
                format!("<div id=\"{name}-figure\" class=\"card figure scripted\"></div>")
            }
            Block::Bars(charts) => format!("<div class=\"games\">{}</div>", each(charts, bars)),
            Block::Panel { view, title, blocks } => {
                let body = each(blocks, |block| self.html_block(block));
                format!(
                    "<article class=\"panel\" id=\"{}\">{}{body}</article>",
                    xml_text(view),
                    element("h2", title)
                )
            }
            Block::Transcript(id, stack) => {
                format!("<div data-episode=\"{id}\" data-stack=\"{}\"></div>", stack.index())
            }
        };
        markup + "\n"
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect()
}

fn element(tag: &str, text: &Text) -> String {
    format!("<{tag}>{}</{tag}>", inline(text))
}

/// In a narrow window each row becomes a card, and each cell shows its column's title.
fn table(header: &[Text], rows: &[Vec<Text>]) -> String {
    let titles: Vec<_> = header.iter().map(|title| xml_text(&title.words())).collect();
    let cell = |(place, (text, title)): (usize, (&Text, &String))| match place {
        0 => format!("<th scope=\"row\">{}</th>", inline(text)),
        _ => format!("<td data-title=\"{title}\">{}</td>", inline(text)),
    };
    format!(
        "<div class=\"card\"><table class=\"rows{}\"><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>",
        if header.len() > 4 { " wide" } else { "" },
        each(header, |title| format!("<th scope=\"col\">{}</th>", inline(title))),
        each(rows, |row| format!("<tr>{}</tr>\n", each(row.iter().zip(&titles).enumerate(), cell))),
    )
}

fn bars(Bars { title, bars }: &Bars) -> String {
    let bar = |(label, [start, end], figure): &(Text, [f64; 2], String)| {
        let [x, width] = [start, &(end - start)].map(|share| format!("{:.1}%", share * 100.0));
        let shape = format!(
            "<svg aria-hidden=\"true\"><rect x=\"{x}\" y=\"3\" width=\"{width}\" height=\"14\" rx=\"2\"/></svg>"
        );
        format!(
            "<p class=\"share\">{}{shape}<b>{}</b></p>",
            element("span", label),
            xml_text(figure)
        )
    };
    format!("<div class=\"card game\"><h3>{}</h3>{}</div>", xml_text(title), each(bars, bar))
}

fn inline(text: &Text) -> String {
    each(&text.0, |span| match span {
        Span::Plain(words) => xml_text(words),
        Span::Code(name) => format!("<code>{}</code>", xml_text(name)),
        Span::Strong(text) => element("b", text),
        Span::Aside(text) => format!(" {}", element("small", text)),
        Span::Rate(rate) => {
            let figure = rate.to_string();
            let (count, rest) = figure.split_once(' ').unwrap_or_default();
            format!("<span class=\"rate\"><b>{count}</b> <span>{rest}</span></span>")
        }
        Span::Badge(tone, words) => {
            let kind = match tone {
                Tone::Bad => "bad",
                Tone::Warning => "partial",
                Tone::Good => "good",
                Tone::Doubtful => "doubtful",
                Tone::Neutral => "neutral",
            };
            format!("<span class=\"chip {kind}\">{}</span>", xml_text(words))
        }
        Span::Link(text, target) => {
            let fragment = match target {
                Target::View(view) => xml_text(view),
                Target::Episode(id, stack) => format!(
                    "episode={id}{}",
                    each(stack, |it| format!("&amp;stack={}", it.index()))
                ),
            };
            format!("<a href=\"#{fragment}\">{}</a>", inline(text))
        }
    })
}
