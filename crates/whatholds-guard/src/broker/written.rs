//! All that the model wrote in one call, which a tool may hand back in a trusted field.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use icu_normalizer::ComposingNormalizerBorrowed;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::grams::Grams;
use super::prose::Prose;
use super::sought::Sought;
use crate::Call;
use crate::kinds::{scalar_text, skeleton};

/// The longest value, in letters and digits, that is sought in pieces. No mail address is longer.
const MAX_ASSEMBLED_BYTES: usize = 256;

pub(super) struct Written {
    prose: Prose,
    /// The letters and digits of each text, between spaces.
    skeletons: String,
    /// The same, by their length.
    pieces: Pieces,
}

type Pieces = BTreeMap<usize, HashSet<String>>;

/// Whatever one of many calls could yield, and a little more.
pub(super) struct WrittenInMany {
    prose: Grams,
    skeletons: Grams,
    pieces: Pieces,
}

impl WrittenInMany {
    pub fn new(calls: &[&Written]) -> Self {
        let mut pieces = Pieces::new();
        for (length, more) in calls.iter().flat_map(|call| &call.pieces) {
            pieces.entry(*length).or_default().extend(more.iter().cloned());
        }
        Self {
            prose: Grams::of(calls.iter().map(|call| call.prose.squeezed())),
            skeletons: Grams::of(calls.iter().map(|call| call.skeletons.as_bytes())),
            pieces,
        }
    }

    pub fn may_yield(&self, sought: &Sought<'_>) -> bool {
        self.skeletons.may_hold(sought.echo.as_bytes())
            || self.prose.may_hold(sought.anchor.needle())
            || could_assemble(&self.pieces, sought)
    }
}

impl Written {
    pub fn new(call: &Call) -> Self {
        let mut texts = texts(call);
        let decoded: Vec<_> = texts.iter().filter_map(|text| decoded(text)).collect();
        texts.extend(decoded);
        let (mut skeletons, mut pieces) = (String::new(), BTreeMap::<_, HashSet<_>>::new());
        for letters in texts.iter().map(|text| skeleton(text)) {
            skeletons.extend([" ", &letters, " "]);
            if (1..MAX_ASSEMBLED_BYTES).contains(&letters.len()) {
                pieces.entry(letters.len()).or_default().insert(letters);
            }
        }
        Self { prose: Prose::suspect(texts), skeletons, pieces }
    }

    /// Whether a tool could have got the value from here, even by tidying it or by joining arguments.
    pub fn could_yield(&self, sought: &Sought<'_>) -> bool {
        self.skeletons.contains(&sought.echo)
            || self.prose.mentions(sought)
            || could_assemble(&self.pieces, sought)
    }
}

fn could_assemble(pieces: &Pieces, sought: &Sought<'_>) -> bool {
    let letters = &sought.echo;
    if !sought.is_distinctive() || letters.len() > MAX_ASSEMBLED_BYTES {
        return false;
    }
    let mut reached = vec![0];
    let mut tried = 0;
    while let Some(&start) = reached.get(tried) {
        for (length, pieces) in pieces {
            let end = start + length;
            let is_piece = letters.get(start..end).is_some_and(|part| pieces.contains(part));
            if is_piece && !reached.contains(&end) {
                reached.push(end);
            }
        }
        tried += 1;
    }
    reached.contains(&letters.len())
}

/// Every value in the arguments, and every key below the top.
fn texts(call: &Call) -> Vec<Arc<str>> {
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
    texts
}

/// The text as a web server would read it, if that differs: without percent escapes or full-width letters.
fn decoded(text: &str) -> Option<Arc<str>> {
    let unescaped = percent_decode_str(text).decode_utf8_lossy();
    let folded = ComposingNormalizerBorrowed::new_nfkc().normalize(&unescaped);
    (folded != text).then(|| folded.into())
}
