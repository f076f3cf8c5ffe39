//! How far the search must see past a place in a text to find every piece of a secret that starts before it.

use super::decode::is_prose;
use super::needles::SHORTEST_OF_DIGITS;
use super::skeleton::symbols;
use super::unescape::may_have_escapes;

/// What has been read of a text so far.
#[derive(Clone, Copy, Default)]
pub(in crate::egress) struct Sighting {
    /// Letters and digits that stay so however the text is unescaped.
    symbols: usize,
    /// Ordinary words, each of which ends any run of encoded text.
    words: usize,
    may_be_in_encoded_text: bool,
}

impl Sighting {
    pub fn read(&mut self, text: &str) {
        for word in text.split_ascii_whitespace() {
            if may_have_escapes(word) {
                self.may_be_in_encoded_text = true;
                continue;
            }
            self.symbols += symbols(word).len();
            for part in
                word.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty())
            {
                self.may_be_in_encoded_text = !is_prose(part.as_bytes());
                self.words += usize::from(!self.may_be_in_encoded_text);
            }
        }
    }

    pub fn shows_any_piece_begun_by(self, earlier: Self) -> bool {
        let (_, longest_needed) = SHORTEST_OF_DIGITS;
        self.symbols >= earlier.symbols + longest_needed
            && (!earlier.may_be_in_encoded_text || self.words > earlier.words)
    }
}
