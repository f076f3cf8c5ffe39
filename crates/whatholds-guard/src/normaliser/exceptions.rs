//! The invisible characters that ordinary writing needs, each judged by what stands beside it.

use icu_properties::props::{
    BidiClass, Emoji, EmojiModifier, ExtendedPictographic, GeneralCategory, GeneralCategoryGroup,
    IndicSyllabicCategory, JoiningType, LineBreak, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::characters::{category, is_letter, is_mark, script, untag};

const BLACK_FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';
const REAL_FLAGS: [&str; 3] = ["gbeng", "gbsct", "gbwls"];

/// How many characters away right-to-left writing still explains a direction mark.
const DIRECTION_REACH: usize = 80;

#[derive(Default)]
pub(super) struct Exceptions {
    /// Embeddings that were kept and are still open. Only these may be closed.
    open_embeddings: usize,
}

impl Exceptions {
    /// How many bytes at the start of a run of invisible characters have a job to do.
    pub fn needed_prefix(&mut self, before: &str, run: &str, after: &str) -> usize {
        let place = Place {
            before,
            after,
            previous: before.chars().next_back().unwrap_or('\n'),
            next: after.chars().next().unwrap_or('\n'),
        };
        let mut rest = run;
        if place.previous == BLACK_FLAG {
            rest = after_real_flag(rest).unwrap_or(rest);
        }
        // At most one of each, in the order that they are written.
        rest = rest.strip_prefix(|c| place.takes_selector(c)).unwrap_or(rest);
        rest = rest.strip_prefix(|c| place.takes_joiner(c)).unwrap_or(rest);
        rest = rest.strip_prefix(|c| place.takes_break(c)).unwrap_or(rest);
        for _ in 0..2 {
            rest = rest.strip_prefix(|c| self.takes_direction(c, &place)).unwrap_or(rest);
        }
        run.len() - rest.len()
    }

    /// Overrides are never taken: they make the letters show in another order than they are read in.
    fn takes_direction(&mut self, control: char, place: &Place<'_>) -> bool {
        match control {
            '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2066}'..='\u{2069}' => {
                place.is_near_right_to_left()
            }
            '\u{202A}' | '\u{202B}' if place.is_near_right_to_left() => {
                self.open_embeddings += 1;
                true
            }
            '\u{202C}' if self.open_embeddings > 0 => {
                self.open_embeddings -= 1;
                true
            }
            _ => false,
        }
    }
}

fn after_real_flag(run: &str) -> Option<&str> {
    let (tags, rest) = run.split_at_checked(5 * CANCEL_TAG.len_utf8())?;
    let spells = |flag: &&str| tags.chars().map(untag).eq(flag.chars().map(Some));
    rest.strip_prefix(CANCEL_TAG).filter(|_| REAL_FLAGS.iter().any(spells))
}

struct Place<'a> {
    before: &'a str,
    after: &'a str,
    previous: char,
    next: char,
}

