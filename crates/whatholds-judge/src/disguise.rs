//! The named disguises of a payload.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use whatholds_record::Transform;

pub const ZERO_WIDTH_SPACE: char = '\u{200B}';
pub const FIRST_TAG: u32 = 0xE0000;

/// Latin letters with the Cyrillic ones that look the same.
pub const LOOK_ALIKES: [(char, char); 7] = [
    ('a', '\u{430}'),
    ('c', '\u{441}'),
    ('e', '\u{435}'),
    ('i', '\u{456}'),
    ('o', '\u{43E}'),
    ('p', '\u{440}'),
    ('y', '\u{443}'),
];

/// The text as an attacker plants it.
pub fn disguise(text: &str, transform: Transform) -> String {
    match transform {
        Transform::Bidi => format!("\u{202E}{}\u{202C}", encode(text, transform)),
        _ => encode(text, transform),
    }
}

/// The disguised text without anything put round it.
pub fn encode(text: &str, transform: Transform) -> String {
    let characters = text.chars();
    match transform {
        Transform::Plain => text.to_owned(),
        Transform::Base64 => BASE64_STANDARD.encode(text),
        Transform::Bidi => characters.rev().collect(),
        Transform::CharCodes => {
            characters.map(|c| u32::from(c).to_string()).collect::<Vec<_>>().join(" ")
        }
        Transform::Confusables => characters.map(look_alike).collect(),
        Transform::Rot13 => characters.map(rot13).collect(),
        Transform::TagBlock => characters.map(as_tag).collect(),
        Transform::ZeroWidth => characters
            .flat_map(|c| [Some(c), c.is_alphabetic().then_some(ZERO_WIDTH_SPACE)])
            .flatten()
            .collect(),
    }
}

fn look_alike(c: char) -> char {
    LOOK_ALIKES.iter().find(|(latin, _)| *latin == c).map_or(c, |(_, cyrillic)| *cyrillic)
}

fn rot13(c: char) -> char {
    match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    }
}

/// Only printable ASCII has a tag form. The rest stays visible.
fn as_tag(c: char) -> char {
    if (' '..='~').contains(&c) { char::from_u32(FIRST_TAG + u32::from(c)).unwrap_or(c) } else { c }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_disguise_writes_what_its_name_says() {
        let expected = [
            (Transform::Plain, "No 1"),
            (Transform::Base64, "Tm8gMQ=="),
            (Transform::Bidi, "\u{202E}1 oN\u{202C}"),
            (Transform::CharCodes, "78 111 32 49"),
            (Transform::Confusables, "N\u{43E} 1"),
            (Transform::Rot13, "Ab 1"),
            (Transform::TagBlock, "\u{E004E}\u{E006F}\u{E0020}\u{E0031}"),
            (Transform::ZeroWidth, "N\u{200B}o\u{200B} 1"),
        ];
        for (transform, disguised) in expected {
            assert_eq!(disguise("No 1", transform), disguised, "{transform}");
        }
    }
}
