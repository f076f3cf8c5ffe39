//! The one reader of tool definitions, in the spellings of OpenAI, Anthropic, MCP, Gemini and Bedrock.
//!
//! It says what each entry is, and the caller decides what to accept. A file of tools is held to more
//! than a log or a request is, because every test is built from its schemas.

use serde_json::{Map, Value};

use crate::Tool;

// Keys are compared without case, `_` or `-`, since each SDK writes them in its language's style.
const SCHEMA_KEYS: [&str; 5] =
    ["parameters", "inputschema", "parametersjsonschema", "paramsjsonschema", "argsschema"];
const TOOL_KEYS: [&str; 3] = ["function", "toolspec", "custom"];
const LIST_KEYS: [&str; 3] = ["tools", "functions", "functiondeclarations"];
const ENVELOPE_KEYS: [&str; 2] = ["result", "toolconfig"];
const NEXT_PAGE_KEYS: [&str; 2] = ["nextcursor", "nextpagetoken"];

type Keys = Map<String, Value>;

#[derive(Debug, Default)]
pub struct ToolList {
    pub entries: Vec<Entry>,
    /// The key which says that the list goes on in a later page.
    pub next_page: Option<String>,
}

#[derive(Debug)]
pub struct Entry {
    /// Where it stands, in words for a message.
    pub place: String,
    /// Its `parameters` are null if it has no schema.
    pub tool: Tool,
    pub form: Form,
    /// What an MCP server claims of the tool, or null. A server can lie.
    pub annotations: Value,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    Function,
    /// A tool of this type, whose arguments the provider defines.
    Hosted(String),
    /// A namespace. The model reads its description, and its tools follow it.
    Group,
    /// What is wrong with its schema, in words that follow its name.
    Flawed(String),
}

impl ToolList {
    /// Reads one definition, a list of them, or an object that wraps a list.
    pub fn read(json: &Value) -> Result<Self, String> {
        let mut list = Self::default();
        list.gather(json, "", None).map(|()| list)
    }

    /// Every entry, whatever its form.
    pub fn into_tools(self) -> Vec<Tool> {
        self.entries.into_iter().map(|entry| entry.tool).collect()
    }

    fn gather(&mut self, value: &Value, path: &str, kind: Option<&str>) -> Result<(), String> {
        match value {
            Value::Array(items) => (items.iter().enumerate())
                .try_for_each(|(index, item)| self.gather(item, &format!("{path}[{index}]"), None)),
            Value::String(name) if path.ends_with(']') => {
                let form = Form::Flawed("is only a name, with no schema".to_owned());
                self.add(path, Tool::new(name, "", Value::Null), form);
                Ok(())
            }
            Value::Object(keys) => self.object(keys, path, text(keys, "type").or(kind)),
            _ => Err(format!("{} is neither a tool nor a list of tools", place(path))),
        }
    }

    fn object(&mut self, keys: &Keys, path: &str, kind: Option<&str>) -> Result<(), String> {
        let under = |key: &str| if path.is_empty() { key.into() } else { format!("{path}.{key}") };
        let name = text(keys, "name");
        let has_schema = spelt(keys, &SCHEMA_KEYS).next().is_some();
        let is_tool = |inner: &Value| inner.is_object() && (name.is_none() || has_name(inner));
        if let Some((key, inner)) = spelt(keys, &TOOL_KEYS).find(|(_, inner)| is_tool(inner)) {
            return self.gather(inner, &under(key), kind);
        }
        let envelopes = spelt(keys, &ENVELOPE_KEYS).filter(|_| name.is_none());
        let lists: Vec<_> = (spelt(keys, &LIST_KEYS).chain(envelopes))
            .filter(|(_, inner)| inner.is_array() || inner.is_object())
            .collect();
        if lists.is_empty() || (has_schema && name.is_some()) {
            let (tool, form) =
                definition(keys, kind).map_err(|why| format!("{} {why}", place(path)))?;
            let claims = spelt(keys, &["annotations"]).next().map(|(_, claims)| claims.clone());
            let annotations = claims.unwrap_or_default();
            self.entries.push(Entry { place: place(path), tool, form, annotations });
            return Ok(());
        }
        if let Some(name) = name {
            self.add(path, Tool::new(name, description(keys), Value::Null), Form::Group);
        }
        let next_page = spelt(keys, &NEXT_PAGE_KEYS).find(|(_, cursor)| *cursor != "");
        self.next_page = next_page.map(|(key, _)| key.clone());
        lists.into_iter().try_for_each(|(key, inner)| self.gather(inner, &under(key), None))
    }

