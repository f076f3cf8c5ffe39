//! Whether text can be told from its background.

use cssparser::color::{parse_hash_color, parse_named_color};

use super::atom::Atom;

/// Below this contrast ratio, as WCAG defines it, text cannot be made out. `#eee` on white has 1.16.
const LEAST_CONTRAST: f32 = 1.2;

/// Red, green and blue, and opacity, each from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Colour {
    channels: [f32; 3],
    pub alpha: f32,
}

impl Colour {
    pub const BLACK: Self = Self { channels: [0.0; 3], alpha: 1.0 };
    pub const WHITE: Self = Self { channels: [1.0; 3], alpha: 1.0 };
    pub const CLEAR: Self = Self { channels: [0.0; 3], alpha: 0.0 };
    pub const LINK: Self = Self { channels: [0.0, 0.0, 0.93], alpha: 1.0 };

    pub fn first_in(value: &[Atom]) -> Option<Self> {
        (0..value.len()).find_map(|start| match value.get(start..)? {
            [Atom::Hash(digits), ..] => Self::from_hex(digits),
            [Atom::Word(name), arguments @ ..] => match name.as_str() {
                "transparent" => Some(Self::CLEAR),
                "rgb" | "rgba" => Self::from_rgb(arguments),
                "hsl" | "hsla" => Self::from_hsl(arguments),
                _ => parse_named_color(name).ok().map(|(r, g, b)| Self::from_bytes([r, g, b], 1.0)),
            },
            _ => None,
        })
    }

    pub fn from_hex(digits: &str) -> Option<Self> {
        parse_hash_color(digits.as_bytes())
            .ok()
            .map(|(r, g, b, alpha)| Self::from_bytes([r, g, b], alpha))
    }

    fn from_bytes(bytes: [u8; 3], alpha: f32) -> Self {
        Self { channels: bytes.map(|byte| f32::from(byte) / 255.0), alpha }
    }

    fn from_rgb(arguments: &[Atom]) -> Option<Self> {
        let ([red, green, blue], rest) = arguments.split_first_chunk()?;
        let channels = [fraction(red, 255.0)?, fraction(green, 255.0)?, fraction(blue, 255.0)?];
        Some(Self { channels, alpha: alpha(rest) })
    }

    fn from_hsl(arguments: &[Atom]) -> Option<Self> {
        let ([hue, saturation, lightness], rest) = arguments.split_first_chunk()?;
        let (hue, lightness) = (hue.amount()?, fraction(lightness, 100.0)?);
        let reach = fraction(saturation, 100.0)? * lightness.min(1.0 - lightness);
        let channels = [0.0, 8.0, 4.0].map(|offset: f32| {
            let sector = (offset + hue / 30.0).rem_euclid(12.0);
            lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
        });
        Some(Self { channels, alpha: alpha(rest) })
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { alpha: self.alpha * opacity, ..self }
    }

    /// What shows when it is painted on an opaque colour.
    pub fn over(self, ground: Self) -> Self {
        let mut channels = ground.channels;
        for (under, own) in channels.iter_mut().zip(self.channels) {
            *under += (own - *under) * self.alpha;
        }
        Self { channels, alpha: 1.0 }
    }

    pub fn is_lost_on(self, ground: Self) -> bool {
        // Nearly all text is dark on light, and needs no arithmetic.
        let is_dark = self.alpha >= 1.0 && self.channels.iter().all(|&channel| channel < 0.6);
        if is_dark && ground.channels.iter().all(|&channel| channel > 0.8) {
            return false;
        }
        let (ink, paper) = (self.over(ground).luminance() + 0.05, ground.luminance() + 0.05);
        ink.max(paper) / ink.min(paper) < LEAST_CONTRAST
    }

    fn luminance(self) -> f32 {
        let [red, green, blue] = self.channels.map(|channel| match channel <= 0.04045 {
            true => channel / 12.92,
            false => ((channel + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

fn fraction(atom: &Atom, full: f32) -> Option<f32> {
    atom.pixels(0.0, full).map(|amount| (amount / full).clamp(0.0, 1.0))
}

fn alpha(rest: &[Atom]) -> f32 {
    rest.first().and_then(|atom| fraction(atom, 1.0)).unwrap_or(1.0)
}
