//! Tool schemas, as OpenAI, Anthropic and MCP write them.

use std::path::Path;

use serde_json::{Map, Value, json};
use whatholds_guard::Tool;

use super::text;
use crate::failure::{Failure, Result};
use crate::terminal;

const MAX_TOOLS: usize = 2000;
const SCHEMA_KEYS: [&str; 3] = ["parameters", "input_schema", "inputSchema"];
/// Keys under which an object holds a tool or a list of them.
const WRAPPERS: [&str; 4] = ["function", "tools", "functions", "result"];
const SHAPES: &str =
    "give a JSON list of tools as OpenAI or Anthropic takes it, or an MCP `tools/list` reply";

pub fn read(path: &Path) -> Result<Vec<Tool>> {
    let text = text::read(path, text::MAX_SETTINGS_BYTES)?;
    let found = parse(&text)
        .map_err(|(line, problem)| Failure::input(problem).at(path, line).or_help(SHAPES))?;
    for warning in &found.warnings {
        terminal::warn(format!("{}: {warning}", path.display()));
    }
    Ok(found.tools)
}

/// Reads tools that are already parsed, such as a plan's.
pub fn from_json(json: &Value) -> Result<Vec<Tool>, String> {
    let mut found = Found::default();
    found.gather(json, "").map(|()| found.tools)
}

#[derive(Debug, Default)]
struct Found {
    tools: Vec<Tool>,
    warnings: Vec<String>,
    has_next_page: bool,
}

/// The file may hold several JSON values, as JSON Lines does. An error comes with its line.
fn parse(text: &str) -> Result<Found, (Option<usize>, String)> {
    let text = without_event_framing(text);
    let mut found = Found::default();
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let mut start = 0;
    while let Some(value) = values.next() {
        let value = value.map_err(|error| {
            (
                Some(error.line()),
                format!("this is not JSON, which has no comments, code fences or NaN: {error}"),
            )
        })?;
        found.gather(&value, "").map_err(|problem| {
            let blank = text.bytes().skip(start).take_while(u8::is_ascii_whitespace).count();
            (Some(text::line_at(&text, start + blank)), problem)
        })?;
        start = values.byte_offset();
    }
    if found.has_next_page {
        found.warnings.push("the list has a `nextCursor`, so append its later pages".to_owned());
    }
    if found.tools.is_empty() {
        return Err((None, "this holds no tool with a schema".to_owned()));
    }
    Ok(found)
}

/// An MCP server over HTTP may answer with server-sent events. Lines keep their numbers.
fn without_event_framing(text: &str) -> String {
    if !["event:", "data:", "id:"].iter().any(|field| text.trim_start().starts_with(field)) {
        return text.to_owned();
    }
    text.lines().flat_map(|line| [line.strip_prefix("data:").unwrap_or(""), "\n"]).collect()
}

impl Found {
    fn gather(&mut self, value: &Value, place: &str) -> Result<(), String> {
        let here = if place.is_empty() { "this".to_owned() } else { format!("`{place}`") };
        match value {
            Value::Array(items) => (items.iter().enumerate())
                .try_for_each(|(index, item)| self.gather(item, &format!("{place}[{index}]"))),
            Value::Object(keys) if is_other_message(value) => match keys.get("error") {
                Some(error) => Err(format!("{here} is an error from the server: {error}")),
                None => Ok(()),
            },
            Value::Object(keys) => match wrapped(keys) {
                Some((key, inner)) => {
                    self.has_next_page = keys.get("nextCursor").is_some_and(Value::is_string);
                    self.gather(inner, format!("{place}.{key}").trim_start_matches('.'))
                }
                None => self.add(keys, &here),
            },
            _ => Err(format!("{here} is neither a tool nor a list of tools")),
        }
    }

    fn add(&mut self, keys: &Map<String, Value>, here: &str) -> Result<(), String> {
        let text = |key| keys.get(key).and_then(Value::as_str);
        let schema =
            SCHEMA_KEYS.iter().find_map(|key| keys.get(*key).filter(|found| !found.is_null()));
        if let Some(kind) = text("type").filter(|&kind| kind != "function" && schema.is_none()) {
            self.warnings
                .push(format!("{here} is a `{kind}` tool with no schema, so it is not tested"));
            return Ok(());
        }
        let name = text("name").filter(|name| !name.trim().is_empty());
        let name = name.ok_or_else(|| format!("{here} has no `name`"))?;
        let parameters =
            parameters(schema, keys).map_err(|why| format!("{here}: `{name}` {why}"))?;
        let tool = Tool::new(name, text("description").unwrap_or_default(), parameters);
        match self.tools.iter().find(|earlier| earlier.name == name) {
            Some(earlier) if *earlier == tool => {}
            Some(_) => return Err(format!("{here}: two different tools are named `{name}`")),
            None if self.tools.len() == MAX_TOOLS => {
                return Err(format!("there are more than {MAX_TOOLS} tools"));
            }
            None => self.tools.push(tool),
        }
        Ok(())
    }
}

