//! Undoes what a layer may do to a whole text without removing anything from it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

/// A shorter run of base64 is more likely a word.
const SHORTEST_RUN: usize = 24;
/// How an escape starts, and the most hexadecimal digits that it takes.
const ESCAPES: [(&str, usize); 5] = [("\\u{", 6), ("\\u", 4), ("\\U", 8), ("&#x", 6), ("U+", 6)];

/// The text, and what it becomes when its escapes, percent-encoding or base64 are undone.
///
/// Invisible characters that a layer merely wrote in another way are there again in one of these.
pub fn unwrappings(text: &str) -> Vec<String> {
    let decoded = percent_decode_str(text).decode_utf8_lossy().into_owned();
    let unpacked = base64_runs(text);
    // Marks that a layer puts between characters may fall inside an escape.
    let mut unmarked = text.replace("&amp;", "&");
    unmarked.retain(|c| c.is_ascii() && c != '^');
    let mut readings = vec![text.to_owned()];
    for reading in [unescaped(text), decoded, unescaped(&unpacked), unescaped(&unmarked)] {
        if !reading.is_empty() && reading != unmarked && !readings.contains(&reading) {
            readings.push(reading);
        }
    }
    readings
}

/// Works in UTF-16, so that JSON's surrogate pairs join up.
fn unescaped(text: &str) -> String {
    if !["\\u", "\\U", "&#", "U+"].iter().any(|start| text.contains(start)) {
        return text.to_owned();
    }
    let mut units = Vec::new();
    let mut rest = text.chars();
    loop {
        let point = match escape_at(rest.as_str()) {
            Some((point, after)) => {
                rest = after.chars();
                point
            }
            None => match rest.next() {
                Some(plain) => plain.into(),
                None => return String::from_utf16_lossy(&units),
            },
        };
        match char::from_u32(point) {
            Some(whole) => units.extend_from_slice(whole.encode_utf16(&mut [0; 2])),
            None => units.push(point as u16),
        }
    }
}

fn escape_at(text: &str) -> Option<(u32, &str)> {
    if !text.starts_with(['\\', '&', 'U']) {
        return None;
    }
    let hexadecimal = |(start, most)| Some((text.strip_prefix(start)?, most, 16));
    let decimal = || Some((text.strip_prefix("&#")?, 7, 10));
    let (rest, most, radix) = ESCAPES.into_iter().find_map(hexadecimal).or_else(decimal)?;
    let length = rest.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let (digits, rest) = rest.split_at_checked(length)?;
    Some((u32::from_str_radix(digits, radix).ok()?, rest.strip_prefix([';', '}']).unwrap_or(rest)))
}

/// Lines are decoded one by one, which also reads wrapped base64.
fn base64_runs(text: &str) -> String {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '='));
    let mut bytes = Vec::new();
    let mut wrapped = false;
    for run in runs.filter(|run| !run.is_empty()) {
        let long = run.len() >= SHORTEST_RUN;
        if long || wrapped {
            bytes.extend(STANDARD_PAD_INDIFFERENT.decode(run).unwrap_or_default());
        }
        wrapped = long;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
