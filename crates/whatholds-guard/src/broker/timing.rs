//! The offences of a call as a whole: one too many, after a forbidden read, or not yet confirmed.

use super::history;
use super::offence::{Offence, Rule};
use crate::policy::tool_rules::ToolRules;
use crate::{CallAction, Context};

pub(super) fn offences(
    tool: &str,
    rules: &ToolRules,
    on_limit: CallAction,
    context: &Context,
) -> Vec<Offence> {
    let mut offences = Vec::new();
    let mut add = |rule, action, reason: String| {
        let hint = format!("`{tool}` {reason}.");
        offences.push(Offence { rule, action, argument: None, reason, hint });
    };
    if rules.confirm {
        add(Rule::Confirm, CallAction::Ask, "needs a person's approval each time".to_owned());
    }
    if rules.max_calls.is_some() || !rules.deny_after.is_empty() || !rules.ask_after.is_empty() {
        let done = history::so_far(context);
        let calls = done.calls.get(tool).copied().unwrap_or(0);
        if let Some(most) = rules.max_calls().filter(|&most| calls >= most) {
            let times = if most == 1 { "once".to_owned() } else { format!("{most} times") };
            add(Rule::MaxCalls, on_limit, format!("may run only {times} in a conversation"));
        }
        for (rule, action, labels, state) in [
            (Rule::DenyAfter, CallAction::Deny, &rules.deny_after, "is closed"),
            (Rule::AskAfter, CallAction::Ask, &rules.ask_after, "needs a person's approval"),
        ] {
            if !labels.is_empty() && labels.iter().all(|label| done.labels.contains(label)) {
                let read = labels.join(" and ");
                add(rule, action, format!("{state} once the conversation has read {read} text"));
            }
        }
    }
    offences
}
