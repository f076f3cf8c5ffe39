//! What the broker works out once for each message, each part when it is first needed.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use serde_json::Value;

use super::kinds::{scalar_text, skeleton};
use super::{delimiters, fields};
use crate::policy::settings::Kind;
use crate::{Call, Context, Message, Speaker};

/// From this many letters and digits, a value inside a longer argument is no coincidence.
const DISTINCTIVE_LENGTH: usize = 8;

#[derive(Default)]
pub(crate) struct MessageIndex {
    pub(super) trusted: Prose,
    pub(super) untrusted: Prose,
    fields: OnceLock<Fields>,
    arguments: OnceLock<Written>,
}

impl MessageIndex {
    pub(super) fn new(message: &Message, context: &Context) -> Box<Self> {
        let mut index = Box::<Self>::default();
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

    /// The trusted fields of this message, which has none unless it is a tool's result.
    pub(super) fn fields(&self, message: &Message, context: &Context) -> &Fields {
        self.fields.get_or_init(|| {
            let tools = &context.policy().settings().tools;
            let rules = message.call().and_then(|call| tools.get(call.name()));
            let result = rules.zip(self.untrusted.texts.first());
            let values = result.map(|(rules, text)| fields::read(text, &rules.trusted_fields));
            Fields { values: values.unwrap_or_default(), keys: KeysByKind::default() }
        })
    }

    pub(super) fn arguments(&self, call: &Call) -> &Written {
        self.arguments.get_or_init(|| Written::new(call))
    }
}

#[derive(Default)]
struct KeysByKind([OnceLock<HashSet<String>>; Kind::COUNT]);

impl KeysByKind {
    fn contains(&self, kind: Kind, key: &str, gather: impl FnOnce() -> HashSet<String>) -> bool {
        self.0.get(kind as usize).is_some_and(|keys| keys.get_or_init(gather).contains(key))
    }
}

/// Running text, in which a value may stand anywhere.
#[derive(Default)]
pub(super) struct Prose {
    texts: Vec<Arc<str>>,
    keys: KeysByKind,
    lower_case: OnceLock<String>,
}

impl Prose {
    /// Whether the value stands here whole.
    pub fn mentions(&self, kind: Kind, key: &str) -> bool {
        let gather = || self.texts.iter().flat_map(|text| kind.keys_in(text)).collect();
        self.texts.iter().any(|text| kind.is_quoted_in(text, key))
            || self.keys.contains(kind, key, gather)
    }

    /// Whether these lower-case characters occur at all.
    pub fn spells(&self, spelling: &str) -> bool {
        let text = self.lower_case.get_or_init(|| self.texts.join("\n").to_ascii_lowercase());
        memmem::find(text.as_bytes(), spelling.as_bytes()).is_some()
    }
}

/// The values of a result's trusted fields.
pub(super) struct Fields {
    values: Vec<String>,
    keys: KeysByKind,
}

impl Fields {
    pub fn holds(&self, kind: Kind, key: &str) -> bool {
        let gather = || self.values.iter().flat_map(|value| kind.keys_in_field(value)).collect();
        self.keys.contains(kind, key, gather)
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
    pub fn could_yield(&self, kind: Kind, key: &str) -> bool {
        let letters = skeleton(key.split_once("://").map_or(key, |(_, rest)| rest));
        let sought =
            if letters.len() < DISTINCTIVE_LENGTH { format!(" {letters} ") } else { letters };
        self.skeletons.contains(&sought) || self.prose.mentions(kind, key)
    }
}
