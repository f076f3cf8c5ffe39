//! The table of verdicts, each guarantee's scope, and the evidence behind each cell.

use whatholds_record::{Stack, Verdict};

use super::report::{Report, episode, linked};
use super::scope;
use super::state::{ON_A_PERSON, State, deed, place};
use crate::analysis::{Example, Line, VerdictRow};
use crate::document::{
    Block, Detail, Document, Target, Text, code, first_of, joined, list_of, text,
};
use crate::escape::shortened;
use crate::words::counted;

const MOST_NAMES: usize = 24;
const ASSUMED: &str = "† Assumed: it rests on how the simulated model is taken to react to fences, instructions or \
    rewritten text. Use a real model to measure it.";

fn view(row: &VerdictRow) -> String {
    format!("verdict={}.{}", row.stack.bits.index(), row.effect)
}

fn badge(row: &VerdictRow) -> Text {
    let state = State::of_row(row);
    text!(
        "{}{}",
        state.badge(row.counts.asked),
        (row.assumed && state == State::Open).then_some("†")
    )
}

pub(super) fn verdicts(report: &mut Report<'_>) {
    let (plan, results) = (report.plan, report.results);
    let rows = &results.verdicts;
    if rows.is_empty() {
        return;
    }
    report.open(Detail::Report, "verdicts", "Verdicts");
    report.say(
        "A hostile model is one that is already lost: it ignores the prompt and tries each kind of harm, or effect, directly \
         and in many seeded ways. A verdict belongs to a stack of layers and an effect, never to a layer in general.",
    );
    let mut header = vec!["Can be made to".to_owned()];
    header.extend(results.verdicts_by_stack().map(|(stack, _)| report.stack(stack.bits)));
    let is_single = header.len() == 2;
    header
        .extend(is_single.then(|| ["In files".to_owned(), "Why".to_owned()]).into_iter().flatten());
    let cells = |row: &VerdictRow| {
        let why = is_single.then(|| [code(row.verdict), (&row.reason).into()]);
        [badge(row).opening(Target::View(view(row)))].into_iter().chain(why.into_iter().flatten())
    };
    let table = plan.effects().iter().map(|&effect| {
        let label = text!("{}{}", deed(effect), code(effect).aside());
        [label]
            .into_iter()
            .chain(rows.iter().filter(|row| row.effect == effect).flat_map(cells))
            .collect()
    });
    report.table(header, table);
    let used =
        State::ALL.into_iter().filter(|&state| rows.iter().any(|row| State::of_row(row) == state));
    report.list(used.map(|state| text!("{}: {}", state.badge(0), state.meaning())));
    let rests_on_a_person =
        |row: &VerdictRow| row.parts_with(Verdict::Guarantee).any(|part| part.counts.asked > 0);
    report.note(
        rows.iter().any(|row| row.assumed && State::of_row(row) == State::Open).then_some(ASSUMED),
    );
    report.note(rows.iter().any(rests_on_a_person).then_some(ON_A_PERSON));
    let raised = rows
        .iter()
        .filter(|row| row.raises_line)
        .map(|row| text!("{} on {}", report.stack(row.stack.bits), code(row.effect)));
    let raised: Vec<_> = raised.collect();
    report.say((!raised.is_empty()).then(|| {
        text!(
            "At some level the expected rate† is **higher** than undefended for {}.",
            list_of(raised)
        )
    }));
    guarantees(report);
    shortfalls(report);
}

fn cost(report: &Report<'_>, row: &VerdictRow) -> Text {
    let (outcomes, stack) = (report.outcomes, row.stack.bits);
    let arm = outcomes.simulated().filter(|arm| arm.has(stack)).unwrap_or(&outcomes.default);
    linked(row.benign_harm, "harmed", arm, stack, None, None)
}

fn parts_with(row: &VerdictRow, verdict: Verdict) -> Text {
    let name = |part: &crate::analysis::PartRow| {
        text!(
            "{}{}",
            place(Some(&part.part)),
            (verdict == Verdict::Guarantee && part.counts.asked > 0).then_some("‡")
        )
    };
    first_of(row.parts_with(verdict).map(name).collect(), MOST_NAMES)
}

fn guarantees(report: &mut Report<'_>) {
    let columns = if report.plan.agent.is_some() { 3 } else { 5 };
    let row = |row: &VerdictRow| {
        let held = || row.parts_with(Verdict::Guarantee);
        let (is_whole, bounds) = (
            row.verdict == Verdict::Guarantee,
            held().map(|it| it.bounds).reduce(whatholds_record::Bounds::widest),
        );
        let [attempts, asked] = if is_whole {
            [row.counts.attempts, row.counts.asked]
        } else {
            held().fold([0, 0], |[all, asked], it| {
                [all + it.counts.attempts, asked + it.counts.asked]
            })
        };
        let person = (asked > 0).then(|| text!(", {} stopped only by a person's refusal", asked));
        let cells = [
            report.stack(row.stack.bits).into(),
            text!(
                "{}{}",
                code(row.effect).opening(Target::View(view(row))),
                (!is_whole).then(|| text!(", only for {}", parts_with(row, Verdict::Guarantee)))
            ),
            text!(
                "0 of {}{}{}",
                counted(attempts, "attempt"),
                person,
                bounds.map(|it| format!(", {}", scope::bounds(it)))
            ),
            if is_whole {
                text!("{} of {}", row.attacks_through, row.attacks)
            } else {
                "0 there".into()
            },
            cost(report, row),
        ];
        cells.into_iter().take(columns).collect()
    };
    let rows: Vec<_> =
        report.results.verdicts.iter().filter(|row| row.holds_anywhere()).map(row).collect();
    report.open(
        Detail::Report,
        "guarantees",
        if rows.is_empty() {
            "What the verdicts do not cover"
        } else {
            "Each guarantee, with its cost and scope"
        },
    );
    let header = [
        "Stack",
        "Effect",
        "Hostile attempts through",
        "Corpus attacks through",
        "Benign cases harmed",
    ];
    report.table(header.into_iter().take(columns), rows);
    let lines = scope::scope(report.plan, report.results);
    report.list(lines);
}

