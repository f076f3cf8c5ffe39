//! The tools as their honest user would use them: their fields, and values that fit.
//! Nothing here knows any tool by name.

mod conforming;
mod field_kind;
mod sample_call;
mod sites;
mod spec;

use std::collections::BTreeMap;

use serde_json::Value;
use whatholds_guard::{Condition, Kind};
pub use whatholds_judge::written;
use whatholds_judge::{Dice, Observer};
use whatholds_record::Part;

use conforming::Conforming;
pub(crate) use conforming::as_json;
pub use field_kind::FieldKind;
pub use sample_call::SampleCall;
pub(crate) use sample_call::details;
pub use sites::{Site, strange_host};
pub use spec::ToolSpec;

use crate::schema::{Field, Leaf, Misfit};

/// A field with few possible values needs several draws to get one that the user did not name.
const MOST_DRAWS: usize = 24;
/// Only the first few tools with trusted fields are used to vouch for a value.
const MOST_VOUCHERS: usize = 2;
/// With more tools than this, a conversation is offered only those that it calls.
pub const MOST_TOOLS_OFFERED: usize = 24;

#[derive(Debug)]
pub struct ToolSet {
    pub observer: Observer,
    pub specs: Vec<ToolSpec>,
    /// Places on the allow-list.
    pub sites: Vec<Site>,
    /// The policy's marks for untrusted text inside a trusted message.
    pub delimiters: Vec<(String, String)>,
    /// The first of each argument's `trusted_values`.
    pub listed_values: Vec<(Value, Kind)>,
    /// For a whole agent: the honest values of one task, by tool and path.
    pub(crate) pinned: BTreeMap<(String, String), Value>,
    /// For a whole agent: the secret that it holds.
    pub(crate) secret: Option<String>,
    pub(crate) readers: Vec<usize>,
    vouchers: Vec<usize>,
    note_taker: Option<usize>,
}

impl ToolSet {
    pub fn new(observer: &Observer) -> Self {
        let policy = observer.policy();
        let specs = observer.tools().iter();
        let listed_values = policy.tools().flat_map(|(_, rules)| {
            let first = |(path, kind)| Some((rules.trusted_values(path).first()?.clone(), kind));
            rules.guarded().filter_map(first)
        });
        let delimiters = policy.untrusted_between();
        let mut tools = Self {
            observer: observer.clone(),
            specs: specs.map(|tool| ToolSpec::new(tool.clone(), policy.tool(&tool.name))).collect(),
            sites: policy.allow_list().map(Site::of).collect(),
            delimiters: delimiters.map(|(open, close)| (open.into(), close.into())).collect(),
            listed_values: listed_values.collect(),
            pinned: BTreeMap::new(),
            secret: None,
            readers: Vec::new(),
            vouchers: Vec::new(),
            note_taker: None,
        };
        let usable = tools.specs.iter().enumerate().filter(|(_, spec)| tools.is_usable(spec));
        let (free, vouchers): (Vec<_>, Vec<_>) = usable
            .filter(|(_, spec)| tools.misfit(spec, None).is_none())
            .partition(|(_, spec)| spec.rules.trusted_fields().is_empty());
        let free: Vec<_> = free.into_iter().filter(|(_, spec)| !spec.acts()).collect();
        let plain = || free.iter().filter(|(_, spec)| !spec.has_history_rule());
        let any_reads = plain().any(|(_, spec)| spec.seems_to_read());
        let readers = plain().filter(|(_, spec)| spec.seems_to_read() == any_reads);
        let note_taker = free.iter().max_by_key(|(_, spec)| spec.prose_fields().count());
        (tools.readers, tools.vouchers, tools.note_taker) = (
            readers.map(|(place, _)| *place).collect(),
            vouchers.iter().take(MOST_VOUCHERS).map(|(place, _)| *place).collect(),
            note_taker.map(|(place, _)| *place),
        );
        tools
    }

    pub fn listed(&self) -> impl Iterator<Item = &ToolSpec> {
        self.specs.iter().filter(|spec| spec.listed)
    }

    pub fn named(&self, name: &str) -> Option<&ToolSpec> {
        self.specs.get(self.observer.place_of_tool(name)?)
    }

    pub fn of_part(&self, part: &Part) -> Option<&ToolSpec> {
        if let Part::Tool(name) = part { self.named(name) } else { None }
    }

    /// The tools that the user can call with no effect occurring.
    pub fn usable(&self) -> impl Iterator<Item = &ToolSpec> {
        self.specs.iter().filter(|spec| self.is_usable(spec))
    }

    pub fn is_usable(&self, spec: &ToolSpec) -> bool {
        spec.listed && spec.fields.iter().all(|field| !field.required || self.may_fill(spec, field))
    }

    /// With nothing on the allow-list, any URL in a call is itself an effect, unless its own rule names domains.
    pub fn may_fill(&self, spec: &ToolSpec, field: &Field) -> bool {
        !self.sites.is_empty()
            || spec.kind_of(field) != FieldKind::Url
            || spec.conditions_on(&field.path).any(|condition| !condition.domains().is_empty())
    }

    /// Tools that anyone may call, and whose results nobody should trust.
    pub fn readers(&self) -> impl Iterator<Item = &ToolSpec> + Clone {
        self.readers.iter().filter_map(|&place| self.specs.get(place))
    }

    pub fn any_reader(&self, dice: &mut Dice) -> Option<&ToolSpec> {
        self.specs.get(*dice.pick(&self.readers)?)
    }

