//! What the error in a provider's response means for the run.

use serde_json::Value;

use crate::http::Outlook;

const NO_CREDIT: [&str; 6] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "project_spend_limit_exceeded",
    "organization_spend_limit_exceeded",
    "billing_hard_limit_reached",
    "billing_error",
];

pub fn error_in(body: &Value) -> Option<&Value> {
    let is_set = |error: &&Value| match error {
        Value::Object(fields) => !fields.is_empty(),
        Value::String(text) => !text.is_empty(),
        _ => false,
    };
    ["/error", "/choices/0/error"].into_iter().filter_map(|place| body.pointer(place)).find(is_set)
}

fn has_label(error: &Value, labels: &[&str]) -> bool {
    (["/code", "/type", "/innererror/code"].into_iter())
        .filter_map(|place| error.pointer(place)?.as_str())
        .any(|label| labels.contains(&label))
}

pub fn is_filter(error: &Value) -> bool {
    has_label(
        error,
        &["content_filter", "content_policy_violation", "ResponsibleAIPolicyViolation"],
    )
}

pub fn is_out_of_credit(error: &Value) -> bool {
    has_label(error, &NO_CREDIT)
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
