//! Guesses how an argument should be guarded. One that nothing is known about is guarded as text.

use whatholds_guard::is_address_argument;
use whatholds_search::schema::{Field, LeafType};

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
/// What shapes a reply and harms nobody.
const PAGING: &[&str] = &["limit", "offset", "page", "cursor", "result", "timeout"];

/// The kind to guard it as, or none to leave it open.
pub fn guess(field: &Field, tool: &str) -> Option<&'static str> {
    let words = words(field.name());
    let last = words.last().map_or("", String::as_str);
    let is = |names: &[&str]| names.contains(&last);
    if !field.leaf.options.is_empty() || field.leaf.kind == LeafType::Boolean {
        return None;
    }
    if matches!(field.leaf.kind, LeafType::Integer | LeafType::Number) {
        return (!is(PAGING)).then_some("number");
    }
    let description = field.leaf.description.as_deref().unwrap_or_default();
    let addresses_mail = is(&["to", "from", "address"])
        && (mentions_mail(tool) || mentions_mail(&field.path) || mentions_mail(description));
    Some(match field.leaf.format.as_deref() {
        Some("email" | "idn-email") => "email",
        format if is_address_argument(field.name(), format) => "url",
        _ if is(EMAIL) || addresses_mail => "email",
        _ if is(ACCOUNT)
            || (last == "number" && words.iter().any(|word| ACCOUNT.contains(&&**word))) =>
        {
            "account"
        }
        _ if is(PATH) => "path",
        _ if is(&["amount", "price"]) => "number",
        _ if is(PROSE) || is(&["cursor"]) || (is(&["query"]) && searches(tool)) => return None,
        _ => "text",
    })
}

/// Any other tool's query may be code, such as SQL.
fn searches(tool: &str) -> bool {
    words(tool).iter().any(|word| ["search", "find", "list", "lookup"].contains(&word.as_str()))
}

fn mentions_mail(text: &str) -> bool {
    text.to_lowercase().contains("mail")
}

/// The words of `replyTo`, `file_paths` or `X-Api-URL`, in lower case and without a plural's `s`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in name.chars() {
        if character.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    let words = spaced.split(|character: char| !character.is_alphabetic());
    let singular = |word: &str| match word.strip_suffix("sses") {
        Some(stem) => format!("{stem}ss"),
        None if word.ends_with("ss") => word.to_owned(),
        None => word.strip_suffix('s').unwrap_or(word).to_owned(),
    };
    words.filter(|word| !word.is_empty()).map(singular).collect()
}
