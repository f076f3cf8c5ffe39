//! Token counts without a tokeniser: a guess for costs, and a floor that shows when a prompt was cut.

use whatholds_harness::model::{ChatMessage, Prompt};

use whatholds_wire::client::Kept;

const BYTES_PER_TOKEN: usize = 4;

pub fn guess(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64
}

/// Whether the server counted fewer tokens than the prompt must have, in all or since the last reply. Ollama, for one,
/// drops messages that do not fit its window and says nothing.
pub fn was_cut(prompt: &Prompt, counted: u64) -> bool {
    let descriptions: u64 = prompt.tools.iter().map(|tool| fewest(&tool.description)).sum();
    let mut by_text = fewest(&prompt.system) + descriptions;
    let (mut floor, mut has_reasoning) = (by_text, false);
    for message in &prompt.messages {
        match message {
            ChatMessage::User(text) | ChatMessage::Result { text, .. } => {
                // Reasoning leaves the count at the user's next turn, so earlier counts no longer bound it.
                if has_reasoning && matches!(message, ChatMessage::User(_)) {
                    floor = by_text;
                }
                let added = fewest(text);
                (by_text, floor) = (by_text.saturating_add(added), floor.saturating_add(added));
            }
            ChatMessage::Assistant(reply) => {
                let Kept { input_tokens, blocks, message } = Kept::of(reply);
                has_reasoning |= message.is_some();
                // The APIs that answer in blocks may drop old thinking at any time.
                floor = floor.max(input_tokens.filter(|_| blocks.is_empty()).unwrap_or(0));
            }
        }
    }
    counted < floor
}

/// Tokenisers need a token for a word, or for a few letters of a script without spaces. This allows a quarter fewer.
fn fewest(text: &str) -> u64 {
    let words = text.split_whitespace().count().min(text.len() / 5);
    let letters = text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count();
    (words.max(letters / 4) * 3 / 4) as u64
}
