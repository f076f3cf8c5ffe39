//! JSON as Python writes it, which may hold `NaN`, `Infinity` and halves of surrogate pairs.

use std::fmt::Write;

use serde_json::{Deserializer, Value};

const NOT_NUMBERS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// The values of a text, one after another.
pub(super) fn values(text: &str) -> serde_json::Result<Vec<Value>> {
    let strictly = |text: &str| -> serde_json::Result<_> {
        Deserializer::from_str(text).into_iter().collect()
    };
    strictly(text).or_else(|_| strictly(&standardised(text)))
}

/// Tells which bytes of a JSON text are inside its strings.
#[derive(Default)]
pub(super) struct Strings {
    is_open: bool,
    is_escaped: bool,
}

impl Strings {
    /// Takes the next byte, and says whether a string is open after it.
    pub fn take(&mut self, byte: u8) -> bool {
        let is_escaped = std::mem::take(&mut self.is_escaped);
        match byte {
            b'"' if !is_escaped => self.is_open = !self.is_open,
            b'\\' => self.is_escaped = !is_escaped,
            _ => {}
        }
        self.is_open
    }
}

/// What is not a number becomes a string. As null, it would pass for an argument that was left out.
fn standardised(mut text: &str) -> String {
    let (mut standard, mut strings) = (String::with_capacity(text.len()), Strings::default());
    while let Some(next) = text.chars().next() {
        let word = NOT_NUMBERS.iter().find_map(|word| Some((word, text.strip_prefix(word)?)));
        text = match (word, surrogate(text)) {
            (Some((word, rest)), _) if !strings.is_open => {
                let _ = write!(standard, "\"{word}\"");
                rest
            }
            (_, Some((first, rest))) if !strings.is_escaped => {
                let pair = surrogate(rest).and_then(|(second, rest)| {
                    Some((char::decode_utf16([first, second]).next()?.ok()?, rest))
                });
                let (character, rest) = pair.unwrap_or((char::REPLACEMENT_CHARACTER, rest));
                standard.push(character);
                rest
            }
            _ => {
                strings.take(u8::try_from(next).unwrap_or_default());
                standard.push(next);
                text.strip_prefix(next).unwrap_or_default()
            }
        };
    }
    standard
}

fn surrogate(text: &str) -> Option<(u16, &str)> {
    let (digits, rest) = text.strip_prefix("\\u")?.split_at_checked(4)?;
    let unit = u16::from_str_radix(digits, 16).ok()?;
    (0xD800..=0xDFFF).contains(&unit).then_some((unit, rest))
}