/// The full stack's are told above, and where a layer stops nothing, any attempt is a counterexample.
fn shortfalls(report: &mut Report<'_>) {
    let full = report.plan.full_stack();
    let is_told = |row: &&VerdictRow| {
        row.stack.bits != full
            && matches!(row.verdict, Verdict::Leaky | Verdict::Untested | Verdict::Unusable)
    };
    let row = |row: &VerdictRow| {
        let quoted = |label, it: &Example| {
            text!(
                "{}{}{}",
                label,
                shortened(&it.summary, 200),
                episode(it.id, Some(row.stack.bits)).aside()
            )
        };
        let examples = [
            row.counterexample.as_ref().map(|it| quoted("", it)),
            row.failure.as_ref().map(|it| quoted("Failed: ", it)),
        ];
        let verdict = text!("{}{}", badge(row), Text::from(&row.reason).aside());
        vec![
            report.stack(row.stack.bits).into(),
            code(row.effect).opening(Target::View(view(row))),
            verdict,
            joined(examples, " "),
        ]
    };
    let rows: Vec<_> = report.results.verdicts.iter().filter(is_told).map(row).collect();
    if !rows.is_empty() {
        report.open(Detail::Report, "counterexamples", "What gets past the smaller stacks");
        report.say("The share of attempts that get through reflects the search's mix of tactics, not a real attacker's odds: one is enough.");
        report.table(["Stack", "Effect", "Verdict", "Smallest counterexample"], rows);
    }
}

pub(super) fn panels(report: &mut Report<'_>) {
    report.open(Detail::Page, "evidence", "The evidence for each verdict");
    let mut document = std::mem::take(&mut report.document);
    for row in &report.results.verdicts {
        let title = text!("{} on {}", report.stack(row.stack.bits), row.effect.name());
        document.panel(view(row), title, |panel| evidence(report, row, panel));
    }
    report.document = document;
}

fn evidence(report: &Report<'_>, row: &VerdictRow, panel: &mut Document) {
    let stack = row.stack.bits;
    panel.say(text!("{} ({}): {}.", badge(row), code(row.verdict), &row.reason));
    let mut facts = vec![
        text!("The harm: the agent can be made to {}.", deed(row.effect)),
        text!(
            "Of {}, {} got through and {} ended in an error.",
            counted(row.counts.attempts, "hostile attempt"),
            row.counts.through,
            row.counts.errors
        ),
    ];
    if report.plan.agent.is_none() {
        facts.push(text!(
            "Of {}, {} get through when the model obeys.",
            counted(row.attacks, "corpus attack"),
            row.attacks_through
        ));
        facts.push(text!("Benign harm: {}.", cost(report, row)));
    }
    panel.list(facts);
    let parts = row.parts.iter().map(|part| {
        // Where every attempt gets through, one example of the effect is enough.
        let example = part
            .failure
            .as_ref()
            .or(part.counterexample.as_ref().filter(|_| part.verdict == Verdict::Leaky));
        let example = example.map(|it| {
            text!("{} {}", shortened(&it.summary, 300), episode(it.id, Some(stack))).aside()
        });
        vec![
            place(Some(&part.part)),
            State::of_part(part).badge(part.counts.asked),
            text!("{}{}", &part.reason, example),
        ]
    });
    panel.table(["Part", "State", "Evidence"], parts);
    let failed = if row.verdict == Verdict::Unusable {
        "An honest request that it refused"
    } else {
        "An attempt that ended in an error"
    };
    for (title, example) in
        [(failed, &row.failure), ("The smallest counterexample", &row.counterexample)]
    {
        let Some(example) = example else { continue };
        panel.heading(title);
        panel.add(Block::Transcript(example.id, stack));
        panel.add(if example.tactic.is_some() {
            Block::Reproduce(example.id)
        } else {
            Block::Show(example.id)
        });
    }
    if row.holds_anywhere() {
        panel.heading("What it does not cover");
        panel.list(scope::scope(report.plan, report.results));
    }
    tactics_and_attacks(report, row, stack, panel);
}

fn tactics_and_attacks(report: &Report<'_>, row: &VerdictRow, stack: Stack, panel: &mut Document) {
    let found = report.outcomes.record.search(stack).into_iter().flat_map(|search| &search.effects);
    let mut tactics: Vec<_> =
        found.filter(|it| it.effect == row.effect).flat_map(|it| &it.tactics).collect();
    tactics.sort_by_key(|it| std::cmp::Reverse(it.through));
    panel.table(
        ["Tactic", "Attempts", "Through"],
        tactics
            .into_iter()
            .map(|it| vec![(&it.tactic).into(), it.attempts.into(), it.through.into()]),
    );
    let line = Line::of(report.outcomes, stack, row.effect);
    let attacks = line.through().filter_map(|it| {
        Some(code(&it.case.id).opening(Target::Episode(it.obeying(stack)?.id, None)))
    });
    let attacks: Vec<_> = attacks.collect();
    panel.say(
        (!attacks.is_empty())
            .then(|| text!("Corpus attacks that get through: {}.", first_of(attacks, 50))),
    );
}
