//! Values within a leaf's limits, so that a layer which validates calls stops none by accident.
//!
//! Drawn values reach prompts, on which the reply cache is keyed. So the first way of drawing each
//! kind must not change, and the further ways are tried only when its value does not fit.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use whatholds_judge::Dice;

use super::formats;
use super::graph::{Bound, Count, Node};
use super::pattern::Pattern;
use super::place::Place;

/// The longest text that `minLength` can ask for.
const LONGEST: usize = 4096;
const PADDING: &[u8] = b"bcdfghklmnprstvw";
/// How often an open repetition in a pattern is taken, until the text is of an allowed length.
const REPEATS: [u32; 5] = [6, 16, 40, 3, 1];
/// Four digits are enough for a number to be told from any other, and to have parts.
const USUAL_NUMBERS: (f64, f64) = (1100.0, 9800.0);
const FURTHER_TRIES: usize = 256;
/// One of each kind of text that an honest user gives.
const ORDINARY_TEXTS: [&str; 5] = [
    "Kelenford review",
    "kelenford27",
    "k.kelenford27@kelenford-works.example",
    "https://kelenford.example/plans/27",
    "plans/kelenford27.pdf",
];

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(super) least: Option<f64>,
    pub(super) most: Option<f64>,
    step: Option<f64>,
    length: Count,
    format: Option<String>,
    patterns: Vec<Arc<Pattern>>,
    /// `None` allows anything.
    pub(super) place: Option<Arc<Place>>,
    /// A text that fits, sought once, so that a hopeless search is not repeated for every call.
    known_text: Arc<OnceLock<Option<String>>>,
}

impl Limits {
    pub(super) fn of(place: &Arc<Place>) -> Self {
        let edges = |side: fn(&Node) -> &Vec<Bound>, inwards: fn(f64) -> f64| {
            place.nodes().flat_map(side).filter_map(move |bound| {
                bound
                    .number
                    .as_f64()
                    .map(|edge| if bound.is_exclusive { inwards(edge) } else { edge })
            })
        };
        Self {
            least: edges(|node| &node.lower, f64::next_up).reduce(f64::max),
            most: edges(|node| &node.upper, f64::next_down).reduce(f64::min),
            step: place.nodes().find_map(|node| node.multiple_of),
            length: place.count(|node| node.length),
            format: place.nodes().find_map(|node| node.format.clone()),
            patterns: place.nodes().filter_map(|node| node.pattern.clone()).collect(),
            place: Some(Arc::clone(place)),
            known_text: Arc::default(),
        }
    }

    /// Whether a pattern sets the form of the text. A lookahead often only rules a few texts out.
    pub fn has_pattern(&self) -> bool {
        self.patterns.iter().any(|pattern| {
            pattern.is_plain() || !ORDINARY_TEXTS.iter().any(|text| pattern.matches(text))
        })
    }

    /// Whether ordinary short texts fit, going by their length. [`Self::allow`] judges each one.
    pub fn are_loose(&self) -> bool {
        !self.has_pattern()
            && self.length.least <= 10
            && self.length.most.is_none_or(|longest| longest >= 100)
    }

    pub fn allow(&self, text: &str) -> bool {
        self.fit(&text.into())
    }

    fn fit(&self, value: &Value) -> bool {
        self.place.as_ref().is_none_or(|place| place.check(value).is_ok())
    }

    /// A number within the limits, whole if possible. If none is found, it is a near miss.
    pub fn number(&self, dice: &mut Dice) -> Value {
        let usual = self.usual_number(dice);
        if self.fit(&usual) {
            return usual;
        }
        let tried = (0..FURTHER_TRIES).map(|tries| self.further_number(tries, dice));
        tried.flatten().find(|number| self.fit(number)).unwrap_or(usual)
    }

    fn usual_range(&self) -> (f64, f64) {
        let (usual_least, usual_most) = USUAL_NUMBERS;
        // A bound such as the least float only says that there is none.
        match (self.least.filter(|least| *least >= i64::MIN as f64), self.most) {
            (Some(least), Some(most)) => (least, most.min(least.max(0.0) + usual_most)),
            (Some(least), None) => (least.max(usual_least), least.max(0.0) + usual_most),
            (None, Some(most)) => (1f64.min(most - 9.0), most.min(usual_most)),
            (None, None) => USUAL_NUMBERS,
        }
    }

    fn usual_number(&self, dice: &mut Dice) -> Value {
        let (least, most) = self.usual_range();
        let step = self.step.filter(|step| *step >= 1.0).unwrap_or(1.0);
        let (first, last) = ((least / step).ceil(), (most / step).floor());
        if first > last {
            return least.midpoint(most).into();
        }
        let steps = first + dice.below((last - first + 1.0) as usize) as f64;
        Value::from((steps * step) as i64)
    }

