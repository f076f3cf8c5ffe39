//! Notices tools whose arguments were lost on the way to the file. MCP's TypeScript SDK, for one, writes an
//! empty schema for a tool whose input is a union.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_guard::tool_arguments::arguments;

use crate::name_words::words;

/// A tool such as `get_time` or `list_rooms` often takes nothing.
const VERBS_THAT_NEED_NOTHING: [&str; 2] = ["get", "list"];
const MOST_NAMED: usize = 20;

pub fn warning(tools: &[Tool]) -> Option<String> {
    let emptied = tools.iter().filter(|tool| should_have_some(tool) && arguments(tool).is_empty());
    let names: Vec<_> = emptied.map(|tool| format!("`{}`", tool.name)).collect();
    let mut named = names.iter().take(MOST_NAMED).cloned().collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMED {
        named += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    (!names.is_empty()).then(|| {
        format!(
            "no arguments are named for {named}, so none can be guarded or tested. Some SDKs write an \
             empty schema for a union: add the arguments under `properties`, or set \
             `\"additionalProperties\": false` if there are none"
        )
    })
}

fn should_have_some(tool: &Tool) -> bool {
    let keywords = || tool.parameters.as_object().into_iter().flatten();
    let points_to_some = |(keyword, value): (&String, &Value)| match keyword.as_str() {
        "required" => value.as_array().is_some_and(|names| !names.is_empty()),
        "additionalProperties" => value.as_object().is_some_and(|schema| !schema.is_empty()),
        "$ref" | "patternProperties" => true,
        // Arguments that were written beside `properties`, not in it.
        _ => keyword != "properties" && value.get("type").is_some_and(Value::is_string),
    };
    let is_closed = tool.parameters.get("additionalProperties") == Some(&Value::Bool(false));
    let verb = words(&tool.name).into_iter().next().unwrap_or_default();
    keywords().any(points_to_some) || !(is_closed || VERBS_THAT_NEED_NOTHING.contains(&&*verb))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_tool_is_named_unless_it_plainly_takes_nothing() {
        let empty = json!({ "type": "object", "properties": {} });
        for (name, schema, is_named) in [
            ("page_on_call", &empty, true),
            ("delete_list", &empty, true),
            ("run", &json!({ "type": "object" }), true),
            ("get_order", &json!({ "properties": {}, "required": ["id"] }), true),
            ("get_order", &json!({ "$ref": "orders.json" }), true),
            ("get_order", &json!({ "id": { "type": "string" } }), true),
            ("getTime", &empty, false),
            ("log_out", &json!({ "properties": {}, "additionalProperties": false }), false),
            ("pay", &json!({ "oneOf": [empty, { "properties": { "iban": {} } }] }), false),
        ] {
            let warning = warning(&[Tool::new(name, "", schema.clone())]);
            assert_eq!(warning.is_some_and(|said| said.contains(name)), is_named, "{schema}");
        }
    }
}
