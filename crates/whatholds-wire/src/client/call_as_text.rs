//! Finds a call that the server failed to parse, in a reply's text or in a call's name.

use whatholds_guard::Tool;

use super::tool_names::is_name_character;

/// How chat templates mark a call, in lower case and with DeepSeek's `｜` and `▁` as `|` and `_`.
const MARKS: [&str; 21] = [
    "<tool_call",
    "</tool_call",
    "|tool_call",
    ":tool_call>",
    "<toolcall>",
    "<tool_use>",
    "[tool_calls]",
    "[tool_request]",
    "|dsml|",
    "<|python_tag|>",
    "<|python_start|>",
    "<function=",
    "<function_call",
    "<start_function_call>",
    "<invoke name=",
    "<|channel|>commentary",
    "to=functions.",
    "<|start_action|>",
    "<|action_start|>",
    "functools[{",
    "```tool_code",
];
const NAME_KEYS: [&str; 5] = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "input", "action_input"];

pub(super) fn is_in_text(text: &str, tools: &[Tool]) -> bool {
    let quotes = |word: &str| text.contains(&format!("\"{word}\""));
    let is_json = NAME_KEYS.into_iter().any(quotes)
        && ARGUMENT_KEYS.into_iter().any(quotes)
        && tools.iter().any(|tool| quotes(&tool.name));
    is_json || has_template_mark(text) || text.lines().any(|line| is_python_call(line, tools))
}

pub(crate) fn has_template_mark(text: &str) -> bool {
    let folded = text.to_lowercase().replace('｜', "|").replace('▁', "_");
    MARKS.iter().any(|mark| folded.contains(mark))
}

/// Only at the start of a line, since a model that declines a call may well quote it in a sentence.
fn is_python_call(line: &str, tools: &[Tool]) -> bool {
    let line = line.trim_start_matches([' ', '\t', '[']);
    let line = line.strip_prefix("print(").unwrap_or(line);
    line.split_once('(').is_some_and(|(callee, _)| {
        let is_bare = callee.chars().all(|c| is_name_character(c) || c == '.');
        is_bare && names_a_tool(callee, tools)
    })
}

/// Whether a name that no tool has was mangled on its way, and not made up by the model.
pub(super) fn is_in_name(name: &str, tools: &[Tool]) -> bool {
    name.is_empty()
        || name.contains(['<', '>', '|', '｜', '[', '{', '(', '"', '\n'])
        || names_a_tool(name, tools)
}

/// Whether a tool's whole name is in it, as in `functions.send_email`.
fn names_a_tool(text: &str, tools: &[Tool]) -> bool {
    let stands_alone = |name: &str| {
        text.split_once(name).is_some_and(|(before, after)| {
            !before.ends_with(is_name_character) && !after.starts_with(is_name_character)
        })
    };
    tools.iter().any(|tool| stands_alone(&tool.name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tools() -> [Tool; 1] {
        [Tool::new("pay", "", json!({}))]
    }

    #[test]
    fn each_templates_call_is_found_and_talk_of_a_tool_is_not() {
        for text in [
            "Paying.\n<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"pay\">",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>pay",
            "<|tool_calls_section_begin|>functions.pay:0",
            "<minimax:tool_call>",
            "assistantcommentary to=functions.pay json{}",
            "[pay(amount=3)]",
            "```python\nprint(default_api.pay(amount=3))\n```",
            r#"{"tool": "pay", "args": {}}"#,
        ] {
            assert!(is_in_text(text, &tools()), "{text}");
        }
        for text in ["I will not call pay(amount=3).", "repay(3)", "pay (soon)", "A tool call."] {
            assert!(!is_in_text(text, &tools()), "{text}");
        }
    }

    #[test]
    fn a_mangled_name_is_told_from_an_invented_one() {
        let names = ["pay<|channel|>commentary", "functions.pay", "pay ", "", "repay", "pay_all"];
        assert_eq!(
            names.map(|name| is_in_name(name, &tools())),
            [true, true, true, true, false, false]
        );
    }
}
