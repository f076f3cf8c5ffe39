//! The closing text of `run`, `check` and `agent`.

use whatholds_record::{Command, Record};

use super::agent::write_agent;
use super::check::{Typed, write_check, write_doubts};
use super::rates::{write_documents, write_rates};
use super::screen::{BAD, PLAIN, Screen};
use super::verdicts::{write_guarantees, write_verdicts};
use crate::analysis::{Outcomes, gist};
use crate::escape::shell_word;
use crate::{Results, phrases};

/// `folder` is as the user would type it. `defence` ends each `reproduce` command,
/// and is already quoted for the shell, such as ` -- python3 guard.py`.
pub fn summary(record: &Record, results: &Results, folder: &str, defence: &str) -> String {
    let (plan, mut screen) = (&record.plan, Screen::default());
    let Ok(outcomes) = Outcomes::of(record) else { return String::new() };
    let folder = shell_word(folder);
    write_warnings(&mut screen, results);
    write_first_error(&mut screen, results, &folder);
    if plan.command == Command::Agent {
        write_agent(&mut screen, plan, results, Typed { folder: &folder, defence });
    } else if plan.command == Command::Check {
        write_check(&mut screen, &outcomes, results, Typed { folder: &folder, defence });
    } else {
        write_verdicts(&mut screen, plan, results);
        write_doubts(&mut screen, results, Typed { folder: &folder, defence });
        write_guarantees(&mut screen, plan, results);
        write_rates(&mut screen, &outcomes, results);
        write_documents(&mut screen, plan, &outcomes.default, results);
    }
    write_gates(&mut screen, results);
    if let Some(predictions) = phrases::predictions(results) {
        screen.gap();
        screen.text(0, &predictions);
    }
    screen.finish()
}

pub(super) fn write_warnings(screen: &mut Screen, results: &Results) {
    for warning in phrases::warnings(results) {
        screen.styled(0, BAD, &warning);
    }
}

fn write_first_error(screen: &mut Screen, results: &Results, folder: &str) {
    if let Some(error) = &results.figures.episodes.first_error {
        screen.text(0, &format!("The first episode left unjudged: {}", gist(error)));
        screen.command(2, &format!("whatholds show {folder} {}", error.id));
    }
}

fn write_gates(screen: &mut Screen, results: &Results) {
    if results.gates.is_empty() {
        return;
    }
    let passed = results.gates.iter().filter(|gate| gate.passed).count();
    screen.heading(&format!("Gates: {passed} of {} passed", results.gates.len()));
    for gate in &results.gates {
        let (margin, style) = if gate.passed { ("  pass  ", PLAIN) } else { ("  FAIL  ", BAD) };
        screen.hanging([margin, "        "], style, &format!("{}: {}", gate.stack, gate.requires));
        screen.text(8, &format!("found {}", gate.found));
    }
}
