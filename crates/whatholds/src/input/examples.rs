//! Holds a policy's `examples` against the tools' schemas, since one that does not fit is of no use.

use std::collections::BTreeSet;

use whatholds_guard::{Policy, Tool, ToolRules};
use whatholds_search::schema::{Field, Shape};

pub fn warnings(tools: &[Tool], policy: &Policy) -> Vec<String> {
    let listed = tools.iter().filter_map(|tool| Some((tool, policy.tool(&tool.name)?)));
    let with_examples = listed.filter(|(_, rules)| rules.example_paths().next().is_some());
    with_examples.flat_map(|(tool, rules)| of_tool(tool, rules)).collect()
}

fn of_tool(tool: &Tool, rules: &ToolRules) -> Vec<String> {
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
