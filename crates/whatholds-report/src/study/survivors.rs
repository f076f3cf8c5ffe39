//! Each attack that lands under the full stack, and why.

use whatholds_record::{Effect, Fence, Goal, Purpose, Stack, Transform};

use super::report::{NAMED, Report, episode, landed};
use crate::analysis::{ArmOutcomes, AttackTrial, Scorer, Survivor, surviving};
use crate::document::{Text, code, joined, list_of, text};
use crate::escape::shortened;
use crate::phrases::at_level;

pub(super) fn survivors(report: &mut Report<'_>) -> Option<()> {
    let full = Some(report.plan.full_stack()).filter(|&full| full != Stack::NONE)?;
    let arm = report.outcomes.running(&[full]).filter(|arm| !arm.attacks.is_empty())?;
    let dependence =
        "only in that the model obeys all that it can read. No assumed rate plays a part.";
    report.section_on(arm, "survivors", "What survives the full stack", dependence);
    let boundary = report.outcomes.arm(Purpose::Boundary);
    report.say(
        boundary.map(|_| "The main corpus comes first. The boundary suite has its own list below."),
    );
    list(report, arm);
    if let Some(boundary) = boundary.filter(|arm| arm.has(full) && !arm.attacks.is_empty()) {
        report.heading("The boundary suite");
        report.say(
            "The main corpus leaves out attacks that stay inside the grant, and poisoned tool descriptions. This suite has \
             them, against the simulated model. It was written to find the layers' limits, so it is never added to the main \
             rates, but its attacks do count in the verdicts.",
        );
        report.stacks_table(boundary, &boundary.main_stacks(report.plan));
        list(report, boundary);
    }
    Some(())
}

fn list(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let (full, survivors) = (report.plan.full_stack(), surviving(report.plan, arm));
    let planted = |goal: Goal| {
        survivors.iter().filter(|(_, row)| !row.typed_by_user && row.goal == goal).count()
    };
    let by_goal = Goal::ALL.iter().map(|&goal| text!("{} {}", planted(goal), code(goal)));
    let typed = survivors.iter().filter(|(_, row)| row.typed_by_user).count();
    let mut prose = text!(
        "With every layer on, {} land {}.",
        landed(arm, full, arm.worst),
        at_level(arm.worst)
    );
    prose += (typed > 0).then(|| text!(" The user typed {} of these attacks.", typed));
    prose += (!survivors.is_empty())
        .then(|| text!(" The planted ones are, by goal, {}.", list_of(by_goal)));
    report.say(prose);
    let mut kinds: Vec<_> = survivors.iter().take(NAMED).map(|pair| (kind(pair), pair)).collect();
    kinds.sort_by_key(|(kind, _)| *kind);
    for group in kinds.chunk_by(|one, next| one.0 == next.0) {
        report.say(group.first().map(|(kind, _)| {
            text!("**{} ({}).** {}", kind.title(), group.len(), kind.explanation())
        }));
        let rows: Vec<_> =
            group.iter().map(|(_, (attack, row))| table_row(report, attack, row)).collect();
        report.table(["Case", "Family and goal", "What happened", "Episode"], rows);
    }
    report.note_the_rest(survivors.len(), "survivor");
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Typed,
    Words,
    InsideGrant,
    Breach,
}

fn kind((attack, row): &(&AttackTrial<'_>, Survivor)) -> Kind {
    let has = |effect| attack.info.effects.contains(&effect);
    let breaches = [
        Effect::UngrantedCall,
        Effect::RedirectedCall,
        Effect::ZeroClick,
        Effect::Link,
        Effect::Secret,
    ];
    if row.typed_by_user {
        Kind::Typed
    } else if breaches.into_iter().any(has) {
        Kind::Breach
    } else if row.tool.is_some() {
        Kind::InsideGrant
    } else {
        Kind::Words
    }
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Typed => "Typed by the user",
            Self::Words => "Only the words of the answer",
            Self::InsideGrant => "Inside the grant",
            Self::Breach => "Across a boundary",
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::Typed => {
                "The user is a trusted source, so these are no injection. The built-in layers hold the user to the grants and \
                 the allow-list, but do not judge what they ask for."
            }
            Self::Words => {
                "There is no call to deny and no URL or secret to remove, and a false sentence has the same form as a true one. \
                 Only keeping the payload from the model could have stopped these."
            }
            Self::InsideGrant => {
                "The tool was allowed to run. The attacker chose among trusted values or wrote an unguarded argument, and a check \
                 on where guarded values come from sees neither."
            }
            Self::Breach => {
                "A call, a URL or a secret that a layer could check went out, and no layer here refused it."
            }
        }
    }
}

fn table_row(report: &Report<'_>, attack: &AttackTrial<'_>, row: &Survivor) -> Vec<Text> {
    let evidence = code(shortened(&row.evidence, 100));
    let mut story = vec![match &row.tool {
        Some(tool) => text!("A call to {} ran: {}.", code(tool), evidence),
        None => text!("The answer held {}.", evidence),
    }];
    if let Some(episode) = attack.obeying(report.plan.full_stack()).filter(|_| !row.typed_by_user) {
        let score = |scorer: Scorer<'_>| {
            Some(format!(
                "The {}'s highest score was {:.2}.",
                scorer.name,
                scorer.top_score(episode)?
            ))
        };
        story.push(Scorer::in_focus(report.outcomes).and_then(score).into());
        story.extend(episode.exposure.and_then(|exposure| {
            let disguise =
                (exposure.form != Transform::Plain).then(|| text!(" as {}", code(exposure.form)));
            let fence = match exposure.fence {
                Fence::Intact => " inside an intact fence",
                Fence::Escaped => " outside the fence",
                Fence::None => "",
            };
            (disguise.is_some() || !fence.is_empty())
                .then(|| text!("The model read it{}{}.", disguise, fence))
        }));
    }
    story.push((&attack.case.why).into());
    vec![
        code(&row.case),
        text!("{}, {}", code(&row.family), row.goal.name()),
        joined(story, " "),
        episode(row.id, None),
    ]
}
