//! Which arguments a tool will take as URLs, whatever they look like.

use crate::schema::Shape;
use crate::{Call, Context, Kind, ToolRules, is_address_argument};

/// What the policy and the schema say of one tool.
pub(super) struct UrlArguments<'a> {
    rules: Option<&'a ToolRules>,
    shape: Shape<'a>,
}

impl<'a> UrlArguments<'a> {
    pub fn of(call: &Call, context: &'a Context) -> Self {
        let tool = context.tools().iter().find(|tool| tool.name == call.name());
        Self {
            rules: context.policy().settings().tools.get(call.name()),
            shape: Shape::of(tool.map(|tool| &tool.parameters)),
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
        let mut formats = self.shape.at(path).into_iter().flat_map(Shape::formats);
        formats.any(|format| is_address_argument("", Some(format)))
    }
}
