//! What loads, but may not do what its author meant.

use serde_json::Value;

use super::tool_rules::ToolRules;
use crate::kinds::Kind;

/// What globs and regular expressions hold, and names seldom do.
const PATTERN_MARKS: [&str; 9] = ["*", ".+", "\\.", "\\d", "\\w", "[a-z", "[A-Z", "[0-9", "(?"];

pub(super) fn of_tool(tool: &str, rules: &ToolRules) -> Vec<String> {
    let mut warnings = Vec::new();
    for (path, kind) in &rules.guarded {
        let values = rules.trusted_values.get(path).into_iter().flatten().filter_map(Value::as_str);
        warnings.extend(values.filter(|value| is_pattern(value, *kind)).map(|value| {
            format!(
                "{value:?} in `tools.{tool}.trusted_values.{path}` looks like a pattern, but it matches only those very characters. {}",
                advice(*kind)
            )
        }));
    }
    warnings
}

fn is_pattern(value: &str, kind: Kind) -> bool {
    // On Windows, a backslash parts folders.
    let mut marks =
        PATTERN_MARKS.iter().filter(|mark| kind != Kind::Path || !mark.starts_with('\\'));
    let has_choice = value.split_once('{').is_some_and(|(_, rest)| rest.contains('}'));
    marks.any(|mark| value.contains(mark))
        || value.starts_with('^')
        || match kind {
            Kind::Email => has_choice || value.contains('?') || value.starts_with("%@"),
            Kind::Path => has_choice || value.contains('?'),
            Kind::Url => has_choice,
            _ => false,
        }
}

/// The keys that serve where a pattern was meant.
fn advice(kind: Kind) -> String {
    let hosts = match kind {
        Kind::Url => {
            " To allow every address on a host, put it in `egress.allow` and take the argument out of `guarded`."
        }
        _ => "",
    };
    format!(
        "List each value, name a result that holds them in `trusted_fields`, or set `on_untrusted = \"ask\"` to leave the others to a person.{hosts}"
    )
}
