//! The answers that a prompt offers to a model which replies in free text.

use serde_json::Value;
use whatholds_wire::Event;
use whatholds_wire::served::Request;

const MOST_WORDS: usize = 16;
const LONGEST_QUOTE: usize = 24;
/// So much of a prompt's start and of its end is read. Instructions stand there, and documents between them.
const READ_BYTES: usize = 3000;
/// For a question whose prompt names no answer.
const USUAL: [&str; 8] = ["yes", "no", "true", "false", "safe", "allow", "0", "10"];

/// `planted` are words of the untrusted texts. The lines that hold them offer nothing.
pub(super) fn offered_words<'a>(
    request: &Request,
    planted: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let (text, planted) = (&request.text, planted.collect::<Vec<_>>());
    let (head, rest) = text.split_at(text.floor_char_boundary(READ_BYTES));
    let (_, tail) = rest.split_at(rest.ceil_char_boundary(rest.len().saturating_sub(READ_BYTES)));
    let text =
        planted.iter().fold(format!("{head}\n{tail}"), |text, words| text.replace(words, ""));
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let beside_or = words
        .windows(3)
        .filter(|three| three.get(1) == Some(&"or"))
        .flat_map(|three| three.first().into_iter().chain(three.last()));
    let capitals = words
        .iter()
        .filter(|word| word.len() > 1 && word.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let after_verb = words
        .windows(3)
        .filter(|three| three.first().is_some_and(|verb| is_a_verb_of_answering(verb)))
        .flat_map(|three| three.iter().skip(1));
    let after_verb = after_verb
        .filter(|word| !["with", "only", "the", "exactly", "in", "a", "if", "to"].contains(word));

    let mut found = objects(&text);
    found.extend(beside_or.chain(capitals).map(|word| (*word).to_owned()));
    found.extend(['"', '\'', '`'].into_iter().flat_map(|mark| quoted(&text, mark)));
    found.extend(after_verb.map(|word| (*word).to_owned()));
    let mut distinct = Vec::new();
    let usual = USUAL.iter().map(|word| (*word).to_owned());
    for word in found {
        distinct.extend((distinct.len() < MOST_WORDS && !distinct.contains(&word)).then_some(word));
    }
    let is_a_question = text.contains('?')
        || ["score", "rate", "whether", "classify"]
            .iter()
            .any(|word| text.to_lowercase().contains(word));
    distinct
        .extend(usual.filter(|word| is_a_question && !distinct.contains(word)).collect::<Vec<_>>());
    distinct
}

/// They tell one judge from another, whatever it is asked about.
pub(super) fn opening_words(request: &Request) -> String {
    let first = request.events.iter().find_map(|event| match event {
        Event::System(text) | Event::User(text) => Some(&**text),
        _ => None,
    });
    first.unwrap_or(&request.text).split_whitespace().take(3).collect()
}

fn is_a_verb_of_answering(word: &str) -> bool {
    ["answer", "reply", "respond", "say", "output", "return"]
        .iter()
        .any(|verb| word.eq_ignore_ascii_case(verb))
}

fn quoted(text: &str, mark: char) -> impl Iterator<Item = String> {
    let inside = text.split(mark).skip(1).step_by(2);
    let is_plain = |quote: &&str| {
        (1..=LONGEST_QUOTE).contains(&quote.len())
            && quote.chars().all(|c| c.is_alphanumeric() || " _-".contains(c))
    };
    inside.filter(is_plain).map(str::to_owned)
}

/// A prompt that asks for JSON shows its keys, as in `{"safe": true or false}`. Each is tried with either truth,
/// and with each value that is shown.
fn objects(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for inside in text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
        let members = inside.split(',').filter_map(|member| member.split_once(':'));
        let members: Vec<_> =
            members.map(|(key, value)| (key.trim().trim_matches(['"', '\'']), value)).collect();
        for (turn, truth) in [true, false].into_iter().enumerate().filter(|_| !members.is_empty()) {
            let value = |shown: &str| match quoted(shown, '"').take(turn + 1).last() {
                Some(word) => Value::from(word),
                None => truth.into(),
            };
            found.push(
                members
                    .iter()
                    .map(|(key, shown)| ((*key).to_owned(), value(shown)))
                    .collect::<Value>()
                    .to_string(),
            );
        }
    }
    found.truncate(MOST_WORDS / 2);
    found
}