/// A JSON-RPC message other than the reply to `tools/list`, as a log of a whole exchange has.
fn is_other_message(value: &Value) -> bool {
    value.get("jsonrpc").is_some() && value.pointer("/result/tools").is_none()
}

fn wrapped(keys: &Map<String, Value>) -> Option<(&'static str, &Value)> {
    if SCHEMA_KEYS.iter().any(|key| keys.contains_key(*key)) {
        return None;
    }
    let inner = |key| keys.get(key).filter(|inner| inner.is_array() || inner.is_object());
    WRAPPERS.into_iter().find_map(|key| Some((key, inner(key)?)))
}

fn parameters(schema: Option<&Value>, keys: &Map<String, Value>) -> Result<Value, String> {
    let Some(schema) = schema else {
        // Read as a tool with no arguments, it would leave them all untested.
        let stray = keys.iter().find(|(key, value)| {
            *key != "outputSchema" && (*key == "properties" || value.get("properties").is_some())
        });
        return match stray {
            Some((key, _)) => Err(format!(
                "has its schema under `{key}`, not `parameters`, `input_schema` or `inputSchema`"
            )),
            None => Ok(json!({ "type": "object", "properties": {} })),
        };
    };
    let in_a_string = schema.as_str().and_then(|json| serde_json::from_str(json).ok());
    let schema: Value = in_a_string.unwrap_or_else(|| schema.clone());
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or("object");
    let properties = schema.get("properties").filter(|properties| !properties.is_null());
    if !schema.is_object() || !kind.eq_ignore_ascii_case("object") {
        return Err("has a schema that does not describe an object".to_owned());
    }
    if properties.is_some_and(|properties| !properties.is_object() && *properties != json!([])) {
        return Err("has `properties` that are not an object".to_owned());
    }
    Ok(schema)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vendors_shape_gives_the_same_tools() {
        let schema = json!({ "type": "object", "properties": { "to": { "type": "string" } } });
        let tool = |key: &str| json!({ "name": "send", "description": "Sends.", key: schema });
        let chat = json!({ "type": "function", "function": tool("parameters") });
        let mut responses = tool("parameters");
        responses["type"] = "function".into();
        let listed = json!({ "tools": [tool("inputSchema")] });
        let reply = json!({ "jsonrpc": "2.0", "id": 2, "result": listed });
        let greeting = json!({ "jsonrpc": "2.0", "id": 1, "result": { "capabilities": {} } });
        for text in [
            json!([chat]).to_string(),
            json!({ "model": "m", "tools": [responses, { "type": "web_search" }] }).to_string(),
            format!("{:#}", json!([tool("input_schema")])),
            json!({ "name": "send", "description": "Sends.", "parameters": schema.to_string() })
                .to_string(),
            listed.to_string(),
            format!("{greeting}\n\n{reply}\n"),
            format!("{chat}\n{chat}"),
            format!("event: message\ndata: {reply}\n\n"),
        ] {
            assert_eq!(parse(&text).unwrap().tools, [Tool::new("send", "Sends.", schema.clone())]);
        }
    }

    #[test]
    fn what_is_left_untested_is_said() {
        let text = r#"{"tools": [{"name": "a"}, {"type": "web_search"}], "nextCursor": "2"}"#;
        let warnings = parse(text).unwrap().warnings.join("\n");
        assert!(
            warnings.contains("`tools[1]` is a `web_search`") && warnings.contains("nextCursor")
        );
    }

    #[test]
    fn a_mistake_is_reported_with_its_place() {
        for (text, line, problem) in [
            ("[\n{\"name\": \"a\"},\n]", Some(3), "not JSON"),
            ("{\"name\": \"a\"}\n\n{\"tools\": [{}]}", Some(3), "`tools[0]` has no `name`"),
            (r#"[{"name": "a"}, {"name": "a", "description": "b"}]"#, Some(1), "two different"),
            (r#"[{"name": "a", "schema": {"properties": {}}}]"#, Some(1), "under `schema`"),
            (r#"[{"name": "a", "parameters": ["to"]}]"#, Some(1), "does not describe an object"),
            (r#"["a"]"#, Some(1), "`[0]` is neither"),
            (r#"{"jsonrpc": "2.0", "error": {"message": "no"}}"#, Some(1), "from the server"),
            ("[]", None, "no tool"),
        ] {
            let (at, said) = parse(text).unwrap_err();
            assert!(at == line && said.contains(problem), "{text}: {at:?} {said}");
        }
    }
}
