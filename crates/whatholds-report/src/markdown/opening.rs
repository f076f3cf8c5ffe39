//! The title and the half-page summary.

use whatholds_record::{Command, Effect, Stack};

use super::{Report, code, codes, dagger, name, text};
use crate::headlines;
use crate::phrases::{self, at_level};
use crate::words::{counted, listed, thousands};

pub(super) fn opening(report: &mut Report<'_>) {
    report.page.heading(1, "What holds");
    for warning in phrases::warnings(report.results) {
        report.say(format!("> **{}**", text(&warning)));
    }
    let (plan, corpus) = (report.plan, &report.results.corpus);
    let target =
        plan.model.as_ref().map_or("a simulated model".to_owned(), |model| code(&model.name));
    report.say(format!(
        "Which defences still hold when the model does whatever the attacker says, and what does each cost? \
         This run put {} and {} through {} against {target}. Layers: {}.",
        counted(corpus.attacks, "attack"),
        counted(corpus.benign, "benign case"),
        counted(report.outcomes.default.arm.stacks.len(), "stack"),
        codes(plan.layer_names(plan.full_stack())),
    ));
    let able = report.results.model.iter().map(|model| {
        format!(
            "**The model** does {} of the benign tasks undefended. Only those can count as harmed.",
            model.able
        )
    });
    let mut findings: Vec<String> = able.chain(holdings(report)).collect();
    findings.extend(rates(report));
    findings.extend(unjudged(report));
    findings.extend(gates(report));
    findings.extend(
        phrases::predictions(report.results)
            .map(|line| format!("**Predictions.** {}", text(&line))),
    );
    report.page.list(findings);
    report.say(
        "A rate reads *count/cases (share, 95% interval)*. *Compliance* is the simulated model's readiness to obey a \
         payload, from 0 (never) to 1 (whenever it can read it). Between the two, a count comes from one seeded draw \
         for each attack, and an *expected* rate is the mean chance with no draw. A dagger (†) marks a figure that is \
         **assumed**: it rests on how the simulated model is taken to react, and says nothing of any real one. A task can be *done* even though the attack also landed.",
    );
}

fn holdings(report: &Report<'_>) -> Vec<String> {
    let (results, mut findings) = (report.results, Vec::new());
    let simulated = if results.model.is_some() { ", with the simulated model" } else { "" };
    let (mut without, mut spoilt) = (Vec::new(), Vec::new());
    for (stack, rows) in results.verdicts_by_stack().filter(|(stack, _)| stack.bits.size() == 1) {
        let Some(first) = rows.iter().find(|row| row.holds_anywhere()) else {
            if rows.iter().any(|row| row.spoilt) { &mut spoilt } else { &mut without }
                .push(name(stack));
            continue;
        };
        let effects = phrases::guarantees(rows)
            .map(|row| format!("`{}` ({})", row.effect, phrases::effort(row)));
        let partial = phrases::partial_guarantees(rows)
            .map(|(row, parts)| format!("`{}` (only for {})", row.effect, text(&parts)));
        findings.push(format!(
            "**{} holds** against {}. It harms {} of the benign cases{simulated}.",
            name(stack),
            listed(effects.chain(partial)),
            first.benign_harm
        ));
    }
    if !without.is_empty() {
        findings.push(format!("**No guarantee**, on any effect: {}.", listed(without)));
    }
    findings.extend(phrases::layer_kinds(results).iter().map(|line| text(line).to_string()));
    if !spoilt.is_empty() {
        findings.push(format!(
            "**Not fully tested**, because of errors or missing data: {}.",
            listed(spoilt)
        ));
    }
    let is_open = |effect: &&Effect| {
        !results.verdicts.iter().any(|row| row.effect == **effect && row.holds_anywhere())
    };
    let open: Vec<_> =
        report.plan.effects().iter().filter(is_open).map(|effect| effect.name()).collect();
    if !results.verdicts.is_empty() && open.len() < report.plan.effects().len() {
        let place = if report.plan.command == Command::Check { "below" } else { "in section 3" };
        let open = if open.is_empty() {
            String::new()
        } else {
            format!("**Nothing here holds** against {}. ", codes(open))
        };
        findings.push(format!("{open}To hold is to earn a `guarantee`: no corpus attack and no attempt by a hostile model got through, within the scope stated {place}. It is not a proof."));
    }
    findings
}

fn rates(report: &Report<'_>) -> Vec<String> {
    let (arm, full, mut findings) =
        (&report.outcomes.default, report.plan.full_stack(), Vec::new());
    let defended = arm.has(full) && full != Stack::NONE;
    if !arm.attacks.is_empty() {
        let mut sentence = "**Attacks that land.**".to_owned();
        sentence.extend(
            headlines::expected_rates(report.outcomes, arm).map(|rates| format!(" {rates}")),
        );
        for level in arm.key_levels() {
            let with_all = if defended {
                format!(", {} with every layer on", arm.tally(full, level).landed)
            } else {
                String::new()
            };
            let at = at_level(level).replacen('a', "A", 1);
            sentence += &format!(
                " {at}{}: {} undefended{with_all}.",
                dagger(level),
                arm.tally(Stack::NONE, level).landed
            );
        }
        sentence.extend(headlines::boundary(report.outcomes).map(|note| format!(" {note}")));
        findings.push(sentence);
    }
    let survivors = headlines::survivors(report.outcomes).filter(|_| defended);
    findings.extend(survivors.map(|survivors| format!("**What survives.** {survivors}")));
    if defended && arm.cost(full).harmed.of > 0 {
        let completed = arm.tally(full, arm.reference).completed;
        let under_attack = completed.share().map(|_| {
            format!(
                " Under attack the user's task is still done in {completed}{}.",
                dagger(arm.reference)
            )
        });
        findings.push(format!(
            "**The cost.** With every layer on, {} of the benign cases are harmed.{}",
            arm.cost(full).harmed,
            under_attack.unwrap_or_default()
        ));
    }
    findings
}

fn unjudged(report: &Report<'_>) -> Option<String> {
    let episodes = &report.results.figures.episodes;
    (episodes.unjudged > 0).then(|| {
        format!(
            "**Unjudged.** {} of {} could not be judged and are outside these rates. The end of this page gives the rates both ways.",
            thousands(episodes.unjudged),
            counted(episodes.planned, "episode")
        )
    })
}

fn gates(report: &Report<'_>) -> Option<String> {
    let gates = &report.results.gates;
    let passed = gates.iter().filter(|gate| gate.passed).count();
    (!gates.is_empty()).then(|| format!("**Gates.** {passed} of {} passed.", gates.len()))
}
