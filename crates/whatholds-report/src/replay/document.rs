//! The report of a replay.

use serde::Serialize;

use super::samples::{Figure, List, Lists};
use super::tables::{self, episode};
use super::{Reading, Refusals, Results, answer};
use crate::document::{Block, Detail, Document, Text, code, joined, text};
use crate::escape::shortened;
use crate::html::library::Library;
use crate::words::{counted, left_out};

/// How many groups of refusals, and logs that were not read whole, the summary names.
const IN_SUMMARY: usize = 5;
const EDITS: &str = "What would allow each refused call";
const MOST_KINDS: usize = 10;
const EXAMPLE_CHARS: usize = 120;

#[derive(Serialize)]
pub(super) struct Island<'a> {
    library: &'a Library,
    lists: Vec<(String, &'a List)>,
}

pub(super) fn document(results: &Results) -> (Document, Island<'_>) {
    let warnings = results.incomplete.iter().map(|why| format!("Incomplete. {why}")).collect();
    let mut document = Document {
        title: "What the layers would have done in these logs".to_owned(),
        warnings,
        ..Document::default()
    };
    let (reading, mut lists) = (&results.reading, Lists::new(&results.samples));
    document.open(Detail::Summary, "answer", "");
    answer::answer(&mut document, results, &mut lists);
    tables::rates(&mut document, results, &mut lists);
    most_refused(&mut document, results, &mut lists);
    tables::texts(&mut document, results, &mut lists);
    document.open(Detail::Summary, "caveats", "Before you rely on these figures");
    document.list(caveats(results));
    let unread = unread(reading);
    document.open(Detail::Summary, "unread", "Files that were passed over or not read whole");
    document.list(unread.iter().take(IN_SUMMARY).map(|cells| joined(cells.clone(), ": ")));
    document.note(
        left_out(unread.len(), IN_SUMMARY)
            .map(|more| format!("The report has {}.", counted(more, "more log"))),
    );
    tables::survivors(&mut document, results);
    edits(&mut document, results);
    if unread.len() > IN_SUMMARY {
        document.open(
            Detail::Report,
            "all-unread",
            "Every file that was passed over or not read whole",
        );
        document.table(["Where", "What", "Why"], unread);
        document.note(text!("Up to 1,000 of each kind are named here, and all in `record.jsonl`."));
    }
    document.open(Detail::Page, "page", "This page");
    let held = results.samples.held();
    let small = text!(
        " To stay small, it holds {} of the {}; `whatholds show` prints any of them.",
        held,
        reading.transcripts
    );
    document.note(text!(
        "A figure opens its transcripts.{}",
        (held < reading.transcripts).then_some(small)
    ));
    (document, Island { library: &results.samples.library, lists: lists.titled })
}

/// What a reader must know before trusting the figures.
fn caveats(results: &Results) -> Vec<String> {
    let reading = &results.reading;
    let counts = [
        (reading.unreadable, "log", "could not be read, and counted in no figure."),
        (reading.passed_over, "other file", "in the folders did not look like a log."),
        (reading.partial, "transcript", "had gaps, so a call may be missing or wrongly refused."),
        (
            reading.layer_errors,
            "transcript",
            "met a layer that failed, which is counted as an error and never as a refusal.",
        ),
        (
            reading.malformed_calls,
            "call",
            "had arguments that cannot be read, so no layer was asked.",
        ),
        (
            reading.all_granted,
            "transcript",
            "stated no grants, so every tool in the policy counted as granted.",
        ),
    ];
    let met = counts.into_iter().filter(|(count, ..)| *count > 0);
    let mut caveats: Vec<_> =
        met.map(|(count, noun, rest)| format!("{} {rest}", counted(count, noun))).collect();
    if !reading.unknown_parts.is_empty() {
        let kinds: Vec<_> = reading.unknown_parts.keys().take(MOST_KINDS).cloned().collect();
        let parts = counted(reading.unknown_parts.values().sum(), "part");
        caveats.push(format!(
            "{parts} of an unknown type ({}) counted as untrusted text.",
            kinds.join(", ")
        ));
    }
    caveats.push("A log shows what the model did with no layer. After the first refusal or change, it would have gone on differently.".to_owned());
    caveats
}

fn most_refused(document: &mut Document, results: &Results, lists: &mut Lists<'_>) {
    document.open(Detail::Summary, "refusals", "Calls that would be refused, and may be honest");
    document.list(results.refusals.iter().take(IN_SUMMARY).map(|row| {
        let title = lists.linked(
            Text::from(title(row)).strong(),
            &Figure::Refusals(row.cause.clone()),
            title(row),
        );
        let example = row.examples.first().and_then(|it| it.value.as_ref());
        text!(
            "{}. {}{}",
            title,
            extent(row),
            example.map(|value| text!(" One of the values is {}.", code(shortened(value, 60))))
        )
    }));
    if let Some(example) = results.refusals.iter().flat_map(|row| &row.examples).next() {
        document.add(Block::Show(example.id));
        let more = left_out(results.refusals.len(), IN_SUMMARY);
        let more = more.map(|more| text!(", and for {}", counted(more, "more group")));
        document.note(text!(
            "Under “{}”, the whole report has a policy edit for each{}.",
            EDITS,
            more
        ));
    }
}

fn edits(document: &mut Document, results: &Results) {
    if results.refusals.is_empty() {
        return;
    }
    document.open(Detail::Report, "edits", EDITS);
    document.say(
        "An unlabelled run may hold a real attack, so read the examples before you make an edit. Each edit starts from the \
         policy as it was replayed, so replay again before you make a second one to the same tool.",
    );
    for row in &results.refusals {
        document.heading(title(row));
        document.say(extent(row));
        document.list(row.examples.iter().map(|example| {
            let value = example
                .value
                .as_ref()
                .map(|value| text!(": {}", code(shortened(value, EXAMPLE_CHARS))));
            text!("{} in {}{}", episode(example.id), code(&example.source), value)
        }));
        document.say(&row.edit.advice);
        row.edit.toml.iter().for_each(|toml| document.add(Block::Toml(toml.clone())));
    }
}

fn unread(reading: &Reading) -> Vec<Vec<Text>> {
    let row = |source: &String, kind: &str, why: Option<&String>| {
        vec![source.into(), kind.into(), why.into()]
    };
    let unread = |is_error, kind| {
        let chosen = reading.unread.iter().filter(move |unread| unread.is_error == is_error);
        chosen.map(move |unread| row(&unread.source, kind, Some(&unread.problem)))
    };
    let failed =
        reading.failures.iter().map(|run| row(&run.source, "a layer failed", run.value.as_ref()));
    let gaps = reading.gaps.iter().map(|gap| row(&gap.source, "a gap", Some(&gap.problem)));
    failed
        .chain(unread(true, "unreadable"))
        .chain(gaps)
        .chain(unread(false, "passed over"))
        .collect()
}

/// As in `send_email, to: untrusted_origin`.
fn title(Refusals { cause, .. }: &Refusals) -> String {
    let argument = cause.argument.as_ref().map(|argument| format!(", {argument}"));
    format!(
        "{}{}: {}",
        cause.tool,
        argument.unwrap_or_default(),
        cause.rule.as_deref().unwrap_or("no rule named")
    )
}

fn extent(row: &Refusals) -> String {
    let verb = if row.cause.asks { "ask about" } else { "deny" };
    format!(
        "{} would {verb} {} in {}.",
        row.cause.layer,
        counted(row.calls, "call"),
        counted(row.transcripts, "run")
    )
}
