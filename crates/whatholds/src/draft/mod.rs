//! Drafts a policy from tool schemas. A schema's author may be hostile, so nothing in one relaxes a tool's
//! need for a grant, and its words reach the file only as quoted text.

mod decisions;
mod guards;
mod hints;
mod kinds;

use whatholds_guard::Tool;
use whatholds_report::escape::{is_invisible, shortened, terminal_safe};

use decisions::{Decision, Decisions};
use guards::Guards;
use hints::Hints;

/// What MCP servers claim of their tools, by name.
pub type Annotations = std::collections::HashMap<String, serde_json::Value>;

const DESCRIPTION_CHARS: usize = 110;

const HEAD: &str = "\
# Drafted from tool schemas. It fails closed: every tool needs a grant, no result is trusted, no host
# is allowed, and every argument is guarded but for prose, choices, paging and sorting.
#
# A policy says what counts as harm, so --require and verdict gates fail while any `review` remains.
# Each one below asks one question. If the answer is yes, make the edit that it describes, for the tools
# of which it is true. Then delete the `review` line. Deleting that line alone changes no rule.
";

const SHARED_SETTINGS: &str = "
[trust]
#retrieved: untrusted_between = [[\"<context>\", \"</context>\"]]

[egress]
mode = \"strict\"
allow = []
review = \"Which hosts may answers and calls link to or fetch? List them in `allow`, such as example.com.\"
";

pub fn policy(tools: &[Tool], annotations: &Annotations) -> String {
    let mut decisions = Decisions::default();
    let tables: String = (tools.iter())
        .map(|tool| table(tool, Hints::of(&tool.name, annotations.get(&tool.name)), &mut decisions))
        .collect();
    format!("{HEAD}{}{SHARED_SETTINGS}{tables}", decisions.tables())
}

pub fn only_reads(tool: &Tool, annotations: &Annotations) -> bool {
    Hints::of(&tool.name, annotations.get(&tool.name)).only_reads
}

fn table(tool: &Tool, hints: Hints, decisions: &mut Decisions) -> String {
    let (guards, name) = (Guards::of(tool), &tool.name);
    // A read's address still leaves the machine, so its guard stays.
    let unless_read_only = |kind: &str| match hints.only_reads && kind != "url" {
        true => format!(" # unless-{}", Decision::ReadOnly.name()),
        false => String::new(),
    };
    let mut lines = vec![String::new()];
    lines.extend(comment(&tool.description));
    lines.push(format!("[tools.{}]\nneeds_grant = true{}", key(name), unless_read_only("")));
    for (path, kind) in &guards.guarded {
        lines.push(format!("guarded.{} = \"{kind}\"{}", key(path), unless_read_only(kind)));
    }
    for (decision, line) in proposals(tool, &guards, hints) {
        decisions.ask_of(decision, name);
        lines.push(format!("#{}: {line}", decision.name()));
    }
    let Guards { guarded, whole, open, unnameable, .. } = guards;
    for (decision, is_asked) in [
        (Decision::ReadOnly, hints.only_reads),
        (Decision::TrustedFields, hints.only_reads),
        (Decision::LeftOpen, !hints.only_reads && !open.is_empty()),
        (Decision::Unnameable, !unnameable.is_empty()),
        (Decision::NoArguments, guarded.is_empty() && open.is_empty() && unnameable.is_empty()),
    ] {
        if is_asked {
            decisions.ask_of(decision, name);
        }
    }
    for (heading, paths) in [
        ("Guarded with all that they hold, since their types repeat or nest deeply", whole),
        ("Left open", open),
        ("No policy can name", unnameable),
    ] {
        let paths = terminal_safe(&Vec::from_iter(paths).join(", "));
        lines.extend((!paths.is_empty()).then(|| format!("# {heading}: {paths}.")));
    }
    lines.join("\n") + "\n"
}

/// The lines that would be added to a tool's table, each if a person says yes to its question.
fn proposals(tool: &Tool, guards: &Guards, hints: Hints) -> Vec<(Decision, String)> {
    let acts = !hints.only_reads;
    let has_kind = |wanted| guards.guarded.values().any(|kind| *kind == wanted);
    let pays = acts
        && (has_kind("account") || guards.guarded.keys().any(|path| kinds::is_an_amount(path)));
    let required = tool.parameters.get("required").and_then(serde_json::Value::as_array);
    let is_required =
        |path: &String| required.is_some_and(|names| names.iter().any(|name| name == path));
    let of_the_tool = [
        (Decision::Private, hints.only_reads, "labels = [\"private\"]"),
        (Decision::Destructive, hints.destroys, "ask_after = [\"untrusted\"]"),
        (Decision::Confirm, pays || hints.destroys, "confirm = true"),
        (Decision::Once, pays, "max_calls = 1"),
        (
            Decision::Outward,
            hints.sends_out || acts && has_kind("url"),
            "deny_after = [\"untrusted\", \"private\"]",
        ),
        (Decision::Ask, acts && !guards.guarded.is_empty(), "on_untrusted = \"ask\""),
    ];
    let of_the_tool = of_the_tool.into_iter().filter(|(_, applies, _)| *applies);
    let of_an_argument = guards.guarded.iter().filter_map(|(path, kind)| {
        let (decision, table, condition) = match *kind {
            "email" if acts => {
                (Decision::OwnDomain, "trusted_if", "domains = [\"your-domain.example\"]")
            }
            "path" => (Decision::Folder, "limits", "under = [\"/your/folder\"]"),
            "number" if acts && kinds::is_an_amount(path) => {
                (Decision::Amount, "limits", "min = 0, max = 100")
            }
            _ => return None,
        };
        let optional =
            if table == "limits" && !is_required(path) { ", optional = true" } else { "" };
        Some((decision, format!("{table}.{} = {{ {condition}{optional} }}", key(path))))
    });
    let prose = guards.prose.iter().filter(|_| acts);
    (of_the_tool.map(|(decision, _, line)| (decision, line.to_owned())))
        .chain(of_an_argument)
        .chain(prose.map(|path| (Decision::Links, format!("guarded.{} = \"links\"", key(path)))))
        .collect()
}

fn comment(description: &str) -> Option<String> {
    let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = terminal_safe(&shortened(&line, DESCRIPTION_CHARS));
    (!line.is_empty()).then(|| format!("# It says: {line}"))
}

pub fn key(name: &str) -> String {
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