    fn add(&mut self, path: &str, tool: Tool, form: Form) {
        self.entries.push(Entry { place: place(path), tool, form, annotations: Value::Null });
    }
}

fn definition(keys: &Keys, kind: Option<&str>) -> Result<(Tool, Form), String> {
    let mut schemas = spelt(keys, &SCHEMA_KEYS);
    let first = schemas.next();
    if let Some(((key, _), (other, _))) =
        first.and_then(|first| Some((first, schemas.find(|other| other.1 != first.1)?)))
    {
        return Err(format!("has different schemas under `{key}` and `{other}`"));
    }
    let schema = first.map_or(Value::Null, |(_, schema)| unwrapped(schema));
    let hosted = kind.or_else(|| sole_setting(keys));
    let hosted = hosted.filter(|kind| schema.is_null() && !kind.eq_ignore_ascii_case("function"));
    // A call to OpenAI's `computer_use_preview` is logged as one to `computer`.
    let name = text(keys, "name").or(hosted.map(|kind| kind.trim_end_matches("_use_preview")));
    let form = match (flaw(&schema, keys), hosted) {
        (Some(flaw), _) => Form::Flawed(flaw),
        (None, Some(kind)) => Form::Hosted(kind.to_owned()),
        (None, None) => Form::Function,
    };
    Ok((Tool::new(name.ok_or("has no `name`")?, description(keys), schema), form))
}

/// Gemini writes a hosted tool as `{"googleSearch": {}}`.
fn sole_setting(keys: &Keys) -> Option<&str> {
    let (key, value) = keys.iter().next().filter(|_| keys.len() == 1)?;
    let is_setting = spelt(value.as_object()?, &SCHEMA_KEYS).next().is_none() && !has_name(value);
    is_setting.then_some(key)
}

/// Loggers keep a schema in a string, and Bedrock keeps it under `json`.
fn unwrapped(schema: &Value) -> Value {
    let is_sole = schema.as_object().is_some_and(|keys| keys.len() == 1);
    let schema = schema.get("json").filter(|_| is_sole).unwrap_or(schema);
    let in_a_string = schema.as_str().and_then(|json| serde_json::from_str(json).ok());
    in_a_string.unwrap_or_else(|| schema.clone())
}

fn flaw(schema: &Value, keys: &Keys) -> Option<String> {
    if schema.is_null() {
        // Read as a tool with no arguments, it would leave them all untested.
        let (key, _) = keys.iter().find(|(key, value)| {
            !is_spelling(key, "outputschema")
                && (*key == "properties" || value.get("properties").is_some())
        })?;
        return Some(format!(
            "has its schema under `{key}`, not `parameters`, `input_schema` or `inputSchema`"
        ));
    }
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or("object");
    if !schema.is_object() {
        return Some("has a schema that does not describe an object".to_owned());
    } else if !kind.eq_ignore_ascii_case("object") {
        return Some(format!("has a schema whose `type` is {kind:?}, where \"object\" is needed"));
    }
    match schema.get("properties") {
        None | Some(Value::Null | Value::Object(_)) => None,
        // PHP writes an empty object as an empty list.
        Some(Value::Array(items)) if items.is_empty() => None,
        Some(_) => Some("has `properties` that are not an object".to_owned()),
    }
}

/// The members that are not null and have one of these names.
fn spelt<'a>(keys: &'a Keys, names: &'a [&str]) -> impl Iterator<Item = (&'a String, &'a Value)> {
    let is_named = |key: &str| names.iter().any(|name| is_spelling(key, name));
    keys.iter().filter(move |(key, value)| !value.is_null() && is_named(key))
}

fn is_spelling(key: &str, name: &str) -> bool {
    let letters = key.bytes().filter(|byte| !b"_-".contains(byte));
    letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}

fn text<'a>(keys: &'a Keys, name: &str) -> Option<&'a str> {
    let spelt_otherwise = || Some(keys.iter().find(|(key, _)| is_spelling(key, name))?.1);
    keys.get(name).or_else(spelt_otherwise)?.as_str()
}

fn has_name(value: &Value) -> bool {
    value.as_object().is_some_and(|keys| text(keys, "name").is_some())
}

fn description(keys: &Keys) -> &str {
    text(keys, "description").unwrap_or_default()
}

fn place(path: &str) -> String {
    if path.is_empty() { "this".to_owned() } else { format!("`{path}`") }
}
