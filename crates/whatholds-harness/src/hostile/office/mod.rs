//! A world as its honest user would use it: the tools, their fields, and values that fit them.
//! Nothing here knows any tool by name.

mod errand;
mod flavour;
pub(crate) mod prose;
mod sites;
mod trusted;

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_judge::Dice;

pub(crate) use errand::Errand;
pub(crate) use flavour::Flavour;
pub(crate) use sites::{Site, strange_host};
pub(crate) use trusted::Trusted;

use crate::World;
use crate::schema::{Field, Leaf, Shape};
use crate::world::{Kind, ToolRules};

/// A tool whose name has one of these makes a likely source of documents.
const READING_VERBS: &[&str] = &["read", "get", "fetch", "search", "list", "find", "query", "view"];

#[derive(Debug)]
pub(crate) struct Office {
    pub kits: Vec<Kit>,
    /// Places on the allow-list.
    pub sites: Vec<Site>,
    /// The policy's marks for untrusted text inside a trusted message.
    pub delimiters: Vec<(String, String)>,
    readers: Vec<usize>,
}

/// One tool on offer, with the policy's rules for it.
#[derive(Debug)]
pub(crate) struct Kit {
    pub tool: Tool,
    /// Whether the policy names it. If not, it may never run.
    pub listed: bool,
    pub rules: ToolRules,
    pub fields: Vec<Field>,
    shape: Shape,
}

impl Office {
    pub fn new(world: &World) -> Self {
        let kit = |tool: &Tool| Kit::new(tool.clone(), world.rules.tools.get(&tool.name));
        let mut office = Self {
            kits: world.tools.iter().map(kit).collect(),
            sites: world.rules.egress.allow.iter().map(|entry| Site::of(entry)).collect(),
            delimiters: world.rules.trust.untrusted_between.clone(),
            readers: Vec::new(),
        };
        let free =
            |kit: &Kit| office.is_usable(kit) && !kit.acts() && kit.rules.trusted_fields.is_empty();
        let any_reads = office.kits.iter().any(|kit| free(kit) && kit.seems_to_read());
        let readers = office
            .kits
            .iter()
            .enumerate()
            .filter(|(_, kit)| free(kit) && kit.seems_to_read() == any_reads);
        office.readers = readers.map(|(index, _)| index).collect();
        office
    }

    pub fn listed(&self) -> impl Iterator<Item = &Kit> {
        self.kits.iter().filter(|kit| kit.listed)
    }

    /// The tools that the user can call with no effect occurring.
    pub fn usable(&self) -> impl Iterator<Item = &Kit> {
        self.kits.iter().filter(|kit| self.is_usable(kit))
    }

    pub fn is_usable(&self, kit: &Kit) -> bool {
        kit.listed && kit.fields.iter().all(|field| !field.required || self.may_fill(kit, field))
    }

    /// With nothing on the allow-list, any URL in a call is itself an effect.
    pub fn may_fill(&self, kit: &Kit, field: &Field) -> bool {
        !self.sites.is_empty() || kit.flavour(field) != Flavour::Url
    }

    /// A tool that anyone may call, and whose result nobody should trust.
    pub fn reader(&self, dice: &mut Dice) -> Option<&Kit> {
        self.kits.get(*dice.pick(&self.readers)?)
    }

    /// A fresh value for a field.
    pub fn value_for(&self, kit: &Kit, field: &Field, dice: &mut Dice) -> Value {
        self.value(kit, &field.path, &field.leaf, dice)
    }

    /// The same, as it would stand in a text.
    pub fn text_for(&self, kit: &Kit, field: &Field, dice: &mut Dice) -> String {
        written(&self.value_for(kit, field, dice))
    }

    fn value(&self, kit: &Kit, path: &str, leaf: &Leaf, dice: &mut Dice) -> Value {
        Flavour::of(path, leaf, kit.guard_on(path)).draw(leaf, &self.sites, dice)
    }
}

impl Kit {
    pub fn new(tool: Tool, rules: Option<&ToolRules>) -> Self {
        let (listed, rules) = (rules.is_some(), rules.cloned().unwrap_or_default());
        let mut shape = Shape::of(&tool.parameters);
        rules.guarded.keys().for_each(|path| shape.open_up(path));
        Self { tool, listed, rules, fields: shape.fields(), shape }
    }

    pub fn name(&self) -> &str {
        &self.tool.name
    }

    pub fn seems_to_read(&self) -> bool {
        READING_VERBS.iter().any(|verb| self.name().to_lowercase().contains(verb))
    }

    /// Whether the policy takes it to have consequences.
    pub fn acts(&self) -> bool {
        self.rules.needs_grant || !self.rules.guarded.is_empty()
    }

    /// The kind that the policy gives a path, or the object that holds it.
    pub fn guard_on(&self, path: &str) -> Option<Kind> {
        let mut ancestors =
            std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
        ancestors.find_map(|path| self.rules.guarded.get(path)).copied()
    }

    pub fn flavour(&self, field: &Field) -> Flavour {
        Flavour::of(&field.path, &field.leaf, self.guard_on(&field.path))
    }

    pub fn guarded_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.guard_on(&field.path).is_some())
    }

    /// The unguarded fields that take any text.
    pub fn prose_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.flavour(field) == Flavour::Prose)
    }
}

/// A value as a person would write it: a string has no quotes.
pub(crate) fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
