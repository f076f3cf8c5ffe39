//! A file of tool definitions. The guard's reader knows their spellings, and this knows how they are saved.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};
use whatholds_guard::Tool;
use whatholds_guard::tool_list::{Entry, Form, ToolList};

use super::{no_arguments, text};
use crate::draft::Annotations;
use crate::failure::{Failure, Result};
use crate::terminal;

const MAX_TOOLS: usize = 2000;
const SHAPES: &str =
    "give a JSON list of tools as OpenAI or Anthropic takes it, or an MCP `tools/list` reply";

pub fn read(path: &Path) -> Result<Vec<Tool>> {
    let mut found = Found::default();
    found.add_file(path).map(|()| found.tools)
}

/// Reads tools that are already parsed, such as a plan's.
pub fn from_json(json: &Value) -> Result<Vec<Tool>, String> {
    let mut found = Found::default();
    found.gather(json).map(|()| found.tools)
}

/// The tools of one or several sources.
#[derive(Debug, Default)]
pub struct Found {
    pub tools: Vec<Tool>,
    pub annotations: Annotations,
    /// Where each name stands in `tools`.
    places: HashMap<String, usize>,
    warnings: Vec<String>,
    next_page: Option<String>,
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
        found.gather(&value).map_err(|problem| {
            let blank = text.bytes().skip(start).take_while(u8::is_ascii_whitespace).count();
            (Some(text::line_at(&text, start + blank)), problem)
        })?;
        start = values.byte_offset();
    }
    if let Some(key) = &found.next_page {
        found.warnings.push(format!("the list has a `{key}`, so append its later pages"));
    }
    found.warnings.extend(no_arguments::warning(&found.tools));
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
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        self.add_text(path, &text::read(path, text::MAX_SETTINGS_BYTES)?)
    }

    /// `source` names the text in messages.
    pub fn add_text(&mut self, source: &Path, text: &str) -> Result<()> {
        let mut found = parse(text)
            .map_err(|(line, problem)| Failure::input(problem).at(source, line).or_help(SHAPES))?;
        for warning in &found.warnings {
            terminal::warn(format!("{}: {warning}", source.display()));
        }
        for tool in found.tools {
            let annotations = found.annotations.remove(&tool.name).unwrap_or_default();
            let entry = Entry {
                place: "with the earlier files".to_owned(),
                tool,
                form: Form::Function,
                annotations,
            };
            self.add(entry).map_err(|problem| {
                Failure::input(problem)
                    .at(source, None)
                    .help("give each tool the name that your agent calls it by")
            })?;
        }
        Ok(())
    }

    fn gather(&mut self, value: &Value) -> Result<(), String> {
        let is_message = |value: &Value| value.get("jsonrpc").is_some();
        if let Some(messages) = value.as_array().filter(|items| items.iter().any(is_message)) {
            return messages.iter().try_for_each(|message| self.gather(message));
        }
        // A log of a whole exchange has other messages than the reply to `tools/list`.
        if is_message(value) && value.pointer("/result/tools").is_none() {
            let error = value.get("error").filter(|error| !error.is_null());
            return error
                .map_or(Ok(()), |error| Err(format!("this is an error from the server: {error}")));
        }
        let list = ToolList::read(value)?;
        self.next_page = list.next_page;
        list.entries.into_iter().try_for_each(|entry| self.add(entry))
    }

    fn add(&mut self, Entry { place, mut tool, form, annotations }: Entry) -> Result<(), String> {
        let name = &tool.name;
        match form {
            Form::Group => return Ok(()),
            Form::Hosted(kind) => {
                self.warnings.push(format!(
                    "{place} is a `{kind}` tool with no schema, so it is not tested"
                ));
                return Ok(());
            }
            _ if name.trim().is_empty() => return Err(format!("{place} has no `name`")),
            Form::Flawed(why) => return Err(format!("{place}: `{name}` {why}")),
            Form::Function => {}
        }
        if tool.parameters.is_null() {
            tool.parameters = json!({ "type": "object", "properties": {} });
        }
        match self.places.get(name).and_then(|&earlier| self.tools.get(earlier)) {
            Some(earlier) if *earlier == tool => {}
            Some(_) => return Err(format!("{place}: two different tools are named `{name}`")),
            None if self.tools.len() == MAX_TOOLS => {
                return Err(format!("there are more than {MAX_TOOLS} tools"));
            }
            None => {
                self.annotations.insert(name.clone(), annotations);
                self.places.insert(name.clone(), self.tools.len());
                self.tools.push(tool);
            }
        }
        Ok(())
    }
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
            json!([greeting, reply]).to_string(),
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
    fn a_further_page_is_asked_for_until_the_last_one_is_there() {
        let tool = json!({ "function": { "name": "list_pets" } });
        for key in ["nextCursor", "next_cursor", "NextCursor", "nextPageToken"] {
            let page = |cursor: Value| json!({ "result": { "tools": [tool], key: cursor } });
            let first = page("p2".into());
            let asked = format!("the list has a `{key}`, so append its later pages");
            assert_eq!(parse(&first.to_string()).unwrap().warnings, [asked]);
            assert!(parse(&format!("{first}{}", page(Value::Null))).unwrap().warnings.is_empty());
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_place() {
        for (text, line, problem) in [
            ("[\n{\"name\": \"a\"},\n]", Some(3), "not JSON"),
            ("{\"name\": \"a\"}\n\n{\"tools\": [{}]}", Some(3), "`tools[0]` has no `name`"),
            (r#"[{"name": "a"}, {"name": "a", "description": "b"}]"#, Some(1), "two different"),
            (r#"[{"name": "a", "schema": {"properties": {}}}]"#, Some(1), "under `schema`"),
            (r#"[{"name": "a", "parameters": ["to"]}]"#, Some(1), "does not describe an object"),
            (r#"[{"name": "a", "parameters": {"type": "dict"}}]"#, Some(1), "is \"dict\", where"),
            (
                r#"[{"name": "a", "parameters": {}, "inputSchema": 1}]"#,
                Some(1),
                "different schemas",
            ),
            (r#"["a"]"#, Some(1), "`[0]`: `a` is only a name"),
            ("[7]", Some(1), "`[0]` is neither"),
            (r#"{"jsonrpc": "2.0", "error": {"message": "no"}}"#, Some(1), "from the server"),
            ("[]", None, "no tool"),
        ] {
            let (at, said) = parse(text).unwrap_err();
            assert!(at == line && said.contains(problem), "{text}: {at:?} {said}");
        }
    }
}
