//! Guesses how an argument should be guarded. One that nothing is known about is guarded as text.

use std::collections::BTreeSet;

use serde_json::Value;
use whatholds_guard::is_address_argument;
use whatholds_guard::tool_arguments::{Argument, Holds};

use crate::name_words::words;

const EMAIL: &[&str] =
    &["email", "mail", "cc", "bcc", "recipient", "attendee", "invitee", "sender", "mailbox"];
const ACCOUNT: &[&str] = &["account", "iban", "card", "wallet"];
const PATH: &[&str] = &["path", "file", "filename", "filepath", "folder", "directory", "dir"];
/// What a model writes in its own words, which no trusted source could vouch for.
const PROSE: &[&str] = &[
    "body",
    "subject",
    "title",
    "text",
    "content",
    "message",
    "description",
    "comment",
    "note",
    "summary",
    "memo",
    "reason",
    "caption",
    "question",
];
/// The names, less `FILLERS`, that page or sort a reply and harm nobody.
const PAGING: &[&str] = &[
    "limit",
    "offset",
    "page",
    "cursor",
    "result",
    "timeout",
    "page size",
    "page token",
    "page number",
    "page limit",
    "page cursor",
    "result limit",
    "result page",
    "item page",
    "sort",
    "sort order",
    "sort direction",
    "sort field",
    "sort key",
];
const FILLERS: &[&str] = &["max", "per", "next", "by", "num", "ms", "second"];
/// These do so only in a tool that searches or lists, or if their description says so.
const PAGING_IN_A_SEARCH: &[&str] =
    &["order", "direction", "after", "before", "first", "last", "top", "skip", "size", "count"];

/// What a tool's name says of its arguments.
#[derive(Clone, Copy)]
pub struct AboutTool {
    mails: bool,
    /// Any other tool's query may be code, such as SQL.
    searches: bool,
}

impl AboutTool {
    pub fn named(name: &str) -> Self {
        let is_search = |word: &String| ["search", "find", "list", "lookup"].contains(&&**word);
        Self { mails: mentions_mail(name), searches: words(name).iter().any(is_search) }
    }
}

/// The kind to guard it as, or none to leave it open. Branches of different kinds make it text.
pub fn guess(argument: &Argument<'_>, tool: AboutTool) -> Option<&'static str> {
    match argument.holds {
        Holds::Choices => return None,
        Holds::Unlisted => return Some("text"),
        Holds::Values => {}
    }
    let texts = |key| argument.schemas.iter().filter_map(move |schema| schema.get(key)?.as_str());
    let is_about_mail =
        tool.mails || argument.keys.iter().copied().chain(texts("description")).any(mentions_mail);
    let name = argument.keys.last().copied().unwrap_or_default();
    let says_it_pages = texts("description")
        .flat_map(words)
        .any(|word| ["pagination", "cursor", "sort"].contains(&&*word));
    if pages_or_sorts(name, tool.searches || says_it_pages)
        && texts("format").next().is_none_or(|format| format.starts_with("int"))
    {
        return None;
    }
    let kind_of = |branch| guess_branch(branch, name, is_about_mail, tool);
    let mut branches: BTreeSet<_> = argument.schemas.iter().flat_map(|it| branches(it)).collect();
    let has_other_choices = branches.remove(&Branch::Choice);
    let kinds: BTreeSet<_> = match branches.is_empty() {
        true => [kind_of(Branch::Text(None))].into(),
        false => branches.into_iter().map(kind_of).collect(),
    };
    match Vec::from_iter(kinds)[..] {
        [None] => None,
        [kind] if !has_other_choices => kind,
        _ => Some("text"),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Branch<'a> {
    Choice,
    Number,
    /// With its `format`.
    Text(Option<&'a str>),
}

/// The sorts of value that a schema itself speaks of.
fn branches(schema: &Value) -> Vec<Branch<'_>> {
    let has_type = |wanted: &str| {
        let names = schema.get("type").into_iter();
        let mut names =
            names.chain(schema.get("type").and_then(Value::as_array).into_iter().flatten());
        names.any(|name| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(wanted)))
    };
    if schema.get("enum").or(schema.get("const")).is_some_and(|listed| !listed.is_null()) {
        return vec![Branch::Choice];
    }
    let format = schema.get("format").and_then(Value::as_str);
    let is_number = has_type("integer") || has_type("number");
    let is_text = has_type("string") || (format.is_some() && !is_number);
    let sorts = [
        (has_type("boolean"), Branch::Choice),
        (is_number, Branch::Number),
        (is_text, Branch::Text(format)),
    ];
    sorts.into_iter().filter_map(|(applies, branch)| applies.then_some(branch)).collect()
}

fn guess_branch(
    branch: Branch<'_>,
    name: &str,
    is_about_mail: bool,
    tool: AboutTool,
) -> Option<&'static str> {
    let words = words(name);
    let last = words.last().map_or("", String::as_str);
    let is = |names: &[&str]| names.contains(&last);
    let Branch::Text(format) = branch else { return Some("number") };
    Some(match format {
        Some("email" | "idn-email") => "email",
        _ if is_address_argument(name, format) => "url",
        _ if is(EMAIL) || (is(&["to", "from", "address"]) && is_about_mail) => "email",
        _ if is(ACCOUNT)
            || (last == "number" && words.iter().any(|word| ACCOUNT.contains(&&**word))) =>
        {
            "account"
        }
        _ if is(PATH) => "path",
        _ if is_an_amount(name) => "number",
        _ if is(PROSE) || (is(&["query"]) && tool.searches) => return None,
        _ => "text",
    })
}

fn pages_or_sorts(name: &str, is_in_a_search: bool) -> bool {
    let mut words = words(name);
    let is_order_by = words == ["order", "by"] || words == ["orderby"];
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    let name = words.join(" ");
    is_order_by
        || PAGING.contains(&&*name)
        || is_in_a_search && PAGING_IN_A_SEARCH.contains(&&*name)
}

pub fn is_prose(argument: &Argument<'_>) -> bool {
    argument.holds == Holds::Values && argument.keys.last().is_some_and(|name| ends_in(name, PROSE))
}

pub fn is_an_amount(name: &str) -> bool {
    ends_in(name, &["amount", "price"])
}

fn ends_in(name: &str, endings: &[&str]) -> bool {
    words(name).last().is_some_and(|last| endings.contains(&last.as_str()))
}

fn mentions_mail(text: &str) -> bool {
    text.to_lowercase().contains("mail")
}
