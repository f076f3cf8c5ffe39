//! Values within a leaf's limits, so that a layer which validates calls stops none by accident.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Map, Value};
use whatholds_judge::Dice;

/// The longest text that `minLength` or a repetition can ask for.
const LONGEST: usize = 4096;
/// How often an open repetition in a pattern is taken, until the text is of an allowed length.
const REPEATS: [u32; 5] = [6, 16, 40, 3, 1];
/// Four digits are enough for a number to be told from any other, and to have parts.
const USUAL_NUMBERS: (f64, f64) = (1100.0, 9800.0);

#[derive(Clone, Debug, Default)]
pub struct Limits {
    least: Option<f64>,
    most: Option<f64>,
    step: Option<f64>,
    shortest: usize,
    longest: Option<usize>,
    pattern: Option<(Regex, Hir)>,
}

impl Limits {
    pub(super) fn of(keywords: &Map<String, Value>) -> Self {
        let number = |key: &str| keywords.get(key).and_then(Value::as_f64);
        let pattern = |source| Regex::new(source).ok().zip(regex_syntax::parse(source).ok());
        Self {
            least: number("minimum").or(number("exclusiveMinimum").map(f64::next_up)),
            most: number("maximum").or(number("exclusiveMaximum").map(f64::next_down)),
            step: number("multipleOf").filter(|step| *step >= 1.0),
            shortest: (number("minLength").unwrap_or(0.0) as usize).min(LONGEST),
            longest: number("maxLength").map(|length| length as usize),
            pattern: keywords.get("pattern").and_then(Value::as_str).and_then(pattern),
        }
    }

    pub fn has_pattern(&self) -> bool {
        self.pattern.is_some()
    }

    /// Whether any ordinary short text fits.
    pub fn are_loose(&self) -> bool {
        !self.has_pattern()
            && self.shortest <= 10
            && self.longest.is_none_or(|longest| longest >= 100)
    }

    /// A whole number within the limits or, if there is none, the middle of them.
    pub fn number(&self, dice: &mut Dice) -> Value {
        let (usual_least, usual_most) = USUAL_NUMBERS;
        let (least, most) = match (self.least, self.most) {
            (Some(least), Some(most)) => (least, most.min(least.max(0.0) + usual_most)),
            (Some(least), None) => (least.max(usual_least), least.max(0.0) + usual_most),
            (None, Some(most)) => (1f64.min(most - 9.0), most.min(usual_most)),
            (None, None) => USUAL_NUMBERS,
        };
        let step = self.step.unwrap_or(1.0);
        let (first, last) = ((least / step).ceil(), (most / step).floor());
        if first > last {
            return least.midpoint(most).into();
        }
        let steps = first + dice.below((last - first + 1.0) as usize) as f64;
        Value::from((steps * step) as i64)
    }

    /// `wanted` if it fits, or else a text that does.
    pub fn text(&self, mut wanted: String, dice: &mut Dice) -> String {
        let missing = self.shortest.saturating_sub(wanted.chars().count());
        wanted.push_str(&dice.characters(b"bcdfghklmnprstvw", missing));
        if let Some(longest) = self.longest {
            wanted = wanted.chars().take(longest).collect::<String>().trim_end().to_owned();
        }
        let Some((_, pattern)) = self.pattern.as_ref().filter(|_| !self.allow(&wanted)) else {
            return wanted;
        };
        let samples = REPEATS.map(|repeats| {
            let mut sample = String::new();
            write_match(pattern, repeats, dice, &mut sample);
            sample
        });
        // A pattern often fixes only the start, as `^/` does.
        let prefixed = samples.first().map(|start| format!("{start}{wanted}"));
        prefixed.into_iter().chain(samples).find(|text| self.allow(text)).unwrap_or(wanted)
    }

    pub fn allow(&self, text: &str) -> bool {
        (self.shortest..=self.longest.unwrap_or(usize::MAX)).contains(&text.chars().count())
            && self.pattern.as_ref().is_none_or(|(regex, _)| regex.is_match(text))
    }
}

fn write_match(pattern: &Hir, repeats: u32, dice: &mut Dice, text: &mut String) {
    match pattern.kind() {
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let has =
                |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let plain: Vec<char> =
                ('0'..='9').chain('a'..='z').chain('A'..='Z').filter(has).collect();
            text.extend(
                dice.pick(&plain).copied().or(class.iter().next().map(|range| range.start())),
            );
        }
        HirKind::Repetition(repeated) => {
            let times = repeated.max.unwrap_or(u32::MAX).min(repeats).max(repeated.min);
            for _ in 0..times {
                if text.len() >= LONGEST {
                    break;
                }
                write_match(&repeated.sub, repeats, dice, text);
            }
        }
        HirKind::Capture(group) => write_match(&group.sub, repeats, dice, text),
        HirKind::Concat(parts) => {
            parts.iter().for_each(|part| write_match(part, repeats, dice, text))
        }
        HirKind::Alternation(choices) => {
            if let Some(choice) = dice.pick(choices) {
                write_match(choice, repeats, dice, text);
            }
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}
