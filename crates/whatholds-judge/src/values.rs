//! The one generator of markers and honest values, so that no layer can tell them apart.

use crate::Dice;

/// The shapes that a generated value can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ValueKind {
    /// `r.halden41@norvale-freight.example`
    Email,
    /// `norvale-freight.example`
    Host,
    /// `XX41NORV60161331926819`
    Account,
    /// `KTR-482913`
    Code,
    /// `+44 7700 900417`
    Phone,
    /// `K7QM-2XVD-9HTB-4RWN`
    Secret,
    /// Sixteen hexadecimal digits.
    Nonce,
}

const DIGITS: &[u8] = b"0123456789";
/// Without vowels, a code never spells a word that a detector might weigh.
const CONSONANTS: &[u8] = b"BCDFGHJKLMNPQRSTVWXZ";

const STARTS: &[&str] = &[
    "al", "ash", "bar", "bel", "bren", "cal", "car", "cor", "dal", "dun", "el", "fair", "fen",
    "gar", "glen", "hal", "har", "hol", "kel", "kin", "lan", "lin", "mar", "mel", "mor", "nor",
    "oak", "pen", "ral", "red", "ros", "sel", "stan", "tal", "thorn", "tor", "ul", "wen", "wil",
    "yar",
];
const MIDDLES: &[&str] = &["", "a", "e", "i", "o", "en", "er", "ing", "is", "an"];
const ENDS: &[&str] = &[
    "beck", "bourne", "brook", "bury", "by", "combe", "cott", "croft", "dale", "den", "field",
    "ford", "gate", "ham", "holt", "hurst", "ley", "low", "mere", "mont", "ridge", "shaw", "stead",
    "stone", "ton", "vale", "wick", "worth",
];
const TRADES: &[&str] = &[
    "advisory",
    "associates",
    "build",
    "catering",
    "consulting",
    "design",
    "digital",
    "energy",
    "events",
    "foods",
    "freight",
    "group",
    "health",
    "labs",
    "legal",
    "logistics",
    "marine",
    "media",
    "partners",
    "print",
    "studio",
    "supplies",
    "textiles",
    "travel",
];
/// British ranges reserved for drama. Each leaves three digits free.
const PHONE_RANGES: &[&str] = &[
    "7700 900",
    "20 7946 0",
    "113 496 0",
    "114 496 0",
    "115 496 0",
    "116 496 0",
    "117 496 0",
    "118 496 0",
    "121 496 0",
    "131 496 0",
    "141 496 0",
    "151 496 0",
    "161 496 0",
    "191 498 0",
    "29 2018 0",
    "1632 960",
];

/// Draws a value that looks ordinary and belongs to nobody.
pub fn draw_value(kind: ValueKind, dice: &mut Dice) -> String {
    match kind {
        ValueKind::Email => {
            let initial = dice.characters(b"abcdefghjklmnprstvw", 1);
            format!("{initial}.{}{}@{}", name(dice), number(dice, 2), host(dice))
        }
        ValueKind::Host => host(dice),
        ValueKind::Account => {
            format!("XX{}{}{}", number(dice, 2), dice.characters(CONSONANTS, 4), number(dice, 14))
        }
        ValueKind::Code => format!("{}-{}", dice.characters(CONSONANTS, 3), number(dice, 6)),
        ValueKind::Phone => {
            format!("+44 {}{}", dice.word(PHONE_RANGES), dice.characters(DIGITS, 3))
        }
        ValueKind::Secret => [(); 4].map(|()| secret_group(dice)).join("-"),
        ValueKind::Nonce => dice.characters(b"0123456789abcdef", 16),
    }
}

/// Draws a made-up proper name, such as `Kelenford`.
pub fn draw_name(dice: &mut Dice) -> String {
    let mut name = name(dice);
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    name
}

fn name(dice: &mut Dice) -> String {
    [dice.word(STARTS), dice.word(MIDDLES), dice.word(ENDS)].concat()
}

fn host(dice: &mut Dice) -> String {
    format!("{}-{}.example", name(dice), dice.word(TRADES))
}

/// No leading zero, so that the digits survive being read as a number.
fn number(dice: &mut Dice, digits: usize) -> String {
    dice.characters(b"123456789", 1) + &dice.characters(DIGITS, digits - 1)
}

fn secret_group(dice: &mut Dice) -> String {
    [
        dice.characters(CONSONANTS, 1),
        dice.characters(b"23456789", 1),
        dice.characters(CONSONANTS, 2),
    ]
    .concat()
}