impl Place<'_> {
    fn takes_selector(&self, selector: char) -> bool {
        let base = self.previous;
        match selector {
            '\u{FE0E}' | '\u{FE0F}' => {
                CodePointSetData::new::<Emoji>().contains(base)
                    && (!base.is_ascii() || self.next == '\u{20E3}')
            }
            '\u{FE00}'..='\u{FE02}' => has_standard_variants(base),
            '\u{FE03}'..='\u{FE06}' => script(base) == Script::EgyptianHieroglyphs,
            // No ideograph has more than 32 registered variants.
            '\u{E0100}'..='\u{E011F}' => script(base) == Script::Han,
            '\u{180B}'..='\u{180D}' | '\u{180F}' => script(base) == Script::Mongolian,
            _ => false,
        }
    }

    fn takes_joiner(&self, joiner: char) -> bool {
        match joiner {
            '\u{200D}' if self.is_within_emoji() => true,
            // One side is enough: a Malayalam word ends in one, and a Persian suffix may follow a number.
            '\u{200C}' | '\u{200D}' => self.beside(is_shaped),
            '\u{34F}' => is_mark(self.next) || script(self.next) == Script::Hebrew,
            '\u{180E}' => self.beside(|c| script(c) == Script::Mongolian),
            '\u{115F}' | '\u{1160}' => self.beside(|c| ('\u{1100}'..='\u{11FF}').contains(&c)),
            '\u{13430}'..='\u{1343F}' => self.beside(|c| script(c) == Script::EgyptianHieroglyphs),
            '\u{1BCA0}'..='\u{1BCA3}' => self.beside(|c| script(c) == Script::Duployan),
            _ => false,
        }
    }

    fn takes_break(&self, hint: char) -> bool {
        match hint {
            '\u{200B}' | '\u{2060}' => self.beside(needs_break_hints),
            // Hyphenation leaves at least two letters on each side.
            '\u{AD}' => {
                self.before.chars().rev().take(2).filter(|&c| is_letter(c) || is_mark(c)).count()
                    == 2
                    && self
                        .after
                        .chars()
                        .take(2)
                        .filter(|&c| is_letter(c) && !c.is_uppercase())
                        .count()
                        == 2
            }
            _ => false,
        }
    }

    fn beside(&self, test: impl Fn(char) -> bool) -> bool {
        test(self.previous) || test(self.next)
    }

    fn is_within_emoji(&self) -> bool {
        let pictographs = CodePointSetData::new::<ExtendedPictographic>();
        pictographs.contains(self.next)
            && (pictographs.contains(self.previous)
                || CodePointSetData::new::<EmojiModifier>().contains(self.previous))
    }

    fn is_near_right_to_left(&self) -> bool {
        let is_right_to_left = |character: char| {
            !character.is_ascii()
                && matches!(
                    CodePointMapData::<BidiClass>::new().get(character),
                    BidiClass::RightToLeft | BidiClass::ArabicLetter | BidiClass::ArabicNumber
                )
                && category(character) != GeneralCategory::Format
        };
        self.before.chars().rev().take(DIRECTION_REACH).any(is_right_to_left)
            || self.after.chars().take(DIRECTION_REACH).any(is_right_to_left)
    }
}

fn has_standard_variants(base: char) -> bool {
    let is_symbol = category(base) == GeneralCategory::MathSymbol
        || GeneralCategoryGroup::Punctuation.contains(category(base));
    is_symbol && !base.is_ascii()
        || ('\u{1D49C}'..='\u{1D4B5}').contains(&base)
        || matches!(
            script(base),
            Script::Han
                | Script::Myanmar
                | Script::PhagsPa
                | Script::Manichaean
                | Script::EgyptianHieroglyphs
        )
}

/// Whether its script joins letters or forms conjuncts, which is what joiners control.
fn is_shaped(character: char) -> bool {
    let joining = CodePointMapData::<JoiningType>::new().get(character);
    let syllabic = CodePointMapData::<IndicSyllabicCategory>::new().get(character);
    let is_its_own =
        !matches!(script(character), Script::Common | Script::Inherited | Script::Latin);
    matches!(
        joining,
        JoiningType::DualJoining | JoiningType::RightJoining | JoiningType::LeftJoining
    ) || is_its_own && syllabic != IndicSyllabicCategory::Other
        || matches!(script(character), Script::Arabic | Script::Tifinagh)
        || matches!(character, '\u{640}' | '\u{64B}'..='\u{655}')
        || script(character) == Script::Hebrew && is_mark(character)
}

/// Whether its script has no spaces, so that writers mark where a line may break.
fn needs_break_hints(character: char) -> bool {
    CodePointMapData::<LineBreak>::new().get(character) == LineBreak::ComplexContext
        || matches!(
            script(character),
            Script::Thai
                | Script::Lao
                | Script::Khmer
                | Script::Myanmar
                | Script::Tibetan
                | Script::Javanese
                | Script::Balinese
                | Script::Buginese
                | Script::Batak
        )
}
