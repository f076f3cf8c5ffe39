//! A tool call, parsed so that the value checked is the value executed.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::ErrorKind;
use crate::elided::debug_only;
use crate::limits::{MAX_ARGUMENT_DEPTH, MAX_TEXT_BYTES};

/// A call that a model proposes. Clones share the arguments. It serialises as `id`, `name` and `arguments`.
#[derive(Clone, PartialEq, Serialize)]
pub struct Call {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Arc<str>>,
    name: Arc<str>,
    arguments: Arc<Map<String, Value>>,
}

debug_only!(Call: name);

impl Call {
    /// Reads arguments as a model writes them. Empty text means no arguments. A repeated key is refused,
    /// because two parsers may keep different copies of it.
    pub fn parse(name: &str, arguments: &str) -> Result<Self, CallError> {
        if arguments.len() > MAX_TEXT_BYTES {
            return Err(CallError::new(
                ErrorKind::TooLarge,
                format!("the arguments are longer than {MAX_TEXT_BYTES} bytes"),
            ));
        }
        if arguments.trim().is_empty() {
            return Self::new(name, Value::Object(Map::new()));
        }
        let mut json = serde_json::Deserializer::from_str(arguments);
        let value = UniqueKeys.deserialize(&mut json).and_then(|value| json.end().map(|()| value));
        let unreadable = |error: serde_json::Error| {
            // Any value is accepted, so the only fault in the data is the one that we raise.
            let kind = if error.is_data() { ErrorKind::RepeatedKey } else { ErrorKind::Syntax };
            CallError::new(kind, format!("the arguments are not valid: {error}"))
        };
        Self::new(name, value.map_err(unreadable)?)
    }

    /// Takes arguments that are already parsed. They must be an object.
    pub fn new(name: &str, arguments: Value) -> Result<Self, CallError> {
        if nests_deeper(&arguments, MAX_ARGUMENT_DEPTH) {
            return Err(CallError::new(
                ErrorKind::TooLarge,
                format!("the arguments nest deeper than {MAX_ARGUMENT_DEPTH} levels"),
            ));
        }
        match arguments {
            Value::Object(arguments) => {
                Ok(Self { id: None, name: name.into(), arguments: Arc::new(arguments) })
            }
            _ => Err(CallError::new(
                ErrorKind::Invalid,
                "the arguments are not a JSON object".to_owned(),
            )),
        }
    }

    /// Gives the call the id that the model's API uses for it.
    #[must_use]
    pub fn with_id(self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Its id, if it was given one.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.arguments
    }
}

fn nests_deeper(value: &Value, levels: usize) -> bool {
    let deeper = |inner| nests_deeper(inner, levels.saturating_sub(1));
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(deeper),
        Value::Object(fields) => levels == 0 || fields.values().any(deeper),
        _ => false,
    }
}

/// Arguments that no tool should be given. Send the message back to the model as the call's result.
#[derive(Clone, PartialEq, Eq)]
pub struct CallError {
    kind: ErrorKind,
    message: String,
}

debug_only!(CallError: kind);

impl CallError {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for CallError {}

/// Reads any JSON value, but no object with a repeated key.
pub(crate) struct UniqueKeys;

impl<'de> DeserializeSeed<'de> for UniqueKeys {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(Self)? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom(format!("the key {key:?} is given twice")));
            }
            fields.insert(key, source.next_value_seed(Self)?);
        }
        Ok(Value::Object(fields))
    }
}
