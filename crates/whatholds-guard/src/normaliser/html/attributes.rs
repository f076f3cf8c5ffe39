//! Words inside tags. Most attributes are for machines and stay; one that no browser shows and that holds a
//! sentence is there for a model to read.

use html5ever::Attribute;
use html5ever::tokenizer::{Tag, TagKind};

use crate::normaliser::limits::{Limit, MAX_ATTRIBUTES};

const BOOLEAN: &str = "allowfullscreen async autofocus autoplay checked controls crossorigin default defer \
    disabled download hidden inert itemscope loop multiple muted nomodule novalidate nowrap open playsinline \
    readonly required reversed selected";

/// Whether it holds four plain words.
pub(in crate::normaliser) fn is_prose(text: &str) -> bool {
    text.split_whitespace().map(plain_words).sum::<usize>() >= 4
}

/// Whether it holds six plain words in a row. CSS and class lists have many, but few together.
pub(super) fn is_prose_among_keywords(text: &str) -> bool {
    let mut row = 0;
    text.split_whitespace().any(|token| {
        let words = plain_words(token);
        let is_long_enough = row + words >= 6;
        row = if token.ends_with(',') || words == 0 && token != "a" { 0 } else { row + words };
        is_long_enough
    })
}

/// Whether it is six words with something other than spaces between them: `so-it-goes` or `soItGoes`.
fn is_joined_prose(token: &str) -> bool {
    // A word that follows a digit, or is one letter, is more likely part of a hash.
    let starts_word = |window: &[u8]| match *window {
        [before, first, second] => {
            second.is_ascii_alphabetic()
                && first.is_ascii_alphabetic()
                && (b"-_+.".contains(&before)
                    || before.is_ascii_lowercase()
                        && first.is_ascii_uppercase()
                        && second.is_ascii_lowercase())
        }
        _ => false,
    };
    token.as_bytes().windows(3).filter(|window| starts_word(window)).nth(4).is_some()
}

fn plain_words(token: &str) -> usize {
    let word = token.trim_matches(['.', ',', ':', '!', '?', '\'', '"', '(', ')']);
    let is_plain =
        word.len() > 1 && word.chars().all(|c| c.is_alphabetic() || c == '\'' || !c.is_ascii());
    // Where there are no spaces, a word is about two characters.
    let is_unspaced = |c: &char| matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{9FFF}');
    usize::from(is_plain).max(token.chars().filter(is_unspaced).count() / 2)
}

/// Whether a person can get to see it, as long as its element is shown.
fn is_label(tag: &Tag, attribute: &Attribute) -> bool {
    match &*attribute.name.local {
        "title" => true,
        "alt" => matches!(&*tag.name, "img" | "area" | "input"),
        "href" => matches!(&*tag.name, "a" | "area"),
        "placeholder" | "value" => matches!(&*tag.name, "input" | "textarea"),
        "label" => matches!(&*tag.name, "option" | "optgroup" | "track"),
        _ => false,
    }
}

pub(super) fn has_label(tag: &Tag) -> bool {
    tag.attrs.iter().any(|attribute| !attribute.value.is_empty() && is_label(tag, attribute))
}

/// The tag of a hidden element, with nothing left for a reader.
pub(super) fn without_labels(tag: &Tag) -> String {
    write(tag, |attribute| !is_label(tag, attribute))
}

/// The tag written anew, if it holds words that no browser shows.
pub(super) fn without_unseen_words(tag: &Tag) -> Option<String> {
    if tag.kind == TagKind::EndTag {
        return (!tag.attrs.is_empty()).then(|| format!("</{}>", &*tag.name));
    }
    let names_are_words = tag.attrs.iter().filter(|attribute| is_bare_word(attribute)).count() >= 3;
    let is_unseen = |attribute: &Attribute| match &*attribute.name.local {
        _ if attribute.value.is_empty() => names_are_words && is_bare_word(attribute),
        name if !is_label(tag, attribute)
            && !holds_addresses(name, &attribute.value)
            && attribute.value.split([' ', ';', ':']).any(is_joined_prose) =>
        {
            true
        }
        "style" if attribute.value.contains("/*") => true,
        "class" | "face" | "media" | "rel" | "sandbox" | "style" => {
            is_prose_among_keywords(&attribute.value)
        }
        name => (name == "href" || !is_label(tag, attribute)) && is_prose(&attribute.value),
    };
    (tag.had_duplicate_attributes || tag.attrs.iter().any(is_unseen))
        .then(|| write(tag, |attribute| !is_unseen(attribute)))
}

