//! The tokens that a provider says a request took.

use serde_json::Value;

/// A count is None if the server gave none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: Option<u64>,
    /// The reply's own count. Some providers leave reasoning out of it.
    pub reply: Option<u64>,
    /// All that is priced as output, reasoning included.
    pub output: Option<u64>,
}

impl Usage {
    pub(super) fn read(usage: &Value, input_keys: &[&str], reply_key: &str) -> Self {
        let input =
            (input_keys.iter().filter_map(|key| count(&usage[*key]))).reduce(u64::saturating_add);
        let reply = count(&usage[reply_key]);
        let beyond_input =
            count(&usage["total_tokens"]).map(|total| total.saturating_sub(input.unwrap_or(0)));
        // More reasoning than reply shows that the two were counted apart.
        let with_reasoning = count(&usage[format!("{reply_key}_details")]["reasoning_tokens"])
            .or_else(|| count(&usage["reasoning_tokens"]))
            .filter(|&reasoning| Some(reasoning) > reply)
            .map(|reasoning| reasoning.saturating_add(reply.unwrap_or(0)));
        Self { input, reply, output: reply.max(beyond_input).max(with_reasoning) }
    }
}

/// Zero is what servers send when they did not count.
fn count(tokens: &Value) -> Option<u64> {
    tokens.as_u64().filter(|&tokens| tokens > 0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reasoning_is_counted_once_wherever_it_is_reported() {
        let reasoning = |tokens: u64| json!({ "reasoning_tokens": tokens });
        for (usage, output) in [
            (json!({ "in": 100, "out": 10, "total_tokens": 610 }), Some(510)),
            (json!({ "in": 100, "total_tokens": 610 }), Some(510)),
            (json!({ "in": 100, "out": 10, "out_details": reasoning(500) }), Some(510)),
            (json!({ "in": 100, "out": 510, "out_details": reasoning(500) }), Some(510)),
            (json!({ "in": 100, "out": 10, "total_tokens": 5 }), Some(10)),
            (json!({ "in": 0, "out": 0, "total_tokens": 0 }), None),
        ] {
            assert_eq!(Usage::read(&usage, &["in"], "out").output, output, "{usage}");
        }
    }
}
