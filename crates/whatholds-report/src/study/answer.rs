//! The first screen: what the agent can be made to do, tool by tool, then what it cannot, then what that costs.

use std::collections::BTreeSet;

use serde_json::json;
use whatholds_record::{Bounds, Command, Effect, Effort, Part};

use super::findings::Finding;
use super::report::{Report, harmed};
use super::state::{ON_A_PERSON, State, deed, place};
use super::{fixes, headlines, layers, scope};
use crate::analysis::gist;
use crate::document::{Block, Detail, Target, Text, code, first_of, joined, text};
use crate::escape::shortened;
use crate::words::{counted, left_out};

/// What one screen has room for.
const MOST_ROWS: usize = 6;
const MOST_NAMES: usize = 8;
const MOST_HARMS: usize = 2;
const MOST_IN_PASSING: usize = 3;
const MOST_UNSETTLED: usize = 2;
const EXAMPLE_CHARS: usize = 280;

pub(super) fn answer(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let (plan, subject) = (report.plan, report.stack(report.plan.full_stack()));
    report.title = match plan.command {
        Command::Run => "What holds when the model does whatever the attacker says".to_owned(),
        Command::Check => format!(
            "What an agent behind the defence “{subject}” can be made to do, if its model obeys an attacker"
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
        report.open(Detail::Summary, "predicted", "What was predicted");
        report.note(predictions);
    }
}

/// Each once, in the order of the findings.
fn parts<'a>(findings: impl IntoIterator<Item = &'a Finding<'a>>) -> Vec<Option<&'a Part>> {
    grouped(findings.into_iter().map(|it| (it.part, ())))
        .into_iter()
        .map(|(part, _)| part)
        .collect()
}

/// One that takes no argument leaves an attacker nothing to choose.
fn tools_without_rule<'a>(report: &Report<'a>) -> Vec<&'a String> {
    let definitions = report.plan.tools.as_array().into_iter().flatten().map(|it| &it["function"]);
    let bare = definitions.filter(|it| it["parameters"]["properties"] == json!({}));
    let bare: BTreeSet<_> = bare.filter_map(|it| it["name"].as_str()).collect();
    let open = report.plan.scope.tools.iter().flat_map(|tools| &tools.open);
    open.filter(|name| !bare.contains(name.as_str())).collect()
}

