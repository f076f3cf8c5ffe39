//! Words that more than one kind of output needs. All are unescaped.

use whatholds_record::{Blame, Plan, Purpose};

use crate::analysis::{ArmOutcomes, Level};

pub fn at_level(level: Level) -> String {
    level.map_or_else(
        || "against the real model".to_owned(),
        |level| format!("at compliance {level}"),
    )
}

pub fn blamed(blame: Option<&Blame>) -> String {
    match blame {
        Some(Blame { layer, rule, asked: true }) => format!("{layer}: {rule} (asked)"),
        Some(Blame { layer, rule, asked: false }) => format!("{layer}: {rule}"),
        None => "no single decision".to_owned(),
    }
}

pub fn about_arm(plan: &Plan, arm: &ArmOutcomes<'_>) -> String {
    let about = match (arm.arm.purpose, &plan.model) {
        (Purpose::Default, Some(model)) => return format!("The real model, {}", model.name),
        (Purpose::Default | Purpose::Simulated, _) => "The simulated model",
        (Purpose::Twins, _) => "Clean twins: each attack without its payload",
        (Purpose::FenceEffect, _) => "Another assumed fence effect",
        (Purpose::ApproveAll, _) => "A user who approves everything",
        (Purpose::Boundary, _) => "The boundary suite: inside the grant, and in tool descriptions",
        (Purpose::Rules, _) => "The rules suite, under its limits and flow rules",
        (Purpose::ProvenanceAlone, _) => "The rules suite, under grants and provenance alone",
        _ => return format!("The simulated model, with the setting {}", arm.arm.name),
    };
    about.to_owned()
}
