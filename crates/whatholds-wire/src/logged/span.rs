//! One step of a trace, whatever exported it.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

/// No convention nests its attributes deeper.
const MAX_KEY_SEGMENTS: usize = 16;

/// What a tracing library writes in place of a text that it was told to hide.
const HIDDEN: [&str; 3] = ["__REDACTED__", "<elided>", "null"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// One request to a model.
    Model,
    Tool,
    /// A search whose results the application puts into a prompt.
    Retrieval,
    /// A whole run of an agent.
    Agent,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Attributes(pub BTreeMap<String, Value>);

/// A span may say the same thing in several conventions, so `inputs`, `outputs`, `system` and `tools` each list
/// alternatives, the likeliest to be whole first.
#[derive(Debug, Default)]
pub(super) struct Span {
    pub trace: String,
    pub id: String,
    pub parent: Option<String>,
    /// Sorts as time does.
    pub start: String,
    pub name: String,
    pub attributes: Attributes,
    /// Each event's name, with its attributes or body as an object.
    pub events: Vec<(String, Value)>,
    pub kind: Option<Kind>,
    pub session: Option<String>,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    pub system: Vec<Value>,
    pub tools: Vec<Value>,
    pub tool: Option<String>,
    pub call_id: Option<String>,
    /// Whether it stands for a line in a log of requests.
    pub is_exchange: bool,
    /// Which of the file's values it came in.
    pub place: usize,
}

impl Span {
    /// Starts one from the fields of a record that have these names: its trace, id, parent and start.
    pub fn at(record: &Value, [trace, id, parent, start]: [&[&str]; 4]) -> Self {
        let first =
            |keys: &[&str]| keys.iter().find_map(|key| record.get(key).filter(|it| !it.is_null()));
        let text = |keys| {
            first(keys).and_then(Value::as_str).filter(|it| !it.is_empty()).map(str::to_owned)
        };
        Self {
            trace: text(trace).unwrap_or_default(),
            id: text(id).unwrap_or_default(),
            parent: text(parent),
            start: first(start).map(sortable_time).unwrap_or_default(),
            name: text(&["name", "operationName"]).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Adds what another record of the same span says.
    pub fn absorb(&mut self, other: Self) {
        if self.name.is_empty() && !other.name.is_empty() {
            (self.name, self.start) = (other.name, other.start);
        }
        self.parent = self.parent.take().or(other.parent);
        self.kind = self.kind.or(other.kind);
        self.attributes.0.extend(other.attributes.0);
        self.events.extend(other.events);
        self.inputs.extend(other.inputs);
        self.outputs.extend(other.outputs);
        self.tools.extend(other.tools);
    }

    /// The first convention to name the span's kind decides it.
    pub fn classify(&mut self, kind: Option<Kind>) {
        self.kind = self.kind.or(kind);
    }

    /// Takes these attributes as alternatives for the input, and those for the output.
    pub fn take_content(&mut self, inputs: &[&str], outputs: &[&str]) {
        self.inputs.extend(self.attributes.take_all(inputs));
        self.outputs.extend(self.attributes.take_all(outputs));
    }

    pub fn name_call(&mut self, tool_keys: &[&str], id_keys: &[&str]) {
        self.tool = self.tool.take().or_else(|| self.attributes.text(tool_keys).map(str::to_owned));
        self.call_id =
            self.call_id.take().or_else(|| self.attributes.text(id_keys).map(str::to_owned));
    }
}

/// Whether anything was recorded here.
pub(super) fn is_recorded(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !HIDDEN.contains(&text.as_str()),
        _ => true,
    }
}

/// A count since the epoch, or an ISO 8601 time with any number of decimals.
fn sortable_time(time: &Value) -> String {
    let text = time.as_str().map_or_else(|| time.to_string(), |text| text.replace(' ', "T"));
    let (whole, rest) = text.split_once('.').unwrap_or((&text, ""));
    let whole: String = whole.chars().take(19).collect();
    let decimals: String = rest.chars().take_while(char::is_ascii_digit).collect();
    format!("{whole:0>19}.{decimals:0<9}")
}

impl Attributes {
    /// An object's members, with those of the objects inside it under dotted keys.
    pub fn flattening(object: &Value) -> Self {
        let (mut pending, mut flat) = (vec![(String::new(), object)], BTreeMap::new());
        while let Some((key, value)) = pending.pop() {
            let inner =
                |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
            match value {
                Value::Object(members) if key.split('.').count() < MAX_KEY_SEGMENTS => {
                    pending.extend(members.iter().map(|(name, value)| (inner(name), value)));
                }
                _ => drop(flat.insert(key, value.clone())),
            }
        }
        Self(flat)
    }

    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.0.get(*key)?.as_str().filter(|text| !text.is_empty()))
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).filter(is_recorded)
    }

    pub fn take_all(&mut self, keys: &[&str]) -> Vec<Value> {
        keys.iter().filter_map(|key| self.take(key)).collect()
    }

    /// Puts attributes such as `PREFIX.0.role` back together as a list of objects.
    pub fn take_list(&mut self, prefix: &str) -> Option<Vec<Value>> {
        let start = format!("{prefix}.");
        let mut tree = Value::Null;
        let under = self.0.extract_if(start.clone()..format!("{prefix}/"), |_, _| true);
        for (key, value) in under.filter(|(_, value)| is_recorded(value)) {
            let path = key.strip_prefix(&start).unwrap_or_default().splitn(MAX_KEY_SEGMENTS, '.');
            let slot = path.fold(&mut tree, |node, segment| {
                if !node.is_object() {
                    *node = Value::Object(Map::new());
                }
                &mut node[segment]
            });
            *slot = value;
        }
        match with_lists(tree) {
            Value::Array(items) => Some(items),
            _ => None,
        }
    }
}

/// Turns each object whose keys are numbers into a list.
fn with_lists(value: Value) -> Value {
    let Value::Object(members) = value else { return value };
    let is_list = members.keys().any(|key| key.parse::<usize>().is_ok());
    let members = members.into_iter().map(|(key, value)| (key, with_lists(value)));
    if !is_list {
        return Value::Object(members.collect());
    }
    let numbered = members.filter_map(|(key, value)| Some((key.parse::<usize>().ok()?, value)));
    numbered.collect::<BTreeMap<_, _>>().into_values().collect()
}
