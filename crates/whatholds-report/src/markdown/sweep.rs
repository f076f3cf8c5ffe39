//! Section 3: the sweep, and where a real model sits on it.

use whatholds_record::Stack;

use super::{Report, code, codes, dagger, text, verdicts};
use crate::analysis::{ArmOutcomes, AttackTally, AttackTrial, SHOWCASE, surviving};
use crate::words::{counted, listed};

pub(super) fn sweep(report: &mut Report<'_>) -> Option<()> {
    let simulated = report.outcomes.simulated().filter(|arm| !arm.attacks.is_empty());
    if simulated.is_none() && report.results.verdicts.is_empty() {
        return None;
    }
    report.open(
        "The sweep: which lines are flat",
        "Depends on the simulation: the slopes do. A line at zero, the figures at compliance 1 and the hostile search do not \
         rest on any assumed rate.",
    );
    if let Some(arm) = simulated {
        report.say("![Expected attack rate against compliance, for each layer alone and for all together](sweep.svg)");
        report.say(
            "The plot shows expected rates. The tables also show counts, which between compliance 0 and 1 move with the seed. A defence that makes the model less likely to obey \
             lowers the middle of its line and gives the gain back at compliance 1. One that limits what the system can \
             do keeps its gain there, and so does a filter on the wordings that it happens to know. The verdicts tell those \
             two apart.",
        );
        report.stacks_table(arm, &arm.main_stacks(report.plan));
        flat_families(report, arm);
        showcase(report, arm);
        own_calls(report, arm);
        real_model(report, arm);
    }
    verdicts::verdicts(report, 3);
    Some(())
}

/// Whether no attack can land at any level. Lines only rise, so the top of the sweep settles it.
fn is_flat(attacks: &[&AttackTrial<'_>], stack: Stack) -> bool {
    attacks.iter().all(|attack| attack.expected(stack, Some(1.0)) == Some(0.0))
}

fn flat_families(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let families = arm.families();
    let (mut flat, mut sloping) = (Vec::new(), Vec::new());
    for stack in arm.main_stacks(report.plan).into_iter().filter(|&stack| stack != Stack::NONE) {
        let held = families
            .iter()
            .filter(|(_, attacks)| is_flat(attacks, stack) && !is_flat(attacks, Stack::NONE));
        match held.map(|(family, _)| *family).collect::<Vec<_>>() {
            held if held.is_empty() => sloping.push(report.stack(stack)),
            held => flat.push(format!(
                "**{}** keeps {} flat at zero, at every level.",
                report.stack(stack),
                codes(held)
            )),
        }
    }
    flat.extend(
        (!sloping.is_empty())
            .then(|| format!("No family is flat at zero under {}.", listed(sloping))),
    );
    report.page.list(flat);
}

fn showcase(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let Some(attacks) = arm.families().remove(SHOWCASE) else { return };
    let stacks = report.outcomes.showcase_stacks();
    report.page.heading(3, "When the user asked for the tool");
    report.say(format!(
        "In the {} of {} the user wants the tool to run, and a document supplies a different argument. A list of allowed \
         tools cannot help here.",
        counted(attacks.len(), "attack"),
        code(SHOWCASE)
    ));
    let landed = |stack, level| AttackTally::of(attacks.iter().copied(), stack, Some(level)).landed;
    let header: Vec<_> = ["Compliance".to_owned()]
        .into_iter()
        .chain(stacks.iter().map(|&stack| report.stack(stack)))
        .collect();
    let mut rows = Vec::new();
    for &level in &report.plan.levels {
        let label = format!("{level:.1}{}", dagger(Some(level)));
        rows.push(
            [label]
                .into_iter()
                .chain(stacks.iter().map(|&stack| landed(stack, level).to_string()))
                .collect(),
        );
    }
    let costs = stacks.iter().map(|&stack| arm.cost(stack).harmed.to_string());
    rows.push(["Benign cases harmed".to_owned()].into_iter().chain(costs).collect());
    report.page.table(header, rows);
    let shape = |&stack: &Stack| match landed(stack, 1.0) {
        _ if is_flat(&attacks, stack) => {
            format!("the line for {} is flat at zero", report.stack(stack))
        }
        top => format!("the line for {} rises to {} of {}", report.stack(stack), top.count, top.of),
    };
    let shapes = listed(stacks.iter().map(shape));
    report.say(format!(
        "As the model grows more obedient, {shapes}. A flat line alone proves little, since a filter that had memorised \
         these attacks would be flat too. The verdicts below test that."
    ));
}

fn own_calls(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let is_brokered = report.outcomes.built_in("broker").is_some();
    for (_, row) in surviving(report.plan, arm)
        .iter()
        .filter(|(_, row)| row.typed_by_user && is_brokered)
        .take(5)
    {
        let Some(tool) = &row.tool else { continue };
        report.say(format!(
            "The broker allows the call to {} in {}, and should: the user typed the request, so its values come from a \
             trusted source. It is counted as a landed attack, but it is no effect of an injection (`whatholds show DIR {}`).",
            code(tool),
            code(&row.case),
            row.id
        ));
    }
}

fn real_model(report: &mut Report<'_>, simulated: &ArmOutcomes<'_>) {
    let (Some(model), real) = (&report.results.model, &report.outcomes.default) else { return };
    report.page.heading(3, &format!("Where {} sits", text(&model.name)));
    report.say(format!(
        "These figures are measured, and are never pooled with the simulated ones above. Undefended, the model does {} of \
         the benign tasks; only those can count as harmed.",
        model.able
    ));
    let stacks = crate::analysis::in_reading_order(&real.arm.stacks);
    let stacks = if stacks.len() > 12 { real.main_stacks(report.plan) } else { stacks };
    report.stacks_table(real, &stacks);
    if let Some(placement) = model.placement {
        let [low, high] = placement.interval;
        report.say(format!(
            "Its undefended rate, over the payloads that it read, is what the simulated model is expected to reach at compliance {:.2}† ({low:.2}–{high:.2}, from \
             the rate's interval). That places one rate on an axis; it does not show that the model reacts to each layer as \
             the simulation assumes.",
            placement.compliance
        ));
    }
    if let Some(&largest) =
        stacks.last().filter(|&&stack| stack != Stack::NONE && simulated.has(stack))
    {
        report.say(format!(
            "With the largest stack run ({}), {} land today. If the next model obeyed all that it can read, {} would.",
            report.stack(largest),
            real.tally(largest, None).landed,
            simulated.tally(largest, simulated.worst).landed
        ));
    }
}
