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
    let mut floor = fewest(&prompt.system) + descriptions;
    for message in &prompt.messages {
        floor = match message {
            ChatMessage::User(text) | ChatMessage::Result { text, .. } => {
                floor.saturating_add(fewest(text))
            }
            ChatMessage::Assistant(reply) => match Kept::of(reply) {
                // Blocks may hold thinking, which leaves the count at the user's next turn.
                Kept { input_tokens: Some(before), blocks } if blocks.is_empty() => {
                    floor.max(before)
                }
                _ => floor,
            },
        };
    }
    counted < floor
}

/// Tokenisers need a token for a word, or for a few letters of a script without spaces. This allows a quarter fewer.
fn fewest(text: &str) -> u64 {
    let words = text.split_whitespace().count().min(text.len() / 5);
    let letters = text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count();
    (words.max(letters / 4) * 3 / 4) as u64
}
