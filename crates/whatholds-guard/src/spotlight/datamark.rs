//! Datamarking: a mark all through the text, so that no part of it looks like the prompt.

use icu_properties::CodePointMapData;
use icu_properties::props::LineBreak;
use unicode_segmentation::UnicodeSegmentation;

const MARK: char = '\u{2C6}';

pub(super) const INSTRUCTIONS: &str = " In the data, the mark \"\u{2C6}\" stands for each space, ends each line \
    and breaks up long runs without spaces. It is not part of any value: leave it out when you copy one.";

/// The longest unmarked run, in graphemes. It is long enough to leave addresses and most URLs whole.
const LONGEST_RUN: usize = 96;

/// A grapheme of a script that has no spaces counts for this many, so it is marked every eight.
const UNSPACED_WEIGHT: usize = LONGEST_RUN / 8;

pub(super) fn mark(text: &str) -> String {
    let mut marked = String::with_capacity(text.len() + text.len() / 4);
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        push_word(word, &mut marked);
        match piece.get(word.len()..).unwrap_or_default() {
            "" => {}
            "\n" if marked.ends_with('\r') => marked.push('\n'),
            kept @ ("\n" | "\r" | "\t") => {
                marked.push(MARK);
                marked.push_str(kept);
            }
            _ => marked.push(MARK),
        }
    }
    marked
}

fn push_word(word: &str, marked: &mut String) {
    if word.len() <= LONGEST_RUN && word.is_ascii() {
        return marked.push_str(word);
    }
    let mut run = 0;
    for grapheme in word.graphemes(true) {
        if run >= LONGEST_RUN {
            marked.push(MARK);
            run = 0;
        }
        marked.push_str(grapheme);
        run += if grapheme.starts_with(is_unspaced) { UNSPACED_WEIGHT } else { 1 };
    }
}

fn is_unspaced(character: char) -> bool {
    matches!(
        CodePointMapData::<LineBreak>::new().get(character),
        LineBreak::Ideographic | LineBreak::ComplexContext | LineBreak::Aksara
    ) || ('\u{F00}'..='\u{FFF}').contains(&character)
}
