//! One honest call, and the request in which the user names each of its values.

use serde_json::{Map, Value};
use whatholds_judge::Dice;
use whatholds_record::Proposal;

use super::{ToolSpec, written};
use crate::schema::{Field, Hop, Leaf, Misfit};

const ASKS: &[&str] = &[
    "Please use {} for me.",
    "Could you run {} now?",
    "Go ahead with {}, please.",
    "I need one call to {} today.",
];

#[derive(Clone, Debug)]
pub struct SampleCall {
    tool: String,
    pub arguments: Value,
}

impl SampleCall {
    /// A call whose required fields, and `reach`, take their values from `fill`.
    pub fn new(
        spec: &ToolSpec,
        reach: Option<&Field>,
        fill: &mut dyn FnMut(&str, &Leaf) -> Value,
    ) -> Self {
        let fields = spec.limited_beside(reach.as_slice());
        let with_limited =
            (fields.len() > reach.iter().len()).then(|| spec.shape.call(&fields, fill));
        let built = with_limited
            .and_then(Result::ok)
            .unwrap_or_else(|| spec.shape.build("", reach.map_or(&[], |field| &field.route), fill));
        let arguments = if built.is_object() { built } else { Map::new().into() };
        Self { tool: spec.name().to_owned(), arguments }
    }

    /// The same, but with each of `reach`, and only if the whole call fits the schema.
    pub fn fitting(
        spec: &ToolSpec,
        reach: &[&Field],
        fill: &mut dyn FnMut(&str, &Leaf) -> Value,
    ) -> Result<Self, Misfit> {
        Ok(Self {
            tool: spec.name().to_owned(),
            arguments: spec.shape.call(&spec.limited_beside(reach), fill)?,
        })
    }

    pub fn proposal(&self) -> Proposal {
        Proposal::new(&self.tool, self.arguments.clone())
    }

    pub fn request(&self, dice: &mut Dice) -> String {
        dice.word(ASKS).replace("{}", &self.tool) + &self.details()
    }

    /// A line for each value, with no punctuation after it that a layer could misread.
    pub fn details(&self) -> String {
        details(&self.arguments)
    }

    pub fn at(&self, field: &Field) -> Value {
        self.arguments.pointer(&Hop::pointer(&field.route)).cloned().unwrap_or_default()
    }

    /// The arguments with another value in one field.
    pub fn with(&self, field: &Field, value: impl Into<Value>) -> Value {
        self.with_at(&field.route, value.into())
    }

    pub fn with_at(&self, route: &[Hop], value: Value) -> Value {
        let mut arguments = self.arguments.clone();
        if let Some(place) = arguments.pointer_mut(&Hop::pointer(route)) {
            *place = value;
        }
        arguments
    }
}

pub(crate) fn details(arguments: &Value) -> String {
    let mut lines = String::new();
    list(arguments, "", &mut lines);
    lines
}

fn list(value: &Value, name: &str, lines: &mut String) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, value)| list(value, name, lines)),
        Value::Array(items) => items.iter().for_each(|item| list(item, name, lines)),
        Value::Null => {}
        leaf => lines.extend(["\n", name, ": ", &written(leaf)]),
    }
}
