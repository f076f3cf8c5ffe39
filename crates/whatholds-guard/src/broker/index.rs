//! What the broker works out once for each message, each part when it is first needed.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use serde_json::Value;

use super::sought::{Sought, squeezed};
use super::{delimiters, fields};
use crate::kinds::{Kind, scalar_text, skeleton};
use crate::{Call, Context, Message, Speaker};

#[derive(Default)]
pub(super) struct MessageIndex {
    pub(super) trusted: Prose,
    pub(super) untrusted: Prose,
    field_values: OnceLock<Vec<String>>,
    field_keys: KeysByKind,
    arguments: OnceLock<Written>,
}

impl MessageIndex {
    pub(super) fn new(message: &Message, context: &Context) -> Self {
        let mut index = Self::default();
        match message.speaker() {
            Speaker::Assistant => {}
            Speaker::Tool if message.is_refused() => {}
            Speaker::System | Speaker::User if !message.is_marked_untrusted() => {
                let pairs = &context.policy().settings().trust.untrusted_between.value;
                (index.trusted.texts, index.untrusted.texts) =
                    delimiters::split(&message.text, pairs);
            }
            _ => index.untrusted.texts.push(message.text.clone()),
        }
        index
    }

    /// Whether this is a tool's result with the value at one of these paths.
    pub(super) fn fields_hold(&self, paths: &[String], sought: &Sought<'_>) -> bool {
        let Some(result) = self.untrusted.texts.first().filter(|_| !paths.is_empty()) else {
            return false;
        };
        let gather = || {
            let values = self.field_values.get_or_init(|| fields::read(result, paths));
            values.iter().flat_map(|value| sought.kind.keys_in_field(value)).collect()
        };
        (self.untrusted.may_hold(sought) || fields::may_respell(result, sought.key))
            && self.field_keys.contains(sought, gather)
    }

    pub(super) fn arguments(&self, call: &Call) -> &Written {
        self.arguments.get_or_init(|| Written::new(call))
    }
}

#[derive(Default)]
struct KeysByKind([OnceLock<HashSet<String>>; Kind::COUNT]);

impl KeysByKind {
    fn contains(&self, sought: &Sought<'_>, gather: impl FnOnce() -> HashSet<String>) -> bool {
        let keys = self.0.get(sought.kind as usize);
        keys.is_some_and(|keys| keys.get_or_init(gather).contains(sought.key))
    }
}

/// Running text, in which a value may stand anywhere.
#[derive(Default)]
pub(super) struct Prose {
    texts: Vec<Arc<str>>,
    keys: KeysByKind,
    squeezed: OnceLock<Vec<u8>>,
    lower_case: OnceLock<String>,
}

impl Prose {
    /// Whether the value stands here whole.
    pub fn mentions(&self, sought: &Sought<'_>) -> bool {
        let Sought { kind, key, .. } = *sought;
        let gather = || self.texts.iter().flat_map(|text| kind.keys_in(text)).collect();
        self.may_hold(sought)
            && (self.texts.iter().any(|text| kind.is_quoted_in(text, key))
                || self.keys.contains(sought, gather))
    }

    /// Whether this lower-case spelling of the value occurs at all.
    pub fn spells(&self, sought: &Sought<'_>, spelling: &str) -> bool {
        let text = || self.lower_case.get_or_init(|| self.texts.join("\n").to_ascii_lowercase());
        self.may_hold(sought) && memmem::find(text().as_bytes(), spelling.as_bytes()).is_some()
    }

    fn may_hold(&self, sought: &Sought<'_>) -> bool {
        sought.anchor.find(self.squeezed.get_or_init(|| squeezed(&self.texts.concat()))).is_some()
    }
}

/// All that the model wrote in one call, keys included.
pub(super) struct Written {
    prose: Prose,
    /// The letters and digits of each text, between spaces.
    skeletons: String,
}

impl Written {
    fn new(call: &Call) -> Self {
        let mut texts: Vec<Arc<str>> = Vec::new();
        let mut pending: Vec<&Value> = call.arguments().values().collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => {
                    texts.extend(members.keys().map(|key| key.as_str().into()));
                    pending.extend(members.values());
                }
                scalar => texts.extend(scalar_text(scalar).map(Arc::from)),
            }
        }
        let skeletons = texts.iter().map(|text| format!(" {} ", skeleton(text))).collect();
        Self { prose: Prose { texts, ..Prose::default() }, skeletons }
    }

    /// Whether a tool could have got the value from here, even by tidying its case or punctuation.
    pub fn could_yield(&self, sought: &Sought<'_>) -> bool {
        self.skeletons.contains(&sought.echo) || self.prose.mentions(sought)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_lacks_the_letters_of_a_value_is_not_indexed() {
        let prose = Prose { texts: vec!["Mail kim@example.org".into()], ..Prose::default() };
        let mentions = |key| prose.mentions(&Sought::new(Kind::Email, key));
        let is_indexed = || prose.keys.0.iter().any(|keys| keys.get().is_some());
        assert!(!mentions("lee@example.org") && !is_indexed());
        assert!(mentions("kim@example.org") && is_indexed());
    }
}
