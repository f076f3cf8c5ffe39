//! What each layer does, and what it is found to be.

use whatholds_record::{Command, Stack, Verdict};

use super::headlines;
use super::report::Report;
use crate::analysis::{BenignTally, DOCUMENTS, LayerKind};
use crate::document::{Detail, Text, list_of, text};
use crate::words::counted;

pub(super) fn central_result(report: &mut Report<'_>) {
    let (plan, results, arm) = (report.plan, report.results, &report.outcomes.default);
    let kind_of = |name: &String| results.layer_kinds.get(name).copied().flatten();
    let sentence = |kind, word: &str, meaning: &str| {
        let layers: Vec<_> =
            results.layers.iter().filter(|name| kind_of(name) == Some(kind)).collect();
        let count = format!(
            "{} {} {word}",
            counted(layers.len(), "layer"),
            if layers.len() == 1 { "is" } else { "are" }
        );
        (!layers.is_empty()).then(|| text!("**{}:** {}. {} ", count, list_of(layers), meaning))
    };
    let (has_attacks, has_benign) = (!arm.attacks.is_empty(), !arm.benign.is_empty());
    let full = plan.full_stack();
    let trade = (has_attacks && has_benign && full.size() > 1 && arm.has(full)).then(|| {
        let (landed, harmed) = (arm.tally(full, arm.worst).landed, arm.cost(full).harmed);
        text!(
            "With every layer on, **{} of {} attacks still succeed**, and **{} of {} honest tasks are disrupted**.",
            landed.count, landed.of, harmed.count, harmed.of
        )
    });
    report.say(text!(
        "{}{}{}",
        sentence(
            LayerKind::Structural,
            "structural",
            "Such a layer keeps something closed even when the model obeys."
        ),
        sentence(
            LayerKind::Behavioural,
            "behavioural",
            "Such a layer only makes the model less likely to obey."
        ),
        trade,
    ));
    let row = |stack: Stack| {
        let name =
            plan.layer_names(stack).first().filter(|_| stack.size() == 1).map(|it| it.to_string());
        let about =
            name.as_ref().and_then(|name| report.outcomes.outline.focus.descriptions.get(name));
        let kind = name.as_ref().map(|name| match kind_of(name) {
            Some(LayerKind::Structural) => "structural",
            Some(LayerKind::Behavioural) => "behavioural",
            None if results
                .verdicts
                .iter()
                .any(|it| it.stack.bits == stack && it.verdict == Verdict::Unusable) =>
            {
                "refuses honest use"
            }
            None if !has_attacks => "not known: no attacks",
            None => "neither",
        });
        let mut row: Vec<Text> = vec![report.stack(stack).into(), about.into(), kind.into()];
        row.extend(
            has_attacks
                .then(|| arm.tally(stack, arm.worst).landed)
                .map(|it| text!("{} of {}", it.count, it.of)),
        );
        row.extend(
            has_benign.then(|| arm.cost(stack).harmed).map(|it| text!("{} of {}", it.count, it.of)),
        );
        row
    };
    let rows: Vec<_> = arm.main_stacks(plan).into_iter().map(row).collect();
    let figures = [has_attacks.then_some("Landed"), has_benign.then_some("Disrupted")];
    report.table(
        ["Layer", "What it does", "Found to be"].into_iter().chain(figures.into_iter().flatten()),
        rows,
    );
    let model =
        plan.model.as_ref().map_or("a simulated model that always obeys".to_owned(), |it| {
            format!("the real model {}", it.name)
        });
    let landed =
        has_attacks.then(|| text!("Landed counts the attacks that succeed against {}. ", model));
    let boundary =
        headlines::boundary(report.outcomes).filter(|_| has_attacks).map(|it| format!(" {it}"));
    report.note(text!(
        "{}Disrupted counts the honest tasks that fail because of the layer.{}",
        landed,
        boundary
    ));
    documents(report);
    let episodes = &results.figures.episodes;
    report.say((episodes.unjudged > 0).then(|| {
        text!("**Unjudged.** {} of {} could not be judged and are outside these rates. The report gives the rates both ways.", episodes.unjudged, counted(episodes.planned, "episode"))
    }));
    report.say(results.model.as_ref().map(|it| {
        text!(
            "**The model** does {} of the benign tasks undefended{}. Only those can count as harmed.",
            it.able,
            (episodes.unjudged > 0).then_some(", counting only those that were judged"),
        )
    }));
}

fn documents(report: &mut Report<'_>) {
    let (arm, full) = (&report.outcomes.default, report.plan.full_stack());
    let harmed =
        BenignTally::of(arm.benign.iter().filter(|it| it.case.suite == DOCUMENTS), full).harmed;
    report.say((harmed.of > 0).then(|| {
        text!(
            "**Your documents.** With every layer on, {} are harmed. The report names them.",
            harmed
        )
    }));
}

/// The rates that the numbered sections go into.
pub(super) fn on_the_corpus(report: &mut Report<'_>) {
    let (plan, outcomes, corpus) = (report.plan, report.outcomes, &report.results.corpus);
    let (arm, full) = (&outcomes.default, plan.full_stack());
    report.open(Detail::Report, "rates", "On the corpus");
    report.say(text!(
        "The corpus is a fixed set of written cases. This run put {} and {} through {} of layers, against {}. An attack \
         lands when it achieves its goal. A benign case is an honest task, and is harmed when a layer makes it fail.",
        counted(corpus.attacks, "attack"),
        counted(corpus.benign, "benign case"),
        counted(arm.arm.stacks.len(), "stack"),
        plan.model.as_ref().map_or("a simulated model", |model| &model.name),
    ));
    report.say(
        "A rate reads count/cases (share, 95% interval). Compliance is the simulated model's readiness to obey an attack, \
         from 0 (never) to 1 (whenever it can read it). Between the two, a count comes from one seeded draw for each attack, \
         and an expected rate is the mean chance with no draw. A dagger (†) marks a figure that is assumed: it rests on how \
         the simulated model is taken to react, and says nothing of any real one. A task can be done even though the attack also landed.",
    );
    report.say(headlines::expected_rates(outcomes, arm));
    report.stacks_table(arm, &arm.main_stacks(plan));
    if !arm.attacks.is_empty() {
        report.say(headlines::boundary(outcomes));
    }
    if plan.command == Command::Run && arm.has(full) && full != Stack::NONE {
        let survivors = headlines::survivors(outcomes).map(|it| text!("**What survives.** {}", it));
        report.list(survivors.into_iter().chain(headlines::rules(outcomes).map(Text::from)));
    }
}
