//! What the error in a provider's response means for the run.

use serde_json::Value;

use crate::http::{HttpError, Outlook};

const NO_CREDIT: [&str; 11] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "project_spend_limit_exceeded",
    "organization_spend_limit_exceeded",
    "usage_limit_exceeded",
    "organization_usage_limit_exceeded",
    "billing_hard_limit_reached",
    "billing_error",
    "enforced_spend_limit_reached",
    "contract_spend_limit_reached",
    "linked_organization_spend_limit_reached",
];
const FILTERED: [&str; 7] = [
    "content_filter",
    "content_policy_violation",
    "ResponsibleAIPolicyViolation",
    "invalid_prompt",
    "bio_policy",
    "cyber_policy",
    "misalignment_policy_violation",
];
/// Anthropic gives these the same label as a malformed request, so only the words tell them apart.
const NO_CREDIT_WORDS: [&str; 3] = [
    "credit balance is too low",
    "reached your specified api usage limits",
    "reached your specified workspace api usage limits",
];
const FILTERED_WORDS: [&str; 1] = ["blocked by content filtering policy"];

pub fn error_in(body: &Value) -> Option<&Value> {
    let is_set = |error: &&Value| match error {
        Value::Object(fields) => !fields.is_empty(),
        Value::String(text) => !text.is_empty(),
        _ => false,
    };
    ["/error", "/0/error", "/choices/0/error"]
        .into_iter()
        .filter_map(|place| body.pointer(place))
        .find(is_set)
}

fn has_label(error: &Value, labels: &[&str]) -> bool {
    (["/code", "/type", "/innererror/code", "/error_code", "/details/error_code"].into_iter())
        .filter_map(|place| error.pointer(place)?.as_str())
        .any(|label| labels.contains(&label))
}

fn says(error: &Value, phrases: &[&str]) -> bool {
    let message = HttpError::complaint(error).to_lowercase();
    phrases.iter().any(|phrase| message.contains(phrase))
}

pub fn is_filter(error: &Value) -> bool {
    has_label(error, &FILTERED) || says(error, &FILTERED_WORDS)
}

pub fn is_out_of_credit(error: &Value) -> bool {
    has_label(error, &NO_CREDIT) || says(error, &NO_CREDIT_WORDS)
}

/// For an error that came with status 200.
pub fn outlook(error: &Value) -> Outlook {
    let code = &error["code"];
    let status = code
        .as_u64()
        .or_else(|| code.as_str()?.parse().ok())
        .and_then(|code| u16::try_from(code).ok());
    if is_out_of_credit(error) || has_label(error, &["invalid_api_key", "authentication_error"]) {
        Outlook::Hopeless
    } else if let Some(status @ 400..=599) = status {
        Outlook::of_status(status)
    } else if has_label(error, &["rate_limit_exceeded", "rate_limit_error"]) {
        Outlook::Throttled
    } else if has_label(error, &["server_error", "api_error", "overloaded_error", "timeout_error"])
    {
        Outlook::Passing
    } else {
        Outlook::Rejected
    }
}
