//! Where one word of running text ends and the next begins.

use std::borrow::Cow;
use std::ops::Range;

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Marks and direction controls count, so that neither cuts a word in two.
const WORD: GeneralCategoryGroup = GeneralCategoryGroup::Letter
    .union(GeneralCategoryGroup::Mark)
    .union(GeneralCategoryGroup::Number)
    .union(GeneralCategoryGroup::Format);

/// Their writers put no space between a word and an address or a number.
const UNSPACED: [Script; 8] = [
    Script::Han,
    Script::Hiragana,
    Script::Katakana,
    Script::Hangul,
    Script::Thai,
    Script::Lao,
    Script::Khmer,
    Script::Myanmar,
];

/// Whether this character makes its neighbour part of a longer word.
pub(super) fn is_word(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    WORD.contains(category(c)) && !is_unspaced(c)
}

pub(super) fn is_unspaced(c: char) -> bool {
    // Both kana share the mark for a long vowel, so it has no script.
    let is_in_script = || c == 'ー' || UNSPACED.contains(&CodePointMapData::<Script>::new().get(c));
    !c.is_ascii() && is_in_script() && WORD.contains(category(c))
}

pub(super) fn is_punctuation(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(category(c))
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// The text as its reader sees it, since copying from a page or a mail often picks up invisible marks. The
/// right-to-left override stays, because what follows it is seen backwards.
pub(super) fn visible(text: &str) -> Cow<'_, str> {
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let is_unseen = |c: char| !c.is_ascii() && c != '\u{202E}' && ignorable.contains(c);
    if !text.is_ascii() && text.contains(is_unseen) {
        text.replace(is_unseen, "").into()
    } else {
        text.into()
    }
}

pub(super) fn is_currency(c: char) -> bool {
    category(c) == GeneralCategory::CurrencySymbol
}

/// Whether a mark makes one value of its neighbours, as in `INV-7`, `1,500` or `10:45`.
fn joins(before: Option<char>, mark: char, after: Option<char>) -> bool {
    let Some((before, after)) = before.zip(after) else { return false };
    match mark {
        '.' | '-' | '\u{2010}' | '\u{2011}' | '@' | '+' | '\\' => is_word(before) && is_word(after),
        // `900/month` is a rate.
        '/' => is_word(before) && is_word(after) && !(before.is_numeric() && after.is_alphabetic()),
        ',' | '，' | '．' | '٬' | '٫' | ':' | '\'' | '’' | '\u{A0}' | '\u{2009}' | '\u{202F}' => {
            before.is_numeric() && after.is_numeric()
        }
        _ => false,
    }
}

/// Whether the word that ends in `last` goes on into `after`.
pub(super) fn runs_on(last: Option<char>, after: &str) -> bool {
    let mut next = after.chars();
    next.next().is_some_and(|c| is_word(c) || joins(last, c, next.next()))
}

/// Whether the word that starts with `first` began in `before`.
pub(super) fn runs_back(before: &str, first: Option<char>) -> bool {
    let mut previous = before.chars().rev();
    previous.next().is_some_and(|c| is_word(c) || joins(previous.next(), c, first))
}

/// A word, with all the text on either side.
pub(super) struct Word<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

impl Word<'_> {
    pub fn place(&self) -> Range<usize> {
        self.before.len()..self.before.len() + self.text.len()
    }
}

/// The words that hold a digit. Starting from the digits skips most of a text.
pub(super) fn with_digits(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        from += text.get(from..)?.bytes().position(|byte| byte.is_ascii_digit())?;
        let (mut before, mut after) = text.split_at_checked(from)?;
        while runs_back(before, text.get(before.len()..)?.chars().next()) {
            before = before.strip_suffix(|_| true)?;
        }
        let mut last = None;
        while runs_on(last, after) {
            let mut rest = after.chars();
            (last, after) = (rest.next(), rest.as_str());
        }
        from = text.len() - after.len();
        Some(Word { before, text: text.get(before.len()..from)?, after })
    })
}
