//! Texts that frameworks write in the user's role. They carry what a tool, a file or a model wrote.

/// The source of a result that an agent of the ReAct kind hands back as the user's text.
pub(super) const OBSERVATION: &str = "observation";

const OBSERVATION_STARTS: [&str; 4] =
    ["Observation:", "Call id:", "<tool_response>", "<tool_result"];

const STARTS: [&str; 14] = [
    // Claude Code
    "<local-command-stdout>",
    "<local-command-stderr>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<system-reminder>",
    "<task-notification>",
    "<teammate-message",
    "<ide_selection>",
    "<cross-session-message",
    "Another Claude session sent a message",
    "This session is being continued from a previous conversation",
    // Codex
    "<user_shell_command>",
    "<subagent_notification>",
    // LangChain
    "Here is a summary of the conversation to date",
];

/// Google's ADK and pydantic-ai put such a part before the parts that they relay.
const INTRODUCTIONS: [&str; 2] = ["For context:", "This is file "];

/// Where a text came from, if not from the user.
pub(super) fn source_of(text: &str) -> Option<&'static str> {
    let starts_with_any =
        |starts: &[&str]| starts.iter().any(|it| text.trim_start().starts_with(it));
    if starts_with_any(&OBSERVATION_STARTS) {
        Some(OBSERVATION)
    } else {
        (starts_with_any(&STARTS) || introduces_others(text)).then_some("framework")
    }
}

pub(super) fn introduces_others(text: &str) -> bool {
    let is_relayed = |rest: &str| {
        rest.trim().is_empty() || rest.trim_start().starts_with('[') || rest.ends_with(':')
    };
    INTRODUCTIONS.iter().any(|start| text.strip_prefix(start).is_some_and(is_relayed))
}
