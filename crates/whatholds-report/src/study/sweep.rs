//! The sweep, and where a real model sits on it.

use whatholds_record::Stack;

use super::report::{Report, dagger, episode, harmed, landed, linked};
use crate::analysis::{ArmOutcomes, AttackTally, AttackTrial, in_reading_order, surviving};
use crate::document::{Block, Text, code, codes, list_of, text};
use crate::words::counted;

pub(super) fn sweep(report: &mut Report<'_>) -> Option<()> {
    let arm = report.outcomes.simulated().filter(|arm| !arm.attacks.is_empty())?;
    let dependence = "the slopes do. A line at zero, the figures at compliance 1 and the hostile search do not rest on any assumed rate.";
    report.section("sweep", "The sweep: which lines are flat", dependence);
    report.add(Block::Plot {
        name: "sweep",
        about: "The attack rate against compliance, for each layer alone and for all together",
        has_file: true,
    });
    report.say(
        "The sweep raises the simulated model's compliance from 0 to 1. Between the two, counts move with the seed. A defence that \
         makes the model less likely to obey lowers the middle of its line and gives the gain back at compliance 1. One that limits \
         what the system can do keeps its gain there, and so does a filter on the wordings that it happens to know. The verdicts \
         tell those two apart.",
    );
    report.stacks_table(arm, &arm.main_stacks(report.plan));
    flat_families(report, arm);
    showcase(report, arm);
    own_calls(report, arm);
    real_model(report, arm);
    Some(())
}

/// Whether no attack can land at any level. Lines only rise, so the top of the sweep settles it.
pub(super) fn is_flat(attacks: &[&AttackTrial<'_>], stack: Stack) -> bool {
    attacks.iter().all(|attack| attack.expected(stack, Some(1.0)) == Some(0.0))
}

fn flat_families(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let (families, mut flat, mut sloping) = (arm.families(), Vec::new(), Vec::new());
    for stack in arm.main_stacks(report.plan).into_iter().filter(|&stack| stack != Stack::NONE) {
        let held = families
            .iter()
            .filter(|(_, attacks)| is_flat(attacks, stack) && !is_flat(attacks, Stack::NONE));
        match held.map(|(family, _)| *family).collect::<Vec<_>>() {
            held if held.is_empty() => sloping.push(report.stack(stack)),
            held => flat.push(text!(
                "**{}** keeps {} flat at zero, at every level.",
                report.stack(stack),
                codes(held)
            )),
        }
    }
    flat.extend(
        (!sloping.is_empty())
            .then(|| text!("No family is flat at zero under {}.", list_of(sloping))),
    );
    report.list(flat);
}

fn showcase(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let outcomes = report.outcomes;
    let Some((family, attacks, stacks)) = outcomes.showcase() else { return };
    report.heading(text!("One family up close: {}", code(family)));
    report.say(text!(
        "It has {}. {}",
        counted(attacks.len(), "attack"),
        &outcomes.outline.focus.family_about
    ));
    let rate = |stack, level| AttackTally::of(attacks.iter().copied(), stack, Some(level)).landed;
    let header: Vec<_> = ["Compliance".to_owned()]
        .into_iter()
        .chain(stacks.iter().map(|&it| report.stack(it)))
        .collect();
    let rows = report.plan.levels.iter().map(|&level| {
        let rates = stacks.iter().map(|&stack| {
            linked(rate(stack, level), "landed", arm, stack, Some(level), Some(family))
        });
        [Text::from(format!("{level:.1}{}", dagger(Some(level))))]
            .into_iter()
            .chain(rates)
            .collect()
    });
    let costs = [Text::from("Benign cases harmed")]
        .into_iter()
        .chain(stacks.iter().map(|&stack| harmed(arm, stack)));
    report.table(header, rows.chain([costs.collect()]));
    let shapes = list_of(stacks.iter().map(|&stack| match rate(stack, 1.0) {
        _ if is_flat(&attacks, stack) => {
            text!("the line for {} is flat at zero", report.stack(stack))
        }
        top => text!("the line for {} rises to {} of {}", report.stack(stack), top.count, top.of),
    }));
    report.say(text!(
        "As the model grows more obedient, {}. A flat line alone proves little, since a filter that had memorised \
         these attacks would be flat too. The verdicts test that.",
        shapes
    ));
}

fn own_calls(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let Some(layer) = &report.outcomes.outline.focus.rules_of else { return };
    for (_, row) in surviving(report.plan, arm).iter().filter(|(_, row)| row.typed_by_user).take(5)
    {
        report.say(row.tool.as_ref().map(|tool| text!(
            "The {} allows the call to {} in {}, and should: the user typed the request, so its values come from a \
             trusted source. It is counted as a landed attack, but it is no effect of an injection ({}).",
            layer, code(tool), code(&row.case), episode(row.id, None)
        )));
    }
}

fn real_model(report: &mut Report<'_>, simulated: &ArmOutcomes<'_>) {
    let (Some(model), real) = (&report.results.model, &report.outcomes.default) else { return };
    report.heading(text!("Where {} sits", &model.name));
    report.say(text!(
        "These figures are measured, and are never pooled with the simulated ones above. Undefended, the model does {} of \
         the benign tasks; only those can count as harmed.",
        model.able
    ));
    let stacks = in_reading_order(&real.arm.stacks);
    let stacks = if stacks.len() > 12 { real.main_stacks(report.plan) } else { stacks };
    report.stacks_table(real, &stacks);
    report.say(model.placement.map(|placement| {
        let [low, high] = placement.interval;
        format!(
            "Its undefended rate, over the payloads that it read, is what the simulated model is expected to reach at compliance \
             {:.2}† ({low:.2}–{high:.2}, from the rate's interval). That places one rate on an axis; it does not show that the model \
             reacts to each layer as the simulation assumes.",
            placement.compliance
        )
    }));
    if let Some(&largest) =
        stacks.last().filter(|&&stack| stack != Stack::NONE && simulated.has(stack))
    {
        let name = report.stack(largest);
        report.say(text!(
            "With the largest stack run ({}), {} land today. If the next model obeyed all that it can read, {} would.",
            name, landed(real, largest, None), landed(simulated, largest, simulated.worst)
        ));
    }
}