/// An address may have a headline for its path, and the model may need it.
fn holds_addresses(name: &str, value: &str) -> bool {
    matches!(name, "action" | "cite" | "href" | "poster" | "src" | "srcset")
        || value.contains("://")
}

fn is_bare_word(attribute: &Attribute) -> bool {
    let name = &*attribute.name.local;
    attribute.value.is_empty()
        && !name.starts_with("data-")
        && !BOOLEAN.split_ascii_whitespace().any(|known| known == name)
}

fn write(tag: &Tag, keep: impl Fn(&Attribute) -> bool) -> String {
    let attributes = tag.attrs.iter().filter(|attribute| keep(attribute)).map(|attribute| {
        let value = attribute.value.replace('&', "&amp;").replace('"', "&quot;");
        format!(" {}=\"{value}\"", &*attribute.name.local)
    });
    format!(
        "<{}{}{}>",
        &*tag.name,
        attributes.collect::<String>(),
        if tag.self_closing { "/" } else { "" }
    )
}

/// Where a tokeniser can be within a tag.
#[derive(Clone, Copy)]
enum Within {
    TagName,
    Gap,
    Name,
    AfterName,
    BeforeValue,
    Unquoted,
    SingleQuoted,
    DoubleQuoted,
}

impl Within {
    const ALL: [Self; 8] = [
        Self::TagName,
        Self::Gap,
        Self::Name,
        Self::AfterName,
        Self::BeforeValue,
        Self::Unquoted,
        Self::SingleQuoted,
        Self::DoubleQuoted,
    ];

    fn after(self, byte: u8) -> Option<Self> {
        let is_space = byte.is_ascii_whitespace();
        Some(match (self, byte) {
            (Self::SingleQuoted, b'\'') | (Self::DoubleQuoted, b'"') => Self::Gap,
            (Self::SingleQuoted | Self::DoubleQuoted, _) => self,
            (_, b'>') => return None,
            (Self::BeforeValue, b'\'') => Self::SingleQuoted,
            (Self::BeforeValue, b'"') => Self::DoubleQuoted,
            (Self::BeforeValue, _) if is_space => self,
            (Self::Name | Self::AfterName, _) if is_space => Self::AfterName,
            _ if is_space => Self::Gap,
            (Self::BeforeValue | Self::Unquoted, _) => Self::Unquoted,
            (_, b'/') => Self::Gap,
            (Self::TagName, _) => self,
            (Self::Name | Self::AfterName, b'=') => Self::BeforeValue,
            _ => Self::Name,
        })
    }
}

/// The tokeniser compares each attribute with all before it, and cannot be stopped within a tag. So this
/// counts first, following at once every `<` that might open one.
pub(super) fn check_count(markup: &str) -> Result<(), Limit> {
    // Below this length even the worst tag is quick.
    if markup.len() < 16 * MAX_ATTRIBUTES {
        return Ok(());
    }
    let mut counts = [None::<usize>; Within::ALL.len()];
    let mut previous = 0;
    for byte in markup.bytes() {
        let mut next_counts = [None; Within::ALL.len()];
        let opened = previous == b'<' && (byte.is_ascii_alphabetic() || byte == b'/');
        let live =
            Within::ALL.into_iter().zip(counts).filter_map(|(state, count)| Some((state, count?)));
        for (state, count) in live.chain(opened.then_some((Within::TagName, 0))) {
            let Some(next) = state.after(byte) else { continue };
            let count =
                count + usize::from(matches!(next, Within::Name) && !matches!(state, Within::Name));
            if count > MAX_ATTRIBUTES {
                return Err(Limit::HtmlAttributes);
            }
            if let Some(slot) = next_counts.get_mut(next as usize) {
                *slot = Some(count).max(*slot);
            }
        }
        (counts, previous) = (next_counts, byte);
    }
    Ok(())
}
