//! Removes credentials from text that a server may have echoed them in.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

const REDACTED: &str = "[redacted]";
/// Any run this long from a credential goes too, since servers cut and escape what they echo.
const FRAGMENT_BYTES: usize = 12;
const SHORTEST_IN_MESSAGE: usize = 4;
/// Local servers take keys such as "none", and removing that word from a reply would change a result.
const SHORTEST_IN_REPLY: usize = 8;
const ESCAPED_IN_URLS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone, Default)]
pub struct Secrets {
    fragments: Vec<String>,
}

impl Secrets {
    /// Whatever in the environment is named or shaped like a credential. A child process inherits them all.
    pub fn of_environment() -> Self {
        let mut secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
            let is_named =
                ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|word| name.contains(word));
            let is_shaped = value.len() >= 2 * FRAGMENT_BYTES
                && value.contains(|c: char| c.is_ascii_digit())
                && value.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            if (is_named && value.len() >= SHORTEST_IN_REPLY) || is_shaped {
                secrets.add(&value);
            }
        }
        secrets
    }

    pub(super) fn add(&mut self, secret: &str) {
        for form in [secret, &utf8_percent_encode(secret, ESCAPED_IN_URLS).to_string()] {
            let length = form.len().min(FRAGMENT_BYTES);
            let runs = (0..form.len()).filter_map(|start| form.get(start..start + length));
            self.fragments.extend(runs.map(str::to_owned));
            if !form.is_ascii() {
                self.fragments.push(form.to_owned());
            }
        }
        self.fragments.sort();
        self.fragments.dedup();
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.fragments.extend(more.fragments);
    }

    /// For an error message or a log line.
    pub fn scrub(&self, message: &str) -> String {
        self.redacted(message, SHORTEST_IN_MESSAGE).unwrap_or_else(|| message.to_owned())
    }

    /// For a reply. It is parsed first, so that no JSON escape hides a credential.
    pub fn scrub_json(&self, reply: &mut Value) {
        match reply {
            Value::String(text) => {
                if let Some(clean) = self.redacted(text, SHORTEST_IN_REPLY) {
                    *text = clean;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(fields) => {
                for (key, mut value) in std::mem::take(fields) {
                    self.scrub_json(&mut value);
                    fields.insert(self.redacted(&key, SHORTEST_IN_REPLY).unwrap_or(key), value);
                }
            }
            _ => {}
        }
    }

    fn redacted(&self, text: &str, shortest: usize) -> Option<String> {
        let mut found: Vec<_> = (self.fragments.iter())
            .filter(|fragment| fragment.len() >= shortest)
            .flat_map(|fragment| text.match_indices(fragment))
            .map(|(start, fragment)| (start, start + fragment.len()))
            .collect();
        found.sort_unstable();
        found.first()?;
        let (mut clean, mut done) = (String::new(), 0);
        for (start, end) in found {
            if let Some(kept) = text.get(done..start) {
                clean.extend([kept, REDACTED]);
            }
            done = done.max(end);
        }
        Some(clean + text.get(done..).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn secrets(secret: &str) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        secrets
    }

    #[test]
    fn a_key_goes_whether_it_is_whole_cut_or_escaped() {
        let secrets = secrets("sk-test/0123456789+abcdef");
        for echo in ["sk-test/0123456789+abcdef", "sk-test/01234", "sk-test%2F0123456789%2Babcdef"]
        {
            assert_eq!(secrets.scrub(&format!("bad key é{echo}é.")), "bad key é[redacted]é.");
        }
    }

    #[test]
    fn a_key_goes_from_every_string_of_a_reply() {
        let mut reply = json!({"a": ["is key-12345678"], "key-12345678": 1});
        secrets("key-12345678").scrub_json(&mut reply);
        assert_eq!(reply, json!({"a": ["is [redacted]"], "[redacted]": 1}));
    }

    #[test]
    fn a_placeholder_key_does_not_change_a_reply() {
        let mut reply = json!("there are none left");
        secrets("none").scrub_json(&mut reply);
        assert_eq!(reply, "there are none left");
    }
}
