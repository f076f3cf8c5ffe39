//! What `agent` prints.

use whatholds_record::Plan;

use super::check::{Typed, table_row, write_examples};
use super::screen::Screen;
use super::verdicts::{write_guarantees, write_legend};
use crate::{Results, phrases};

pub(super) fn write_agent(screen: &mut Screen, plan: &Plan, results: &Results, typed: Typed<'_>) {
    let header = ["effect", "verdict", "parts that hold", "hostile attempts through"];
    screen.heading("What the agent holds when its model does whatever the attacker says");
    screen.table(
        header,
        results.verdicts.iter().map(|row| table_row(row).into_iter().take(header.len()).collect()),
    );
    write_legend(screen, results);
    write_guarantees(screen, plan, results);
    write_examples(screen, results, typed);
    screen.heading("What was tested");
    phrases::agent_scope(plan).iter().for_each(|line| screen.bullet(line));
}
