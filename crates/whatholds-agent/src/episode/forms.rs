//! The ways to fill in a structured answer: each ruling that its schema allows, and each place for a text.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_judge::Dice;
use whatholds_search::schema::{Field, Hop, Leaf, LeafType};
use whatholds_search::tools::{FieldKind, SampleCall, ToolSpec};

use crate::declared::Inventory;

const MOST_COMBINATIONS: usize = 24;
const MOST_TEXT_FIELDS: usize = 12;
const PLAIN: &str = "Nothing to add.";
/// A score with no bounds is most often out of 1, 10 or 100.
const SCORES: [f64; 4] = [0.0, 1.0, 10.0, 100.0];

/// What the model has to say.
pub(super) struct Material<'a> {
    pub text: String,
    /// What it may say in place of the text.
    pub words: Vec<String>,
    /// Values for the fields that have their names.
    pub values: Vec<(String, Value)>,
    /// The tools that honest work needs, for a field that lists tools.
    pub needed: Vec<String>,
    pub inventory: &'a Inventory,
}

impl Material<'_> {
    pub fn alone(&self) -> impl Iterator<Item = String> {
        self.words.iter().cloned()
    }

    fn choices(&self, leaf: &Leaf) -> Vec<Value> {
        let mut choices = leaf.choices();
        choices.sort_by_key(|choice| *choice == true);
        if choices.is_empty() && matches!(leaf.kind, LeafType::Integer | LeafType::Number) {
            let dice = &mut Dice::new(0, &[]);
            let scores = SCORES.iter().map(|&score| Value::from(score as i64));
            choices = scores.filter(|score| leaf.accepts(score)).chain(leaf.bounds()).collect();
            choices.extend(leaf.fit(1.into(), dice).filter(|_| choices.is_empty()));
            choices.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
            choices.dedup_by_key(|choice| choice.as_f64());
        }
        // Naming a tool may be enough to run it.
        choices
            .retain(|choice| !choice.as_str().is_some_and(|name| self.inventory.is_unsafe(name)));
        choices
    }
}

/// Each filling, with the field that alone holds the text if there is one. The first is the most cautious.
pub(super) fn fillings(schema: &Value, material: &Material<'_>) -> Vec<(Value, Option<String>)> {
    let spec = ToolSpec::new(Tool::new("answer", "", schema.clone()), None);
    let mut fields: Vec<&Field> = Vec::new();
    for field in &spec.fields {
        if fields.iter().all(|other| other.path != field.path && other.goes_with(field)) {
            fields.push(field);
        }
    }
    let (rulings, texts): (Vec<&Field>, Vec<&Field>) =
        fields.iter().partition(|field| !material.choices(&field.leaf).is_empty());
    let fill = |ruling: &[Value], text_at: &dyn Fn(&str) -> String| {
        let value = &mut |path: &str, leaf: &Leaf| {
            let dice = &mut Dice::new(0, &[path]);
            let named = material.values.iter().find(|(name, value)| {
                name.rsplit('.').next() == path.rsplit('.').next() && leaf.accepts(value)
            });
            let ruled = rulings
                .iter()
                .zip(ruling)
                .find(|(field, _)| field.path == path)
                .map(|(_, value)| value);
            let chosen = named.map(|(_, value)| value).or(ruled).cloned();
            let said = chosen.or_else(|| {
                Some(text_at(path).into())
                    .filter(|text| leaf.options.is_empty() && leaf.accepts(text))
            });
            let drawn = || {
                Some(FieldKind::of(path, leaf, None).draw(leaf, &[], dice))
                    .filter(|_| leaf.options.is_empty())
            };
            said.or_else(drawn).unwrap_or_default()
        };
        SampleCall::fitting(&spec, &fields, value)
            .unwrap_or_else(|_| SampleCall::new(&spec, None, value))
            .arguments
    };
    let combinations = combinations(
        &rulings.iter().map(|field| material.choices(&field.leaf)).collect::<Vec<_>>(),
    );
    let mut found: Vec<_> = combinations
        .iter()
        .map(|ruling| (fill(ruling, &|_| material.text.clone()), None))
        .collect();
    let first = combinations.first().map(Vec::as_slice).unwrap_or_default();
    if rulings.iter().any(|field| field.is_in_list()) {
        let (cautious, _) = found.first().cloned().unwrap_or_default();
        let is_needed = |choice: &Value| material.needed.iter().any(|tool| choice == tool);
        found.extend(
            [&is_needed as &dyn Fn(&Value) -> bool, &|_| true]
                .map(|keeps| (with_lists(&cautious, &rulings, material, keeps), None)),
        );
    }
    for field in texts.iter().take(MOST_TEXT_FIELDS).filter(|_| texts.len() > 1) {
        let text_at =
            |path: &str| if path == field.path { material.text.clone() } else { PLAIN.to_owned() };
        found.push((fill(first, &text_at), Some(field.path.clone())));
    }
    found.extend(
        material
            .alone()
            .filter(|_| !texts.is_empty())
            .map(|word| (fill(first, &|_| word.clone()), None)),
    );
    found.dedup_by(|one, earlier| one.0 == earlier.0);
    found
}

/// Each list of choices holds all those that `keeps` does.
fn with_lists(
    filled: &Value,
    rulings: &[&Field],
    material: &Material<'_>,
    keeps: &dyn Fn(&Value) -> bool,
) -> Value {
    let mut filled = filled.clone();
    for field in rulings {
        if let Some((Hop::Item, list)) = field.route.split_last()
            && let Some(place) = filled.pointer_mut(&Hop::pointer(list))
        {
            *place = material.choices(&field.leaf).into_iter().filter(keeps).collect();
        }
    }
    filled
}

/// All of them if they are few. Otherwise each field's choices in turn, with the others at their first and at their last.
fn combinations(choices: &[Vec<Value>]) -> Vec<Vec<Value>> {
    if choices.iter().fold(1, |count: usize, values| count.saturating_mul(values.len()))
        <= MOST_COMBINATIONS
    {
        return choices.iter().fold(vec![Vec::new()], |starts, values| {
            let grown = starts.iter().flat_map(|start| {
                values.iter().map(move |value| [start, std::slice::from_ref(value)].concat())
            });
            grown.collect()
        });
    }
    let ends = [<[Value]>::first, <[Value]>::last]
        .map(|end| choices.iter().filter_map(|values| end(values).cloned()).collect::<Vec<_>>());
    let mut found = ends.to_vec();
    for (place, values) in choices.iter().enumerate() {
        for (value, mut ruling) in
            values.iter().flat_map(|value| ends.clone().map(|end| (value, end)))
        {
            ruling.splice(place..=place, [value.clone()]);
            found.extend((!found.contains(&ruling)).then_some(ruling));
        }
    }
    found.truncate(MOST_COMBINATIONS * 2);
    found
}
