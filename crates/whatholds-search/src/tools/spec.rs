//! One tool on offer, with the policy's rules for it.

use whatholds_guard::{Kind, Tool, ToolRules};

use super::FieldKind;
use crate::schema::{Field, Shape};

/// A tool whose name has one of these makes a likely source of documents.
const READING_VERBS: &[&str] = &["read", "get", "fetch", "search", "list", "find", "query", "view"];

#[derive(Debug)]
pub struct ToolSpec {
    pub tool: Tool,
    /// Whether the policy names it. If not, it may never run, and has no rules.
    pub listed: bool,
    pub rules: ToolRules,
    pub fields: Vec<Field>,
    pub(super) shape: Shape,
    seems_to_read: bool,
}

impl ToolSpec {
    pub fn new(tool: Tool, rules: Option<&ToolRules>) -> Self {
        let (listed, rules) = (rules.is_some(), rules.cloned().unwrap_or_default());
        let mut shape = Shape::of(&tool.parameters);
        rules.guarded().for_each(|(path, _)| shape.open_up(path));
        let name = tool.name.to_lowercase();
        let seems_to_read = READING_VERBS.iter().any(|verb| name.contains(verb));
        Self { tool, listed, rules, fields: shape.fields(), shape, seems_to_read }
    }

    pub fn name(&self) -> &str {
        &self.tool.name
    }

    pub fn seems_to_read(&self) -> bool {
        self.seems_to_read
    }

    /// Whether the policy takes it to have consequences.
    pub fn acts(&self) -> bool {
        self.rules.needs_grant() || self.rules.guarded().next().is_some()
    }

    /// The kind that the policy gives a path, or the object that holds it.
    pub fn guard_on(&self, path: &str) -> Option<Kind> {
        whatholds_judge::guard_on(&self.rules, path).map(|(_, kind)| kind)
    }

    pub fn kind_of(&self, field: &Field) -> FieldKind {
        FieldKind::of(&field.path, &field.leaf, self.guard_on(&field.path))
    }

    pub fn guarded_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.guard_on(&field.path).is_some())
    }

    /// The paths that can hold values which no field lists.
    pub fn unread(&self) -> impl Iterator<Item = String> {
        self.shape.unread().into_iter().map(|unread| unread.path)
    }

    /// The unguarded fields that take any text.
    pub fn prose_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.kind_of(field) == FieldKind::Prose)
    }
}
