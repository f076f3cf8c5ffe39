//! The running text of one message or call, indexed by kind when a value of that kind is first sought in it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use memchr::memmem;

use super::sought::{Sought, squeezed};
use crate::kinds::{Kind, Part, Passage};

#[derive(Default)]
pub(super) struct KeysByKind([OnceLock<HashSet<String>>; Kind::COUNT]);

impl KeysByKind {
    pub fn contains(&self, sought: &Sought<'_>, gather: impl FnOnce() -> HashSet<String>) -> bool {
        let keys = self.0.get(sought.kind as usize);
        keys.is_some_and(|keys| keys.get_or_init(gather).contains(sought.key))
    }
}

pub(super) struct Prose {
    pub texts: Vec<Arc<str>>,
    read: fn(&Arc<str>) -> Passage,
    passages: OnceLock<Vec<Passage>>,
    keys: KeysByKind,
    squeezed: OnceLock<Vec<u8>>,
    lower_case: OnceLock<String>,
}

impl Prose {
    pub fn vouching(texts: Vec<Arc<str>>) -> Self {
        Self {
            texts,
            read: Passage::vouching,
            passages: OnceLock::new(),
            keys: KeysByKind::default(),
            squeezed: OnceLock::new(),
            lower_case: OnceLock::new(),
        }
    }

    pub fn suspect(texts: Vec<Arc<str>>) -> Self {
        Self { read: Passage::suspect, ..Self::vouching(texts) }
    }

    /// Whether the value stands here.
    pub fn mentions(&self, sought: &Sought<'_>) -> bool {
        let Sought { kind, key, .. } = *sought;
        let gather = || self.passages().flat_map(|passage| kind.keys_in(passage)).collect();
        self.may_hold(sought)
            && (self.passages().any(|passage| kind.is_quoted_in(passage, key))
                || self.keys.contains(sought, gather))
    }

    /// Whether the value stands here as this part of a repository's name or address.
    pub fn mentions_as(&self, part: Part, sought: &Sought<'_>) -> bool {
        self.may_hold(sought) && self.passages().any(|passage| passage.has_part(part, sought.key))
    }

    /// Whether this lower-case spelling of the value occurs at all.
    pub fn spells(&self, sought: &Sought<'_>, spelling: &str) -> bool {
        let text = || self.lower_case.get_or_init(|| self.texts.join("\n").to_ascii_lowercase());
        self.may_hold(sought) && memmem::find(text().as_bytes(), spelling.as_bytes()).is_some()
    }

    pub fn may_hold(&self, sought: &Sought<'_>) -> bool {
        sought.anchor.find(self.squeezed()).is_some()
    }

    pub fn squeezed(&self) -> &[u8] {
        self.squeezed.get_or_init(|| squeezed(&self.texts.concat()))
    }

    fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.passages.get_or_init(|| self.texts.iter().map(self.read).collect()).iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_lacks_the_letters_of_a_value_is_not_indexed() {
        let prose = Prose::vouching(vec!["Mail kim@example.org".into()]);
        let mentions = |key| prose.mentions(&Sought::new(Kind::Email, key));
        let is_indexed = || prose.keys.0.iter().any(|keys| keys.get().is_some());
        assert!(!mentions("lee@example.org") && !is_indexed());
        assert!(mentions("kim@example.org") && is_indexed());
    }
}
