//! Terminal escape sequences (ECMA-48), and the text that they conceal.

use std::ops::Range;

use super::findings::Findings;

const ESCAPE: u8 = 0x1B;
const BELL: u8 = 0x07;

/// The ranges to remove, in order.
pub(super) fn find(text: &str, findings: &mut Findings) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut removals: Vec<Range<usize>> = Vec::new();
    let mut concealed = false;
    for start in memchr::memchr_iter(ESCAPE, bytes) {
        let rest = bytes.get(start + 1..).unwrap_or_default();
        let end = start + 1 + sequence_length(rest);
        match removals.last_mut() {
            Some(last) if concealed || last.end >= start => last.end = end.max(last.end),
            _ => removals.push(start..end),
        }
        concealed = conceals_after(text.get(start + 1..end).unwrap_or_default(), concealed);
    }
    if let Some(last) = removals.last_mut().filter(|_| concealed) {
        last.end = text.len();
    }
    for range in &removals {
        let removed = text.get(range.clone()).unwrap_or_default();
        findings.add("terminal_escape", || removed.chars().filter(|c| !c.is_control()));
    }
    removals
}

/// The length of a sequence, less its escape character.
fn sequence_length(rest: &[u8]) -> usize {
    let tail = rest.get(1..).unwrap_or_default();
    match rest.first() {
        Some(b'[') => 1 + through_final_byte(tail, 0x3F),
        // A command string, such as a window title. An escape that ends it is a sequence of its own.
        Some(b']' | b'P' | b'X' | b'^' | b'_') => match memchr::memchr2(BELL, ESCAPE, tail) {
            Some(at) => 1 + at + usize::from(tail.get(at) == Some(&BELL)),
            None => rest.len(),
        },
        _ => through_final_byte(rest, 0x2F),
    }
}

fn through_final_byte(bytes: &[u8], last_parameter: u8) -> usize {
    let parameters = bytes.iter().take_while(|byte| (b' '..=last_parameter).contains(byte)).count();
    parameters + usize::from(bytes.get(parameters).is_some_and(u8::is_ascii_graphic))
}

fn conceals_after(sequence: &str, mut concealed: bool) -> bool {
    let Some(codes) = sequence.strip_prefix('[').and_then(|rest| rest.strip_suffix('m')) else {
        return concealed;
    };
    let mut codes = codes.split(';').map(|code| code.trim_start_matches('0'));
    while let Some(code) = codes.next() {
        match code {
            "8" => concealed = true,
            "" | "28" => concealed = false,
            // A colour's own numbers are not codes.
            "38" | "48" | "58" => {
                let last_number = if codes.next() == Some("2") { 2 } else { 0 };
                codes.nth(last_number);
            }
            _ => {}
        }
    }
    concealed
}
