//! Which arguments a tool will take as URLs, whatever they look like.

use serde_json::Value;

use crate::policy::settings::{Kind, ToolRules};
use crate::{Call, Context, is_address_argument};

/// The keywords under which a schema describes the same value, or the items of a list.
const SAME_PLACE: [&str; 5] = ["items", "prefixItems", "anyOf", "oneOf", "allOf"];

/// What the policy and the schema say of one tool.
pub(super) struct UrlArguments<'a> {
    rules: Option<&'a ToolRules>,
    schema: &'a Value,
}

impl<'a> UrlArguments<'a> {
    pub fn of(call: &Call, context: &'a Context) -> Self {
        let tool = context.tools().iter().find(|tool| tool.name == call.name());
        Self {
            rules: context.policy().settings().tools.get(call.name()),
            schema: tool.map_or(&Value::Null, |tool| &tool.parameters),
        }
    }

    pub fn include(&self, path: &[&str]) -> bool {
        path.last().is_some_and(|name| is_address_argument(name, None))
            || self.policy_says(path)
            || self.schema_says(path)
    }

    fn policy_says(&self, path: &[&str]) -> bool {
        let mut guarded = self.rules.into_iter().flat_map(|rules| &rules.guarded);
        guarded
            .any(|(dotted, kind)| *kind == Kind::Url && dotted.split('.').eq(path.iter().copied()))
    }

    fn schema_says(&self, path: &[&str]) -> bool {
        let schemas =
            path.iter().fold(self.with_alternatives(vec![self.schema]), |schemas, key| {
                self.with_alternatives(
                    schemas.iter().filter_map(|schema| field(schema, key)).collect(),
                )
            });
        let mut formats = schemas.iter().filter_map(|schema| schema.get("format")?.as_str());
        formats.any(|format| is_address_argument("", Some(format)))
    }

    /// These schemas and all that they refer to, each once, so that a cycle ends.
    fn with_alternatives(&self, mut waiting: Vec<&'a Value>) -> Vec<&'a Value> {
        let mut found: Vec<&Value> = Vec::new();
        while let Some(schema) = waiting.pop() {
            if found.iter().any(|seen| std::ptr::eq(*seen, schema)) {
                continue;
            }
            found.push(schema);
            waiting.extend(schema.as_array().into_iter().flatten());
            waiting.extend(SAME_PLACE.iter().filter_map(|keyword| schema.get(keyword)));
            let pointer = schema.get("$ref").and_then(|target| target.as_str()?.strip_prefix('#'));
            waiting.extend(pointer.and_then(|pointer| self.schema.pointer(pointer)));
        }
        found
    }
}

fn field<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    let listed = schema.get("properties").and_then(|properties| properties.get(key));
    listed.or_else(|| schema.get("additionalProperties"))
}
