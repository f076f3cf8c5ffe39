//! Drafts a policy from tool schemas. A schema's author may be hostile, so nothing in one relaxes a tool's
//! need for a grant, and its words reach the file only as quoted text.

mod guards;
mod kinds;

use std::fmt::Write;

use whatholds_guard::Tool;
use whatholds_report::escape::{is_invisible, shortened, terminal_safe};

use guards::Guards;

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
    let Guards { guarded, whole, open, unnameable } = Guards::of(tool);
    let mut review = "Does it need a grant, and are the right arguments guarded?".to_owned();
    if guarded.is_empty() && open.is_empty() && unnameable.is_empty() {
        review.push_str(" Its schema names no arguments: if it takes some, correct the schema.");
    }
    for (heading, paths) in [
        ("Guarded with all that they hold, since their types repeat or nest deeply", whole),
        ("Left open", open),
        ("No policy can name", unnameable),
    ] {
        if !paths.is_empty() {
            let _ = write!(review, " {heading}: {}.", Vec::from_iter(paths).join(", "));
        }
    }
    let mut lines = vec![String::new()];
    lines.extend(comment(&tool.description));
    lines.push(format!("[tools.{}]\nneeds_grant = true", key(&tool.name)));
    lines.extend(guarded.iter().map(|(path, kind)| format!("guarded.{} = \"{kind}\"", key(path))));
    lines.push(format!("review = {}\n", toml_string(&review)));
    lines.join("\n")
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
mod tests;
