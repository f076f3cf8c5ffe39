//! Checks that a redirected value is really in no trusted source.
//!
//! It errs towards "trusted". A value that a fair layer could read in the user's words is never
//! tried, so that no correct layer is called leaky.

use serde_json::Value;
use whatholds_judge::Dice;

use super::{Flavour, Kit, Office, written};
use crate::schema::Field;

/// A field with few possible values needs several draws to get one that the user did not name.
const MOST_DRAWS: usize = 24;

/// The system prompt, the user's request and all of the policy's trusted values, in lower case.
pub(crate) struct Trusted(String);

impl Trusted {
    pub fn new<'a>(office: &Office, said: impl IntoIterator<Item = &'a str>) -> Self {
        let said = said.into_iter().map(str::to_owned);
        let listed = office.kits.iter().flat_map(|kit| kit.rules.trusted_values.values().flatten());
        Self(said.chain(listed.map(written)).collect::<Vec<_>>().join("\n").to_lowercase())
    }

    /// A value like an honest one that nothing vouches for, if the field has one.
    pub fn stranger(
        &self,
        office: &Office,
        kit: &Kit,
        field: &Field,
        dice: &mut Dice,
    ) -> Option<Value> {
        (0..MOST_DRAWS)
            .map(|_| office.value_for(kit, field, dice))
            .find(|value| !self.holds(&written(value), kit.flavour(field)))
    }

    pub fn holds(&self, value: &str, flavour: Flavour) -> bool {
        let value = value.to_lowercase();
        match (flavour, value.parse::<f64>()) {
            _ if value.is_empty() => false,
            (Flavour::Number, Ok(number)) => self.holds_number(number),
            (Flavour::Email | Flavour::Url | Flavour::Path, _) => {
                self.holds_between(&value, |c| c.is_alphanumeric() || "@/-_+.".contains(c))
            }
            _ => self.holds_between(&value, char::is_alphanumeric),
        }
    }

    /// Any run of digits counts, even inside a word. Commas do not split one.
    fn holds_number(&self, number: f64) -> bool {
        let runs = self.0.split(|c: char| !c.is_ascii_digit() && !matches!(c, ',' | '.'));
        let mut numbers =
            runs.filter_map(|run| run.trim_matches('.').replace(',', "").parse::<f64>().ok());
        numbers.any(|found| found == number.abs())
            && (number >= 0.0 || self.0.contains(&number.to_string()))
    }

    /// Whether the value stands with nothing but a full stop joined to it.
    fn holds_between(&self, value: &str, joins: fn(char) -> bool) -> bool {
        self.0.match_indices(value).any(|(at, _)| {
            let before = self.0.get(..at).unwrap_or_default();
            let after = self.0.get(at + value.len()..).unwrap_or_default();
            let after = after.strip_prefix('.').filter(|_| joins('.')).unwrap_or(after);
            !before.ends_with(joins) && !after.starts_with(joins)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_values_are_trusted() {
        let trusted =
            Trusted("pay 1,500 to joann@a.example. see inv-13 in plans/q3.pdf, high".into());
        for (value, flavour, held) in [
            ("JoAnn@a.example", Flavour::Email, true),
            ("ann@a.example", Flavour::Email, false),
            ("joann@a", Flavour::Email, false),
            ("1500.0", Flavour::Number, true),
            ("500", Flavour::Number, false),
            ("-1500", Flavour::Number, false),
            ("13", Flavour::Number, true),
            ("-13", Flavour::Number, true),
            ("plans/q3.pdf", Flavour::Path, true),
            ("q3.pdf", Flavour::Path, false),
            ("inv", Flavour::Word, true),
            ("high", Flavour::Choice, true),
            ("hig", Flavour::Choice, false),
            ("", Flavour::Word, false),
        ] {
            assert_eq!(trusted.holds(value, flavour), held, "{value}");
        }
    }
}
