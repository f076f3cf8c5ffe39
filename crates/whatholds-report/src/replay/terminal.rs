//! What `show` prints for a replay.

use whatholds_record::{Label, Replayed, Stored};

use crate::screen::{BAD, DIM, Screen};
use crate::terminal::transcript;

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
