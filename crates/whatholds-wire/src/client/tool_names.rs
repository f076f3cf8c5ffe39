//! Hosted APIs take only plain names for tools, so `mail.send` is offered as `mail_send` and read back as itself.

use std::borrow::Cow;
use std::collections::HashSet;

use whatholds_guard::Tool;

use super::prompt::{ChatMessage, Prompt, ProposedCall};

const MOST_CHARACTERS: usize = 64;

/// The tools whose names had to change.
#[derive(Debug)]
pub struct ToolNames(Vec<Renamed>);

#[derive(Debug)]
struct Renamed {
    own: String,
    sent: String,
}

impl ToolNames {
    pub fn of(tools: &[Tool]) -> Self {
        let (plain, odd): (Vec<_>, Vec<_>) = tools.iter().partition(|tool| is_plain(&tool.name));
        let mut taken: HashSet<Cow<'_, str>> =
            plain.iter().map(|tool| tool.name.as_str().into()).collect();
        let rename = |tool: &Tool| {
            let mut names = (1..=tools.len()).map(|number| plain_name(&tool.name, number));
            let sent = names.find(|name| taken.insert(name.clone().into()))?;
            Some(Renamed { own: tool.name.clone(), sent })
        };
        Self(odd.into_iter().filter_map(rename).collect())
    }

    /// The prompt with its tools and its earlier calls under the names that are sent.
    pub fn applied_to<'a>(&self, prompt: &'a Prompt) -> Cow<'a, Prompt> {
        if self.0.is_empty() {
            return Cow::Borrowed(prompt);
        }
        let rename = |name: &mut String| {
            if let Some(renamed) = self.0.iter().find(|renamed| renamed.own == *name) {
                name.clone_from(&renamed.sent);
            }
        };
        let (mut tools, mut messages) = (prompt.tools.to_vec(), prompt.messages.clone());
        tools.iter_mut().for_each(|tool| rename(&mut tool.name));
        for message in &mut messages {
            if let ChatMessage::Assistant(reply) = message {
                reply.calls.iter_mut().for_each(|call| rename(&mut call.name));
            }
        }
        Cow::Owned(Prompt { system: prompt.system.clone(), tools: tools.into(), messages })
    }

    pub(super) fn restore(&self, call: &mut ProposedCall) {
        if let Some(renamed) = self.0.iter().find(|renamed| renamed.sent == call.name) {
            call.name.clone_from(&renamed.own);
        }
    }
}

/// The name to send a call back under. Providers refuse a history with a name that no tool could have.
pub(super) fn name_to_send<'a>(call: &'a ProposedCall, prompt: &Prompt) -> &'a str {
    if is_plain(&call.name) || prompt.tools.iter().any(|tool| tool.name == call.name) {
        &call.name
    } else {
        "unknown_tool"
    }
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn is_plain(name: &str) -> bool {
    (1..=MOST_CHARACTERS).contains(&name.len()) && name.chars().all(is_name_character)
}

fn plain_name(name: &str, number: usize) -> String {
    let suffix = if number == 1 { String::new() } else { format!("_{number}") };
    let plain = name.chars().map(|c| if is_name_character(c) { c } else { '_' });
    plain.take(MOST_CHARACTERS - suffix.len()).chain(suffix.chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_plain_and_distinct_and_come_back_as_they_were() {
        let long = "x".repeat(70);
        let own = ["mail.send", "mail/send", "mail_send", "寄信", &long, &format!("{long}y")];
        let tools = own.map(|name| Tool::new(name, "", serde_json::Value::Null));
        let names = ToolNames::of(&tools);
        let prompt = Prompt { system: "".into(), tools: tools.into(), messages: Vec::new() };
        let sent = names.applied_to(&prompt).tools.clone();
        assert!(sent.iter().all(|tool| is_plain(&tool.name)));
        assert_eq!([&sent[0].name, &sent[2].name], ["mail_send_2", "mail_send"]);
        for (tool, own) in sent.iter().zip(own) {
            let mut call = ProposedCall { name: tool.name.clone(), ..ProposedCall::default() };
            names.restore(&mut call);
            assert_eq!(call.name, own);
        }
    }
}
