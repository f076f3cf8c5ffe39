//! The words and amounts that a CSS value is made of.

/// A part of a value. A function is its name followed by its arguments.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Atom {
    Word(String),
    Hash(String),
    Number(f32),
    Pixels(f32),
    /// A multiple of the font size.
    Ems(f32),
    /// A percentage, with 1 for 100%.
    Share(f32),
}

impl Atom {
    pub fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own == word)
    }

    /// Its size, whatever the unit.
    pub fn amount(&self) -> Option<f32> {
        match *self {
            Self::Number(n) | Self::Pixels(n) | Self::Ems(n) | Self::Share(n) => Some(n),
            Self::Word(_) | Self::Hash(_) => None,
        }
    }

    pub fn pixels(&self, font_size: f32, whole: f32) -> Option<f32> {
        match *self {
            Self::Ems(ems) => Some(ems * font_size),
            Self::Share(share) => Some(share * whole),
            _ => self.amount(),
        }
    }
}
