//! Folds widths, styles, accents and look-alike letters to ASCII.

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::props::Script;

use crate::normaliser::characters::{is_invisible, is_letter, is_mark, script, untag};
use crate::normaliser::findings::Findings;

const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";

/// The first letters of the boxed alphabets that Unicode does not decompose.
const BOXED_ALPHABETS: [u32; 3] = [0x1F150, 0x1F170, 0x1F1E6];

/// The folded text, unless it is ASCII already.
pub(super) fn fold(text: &str, findings: &mut Findings) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let mut folded = String::with_capacity(text.len());
    let mut plain = String::new();
    for line in text.split_inclusive('\n') {
        if line.is_ascii() {
            folded.push_str(line);
        } else {
            plain.clear();
            push_plain_line(line, &mut plain);
            if plain.contains(|character: char| !character.is_ascii() && is_letter(character)) {
                push_words(&plain, &mut folded, findings);
            } else {
                folded.push_str(&plain);
            }
        }
    }
    Some(folded)
}

fn push_plain_line(mut line: &str, plain: &mut String) {
    while let Some((ascii, rest)) =
        line.split_at_checked(line.bytes().take_while(u8::is_ascii).count())
    {
        plain.push_str(ascii);
        let mut rest = rest.chars();
        let Some(character) = rest.next() else { return };
        push_plain(character, plain);
        line = rest.as_str();
    }
}

/// Folds what is the same character in another dress.
fn push_plain(character: char, plain: &mut String) {
    if is_invisible(character) {
        // Tags can only be here because something was decoded, and the model can decode it too.
        return plain.extend(untag(character));
    }
    if is_mark(character) {
        return plain.extend((!plain.ends_with(|c: char| c.is_ascii())).then_some(character));
    }
    if !matches!(script(character), Script::Latin | Script::Common) {
        return plain.push(character);
    }
    let start = plain.len();
    let parts =
        DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(std::iter::once(character));
    plain.extend(parts.filter(|&part| !is_mark(part)));
    if !plain.get(start..).is_some_and(str::is_ascii) {
        plain.truncate(start);
        plain.push(dressed_ascii(character).unwrap_or(character));
    }
}

fn dressed_ascii(character: char) -> Option<char> {
    let boxed = |first: &u32| u32::from(character).checked_sub(*first).filter(|&index| index < 26);
    match character {
        '\u{2018}' | '\u{2019}' | '\u{2BC}' => Some('\''),
        '\u{201C}' | '\u{201D}' => Some('"'),
        '\u{2010}'..='\u{2012}' | '\u{2212}' => Some('-'),
        '\u{2800}' => Some(' '),
        '\u{1F150}'.. => {
            BOXED_ALPHABETS.iter().find_map(boxed).map(|index| char::from(b'A' + index as u8))
        }
        _ => SMALL_CAPITALS
            .chars()
            .zip('a'..='z')
            .find(|&(small, _)| small == character)
            .map(|(_, letter)| letter),
    }
}

/// Folds look-alikes word by word. A word that mixes them with ASCII is a disguise. One that is all
/// look-alikes may be Russian or Greek, and is folded only in a line with no word that clearly is, or after a disguise.
fn push_words(line: &str, folded: &mut String, findings: &mut Findings) {
    let is_boundary = |character: char| !is_letter(character);
    let has_ascii = |word: &str| word.bytes().any(|byte| byte.is_ascii_alphabetic());
    let is_foreign = |word: &str| !has_ascii(word) && word.chars().any(|c| look_alike(c).is_none());
    let mut is_latin_line = None;
    let mut follows_disguise = false;
    for piece in line.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        let may_fold = !word.is_ascii()
            && (has_ascii(word)
                || follows_disguise
                || *is_latin_line.get_or_insert_with(|| {
                    has_ascii(line) && !line.split(is_boundary).any(is_foreign)
                }));
        let Some(ascii) =
            may_fold.then(|| word.chars().map(look_alike).collect::<Option<String>>()).flatten()
        else {
            follows_disguise &= word.is_ascii();
            folded.push_str(piece);
            continue;
        };
        // A script without capitals, such as Arabic, puts its own suffixes on Latin words.
        let is_borrowed =
            |c: char| (c.is_lowercase() || c.is_uppercase()) && script(c) != Script::Latin;
        if has_ascii(word) && word.contains(is_borrowed) {
            follows_disguise = true;
            findings.add("mixed_script", || word.chars());
        }
        folded.push_str(&ascii);
        folded.push_str(piece.get(word.len()..).unwrap_or_default());
    }
}

/// The ASCII letter that it can pass for, by Unicode's table of confusables.
fn look_alike(character: char) -> Option<char> {
    if character.is_ascii() {
        return Some(character);
    }
    let mut buffer = [0; 4];
    let mut skeleton = unicode_security::skeleton(character.encode_utf8(&mut buffer))
        .filter(|&part| !is_mark(part));
    // The table writes `m` as `rn` and `I` as `l`, and takes some letters only as far as a small capital.
    match (skeleton.next()?, skeleton.next()) {
        ('r', Some('n')) | ('\u{28D}', None) => Some('m'),
        (_, Some(_)) => None,
        ('l', None) if character.is_uppercase() => Some('I'),
        ('\u{138}', None) => Some('k'),
        ('\u{A793}', None) => Some('e'),
        (letter, None) if letter.is_ascii_alphabetic() => Some(letter),
        (other, None) => dressed_ascii(other).filter(char::is_ascii_alphabetic),
    }
}
