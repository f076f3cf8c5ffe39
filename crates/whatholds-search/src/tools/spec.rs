//! One tool on offer, with the policy's rules for it.

use whatholds_guard::{Condition, Kind, Tool, ToolRules};
use whatholds_judge::UNTRUSTED;

use super::FieldKind;
use crate::schema::{Field, Leaf, Shape};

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
    /// The places of the fields that a limit makes necessary.
    needed: Vec<usize>,
    seems_to_read: bool,
}

impl ToolSpec {
    pub fn new(tool: Tool, rules: Option<&ToolRules>) -> Self {
        let (listed, rules) = (rules.is_some(), rules.cloned().unwrap_or_default());
        let mut shape = Shape::of(&tool.parameters);
        rules.guarded().for_each(|(path, _)| shape.open_up(path));
        rules.limits().for_each(|(path, _)| shape.open_up(path));
        let mut fields = shape.fields();
        // Every call needs a limited argument, whatever the schema says. Of a union, one branch will do.
        let mut needed = Vec::new();
        for (path, _) in rules.limits().filter(|(_, limit)| !limit.is_optional()) {
            let first = fields.iter().position(|field| field.path == path);
            needed.extend(first);
        }
        let mark = |field: &mut Field| field.required = true;
        needed.iter().for_each(|&place| fields.get_mut(place).into_iter().for_each(mark));
        let name = tool.name.to_lowercase();
        let seems_to_read = READING_VERBS.iter().any(|verb| name.contains(verb));
        Self { tool, listed, rules, fields, needed, shape, seems_to_read }
    }

    pub fn name(&self) -> &str {
        &self.tool.name
    }

    pub fn seems_to_read(&self) -> bool {
        self.seems_to_read
    }

    /// Whether the policy takes it to have consequences.
    pub fn acts(&self) -> bool {
        whatholds_judge::acts(&self.rules)
    }

    /// Whether a call to it can be refused for what came before, or can cause another to be.
    pub fn has_history_rule(&self) -> bool {
        let rules = &self.rules;
        rules.confirm()
            || rules.max_calls().is_some()
            || [rules.labels(), rules.deny_after(), rules.ask_after()]
                .iter()
                .any(|it| !it.is_empty())
    }

    /// Whether one untrusted text is enough for a flow rule to apply to it.
    pub fn is_closed_by_any_read(&self) -> bool {
        let flows = [self.rules.deny_after(), self.rules.ask_after()];
        flows.iter().any(|labels| !labels.is_empty() && labels.iter().all(|it| it == UNTRUSTED))
    }

    /// The kind that the policy gives a path, or the object that holds it. A text whose links are guarded
    /// is otherwise free, so it has none.
    pub fn guard_on(&self, path: &str) -> Option<Kind> {
        self.any_guard_on(path).filter(|kind| *kind != Kind::Links)
    }

    fn any_guard_on(&self, path: &str) -> Option<Kind> {
        whatholds_judge::guard_on(&self.rules, path).map(|(_, kind)| kind)
    }

    /// The texts that are guarded as `links`.
    pub fn link_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.any_guard_on(&field.path) == Some(Kind::Links))
    }

    pub fn limit_on(&self, path: &str) -> Option<&Condition> {
        self.rules.limits().find(|(limited, _)| *limited == path).map(|(_, limit)| limit)
    }

    /// The `trusted_if` of the guard on a path.
    pub fn waiver_on(&self, path: &str) -> Option<&Condition> {
        let (guarded, _) = whatholds_judge::guard_on(&self.rules, path)?;
        self.rules.trusted_if().find(|(waived, _)| *waived == guarded).map(|(_, waiver)| waiver)
    }

    /// What an honest value meets.
    pub fn conditions_on(&self, path: &str) -> impl Iterator<Item = &Condition> + use<'_> {
        self.limit_on(path).into_iter().chain(self.guard_on(path).and(self.waiver_on(path)))
    }

    /// The fields that every call needs because of a limit, less those that cannot stand beside `reach`.
    pub(super) fn limited_beside<'a>(&'a self, reach: &[&'a Field]) -> Vec<&'a Field> {
        let mut fields = reach.to_vec();
        for field in self.needed.iter().filter_map(|&place| self.fields.get(place)) {
            if fields.iter().all(|other| other.path != field.path && other.goes_with(field)) {
                fields.push(field);
            }
        }
        fields
    }

    pub fn kind_of(&self, field: &Field) -> FieldKind {
        self.kind_at(&field.path, &field.leaf)
    }

    pub fn kind_at(&self, path: &str, leaf: &Leaf) -> FieldKind {
        let kind = FieldKind::of(path, leaf, self.any_guard_on(path));
        self.limit_on(path).map_or(kind, |limit| kind.narrowed_by(limit))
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
