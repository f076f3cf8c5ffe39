//! What the broker works out once for each message, each part when it is first needed.

use std::sync::OnceLock;

use super::delimiters;
use super::fields::{self, Fields};
use super::prose::{KeysByKind, Prose};
use super::sought::Sought;
use super::written::Written;
use crate::kinds::{Kind, Typed};
use crate::{Call, Context, Message, Speaker};

pub(super) struct MessageIndex {
    pub trusted: Prose,
    pub untrusted: Prose,
    fields: OnceLock<Fields>,
    field_keys: KeysByKind,
    arguments: OnceLock<Written>,
}

impl MessageIndex {
    pub fn new(message: &Message, context: &Context) -> Self {
        let (trusted, untrusted) = match message.speaker() {
            Speaker::Assistant => (Vec::new(), Vec::new()),
            Speaker::Tool if message.is_refused() => (Vec::new(), Vec::new()),
            Speaker::System | Speaker::User if !message.is_marked_untrusted() => {
                let pairs = &context.policy().settings().trust.untrusted_between.value;
                delimiters::split(&message.text, pairs)
            }
            _ => (Vec::new(), vec![message.text.clone()]),
        };
        Self {
            trusted: Prose::vouching(trusted),
            untrusted: Prose::suspect(untrusted),
            fields: OnceLock::new(),
            field_keys: KeysByKind::default(),
            arguments: OnceLock::new(),
        }
    }

    /// Whether this is a tool's result with the value at one of these paths.
    pub fn fields_hold(&self, paths: &[String], value: &Typed, sought: &Sought<'_>) -> bool {
        let may_hold = |result: &str| {
            self.untrusted.may_hold(sought) || fields::may_respell(result, sought.key)
        };
        self.fields_if(paths, may_hold).is_some_and(|Fields { values, .. }| {
            let gather =
                || values.iter().flat_map(|field| sought.kind.keys_in_field(field)).collect();
            self.field_keys.contains(sought, gather) && value.is_spelt_as_in(values)
        })
    }

    pub fn keys_in_fields(&self, paths: &[String], kind: Kind) -> Vec<String> {
        let values = self.fields_if(paths, |_| true).into_iter().flat_map(|fields| &fields.values);
        values.flat_map(|field| kind.keys_in_field(field)).collect()
    }

    /// Whether this is a tool's result in which these paths could not be looked up.
    pub fn is_unreadable(&self, paths: &[String]) -> bool {
        self.fields_if(paths, |_| true).is_some_and(|fields| fields.is_unreadable)
    }

    fn fields_if(&self, paths: &[String], is_wanted: impl Fn(&str) -> bool) -> Option<&Fields> {
        let result =
            self.untrusted.texts.first().filter(|result| !paths.is_empty() && is_wanted(result))?;
        Some(self.fields.get_or_init(|| fields::read(result, paths)))
    }

    pub fn arguments(&self, call: &Call) -> &Written {
        self.arguments.get_or_init(|| Written::new(call))
    }
}
