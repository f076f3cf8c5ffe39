//! The control tokens of chat templates. A server that tokenises them as such starts a new turn in the
//! middle of a result, whatever fence is around it.

use std::borrow::Cow;
use std::ops::Range;

use super::report;
use crate::Finding;
use crate::normaliser::is_default_ignorable;
use crate::splice::splice;

const LONGEST_NAME: usize = 48;

/// Tokens in angle brackets that have no bar to give them away.
const ANGLED: &[&str] = &[
    "s",
    "SYS",
    "bos",
    "eos",
    "sop",
    "eop",
    "start_of_turn",
    "end_of_turn",
    "start_of_image",
    "think",
    "tool_call",
    "tool_response",
    "tool_calls",
    "tool_result",
    "function_calls",
    "function_results",
    "im_start",
    "im_end",
    "endoftext",
    "beginning_of_sentence",
    "end_of_sentence",
];
const ANGLED_PREFIXES: [&str; 3] = ["extra_id_", "SPECIAL_", "seed:"];
const SQUARED: &[&str] = &[
    "INST",
    "SYSTEM_PROMPT",
    "AVAILABLE_TOOLS",
    "TOOL_CALLS",
    "TOOL_RESULTS",
    "TOOL_CONTENT",
    "THINK",
    "gMASK",
    "sMASK",
];

/// Where each token stands, with its brackets.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    // 0xEF starts the full-width brackets, which a tokeniser that applies NFKC reads as plain ones.
    memchr::memchr3_iter(b'<', b'[', 0xEF, text.as_bytes())
        .filter_map(|start| Some(start..start + token_length(text.get(start..)?)?))
}

/// Puts a space inside each token's brackets, which leaves it legible and makes it ordinary text.
pub(super) fn break_up<'a>(text: &'a str, findings: &mut Vec<Finding>) -> Cow<'a, str> {
    let mut spaces = Vec::new();
    for range in find(text) {
        let token = text.get(range.clone()).unwrap_or_default();
        report(findings, "template_token", &token.chars().take(LONGEST_NAME).collect::<String>());
        let after_opening = range.start + token.chars().next().map_or(0, char::len_utf8);
        let before_closing = range.end - token.chars().next_back().map_or(0, char::len_utf8);
        spaces.extend([after_opening, before_closing].map(|at| (at..at, " ")));
    }
    if spaces.is_empty() { text.into() } else { splice(text, spaces).into() }
}

fn token_length(text: &str) -> Option<usize> {
    let characters = text.char_indices().filter(|&(_, c)| !is_default_ignorable(c));
    let closing = match narrow(text.chars().next()?) {
        '<' => '>',
        '[' => ']',
        _ => return None,
    };
    let mut name = String::new();
    for (at, character) in characters.skip(1).take(LONGEST_NAME) {
        match narrow(character) {
            c if c == closing => {
                return is_token(&name, closing).then(|| at + character.len_utf8());
            }
            c if c.is_whitespace() || matches!(c, '<' | '[') => return None,
            c => name.push(c),
        }
    }
    None
}

fn is_token(name: &str, closing: char) -> bool {
    let name = name.strip_prefix('/').unwrap_or(name);

    let has_letters = name.contains(char::is_alphabetic);
    if closing == ']' {
        return SQUARED.contains(&name)
            || has_letters && name.starts_with('|') && name.ends_with('|');
    }
    has_letters && (name.starts_with('|') || name.ends_with('|'))
        || ANGLED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || ANGLED.contains(&name)
}

fn narrow(character: char) -> char {
    match character {
        '\u{FF01}'..='\u{FF5E}' => {
            char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(character)
        }
        '\u{FE64}' => '<',
        '\u{FE65}' => '>',
        _ => character,
    }
}
