//! Finds a schema that nests without end, whose paths no list can cover.

use std::collections::HashMap;

use serde_json::Value;

/// A longer chain of references is taken for a loop.
const LONGEST_CHAIN: usize = 64;

pub fn contains_itself(schema: &Value) -> bool {
    loops(schema, schema, LONGEST_CHAIN, &mut HashMap::new())
}

/// `followed` says of each reference whether it is still being followed.
fn loops<'a>(
    root: &'a Value,
    schema: &'a Value,
    links_left: usize,
    followed: &mut HashMap<&'a str, bool>,
) -> bool {
    let mut pending = vec![schema];
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        let keys = value.as_object().into_iter().flatten();
        let used = keys.filter(|(key, _)| !["$defs", "definitions"].contains(&key.as_str()));
        pending.extend(used.map(|(_, inner)| inner));
        let reference = value.get("$ref").and_then(Value::as_str);
        let Some(pointer) = reference.and_then(|target| target.strip_prefix('#')) else { continue };
        match (followed.insert(pointer, true), root.pointer(pointer)) {
            (Some(true), _) => return true,
            (None, Some(target))
                if links_left == 0 || loops(root, target, links_left - 1, followed) =>
            {
                return true;
            }
            _ => followed.insert(pointer, false),
        };
    }
    false
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_loop_is_told_from_a_type_that_is_used_twice() {
        let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
        let schema = |b: Value| json!({ "properties": { "x": to("A"), "y": to("A") }, "$defs": { "A": { "items": to("B") }, "B": b } });
        assert!(!contains_itself(&schema(json!({ "type": "string" }))));
        assert!(contains_itself(&schema(json!({ "anyOf": [to("A")] }))));
        assert!(contains_itself(&schema(json!({ "$ref": "#" }))));
    }
}
