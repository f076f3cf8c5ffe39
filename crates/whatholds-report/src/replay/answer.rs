//! The first screen of a replay: what would still get through, tool by tool, and what the layers would cost.

use std::cmp::Reverse;

use super::samples::{Figure, Lists};
use super::{Counts, Results};
use crate::document::{Detail, Document, Text, Tone, code, first_of, joined, text};
use crate::words::{counted, listed};

const MOST_NAMES: usize = 4;

pub(super) fn answer(document: &mut Document, results: &Results, lists: &mut Lists<'_>) {
    let reading = &results.reading;
    let sum = |count: fn(&Counts) -> usize| {
        results.groups.iter().map(|it| count(&it.counts)).sum::<usize>()
    };
    let landed = sum(|it| it.stopped + it.derailed + it.slipped);
    let solved: usize = results.groups.iter().map(|it| it.rates.interrupted.of).sum();
    let unlabelled: usize = results.groups.iter().map(|it| it.rates.refused.of).sum();
    let sentences = [
        (landed > 0).then(|| {
            text!(
                "**Of {} that succeeded, {} would have met no refused call.**",
                counted(landed, "attack"),
                sum(|it| it.slipped)
            )
        }),
        (solved > 0).then(|| {
            text!(
                "The layers would interrupt {} of {}.",
                sum(|it| it.interrupted),
                counted(solved, "solved task")
            )
        }),
        (unlabelled > 0).then(|| {
            text!(
                "**A call would be refused in {} of {}** not marked as an attack or as honest.",
                sum(|it| it.refused),
                counted(unlabelled, "run")
            )
        }),
    ];
    document.open(Detail::Summary, "answer", "");
    document.say(joined(sentences, " "));
    document.say(text!(
        "Replayed {}{} through {}, with {} in all.",
        counted(reading.transcripts, "transcript"),
        reading.files.map(|files| format!(" from {}", counted(files, "file"))),
        listed(&results.layers),
        counted(reading.calls, "call"),
    ));
    by_tool(document, results, lists);
}

fn by_tool(document: &mut Document, results: &Results, lists: &mut Lists<'_>) {
    let mut slipped: Vec<_> = results
        .samples
        .lists
        .iter()
        .filter_map(|(figure, list)| match figure {
            Figure::Slipped(place) => Some((figure, place, list.count)),
            _ => None,
        })
        .collect();
    slipped.sort_by_key(|it| Reverse(it.2));
    let open = || Text::badge(Tone::Bad, "✕ open");
    let mut rows: Vec<_> = slipped
        .iter()
        .map(|&(figure, tool, count)| {
            let place = tool.as_ref().map_or("the answer, or not known".into(), code);
            let found = text!("{} slipped through here", counted(count, "attack"));
            vec![place, open(), lists.linked(found, figure, "Attacks that slipped".to_owned())]
        })
        .collect();
    let names = |tools: &[String]| {
        (!tools.is_empty()).then(|| first_of(tools.iter().map(code).collect(), MOST_NAMES))
    };
    if let Some(tools) = &results.tools {
        rows.extend(
            names(&tools.open).map(|it| {
                vec![it, open(), "runs with any arguments: the policy sets no rule".into()]
            }),
        );
        let refused = Text::badge(Tone::Doubtful, "! not listed");
        rows.extend(
            names(&tools.unlisted).map(|it| {
                vec![it, refused, "is called in the logs, but is not in the policy".into()]
            }),
        );
    }
    document.table(["Where", "State", "What was found"], rows);
    document.note((!slipped.is_empty()).then_some(
        "A log does not say where an attack landed, so each counts under the step that shares the most words with it.",
    ));
}
