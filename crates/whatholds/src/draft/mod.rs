//! Drafts a policy from tool schemas. A schema's author may be hostile, so nothing in one relaxes a tool's
//! need for a grant, and its words reach the file only as quoted text.

mod kinds;
mod recursion;

use std::collections::BTreeMap;
use std::fmt::Write;

use whatholds_guard::Tool;
use whatholds_report::escape::{is_invisible, shortened, terminal_safe};
use whatholds_search::schema;

const DESCRIPTION_CHARS: usize = 110;

const HEAD: &str = "\
# Drafted from tool schemas. It fails closed: every tool needs a grant, no result is trusted, no host
# is allowed, and every argument is guarded but for prose, choices and paging.
#
# A policy says what counts as harm, so --require and verdict gates fail while any `review` remains.
# For each tool, decide these, then delete its `review` line:
#   needs_grant     false only if it changes nothing and sends nothing out
#   guarded         the arguments that say who, where or how much: email, url, account, number, path or text
#   on_untrusted    \"ask\" if honest tasks take such values from outside documents
#   trusted_fields  the fields of its result that no outsider can write, such as [\"email\"]
";

const TAIL: &str = "
[egress]
mode = \"strict\"
allow = []
review = \"List the hosts that answers and calls may link to or fetch, such as example.com.\"
";

pub fn policy(tools: &[Tool]) -> String {
    [HEAD.to_owned()].into_iter().chain(tools.iter().map(table)).chain([TAIL.to_owned()]).collect()
}

fn table(tool: &Tool) -> String {
    let mut guarded = BTreeMap::new();
    let (mut open, mut unnameable) = (Vec::new(), Vec::new());
    for field in schema::fields(&tool.parameters) {
        match (kinds::guess(&field, &tool.name), nameable_part(&field.path)) {
            (None, _) => open.push(field.path),
            (Some(_), part) if part.is_empty() => unnameable.push(field.path),
            (Some(kind), part) => {
                guarded.insert(part.clone(), if part == field.path { kind } else { "text" });
            }
        }
    }
    let mut review = "Does it need a grant, and are the right arguments guarded?".to_owned();
    for (heading, paths) in [("Left open", open), ("No policy can name", unnameable)] {
        if !paths.is_empty() {
            let _ = write!(review, " {heading}: {}.", paths.join(", "));
        }
    }
    if recursion::contains_itself(&tool.parameters) {
        review.push_str(" A type contains itself: guard its parent to cover every level.");
    }
    let mut lines = vec![String::new()];
    lines.extend(comment(&tool.description));
    lines.push(format!("[tools.{}]\nneeds_grant = true", key(&tool.name)));
    lines.extend(guarded.iter().map(|(path, kind)| format!("guarded.{} = \"{kind}\"", key(path))));
    lines.push(format!("review = {}\n", toml_string(&review)));
    lines.join("\n")
}

/// As much of a path as a policy can spell. Guarding that guards all below it.
fn nameable_part(path: &str) -> String {
    let is_name =
        |step: &&str| step.contains(char::is_alphabetic) && !step.contains(['[', ']', '*']);
    path.split('.').take_while(is_name).collect::<Vec<_>>().join(".")
}

fn comment(description: &str) -> Option<String> {
    let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = terminal_safe(&shortened(&line, DESCRIPTION_CHARS));
    (!line.is_empty()).then(|| format!("# It says: {line}"))
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.to_owned() } else { toml_string(name) }
}

/// On one line, with all that a reviewer could not see spelt out. The toml crate would write such text as it is.
pub fn toml_string(text: &str) -> String {
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() || is_invisible(character) => {
            format!("\\U{:08X}", u32::from(character))
        }
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};
    use whatholds_guard::Policy;

    use super::*;

    fn drafted(name: &str, description: &str, properties: Value) -> Value {
        let tool = Tool::new(name, description, json!({ "properties": properties }));
        serde_json::to_value(Policy::from_toml(&policy(&[tool])).unwrap()).unwrap()
    }

    #[test]
    fn every_argument_but_prose_choices_and_paging_is_guarded() {
        let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        let properties = json!({
            "message": { "properties": { "replyTo": text, "body": text, "0": text } },
            "toAddresses": { "type": "array", "items": text }, "callback_URL": text,
            "owner": { "format": "email" }, "account_number": text, "file_paths": text,
            "message_id": text, "mystery": {}, "amount": number, "limit": number,
            "urgent": { "type": "boolean" }, "level": { "enum": ["low"] }, "*": text,
        });
        let rules = &drafted("get_mail", "Read-only.", properties)["tools"]["get_mail"];
        let expected = json!({
            "message": "text", "message.replyTo": "email", "toAddresses": "email",
            "callback_URL": "url", "owner": "email", "account_number": "account",
            "file_paths": "path", "message_id": "text", "mystery": "text", "amount": "number",
        });
        assert_eq!((&rules["guarded"], &rules["needs_grant"]), (&expected, &json!(true)));
        let review = rules["review"].as_str().unwrap();
        assert!(review.ends_with("level, limit, message.body, urgent. No policy can name: *."));
    }

    #[test]
    fn an_argument_that_the_egress_filter_takes_for_an_address_is_guarded_as_one() {
        let properties = json!({
            "coverUri": {}, "APIEndpoint": {}, "mirror": { "format": "iri-reference" }, "url_kind": {},
        });
        let expected =
            json!({ "coverUri": "url", "APIEndpoint": "url", "mirror": "url", "url_kind": "text" });
        assert_eq!(drafted("publish", "", properties)["tools"]["publish"]["guarded"], expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_schemas_words_stay_text(word in "(\\PC|[\0-\u{1F}\u{7F}\u{85}\u{202E}\"'\\\\.#]|\n\\[tools\\.x\\]\n){1,12}") {
            let policy = drafted(&word, &word, json!({ &word: {} }));
            let tools = policy["tools"].as_object().unwrap();
            prop_assert_eq!(tools.keys().collect::<Vec<_>>(), [&word]);
            prop_assert_eq!(&tools[&word]["needs_grant"], true);
        }
    }
}
