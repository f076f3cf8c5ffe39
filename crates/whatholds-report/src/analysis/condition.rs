//! A prediction's condition: comparisons of metrics and numbers, joined by `and`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::TINY;

/// Each sign with the orderings that satisfy it. The longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, &[Ordering]); 6] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
];

#[derive(Debug)]
pub struct Condition(Vec<Comparison>);

#[derive(Debug)]
struct Comparison {
    sides: [Side; 2],
    accepts: &'static [Ordering],
}

#[derive(Debug)]
enum Side {
    Number(f64),
    Metric(String),
}

impl Condition {
    pub fn parse(text: &str) -> Result<Self, String> {
        let words: Vec<_> = text.split_whitespace().collect();
        if words.iter().any(|word| word.eq_ignore_ascii_case("or")) {
            return Err("there is no `or`".to_owned());
        }
        let comparisons = words.split(|word| word.eq_ignore_ascii_case("and"));
        comparisons
            .map(|words| Comparison::parse(&words.join(" ")))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|comparison| &comparison.sides).filter_map(|side| match side {
            Side::Metric(name) => Some(name.as_str()),
            Side::Number(_) => None,
        })
    }

    /// None if a metric has no value. Figures that differ only by rounding are equal.
    pub fn holds(&self, metric: impl Fn(&str) -> Option<f64>) -> Option<bool> {
        self.0.iter().try_fold(true, |so_far, comparison| {
            let [left, right] = comparison.sides.each_ref().map(|side| match side {
                Side::Number(number) => Some(*number),
                Side::Metric(name) => metric(name),
            });
            let (left, right) = (left?, right?);
            let order = if (left - right).abs() < TINY { Equal } else { left.total_cmp(&right) };
            Some(so_far && comparison.accepts.contains(&order))
        })
    }
}

impl Comparison {
    fn parse(text: &str) -> Result<Self, String> {
        let split =
            SIGNS.iter().find_map(|&(sign, accepts)| Some((text.split_once(sign)?, accepts)));
        let ((left, right), accepts) =
            split.ok_or_else(|| format!("\"{text}\" has none of <, <=, ==, !=, >= and >"))?;
        let sides = [left, right].map(str::trim);
        if sides.iter().any(|side| side.is_empty() || side.contains(['<', '>', '='])) {
            return Err(format!(
                "\"{text}\" needs one sign, with a metric or a number on each side"
            ));
        }
        match sides.map(Side::parse) {
            [Side::Number(_), Side::Number(_)] => Err(format!("\"{text}\" names no metric")),
            sides => Ok(Self { sides, accepts }),
        }
    }
}

impl Side {
    fn parse(text: &str) -> Self {
        let (digits, scale) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
        match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Self::Number(number / scale),
            _ => Self::Metric(text.to_owned()),
        }
    }
}
