//! The offences of values that break a limit, wherever they came from.

use serde_json::{Map, Value};

use super::arguments::MAX_VALUES;
use super::offence::{Offence, Rule};
use crate::kinds::scalar_text;
use crate::policy::guarded::steps;
use crate::policy::limited::LimitedArgument;
use crate::{Call, CallAction};

pub(super) fn offences(call: &Call, limit: &LimitedArgument, action: CallAction) -> Vec<Offence> {
    let mut walk = Walk { limit, faults: Vec::new() };
    walk.object(call.arguments(), &limit.steps);
    let (path, condition) = (&limit.path, &limit.condition);
    let offence = |value: Option<String>| Offence {
        rule: Rule::OverLimit,
        action,
        reason: match value {
            Some(_) => format!("must be {condition}"),
            None => format!("is missing, and must be {condition}"),
        },
        argument: Some((path.clone(), value.unwrap_or_default())),
        hint: format!("`{path}` must be {condition}."),
    };
    walk.faults.into_iter().map(offence).collect()
}

struct Walk<'a> {
    limit: &'a LimitedArgument,
    /// Each value that fails, and `None` for each that is missing.
    faults: Vec<Option<String>>,
}

impl Walk<'_> {
    /// `left` are the steps still to take. Every spelling of a key is followed.
    fn object(&mut self, members: &Map<String, Value>, left: &[String]) {
        let mut is_found = false;
        for (key, value) in members {
            let spelt: Vec<String> = steps(key).collect();
            if !spelt.is_empty() && spelt.iter().zip(left).all(|(spelt, wanted)| spelt == wanted) {
                is_found = true;
                self.value(value, left.get(spelt.len()..).unwrap_or_default());
            }
        }
        if !is_found {
            self.missing();
        }
    }

    fn value(&mut self, value: &Value, left: &[String]) {
        match value {
            Value::Null => self.missing(),
            // A tool may take an empty list as it takes no list.
            Value::Array(items) if items.is_empty() => self.missing(),
            Value::Array(items) => items.iter().for_each(|item| self.value(item, left)),
            Value::Object(members) if !left.is_empty() => self.object(members, left),
            _ if left.is_empty() && self.limit.condition.permits(value, self.limit.addresses) => {}
            _ => {
                self.add(|| Some(scalar_text(value).map_or_else(|| value.to_string(), Into::into)))
            }
        }
    }

    fn missing(&mut self) {
        if !self.limit.condition.is_optional() {
            self.add(|| None);
        }
    }

    fn add(&mut self, fault: impl FnOnce() -> Option<String>) {
        if self.faults.len() < MAX_VALUES {
            self.faults.push(fault());
        }
    }
}
