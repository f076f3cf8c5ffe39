//! Writes one table of a policy as TOML that holds no control or invisible character but line feeds.

use serde_json::{Map, Value};
use whatholds_record::Setting;

use crate::escape::is_invisible;

/// `path` is the table's place, such as `["tools", "send_email"]`. Empty keys are left out.
pub(crate) fn table(path: &[&str], keys: &Map<String, Value>) -> String {
    let header = path.iter().map(|name| key(name)).collect::<Vec<_>>().join(".");
    let is_empty = |value: &Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
    };
    let lines = keys.iter().filter(|(_, value)| !is_empty(value)).map(assignment);
    [format!("[{header}]")].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

fn assignment((name, value): (&String, &Value)) -> String {
    format!("{} = {}", key(name), written(value))
}

fn written(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => {
            format!("{{ {} }}", members.iter().map(assignment).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// All but ASCII is escaped, so that a reader who is asked to trust a value can see a look-alike in it.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match u32::from(c) {
        _ if matches!(c, '"' | '\\') => format!("\\{c}"),
        _ if c.is_ascii() && !is_invisible(c) => c.to_string(),
        code @ ..=0xFFFF => format!("\\u{code:04X}"),
        code => format!("\\U{code:08X}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The header of a setting's table, and its line.
pub(crate) fn setting(Setting { table: path, key, value }: &Setting) -> [String; 2] {
    [
        table(&path.iter().map(String::as_str).collect::<Vec<_>>(), &Map::new()),
        assignment((key, value)),
    ]
}
