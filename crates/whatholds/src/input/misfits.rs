//! Holds a policy's `examples` and `limits` against the tools' schemas, since one that does not fit is of no use.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use whatholds_guard::{Condition, Policy, Tool, ToolRules};
use whatholds_search::schema::{Field, Leaf, LeafType, Shape};

pub fn warnings(tools: &[Tool], policy: &Policy) -> Vec<String> {
    let listed = tools.iter().filter_map(|tool| Some((tool, policy.tool(&tool.name)?)));
    listed
        .flat_map(|(tool, rules)| [of_examples(tool, rules), of_limits(tool, rules)].concat())
        .collect()
}

fn of_limits(tool: &Tool, rules: &ToolRules) -> Vec<String> {
    let fields = LazyCell::new(|| Shape::of(&tool.parameters).fields());
    let warning = |(path, limit): (&str, &Condition)| {
        let leaves: Vec<_> =
            fields.iter().filter(|field| field.path == path).map(|field| &field.leaf).collect();
        leaves.first()?;
        let needs_text = !limit.under().is_empty() || !limit.domains().is_empty();
        let is_never_text = |leaf: &&Leaf| {
            matches!(leaf.kind, LeafType::Integer | LeafType::Number | LeafType::Boolean)
        };
        let problem = if needs_text && leaves.iter().all(is_never_text) {
            "is about text, but the schema says that the argument is none".to_owned()
        } else {
            let unfit = limit
                .one_of()
                .iter()
                .find(|value| !leaves.iter().any(|leaf| leaf.accepts(value)))?;
            format!("lists {unfit}, which does not fit the tool's schema")
        };
        Some(format!(
            "`limits.{path}` of `{}` {problem}; correct it, or honest calls will be refused",
            tool.name
        ))
    };
    rules.limits().filter_map(warning).collect()
}

fn of_examples(tool: &Tool, rules: &ToolRules) -> Vec<String> {
    if rules.example_paths().next().is_none() {
        return Vec::new();
    }
    let mut shape = Shape::of(&tool.parameters);
    rules.example_paths().for_each(|path| shape.open_up(path));
    let fields = shape.fields();
    let objects: BTreeSet<_> = fields.iter().flat_map(outer_paths).collect();
    let problem = |path: &str| {
        let leaves: Vec<_> = fields.iter().filter(|field| field.path == path).collect();
        if leaves.is_empty() && !objects.contains(path) {
            return Some("names no argument in the tool's schema".to_owned());
        }
        // An object's members have paths of their own.
        let unfit = rules.examples(path).iter().find(|example| {
            !(example.is_object() && objects.contains(path)
                || leaves.iter().any(|field| field.leaf.accepts(example)))
        })?;
        Some(format!("has {unfit}, which does not fit the tool's schema"))
    };
    let warning = |path| {
        let (name, problem) = (&tool.name, problem(path)?);
        Some(format!("`examples.{path}` of `{name}` {problem}; correct it or remove it"))
    };
    rules.example_paths().filter_map(warning).collect()
}

fn outer_paths(field: &Field) -> impl Iterator<Item = &str> {
    field.path.match_indices('.').filter_map(|(end, _)| field.path.get(..end))
}
