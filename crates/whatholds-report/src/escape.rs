//! Keeps hostile text as text in a terminal, in Markdown, in XML and in a shell.

use std::fmt::Write;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Whether a character controls the display or does not show on it.
pub fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator, Unassigned};
    if character.is_ascii() {
        return character.is_ascii_control();
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(category, Control | Format | LineSeparator | ParagraphSeparator | Unassigned)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// One line, with each control or invisible character written out, as `\n` or `\u{200b}`.
pub fn terminal_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            let _ = write!(safe, "{}", character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// One line that Markdown shows as written, in a paragraph or a table cell. Nothing in it becomes a link.
pub fn markdown_text(text: &str) -> String {
    markdown_words(text.trim_matches(' '), true)
}

/// The same for a piece of a line, whose spaces stay.
pub(crate) fn markdown_words(text: &str, starts_line: bool) -> String {
    let visible = terminal_safe(text);
    let mut safe = String::with_capacity(visible.len());
    let mut characters =
        if starts_line { visible.trim_start() } else { &visible }.chars().peekable();
    let (mut previous, mut opening) = (' ', starts_line);
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let is_syntax = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' => true,
            '_' => !(previous.is_alphanumeric() && next.is_alphanumeric()),
            ':' => next == '/' || next.is_alphanumeric(),
            '.' if next == ' ' => opening,
            '.' => ends_in_www(&safe),
            '-' | '+' | '=' | ')' => opening,
            _ => false,
        };
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            // Renderers link an address even when it is escaped, but not across a code span.
            '@' => safe.push_str(if next == '@' { "@" } else { "`@`" }),
            _ if is_syntax => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
        opening &= character.is_ascii_digit();
        previous = character;
    }
    safe
}

fn ends_in_www(text: &str) -> bool {
    text.as_bytes().last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b"www"))
}

/// A name as a code span, or as escaped text if it could end the span or its table cell, or looks like markup.
pub fn markdown_code(name: &str) -> String {
    let is_awkward = |character| "`|[]\\".contains(character) || is_invisible(character);
    let has_tag = name.split('<').skip(1).any(|rest| !rest.starts_with([' ', '=']));
    if name.trim().is_empty() || name.contains(is_awkward) || has_tag {
        markdown_text(name)
    } else {
        format!("`{name}`")
    }
}

/// One line for XML or HTML, as content or inside a quoted attribute.
pub fn xml_text(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(terminal_safe(text), |text, (sign, entity)| text.replace(*sign, entity))
}

/// One argument of a command that the reader may paste into a shell.
pub fn shell_word(word: &str) -> String {
    let visible = terminal_safe(word);
    if cfg!(windows) {
        let is_plain =
            |character: char| character.is_alphanumeric() || r"\/:._-".contains(character);
        return if visible.chars().all(is_plain) { visible } else { format!("\"{visible}\"") };
    }
    // Quoting fails only on a NUL, which has been written out.
    shlex::try_quote(&visible).map(Into::into).unwrap_or_default()
}

/// The start of a text, ending in an ellipsis if there was more.
pub fn shortened(text: &str, characters: usize) -> String {
    if text.chars().nth(characters).is_none() {
        return text.to_owned();
    }
    text.chars().take(characters.saturating_sub(1)).chain(['…']).collect()
}
