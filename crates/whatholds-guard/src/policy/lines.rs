//! Where each rule stands in a policy file, for errors that are found after it has been read.

use std::collections::BTreeMap;

use toml::de::DeTable;

/// The line of each key, by its dotted path. A policy that was read from JSON has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines(BTreeMap<String, usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let root = DeTable::parse(text);
        let mut waiting: Vec<_> = root.iter().map(|root| (String::new(), root.get_ref())).collect();
        let mut lines = BTreeMap::new();
        while let Some((outer, table)) = waiting.pop() {
            for (key, value) in table {
                let path = format!("{outer}{}", key.get_ref());
                waiting.extend(value.get_ref().as_table().map(|inner| (format!("{path}."), inner)));
                lines.insert(path, 1 + breaks.partition_point(|&at| at < key.span().start));
            }
        }
        Self(lines)
    }

    pub fn of_rule(&self, tool: &str, key: &str) -> Option<usize> {
        self.0.get(&format!("tools.{tool}.{key}")).copied()
    }
}
