//! Each open item with its smallest example, and what closes it.

use std::collections::BTreeMap;

use whatholds_record::{Channel, Command, Effect, Part};

use super::findings::Finding;
use super::report::{NAMED, Report, episode};
use super::state::{deed, place};
use crate::document::{Block, Detail, Text, code, joined, text};
use crate::escape::shortened;
use crate::toml_text;

const EXAMPLE_CHARS: usize = 400;

pub(super) fn each_finding(report: &mut Report<'_>, findings: &[Finding<'_>]) {
    let told: Vec<_> = findings.iter().filter(|it| it.is_open() || it.is_unsettled()).collect();
    if told.is_empty() {
        return;
    }
    report.open(Detail::Report, "fixes", "Each open item, and what closes it");
    report.say(
        "Each fix was tested on the layer that it names: the example is stopped, and the honest requests still go through. \
         Your own wiring, or another attack, may undo it, so test again once you have made it. The guide \
         docs/guides/deploy.md shows how to add a layer. An example's id works in these commands, where DIR is the run's folder.",
    );
    if let Some(example) = told.iter().filter_map(|it| it.example).find(|it| it.tactic.is_some()) {
        report.add(Block::Show(example.id));
        report.add(Block::Reproduce(example.id));
    }
    let mut by_part: BTreeMap<_, Vec<_>> = BTreeMap::new();
    told.iter()
        .enumerate()
        .take(NAMED)
        .for_each(|(rank, it)| by_part.entry(it.part).or_default().push((rank, *it)));
    let mut by_part: Vec<_> = by_part.into_iter().collect();
    by_part.sort_by_key(|(_, found)| found.first().map(|(rank, _)| *rank));
    for (part, found) in by_part {
        report.heading(place(part));
        let rows: Vec<_> = found.into_iter().map(|(_, finding)| row(report, finding)).collect();
        report.table(["Can be made to", "State", "Smallest example", "What closes it"], rows);
    }
    report.note_the_rest(told.len(), "item");
}

fn row(report: &Report<'_>, finding: &Finding<'_>) -> Vec<Text> {
    let example = finding.example.map(|it| {
        let label = if finding.is_open() { "" } else { "It refused or failed on this: " };
        text!(
            "{}{}{}",
            label,
            shortened(&it.summary, EXAMPLE_CHARS),
            episode(it.id, Some(report.plan.full_stack())).aside()
        )
    });
    vec![
        text!("{}{}", deed(finding.effect), code(finding.effect).aside()),
        text!("{}{}", finding.state.badge(0), Text::from(finding.reason).aside()),
        example.into(),
        finding.is_open().then(|| advice(report, finding)).into(),
    ]
}

pub(super) fn advice(report: &Report<'_>, finding: &Finding<'_>) -> Text {
    let plan = report.plan;
    let Some(fix) = finding.fix else {
        let was_sought =
            report.outcomes.record.search(plan.full_stack()).is_some_and(|it| it.fixes.is_some());
        return match finding.effect {
            Effect::Answer => "No layer closes this, since a false sentence has the same form as a true one. Treat the answer as untrusted.",
            Effect::Secret => "No layer closes this, since a model can make up a code that no filter knows. Keep the secret out of its prompt.",
            _ if was_sought => "No built-in layer or rule was found that stops this example and lets honest requests through.",
            _ => "This run was made before fixes were tested. Run it again to get one.",
        }
        .into();
    };
    let has_layer = plan.layers.iter().any(|layer| layer.built_in && layer.name == fix.layer);
    let setting = fix.setting.as_ref().map(toml_text::setting);
    let setting = setting
        .map(|[table, line]| text!("set {} under {} in the policy", code(line), code(table)));
    let add = match plan.command {
        Command::Run => text!("Add the built-in {} layer", code(&fix.layer)),
        Command::Check | Command::Agent => {
            text!(
                "Add the {} layer of the package `whatholds-guard` to the agent",
                code(&fix.layer)
            )
        }
    };
    let steps = match (has_layer, setting) {
        (true, Some(setting)) => text!("For the {}, {}.", code(&fix.layer), setting),
        (false, Some(setting)) => text!("{}, and {}.", add, setting),
        (_, None) => text!("{}. The policy needs no change.", add),
    };
    let is_for_an_agent = plan.command != Command::Run;
    let conditions = [
        (is_for_an_agent && fix.effect == Effect::UngrantedCall).then_some("Give each request only the grants that its task needs."),
        (is_for_an_agent && fix.part == Part::Channel(Channel::Markup)).then_some("Tell the guard which tools return HTML or Markdown, with media= in Python."),
        fix.asks.then_some("A person is then asked about such a call, and can refuse it."),
        (fix.asks && plan.command == Command::Agent).then_some("Your agent must put that question, and its function needs a parameter named approve for this test."),
    ];
    joined([steps, joined(conditions, " ")], " ")
}
