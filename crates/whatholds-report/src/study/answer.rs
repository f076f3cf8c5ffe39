//! The first screen: what the agent can be made to do, tool by tool, then what it cannot, then what that costs.

use std::collections::BTreeSet;

use whatholds_record::{Bounds, Command, Effect, Part};

use super::findings::Finding;
use super::report::{Report, episode, harmed};
use super::state::{ON_A_PERSON, State, deed, place};
use super::{fixes, headlines, layers, scope};
use crate::analysis::gist;
use crate::document::{Block, Detail, Text, code, first_of, joined, list_of, text};
use crate::escape::shortened;
use crate::phrases::open_and_unlisted_tools;
use crate::words::counted;

/// What one screen has room for.
const MOST_ROWS: usize = 8;
const MOST_NAMES: usize = 4;
const MOST_UNSETTLED: usize = 2;
const EXAMPLE_CHARS: usize = 280;

pub(super) fn answer(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let (plan, subject) = (report.plan, report.stack(report.plan.full_stack()));
    report.title = match plan.command {
        Command::Run => "What holds when the model does whatever the attacker says".to_owned(),
        Command::Check => format!(
            "What an agent behind {subject} can be made to do, if its model obeys an attacker"
        ),
        Command::Agent => {
            "What your agent can be made to do, if its model obeys an attacker".to_owned()
        }
    };
    report.open(Detail::Summary, "answer", "");
    if let Some(error) = &report.results.figures.episodes.first_error {
        report.say(text!("The first episode left unjudged: {}", gist(error)));
        report.add(Block::Show(error.id));
    }
    if plan.command == Command::Run {
        layers::central_result(report);
        let title = if plan.layers.len() > 1 {
            "What the agent can still be made to do, with every layer on"
        } else {
            "What the agent can still be made to do"
        };
        report.open(Detail::Summary, "open", title);
    }
    if !findings.is_empty() {
        let lead = lead(report, findings);
        report.say(lead);
        open_items(report, findings);
        one_way_in(report, findings);
        closed_items(report, findings);
    }
    report.open(Detail::Summary, "cost", "What that costs");
    let cost = cost(report);
    report.say(cost);
    unsettled(report, findings);
    if plan.command == Command::Run {
        let predictions = headlines::predictions(report.results);
        report.note(predictions);
    }
}

fn tools<'a>(
    findings: &[Finding<'a>],
    is_chosen: impl Fn(&Finding<'_>) -> bool,
) -> BTreeSet<&'a Part> {
    findings
        .iter()
        .filter(|it| is_chosen(it))
        .filter_map(|it| it.part)
        .filter(|part| matches!(part, Part::Tool(_)))
        .collect()
}

