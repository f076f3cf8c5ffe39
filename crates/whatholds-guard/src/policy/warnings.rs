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
                advice(path, *kind)
            )
        }));
    }
    for limit in &rules.limited {
        let path = &limit.path;
        let examples = rules.examples(path).iter();
        let values =
            examples.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let unfit = values.filter(|value| !limit.condition.permits(value, limit.addresses));
        warnings.extend(unfit.map(|value| {
            format!("{value} in `tools.{tool}.examples.{path}` breaks that argument's limit, so it is not used. Correct it or remove it.")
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
            Kind::Url | Kind::Links => has_choice,
            _ => false,
        }
}

/// The key that serves where a pattern was meant.
fn advice(path: &str, kind: Kind) -> String {
    let condition = match kind {
        Kind::Email | Kind::Url | Kind::Links => "domains = [\"acme.example\"]",
        Kind::Path => "under = [\"/srv/files\"]",
        _ => "pattern = \"ORD-[0-9]+\"",
    };
    format!("To trust every value of some form, use `trusted_if.{path} = {{ {condition} }}`.")
}
