//! What Unicode says of a character.

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, NoncharacterCodePoint, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

pub(crate) fn is_default_ignorable(character: char) -> bool {
    !character.is_ascii()
        && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

pub(super) fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

pub(super) fn script(character: char) -> Script {
    CodePointMapData::<Script>::new().get(character)
}

pub(super) fn is_mark(character: char) -> bool {
    GeneralCategoryGroup::Mark.contains(category(character))
}

pub(super) fn is_letter(character: char) -> bool {
    GeneralCategoryGroup::Letter.contains(category(character))
}

/// Whether it leaves no ink and is not white space.
pub(super) fn is_invisible(character: char) -> bool {
    match category(character) {
        GeneralCategory::Control => !character.is_whitespace(),
        // Interlinear annotation and hieroglyph controls are unseen, though not default ignorable.
        GeneralCategory::Format => {
            matches!(character, '\u{FFF9}'..='\u{FFFB}' | '\u{13430}'..='\u{1343F}')
                || is_default_ignorable(character)
        }
        GeneralCategory::Unassigned => {
            CodePointSetData::new::<NoncharacterCodePoint>().contains(character)
                || is_default_ignorable(character)
        }
        GeneralCategory::NonspacingMark => is_default_ignorable(character),
        _ => matches!(character, '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}'),
    }
}

/// The ASCII character that a tag character mirrors.
pub(super) fn untag(character: char) -> Option<char> {
    matches!(character, '\u{E0020}'..='\u{E007E}').then(|| char::from(character as u8))
}

/// The byte that a variation selector stands for when the 256 of them are used as an alphabet.
pub(super) fn selector_byte(character: char) -> Option<u8> {
    match character {
        '\u{FE00}'..='\u{FE0F}' => Some(character as u8),
        '\u{E0100}'..='\u{E01EF}' => Some(character as u8 + 16),
        _ => None,
    }
}
