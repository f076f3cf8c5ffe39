//! `report.md` for a whole agent, which has no corpus.

use super::{Report, appendix, text, verdicts};
use crate::phrases;

pub(super) fn page(report: &mut Report<'_>) {
    report.page.heading(1, "What the agent holds when its model does whatever the attacker says");
    for warning in phrases::warnings(report.results) {
        report.say(format!("**{}**", text(&warning)));
    }
    verdicts::verdicts(report, 2);
    report.page.heading(2, "What was tested");
    report.page.list(phrases::agent_scope(report.plan).iter().map(|line| text(line)));
    appendix::gates(report);
}
