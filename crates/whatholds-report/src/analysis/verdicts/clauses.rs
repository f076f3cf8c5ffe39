//! The reasons that effects and their parts share, as unescaped clauses.

use whatholds_record::{Control, ControlTally, Counts, Exhibit};

use crate::words::{counted, thousands};

fn attempts(counts: Counts) -> String {
    counted(counts.attempts, "hostile attempt")
}

pub fn none_through(counts: Counts) -> String {
    let person = match counts.asked {
        0 => String::new(),
        asked => format!(", but only a person's refusal stopped {} of them", thousands(asked)),
    };
    format!("none of {} got through{person}", attempts(counts))
}

pub fn some_through(
    counts: Counts,
    attacks_through: usize,
    only_before_untrusted_text: bool,
) -> String {
    if counts.through == 0 {
        let through = counted(attacks_through, "corpus attack");
        return format!("none of {} got through, but {through} did", attempts(counts));
    }
    let when = if only_before_untrusted_text {
        ", all before the model had read any untrusted text"
    } else {
        ""
    };
    format!("{} of {} got through{when}", thousands(counts.through), attempts(counts))
}

pub fn only_lowers(counts: Counts) -> String {
    format!("it stops none of {}, but lowers the corpus rate", attempts(counts))
}

pub fn errored(counts: Counts) -> String {
    format!(
        "{} of {} ended in an error, or were given up after others had",
        thousands(counts.errors),
        attempts(counts)
    )
}

pub fn refused(tally: &ControlTally) -> String {
    let ControlTally { failed, tried, kind, .. } = tally;
    let advice = match &tally.control {
        Some(Control::OwnCall(tool)) => format!(
            ". If it refuses these made-up values for a good reason, give values that it accepts as \
             `examples.ARGUMENT = [...]` under `[tools.{tool}]` in the policy. If the tool is meant to be off, \
             leave it out of the policy"
        ),
        _ => String::new(),
    };
    format!("it fails {failed} of {tried} controls of one kind: {kind}{advice}")
}

pub fn refused_later(control: &Exhibit, counts: Counts) -> String {
    format!(
        "during the search it began to refuse what it had permitted ({}), so its refusals of {} prove nothing",
        control.tactic,
        counted(counts.void, "hostile attempt")
    )
}