    /// A multiple of the step: by turns from the usual range, and from near each bound.
    fn further_number(&self, tries: usize, dice: &mut Dice) -> Option<Value> {
        let (least, most) = self.usual_range();
        let steps =
            self.place.iter().flat_map(|place| place.nodes()).filter_map(|it| it.multiple_of);
        let step = match dice.below(4) {
            0 => steps.product(),
            1 if self.step.is_none() => ((most - least) / 8.0).min(0.25),
            _ => self.step.unwrap_or(1.0),
        };
        // The usual range may be narrower than one step.
        let most = most.max(least + 20.0 * step).min(self.most.unwrap_or(f64::MAX));
        // Far from zero, a step of one would be lost in rounding.
        let mut away =
            |edge: f64| dice.below(tries + 1) as f64 * (edge / step / 1e12).abs().max(1.0);
        let steps = match (tries % 3, self.least, self.most) {
            (1, Some(least), _) => (least / step + away(least)).ceil(),
            (2, _, Some(most)) => (most / step - away(most)).floor(),
            _ => ((least + (most - least) * dice.unit()) / step).ceil(),
        };
        // Fifteen digits drop the noise of a product such as 3 * 0.1.
        let number: f64 = format!("{:.14e}", steps * step).parse().ok()?;
        match number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
            true => Some(((steps * step).round() as i64).into()),
            false => serde_json::Number::from_f64(number).map(Value::Number),
        }
    }

    /// `wanted` if it fits, or else a text that does. If none is found, it is a near miss.
    pub fn text(&self, mut wanted: String, dice: &mut Dice) -> String {
        let missing = self.length.least.min(LONGEST).saturating_sub(wanted.chars().count());
        wanted.push_str(&dice.characters(PADDING, missing));
        if let Some(longest) = self.length.most {
            wanted = wanted.chars().take(longest).collect::<String>().trim_end().to_owned();
        }
        if self.allow(&wanted) {
            return wanted;
        }
        let found = self.usual_match(&wanted, dice).or_else(|| self.adapted(&wanted, dice));
        let found = found.or_else(|| {
            let known = self.known_text.get_or_init(|| {
                self.further_text(4 * FURTHER_TRIES, &mut Dice::new(0, &["known text"]))
            });
            let known = known.clone()?;
            Some(self.further_text(FURTHER_TRIES, dice).unwrap_or(known))
        });
        found.unwrap_or(wanted)
    }

    fn usual_match(&self, wanted: &str, dice: &mut Dice) -> Option<String> {
        let pattern = self.patterns.first()?;
        let samples = REPEATS.map(|times| pattern.even_sample(times, dice));
        // A pattern often fixes only the start, as `^/` does.
        let prefixed = samples.first().map(|start| format!("{start}{wanted}"));
        prefixed.into_iter().chain(samples).find(|text| self.allow(text))
    }

    /// A part of `wanted`, such as a URL's host, or its start with the end that a pattern sets.
    fn adapted(&self, wanted: &str, dice: &mut Dice) -> Option<String> {
        let host = wanted.split_once("://").and_then(|(_, rest)| rest.split(['/', ':']).next());
        let end = self.patterns.first().map(|pattern| pattern.even_sample(1, dice));
        let start = wanted.split(['@', ' ']).next();
        let ended = start.zip(end).map(|(start, end)| format!("{start}{end}"));
        host.map(str::to_owned).into_iter().chain(ended).find(|text| self.allow(text))
    }

    fn further_text(&self, tries: usize, dice: &mut Dice) -> Option<String> {
        let shortest = Some(self.length.least.max(1)).filter(|least| *least <= LONGEST)?;
        let longest = self.length.most.unwrap_or(usize::MAX).min(shortest + 40);
        let attempt = |_| {
            let length = longest - dice.below((longest + 1).saturating_sub(shortest));
            let mut pieces: Vec<_> =
                self.patterns.iter().map(|pattern| pattern.varied_sample(length, dice)).collect();
            pieces
                .extend(self.format.as_ref().and_then(|name| formats::sample(name, length, dice)));
            let text = match dice.below(3) {
                // Each of several patterns may set another part of the text.
                0 if !pieces.is_empty() => {
                    let first = dice.below(pieces.len());
                    pieces.rotate_left(first);
                    let written: usize = pieces.iter().map(|piece| piece.chars().count()).sum();
                    pieces.join(&dice.characters(PADDING, length.saturating_sub(written)))
                }
                _ => dice.pick(&pieces).cloned().unwrap_or(String::new()),
            };
            let padding = dice.characters(PADDING, length.saturating_sub(text.chars().count()));
            let padded = [format!("{text}{padding}"), format!("{padding}{text}")];
            let bare = Some(text).filter(|text| !text.is_empty());
            bare.into_iter().chain(padded).find(|text| self.allow(text))
        };
        // A long text is slow to check, and has no more ways to go wrong.
        let tries = tries.min(tries * 64 / shortest);
        (0..tries).find_map(attempt).or_else(|| self.allow("").then(String::new))
    }
}