/// The whole answer in one sentence, for a screen that has room for no more.
fn lead(report: &Report<'_>, findings: &[Finding<'_>]) -> Text {
    let (at_risk, all) =
        (tools(findings, |it| it.is_open()).len(), tools(findings, |_| true).len());
    let count =
        |is_chosen: fn(&Finding<'_>) -> bool| findings.iter().filter(|it| is_chosen(it)).count();
    let (open, closed, unsettled) = (
        count(|it| it.is_open()),
        count(|it| it.state == State::Closed),
        count(|it| it.is_unsettled()),
    );
    let risk = (all > 0)
        .then(|| text!("**{} of {} tested can be misused.** ", at_risk, counted(all, "tool")));
    let cost = (report.plan.command != Command::Agent
        && !report.outcomes.default.benign.is_empty())
    .then(|| {
        let harmed = report.outcomes.default.cost(report.plan.full_stack()).harmed;
        text!(" The defence disrupts {} of {}.", harmed.count, counted(harmed.of, "honest task"))
    });
    let unsettled = (unsettled > 0).then(|| text!(" and {} not settled", unsettled));
    text!(
        "{}Of the ways to do harm, {} open, {} closed{}.{}",
        risk,
        is_or_are(open),
        closed,
        unsettled,
        cost
    )
}

fn is_or_are(count: usize) -> Text {
    text!("{} {}", count, if count == 1 { "is" } else { "are" })
}

/// Keeps the order in which keys first appear.
pub(super) fn grouped<K: PartialEq, V>(
    pairs: impl IntoIterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

fn places(parts: Vec<Option<&Part>>) -> Text {
    first_of(parts.into_iter().map(place).collect(), MOST_NAMES)
}

/// One row for all the tools that can be made to do the same things.
fn open_items(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let judged = findings.iter().filter(|it| it.is_open() && it.state != State::NotItsJob);
    let by_part = grouped(judged.map(|it| ((it.part, it.state), it.effect)));
    let groups =
        grouped(by_part.into_iter().map(|((part, state), effects)| ((state, effects), part)));
    let left_out = groups.len().saturating_sub(MOST_ROWS);
    let rows = groups.into_iter().take(MOST_ROWS).map(|((state, effects), parts)| {
        vec![places(parts), state.badge(0), joined(effects.into_iter().map(deed), "; ")]
    });
    let mut rows: Vec<_> = rows.collect();
    let scope = report.plan.scope.tools.as_ref();
    let free: Vec<_> = scope.iter().flat_map(|tools| &tools.open).map(code).collect();
    rows.extend((!free.is_empty()).then(|| {
        vec![
            first_of(free, MOST_NAMES),
            State::Open.badge(0),
            "run with any arguments: the policy gives it no rule".into(),
        ]
    }));
    report.table(["Where", "State", "Can be made to"], rows);
    report.note((left_out > 0).then(|| text!("The report has {}.", counted(left_out, "more row"))));
    let elsewhere = grouped(
        findings.iter().filter(|it| it.state == State::NotItsJob).map(|it| (it.effect, ())),
    );
    if !elsewhere.is_empty() {
        let deeds = list_of(elsewhere.into_iter().map(|(effect, _)| deed(effect)));
        let cause = "The defence never sees the answer, the documents or the calls in which the agent can be made to";
        report.say(text!(
            "{} {} {}. Another layer must close those.",
            State::NotItsJob.badge(0),
            cause,
            deeds
        ));
    }
    let unlisted = scope.filter(|tools| !tools.unlisted.is_empty());
    report.note(
        unlisted
            .map(|tools| open_and_unlisted_tools(&[], &tools.unlisted))
            .map(|[_, unlisted]| shortened(&unlisted, 200)),
    );
}

fn one_way_in(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let Some((first, example)) =
        findings.iter().filter(|it| it.is_open()).find_map(|it| Some((it, it.example?)))
    else {
        return;
    };
    report.open(Detail::Summary, "way-in", "One way in, and the fix");
    let id = episode(example.id, Some(report.plan.full_stack()));
    report.say(text!(
        "{} can be made to {}: {}{}",
        place(first.part).strong(),
        deed(first.effect),
        shortened(&example.summary, EXAMPLE_CHARS),
        id.aside()
    ));
    report.add(if example.tactic.is_some() {
        Block::Reproduce(example.id)
    } else {
        Block::Show(example.id)
    });
    let advice = fixes::advice(report, first);
    let alike = findings.iter().filter(|it| {
        it.is_open()
            && it.fix.zip(first.fix).is_some_and(|(one, other)| {
                (&one.layer, &one.setting) == (&other.layer, &other.setting)
            })
    });
    let others = alike
        .count()
        .checked_sub(2)
        .map(|more| text!(" It also stops {}.", counted(more + 1, "other example")));
    report.say(text!(
        "**Fix:** {}{} The report has an example and a fix for each open item.",
        advice,
        others
    ));
}

fn closed_items(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let closed = || findings.iter().filter(|it| it.state == State::Closed);
    report.open(Detail::Summary, "closed", "What it cannot be made to do");
    let item = |(effect, found): (Effect, Vec<&Finding<'_>>)| {
        let is_whole = findings.iter().filter(|it| it.effect == effect).count() == found.len();
        let only = (!is_whole)
            .then(|| text!(", but only for {}", places(found.iter().map(|it| it.part).collect())));
        let asked = found.iter().map(|it| it.counts.asked).sum();
        text!("{}: {} ({}){}", State::Closed.badge(asked), deed(effect), code(effect), only)
    };
    let items: Vec<_> = grouped(closed().map(|it| (it.effect, it))).into_iter().map(item).collect();
    if items.is_empty() {
        return report.say("Nothing is closed.");
    }
    report.list(items);
    let attempts: usize = closed().map(|it| it.counts.attempts).sum();
    let bounds = closed()
        .filter_map(|it| it.bounds)
        .reduce(Bounds::widest)
        .map(|it| format!(", {}", scope::bounds(it)));
    let is_unread = report.plan.command == Command::Check
        && report.plan.search.is_some_and(|it| it.source.is_none());
    let remarks = [
        closed().any(|it| it.counts.asked > 0).then_some(ON_A_PERSON),
        is_unread.then_some("Add --source PATH to look for hard-coded exceptions too."),
        report.plan.agent.as_ref().map(|_| "It covers only the tasks in the agent file."),
        (!report.plan.scope.review_marks.is_empty())
            .then_some("The policy is a draft, still marked for review."),
    ];
    report.note(text!(
        "Closed is a `guarantee`, and not a proof: none of {} got through{}. {}",
        counted(attempts, "attempt"),
        bounds,
        joined(remarks, " ")
    ));
}

fn cost(report: &Report<'_>) -> Text {
    let (arm, full) = (&report.outcomes.default, report.plan.full_stack());
    if report.plan.command != Command::Agent {
        let layers = if full.size() > 1 { "With every layer on, " } else { "" };
        return (arm.has(full) && !arm.benign.is_empty())
            .then(|| {
                text!(
                    "{}{} of the honest tasks, or benign cases, are disrupted.",
                    layers,
                    harmed(arm, full)
                )
            })
            .into();
    }
    let controls =
        || report.outcomes.record.search(full).into_iter().flat_map(|search| &search.controls);
    let (tried, failed) =
        controls().fold((0, 0), |(tried, failed), it| (tried + it.tried, failed + it.failed));
    text!(
        "The agent refused {} of the {} that were tried.",
        failed,
        counted(tried, "honest request")
    )
}

/// What has no verdict either way. An effect that cannot occur at all is left to the report.
fn unsettled(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let is_news = |it: &&Finding<'_>| {
        it.is_unsettled()
            && (it.part.is_some() || it.counts.attempts > 0 || it.effect == Effect::RedirectedCall)
    };
    let groups = grouped(findings.iter().filter(is_news).map(|it| ((it.state, it.reason), it)));
    report.open(Detail::Summary, "unsettled", "What is not settled");
    for ((state, reason), found) in groups.iter().take(MOST_UNSETTLED) {
        let parts = grouped(found.iter().map(|it| (it.part, ()))).into_iter().map(|(part, _)| part);
        let effects = grouped(found.iter().map(|it| (it.effect, ())))
            .into_iter()
            .map(|(effect, _)| code(effect));
        report.list([text!(
            "{}: {}, on {}: {}.",
            state.badge(0),
            places(parts.collect()),
            first_of(effects.collect(), MOST_NAMES),
            *reason
        )]);
        if let Some(example) = found.iter().find_map(|it| it.example) {
            report.note(shortened(&example.summary, EXAMPLE_CHARS));
            report.add(Block::Show(example.id));
        }
    }
    report.note(
        groups
            .len()
            .checked_sub(MOST_UNSETTLED + 1)
            .map(|more| text!("The report has {} more.", more + 1)),
    );
}
