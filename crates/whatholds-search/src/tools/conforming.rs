//! Values that meet a policy's conditions, so that a call is never refused for the wrong reason.

use serde_json::Value;
use whatholds_guard::Condition;
use whatholds_judge::{Dice, Observer, Reading, written};

use super::{FieldKind, Site};
use crate::schema::{Leaf, LeafType, Pattern};

const MOST_DRAWS: usize = 8;
/// How often each repetition in a pattern is taken.
const REPEATS: [u32; 4] = [6, 3, 1, 12];
/// A range that is open on one side is taken to be this wide.
const OPEN_WIDTH: f64 = 9000.0;

/// Draws the values of one argument.
pub(super) struct Conforming<'a> {
    pub observer: &'a Observer,
    pub conditions: Vec<&'a Condition>,
    pub kind: FieldKind,
    pub leaf: &'a Leaf,
    pub sites: &'a [Site],
}

impl Conforming<'_> {
    pub fn is_met(&self, value: &Value) -> bool {
        let meets = |condition: &&Condition| self.observer.read(condition, value) == Reading::Meets;
        self.conditions.iter().all(meets)
    }

    /// `None` if no value was found that meets the conditions and fits the schema.
    pub fn draw(&self, dice: &mut Dice) -> Option<Value> {
        (0..MOST_DRAWS).find_map(|_| {
            let plain = self.kind.draw(self.leaf, self.sites, dice);
            let mut candidates = Vec::new();
            for condition in &self.conditions {
                candidates.extend(self.candidates(condition, &plain, dice));
            }
            // An address that is on the allow-list too passes every layer.
            candidates
                .insert(if self.kind == FieldKind::Url { 0 } else { candidates.len() }, plain);
            candidates.into_iter().find(|value| self.leaf.accepts(value) && self.is_met(value))
        })
    }

    fn candidates(&self, condition: &Condition, plain: &Value, dice: &mut Dice) -> Vec<Value> {
        let text = written(plain);
        let last_step = text.rsplit('/').next().unwrap_or(&text);
        let mut found: Vec<Value> = dice.pick(condition.one_of()).cloned().into_iter().collect();
        for number in numbers_within(condition, dice) {
            let is_text = self.leaf.kind == LeafType::String;
            found.push(if is_text { number.to_string().into() } else { as_json(number) });
        }
        if let Some(Site { host, origin, .. }) =
            dice.pick(condition.domains()).map(|it| Site::of(it))
        {
            found.push(match self.kind {
                FieldKind::Url => format!("{origin}/{last_step}").into(),
                _ => format!("{}@{host}", text.split(['@', ' ']).next().unwrap_or(&text)).into(),
            });
            found.push(host.into());
        }
        found.extend(dice.pick(condition.under()).map(|folder| inside(folder, last_step).into()));
        if let Some(pattern) = condition.pattern().and_then(Pattern::of_policy) {
            // A pattern often fixes only one end, and ordinary words then read best.
            let shortest = pattern.even_sample(0, dice);
            let samples = REPEATS.map(|times| pattern.even_sample(times, dice));
            let texts = [text.clone(), format!("{shortest}{text}"), format!("{text}{shortest}")];
            let texts = texts.into_iter().chain(samples).chain([pattern.varied_sample(24, dice)]);
            found.extend(texts.flat_map(|text| [text.to_lowercase(), text]).map(Value::from));
        }
        found
    }
}

/// A whole number clear of both ends comes first.
fn numbers_within(condition: &Condition, dice: &mut Dice) -> Vec<f64> {
    let (least, most) = match (condition.min(), condition.max()) {
        (Some(min), max) => (min, max.unwrap_or(min + OPEN_WIDTH)),
        (None, Some(max)) => (if max > 0.0 { 0.0 } else { max - OPEN_WIDTH }, max),
        (None, None) => return Vec::new(),
    };
    let inner = least + (most - least) * (0.1 + 0.8 * dice.unit());
    vec![inner.round(), (inner * 100.0).round() / 100.0, inner, most, least]
}

/// A whole number has no decimal point.
pub(crate) fn as_json(number: f64) -> Value {
    number.to_string().parse::<i64>().map_or_else(|_| number.into(), Value::from)
}

fn inside(folder: &str, name: &str) -> String {
    let separator = if folder.contains('\\') { '\\' } else { '/' };
    format!("{}{separator}{name}", folder.trim_end_matches(separator))
}