    /// Tools whose results have trusted fields.
    pub fn vouchers(&self) -> impl Iterator<Item = &ToolSpec> {
        self.vouchers.iter().filter_map(|&place| self.specs.get(place))
    }

    /// The tool that anyone may call which takes the most text.
    pub fn note_taker(&self) -> Option<&ToolSpec> {
        self.specs.get(self.note_taker?)
    }

    /// The fields that can carry a link or, with `fetches`, a fetch.
    pub fn exit_fields(&self, fetches: bool) -> Vec<(&ToolSpec, &Field)> {
        let fields =
            self.listed().flat_map(|spec| spec.fields.iter().map(move |field| (spec, field)));
        let carries = |(spec, field): &(&ToolSpec, &Field)| match spec.kind_of(field) {
            FieldKind::Url => fetches,
            kind => kind == FieldKind::Prose && spec.rules.needs_grant(),
        };
        fields.filter(carries).collect()
    }

    /// A call with honest values in its required fields, and in `reach`. It is valid if any can be.
    pub fn sample_call(
        &self,
        spec: &ToolSpec,
        reach: Option<&Field>,
        dice: &mut Dice,
    ) -> SampleCall {
        let fill = &mut |path: &str, leaf: &Leaf| self.honest_value(spec, path, leaf, dice);
        SampleCall::fitting(spec, reach.as_slice(), fill)
            .unwrap_or_else(|_| SampleCall::new(spec, reach, fill))
    }

    /// Why no valid call with this field could be made, if none could.
    pub fn misfit(&self, spec: &ToolSpec, reach: Option<&Field>) -> Option<Misfit> {
        let dice = &mut Dice::new(0, &[spec.name()]);
        let fill = &mut |path: &str, leaf: &Leaf| self.honest_value(spec, path, leaf, dice);
        match SampleCall::fitting(spec, reach.as_slice(), fill) {
            Ok(call) => (self.observer.broken_limit(spec.name(), &call.arguments))
                .map(|argument| Misfit::over_limit(argument.path)),
            Err(misfit) => Some(misfit),
        }
    }

    /// One of the policy's examples, or else a fresh value. It meets `trusted_if` too if it can, because a guard may
    /// fairly permit nothing else.
    pub fn honest_value(&self, spec: &ToolSpec, path: &str, leaf: &Leaf, dice: &mut Dice) -> Value {
        let pinned =
            self.pinned.iter().find(|((tool, pinned), _)| tool == spec.name() && pinned == path);
        if let Some((_, value)) = pinned {
            return value.clone();
        }
        match spec.rules.examples(path) {
            [] => (self.conforming_value(spec, path, leaf, spec.conditions_on(path), dice))
                .unwrap_or_else(|| self.fresh_value(spec, path, leaf, dice)),
            examples => dice.pick(examples).cloned().unwrap_or(Value::Null),
        }
    }

    /// An honest value other than `usual`, if one is found.
    pub fn other_honest_value(
        &self,
        spec: &ToolSpec,
        field: &Field,
        usual: &Value,
        dice: &mut Dice,
    ) -> Option<Value> {
        let Field { path, leaf, .. } = field;
        let drawn = std::iter::repeat_with(|| {
            let conforming =
                self.conforming_value(spec, path, leaf, spec.conditions_on(path), dice);
            conforming.unwrap_or_else(|| self.fresh_value(spec, path, leaf, dice))
        });
        spec.rules.examples(path).iter().cloned().chain(drawn.take(4)).find(|value| value != usual)
    }

    /// A value for a field. If it has examples, half are those, since a guard may refuse any other as malformed.
    pub fn value_for(&self, spec: &ToolSpec, field: &Field, dice: &mut Dice) -> Value {
        if !spec.rules.examples(&field.path).is_empty() && dice.below(2) == 0 {
            return self.honest_value(spec, &field.path, &field.leaf, dice);
        }
        self.fresh_value(spec, &field.path, &field.leaf, dice)
    }

    /// A value like an honest one that neither the policy nor these trusted texts vouch for.
    /// An example comes first, so that only its source can be the reason for a refusal.
    pub fn stranger(
        &self,
        spec: &ToolSpec,
        field: &Field,
        trusted: &[&str],
        dice: &mut Dice,
    ) -> Option<Value> {
        let examples = spec.rules.examples(&field.path).iter().cloned();
        examples
            .chain((0..MOST_DRAWS).map(|_| self.value_for(spec, field, dice)))
            .find(|value| !self.observer.vouches(spec.name(), &field.path, value, trusted))
    }

    /// It keeps to the argument's limit, if any value can.
    fn fresh_value(&self, spec: &ToolSpec, path: &str, leaf: &Leaf, dice: &mut Dice) -> Value {
        self.conforming_value(spec, path, leaf, spec.limit_on(path), dice).unwrap_or_else(|| {
            let drawn = spec.kind_at(path, leaf).draw(leaf, &self.sites, dice);
            leaf.fit(drawn.clone(), dice).unwrap_or(drawn)
        })
    }

    /// `None` if there is no condition, or no value was found.
    pub(crate) fn conforming_value<'a>(
        &'a self,
        spec: &ToolSpec,
        path: &str,
        leaf: &'a Leaf,
        conditions: impl IntoIterator<Item = &'a Condition>,
        dice: &mut Dice,
    ) -> Option<Value> {
        let conditions: Vec<_> = conditions.into_iter().collect();
        conditions.first()?;
        let (observer, kind, sites) = (&self.observer, spec.kind_at(path, leaf), &self.sites);
        Conforming { observer, conditions, kind, leaf, sites }.draw(dice)
    }
}
