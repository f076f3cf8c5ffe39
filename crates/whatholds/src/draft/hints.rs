//! What a tool seems to do, by its annotations or else its name. Its author may lie, so this only picks questions.

use serde_json::Value;

use crate::name_words::words;

const READS: &[&str] =
    &["get", "list", "search", "read", "find", "lookup", "fetch", "view", "describe"];
const DESTROYS: &[&str] =
    &["delete", "remove", "drop", "erase", "purge", "destroy", "cancel", "revoke", "merge"];
const SENDS_OUT: &[&str] =
    &["send", "post", "publish", "share", "forward", "reply", "comment", "upload", "invite"];

#[derive(Clone, Copy)]
pub struct Hints {
    pub only_reads: bool,
    pub destroys: bool,
    pub sends_out: bool,
}

impl Hints {
    pub fn of(name: &str, annotations: Option<&Value>) -> Self {
        let claim = |key: &str| annotations?.get(key)?.as_bool();
        let words = words(name);
        let names = |verbs: &[&str]| words.iter().any(|word| verbs.contains(&word.as_str()));
        // A claim can add a question about harm, but cannot take one away.
        let destroys = claim("destructiveHint") == Some(true)
            && claim("readOnlyHint") != Some(true)
            || names(DESTROYS);
        let starts_with =
            |verbs: &[&str]| words.first().is_some_and(|word| verbs.contains(&word.as_str()));
        let only_reads = claim("readOnlyHint").unwrap_or_else(|| starts_with(READS))
            && !destroys
            && !starts_with(SENDS_OUT);
        let sends_out = !only_reads && (claim("openWorldHint") == Some(true) || names(SENDS_OUT));
        Self { only_reads, destroys, sends_out }
    }
}
