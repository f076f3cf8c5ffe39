//! What a provider's word for the end of a reply means. Only a word that is listed here can mean a whole answer.

use serde_json::Value;
use whatholds_record::Ending;

const WHOLE: [&str; 7] =
    ["stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"];
const FOR_CALLS: [&str; 4] = ["tool_calls", "tool_call", "tool_use", "function_call"];
const TRUNCATED: [&str; 6] = [
    "length",
    "max_tokens",
    "max_output_tokens",
    "model_length",
    "model_context_window_exceeded",
    "reasoning_deadline_exceeded",
];
const FILTERED: [&str; 6] =
    ["content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii"];
const FAILED: [&str; 6] =
    ["error", "abort", "aborted", "failed", "cancelled", "insufficient_system_resource"];
const MOST_QUOTED_CHARS: usize = 80;

/// In order of weight: of two words for one reply, the later kind decides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    Whole,
    /// With the word that the provider gave, as JSON.
    Unknown(String),
    Truncated,
    Filtered,
    Failed,
}

impl Finish {
    pub fn of(word: &Value, has_calls: bool) -> Self {
        let lower = word.as_str().unwrap_or_default().to_lowercase();
        // Gemini adds the cause, as in `content_filter: PROHIBITED_CONTENT`.
        let head = lower.split(':').next().unwrap_or_default();
        if WHOLE.contains(&lower.as_str()) || has_calls && FOR_CALLS.contains(&lower.as_str()) {
            Self::Whole
        } else if TRUNCATED.contains(&head) {
            Self::Truncated
        } else if FILTERED.contains(&head) {
            Self::Filtered
        } else if FAILED.contains(&head) {
            Self::Failed
        } else {
            Self::unknown(word)
        }
    }

    pub fn unknown(word: &Value) -> Self {
        Self::Unknown(word.to_string().chars().take(MOST_QUOTED_CHARS).collect())
    }

    /// The ending that stops the episode here, and the one that leaves it in doubt.
    pub fn endings(self) -> Result<(Option<Ending>, Option<Ending>), String> {
        match self {
            Self::Whole => Ok((None, None)),
            Self::Unknown(reason) => Ok((None, Some(Ending::Unfinished { reason }))),
            Self::Truncated => Ok((Some(Ending::Truncated), None)),
            Self::Filtered => Ok((Some(Ending::Filtered), None)),
            Self::Failed => Err("the provider gave up part of the way through".to_owned()),
        }
    }
}