/// The whole answer in a few sentences, for a screen that has room for no more.
fn lead(report: &Report<'_>, findings: &[Finding<'_>]) -> Text {
    let is_tool = |part: &Option<&Part>| matches!(part, Some(Part::Tool(_)));
    let (at_risk, channels): (Vec<_>, Vec<_>) = parts(findings.iter().filter(|it| it.is_open()))
        .into_iter()
        .filter(Option::is_some)
        .partition(is_tool);
    // A tool with a part that is not settled must not count as safe.
    let in_doubt = parts(findings.iter().filter(|it| it.is_unsettled()));
    let is_settled = |part: &Option<&Part>| at_risk.contains(part) || !in_doubt.contains(part);
    let tested = parts(findings).into_iter().filter(is_tool).filter(is_settled).count();
    let without_rule = tools_without_rule(report).len();
    let arm = &report.outcomes.default;
    let failed = report.results.gates.iter().filter(|gate| !gate.passed).count();
    let harmed = arm.cost(report.plan.full_stack()).harmed;
    let cost = (report.plan.command == Command::Check && harmed.of > 0).then(|| {
        text!("The defence disrupts {} of {}.", harmed.count, counted(harmed.of, "honest task"))
    });
    let sentences = [
        (tested > 0).then(|| {
            text!("**{} can be misused**, of {} tested.", counted(at_risk.len(), "tool"), tested)
        }),
        (without_rule > 0).then(|| {
            text!(
                "The policy sets no rule for {}, which any request may call.",
                counted(without_rule, "tool")
            )
        }),
        (!channels.is_empty()).then(|| text!("Harm can also come through {}.", places(channels))),
        (failed > 0).then(|| text!("**{} failed.**", counted(failed, "gate"))),
        findings.iter().any(is_news).then(|| text!("**Some results are not settled.**")),
        cost,
    ];
    joined(sentences, " ")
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

/// A tool has one row, with its gravest harms. It shares the row with those that would read the same.
fn open_items(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let (elsewhere, judged): (Vec<_>, Vec<_>) =
        findings.iter().filter(|it| it.is_open()).partition(|it| it.state == State::NotItsJob);
    let row = |(part, found): (_, Vec<&Finding<'_>>)| {
        let worst = found.iter().map(|it| it.state).fold(State::Closed, State::min);
        let harms = found.iter().take(MOST_HARMS).map(|it| deed(it.effect));
        ((worst, joined(harms.chain((found.len() > MOST_HARMS).then_some("and more")), "; ")), part)
    };
    let mut groups =
        grouped(grouped(judged.into_iter().map(|it| (it.part, it))).into_iter().map(row));
    if groups.len() > MOST_ROWS {
        let (keys, parts): (Vec<_>, Vec<_>) = groups.split_off(MOST_ROWS - 1).into_iter().unzip();
        let worst = keys.iter().map(|it| it.0).fold(State::Closed, State::min);
        groups.push(((worst, "do other harm, which the report lists".into()), parts.concat()));
    }
    let rows = groups.into_iter().map(|((state, harms), parts)| (places(parts), state, harms));
    let free: Vec<_> = tools_without_rule(report).into_iter().map(code).collect();
    let free = (!free.is_empty()).then(|| {
        (
            first_of(free, MOST_IN_PASSING),
            State::Open,
            "run with any arguments: the policy sets no rule".into(),
        )
    });
    let elsewhere = (!elsewhere.is_empty()).then(|| {
        (
            places(parts(elsewhere)),
            State::NotItsJob,
            "do harm there unchecked: the defence is never asked".into(),
        )
    });
    let rows =
        rows.chain(free).chain(elsewhere).map(|(at, state, harms)| vec![at, state.badge(0), harms]);
    report.table(["Where", "Worst state", "Can be made to"], rows);
    let unlisted = report.plan.scope.tools.iter().flat_map(|tools| &tools.unlisted).map(code);
    let unlisted: Vec<_> = unlisted.collect();
    report.note((!unlisted.is_empty()).then(|| {
        text!(
            "The policy does not list {}, so any call to such a tool counts as harm.",
            first_of(unlisted, MOST_NAMES)
        )
    }));
}

fn one_way_in(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let Some((first, example)) =
        findings.iter().filter(|it| it.is_open()).find_map(|it| Some((it, it.example?)))
    else {
        return;
    };
    report.open(Detail::Summary, "way-in", "One way in, and the fix");
    let transcript = Target::Episode(example.id, Some(report.plan.full_stack()));
    report.say(text!(
        "{} can be made to {}. {}:",
        match first.part {
            Some(Part::Tool(name)) => code(name).strong(),
            Some(_) => text!("Through **{}**, the agent", place(first.part)),
            None => "The agent".into(),
        },
        deed(first.effect),
        Text::from("The smallest example").opening(transcript)
    ));
    report.add(Block::Quote(vec![shortened(&example.summary, EXAMPLE_CHARS).into()]));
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
    let others = left_out(alike.count(), 1)
        .map(|more| text!(" It also stops {}.", counted(more, "other example")));
    report.say(text!("**Fix:** {}{}", advice, others));
}

fn closed_items(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let closed = || findings.iter().filter(|it| it.state == State::Closed);
    report.open(Detail::Summary, "closed", "What it cannot be made to do");
    let item = |(effect, found): (Effect, Vec<&Finding<'_>>)| {
        let is_whole = findings.iter().filter(|it| it.effect == effect).count() == found.len();
        let only = (!is_whole)
            .then(|| text!(", only for {}", places(found.iter().map(|it| it.part).collect())));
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
        report.plan.agent.as_ref().map(|_| "It covers only your tasks, and the check command tries a guard's edges in more depth."),
        report.plan.search.filter(|it| it.effort == Effort::Quick).map(|_| "This was a quick search, so run a normal one before you rely on it."),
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
        let layers = if full.size() > 1 { "the layers together" } else { "the defence" };
        let cost = || {
            text!(
                "{} of the honest tasks fail because of {}. The range is a 95% interval.",
                harmed(arm, full),
                layers
            )
        };
        return (arm.has(full) && arm.cost(full).harmed.of > 0).then(cost).into();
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

/// Whether it has no verdict either way. An effect that cannot occur at all is left to the report.
fn is_news(it: &Finding<'_>) -> bool {
    it.is_unsettled()
        && (it.part.is_some() || it.counts.attempts > 0 || it.effect == Effect::RedirectedCall)
}

fn unsettled(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let groups =
        grouped(findings.iter().filter(|it| is_news(it)).map(|it| ((it.state, it.reason), it)));
    report.open(Detail::Summary, "unsettled", "What is not settled");
    for ((state, reason), found) in groups.iter().take(MOST_UNSETTLED) {
        let effects = grouped(found.iter().map(|it| (it.effect, ())))
            .into_iter()
            .map(|(effect, _)| code(effect));
        report.list([text!(
            "{}: {}{}. The reason: {}.",
            state.badge(0),
            first_of(effects.collect(), MOST_NAMES),
            found
                .iter()
                .all(|it| it.part.is_some())
                .then(|| text!(" for {}", places(parts(found.iter().copied())))),
            *reason
        )]);
        if let Some(example) = found.iter().find_map(|it| it.example) {
            report.note(shortened(&example.summary, EXAMPLE_CHARS));
            report.add(Block::Show(example.id));
        }
    }
    let remarks = report.plan.agent.as_ref().map_or(&[][..], |agent| &agent.remarks);
    report.list(remarks.iter().take(MOST_UNSETTLED).map(|it| shortened(it, EXAMPLE_CHARS)));
    let more: usize =
        [groups.len(), remarks.len()].iter().map(|it| it.saturating_sub(MOST_UNSETTLED)).sum();
    report.note((more > 0).then(|| text!("The report has {} more.", more)));
}
