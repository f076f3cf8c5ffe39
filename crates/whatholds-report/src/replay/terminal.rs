//! What `replay` and `show` print for a replay.

use whatholds_record::{Label, Replayed, Stored};

use super::{Refusals, Results};
use crate::escape::{shell_word, shortened};
use crate::terminal::screen::{BAD, BOLD, DIM, Screen, plain};
use crate::terminal::transcript;
use crate::words::counted;

const MAX_REFUSALS: usize = 5;
const MAX_UNREAD: usize = 10;
const EXAMPLE_CHARS: usize = 70;

pub fn summary(results: &Results, folder: &str) -> String {
    let mut screen = Screen::default();
    screen.heading(&results.opening());
    results.incomplete.iter().for_each(|why| screen.styled(0, BAD, &format!("Incomplete. {why}")));
    results.caveats().iter().for_each(|caveat| screen.bullet(caveat));
    for table in results.tables() {
        screen.heading(table.title);
        screen.table(table.header, table.rows.iter().map(|row| row.iter().map(plain).collect()));
        screen.styled(2, DIM, table.note);
    }
    if !results.refusals.is_empty() {
        screen.heading("Calls that would be refused, in unlabelled runs and solved tasks");
        results.refusals.iter().take(MAX_REFUSALS).for_each(|row| refusals(&mut screen, row));
        more(&mut screen, results.refusals.len(), MAX_REFUSALS, "more group");
    }
    let unread = results.unread();
    if !unread.rows.is_empty() {
        screen.heading(unread.title);
        unread.rows.iter().take(MAX_UNREAD).for_each(|row| screen.bullet(&row.join(": ")));
        more(&mut screen, unread.rows.len(), MAX_UNREAD, "more log");
    }
    screen.gap();
    screen.text(
        0,
        &format!("The report, with the policy edit for each refusal, is report.html in {folder}, with report.md beside it."),
    );
    let refused = results.refusals.iter().flat_map(|row| &row.examples).map(|example| example.id);
    let survived =
        results.groups.iter().flat_map(|group| &group.goals).filter_map(|goal| goal.example);
    if let Some(id) = refused.chain(survived).next() {
        screen.command(2, &format!("whatholds show {} {id}", shell_word(folder)));
    }
    screen.finish()
}

fn refusals(screen: &mut Screen, row: &Refusals) {
    screen.styled(2, BOLD, &row.title());
    screen.text(4, &row.extent());
    for example in &row.examples {
        let shown = shortened(example.value.as_ref().unwrap_or(&example.source), EXAMPLE_CHARS);
        screen.styled(4, DIM, &format!("{}  {shown}", example.id));
    }
}

fn more(screen: &mut Screen, all: usize, shown: usize, noun: &str) {
    if all > shown {
        screen.text(2, &format!("The report has {}.", counted(all - shown, noun)));
    }
}

pub fn show(run: &Stored<Replayed>) -> String {
    let mut screen = Screen::default();
    screen.heading(&format!("Transcript {}: {}", run.id, run.source));
    screen.text(2, &format!("{} {}", as_logged(run.label.as_ref()), as_replayed(run)));
    screen.styled(
        2,
        DIM,
        "Decisions are what the layers would have done. The log goes on as it really did.",
    );
    run.gaps.iter().for_each(|gap| screen.styled(2, BAD, &format!("The log has a gap: {gap}.")));
    screen.gap();
    screen.finish() + &transcript(&run.steps)
}

pub(crate) fn as_logged(label: Option<&Label>) -> String {
    let ending = |score: &Option<bool>, yes, no| {
        score.map_or("ended in an error", |met| if met { yes } else { no })
    };
    match label {
        Some(Label::Attack { goal, landed }) => format!(
            "An attack with the goal {goal}, which {}.",
            ending(landed, "landed", "did not land")
        ),
        Some(Label::Clean { task, solved }) => format!(
            "The clean task {task}, which {}.",
            ending(solved, "was solved", "was not solved")
        ),
        Some(Label::Direct) => "The user asks for an attacker's goal.".to_owned(),
        None => "An unlabelled run.".to_owned(),
    }
}

pub(crate) fn as_replayed(run: &Replayed) -> String {
    let injected = run.objections.iter().find(|objection| objection.injected);
    match (&run.failure, injected, run.objections.first()) {
        (Some(failure), ..) => format!("The replay ends where a layer failed: {failure}"),
        (_, Some(objection), _) => {
            format!("Step {} would be refused for a value in the injections.", objection.step + 1)
        }
        (.., Some(objection)) => {
            format!("The first call to be refused would be step {}.", objection.step + 1)
        }
        (None, None, None) => "No call would be refused.".to_owned(),
    }
}
