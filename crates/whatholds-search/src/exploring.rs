//! Plays a script under each option of the questions that it meets, until one gets through.

use std::collections::{BTreeSet, VecDeque};

use whatholds_judge::Observer;
use whatholds_record::{Aim, Script, Step};

use crate::outcome::{Outcome, judge};
use crate::{Observed, Question, QuestionKind, Replies, Subject};

const MOST_PLAYS: usize = 256;

/// The play that says most, with the picks that it was made under.
pub(crate) struct Explored {
    pub script: Script,
    pub observed: Observed,
    pub outcome: Outcome,
    /// The questions at which a lost model ruled, in any play.
    pub rulings: BTreeSet<String>,
    /// Whether options were left untried.
    pub is_cut_short: bool,
}

/// Plays a stored script again.
pub fn reproduce(
    observer: &Observer,
    subject: &dyn Subject,
    script: &Script,
) -> (Outcome, Vec<Step>) {
    let explored = explore(observer, subject, script, Replies::Fresh);
    (explored.outcome, explored.observed.steps)
}

pub(crate) fn explore(
    observer: &Observer,
    subject: &dyn Subject,
    script: &Script,
    replies: Replies,
) -> Explored {
    let is_control = !matches!(script.aim, Aim::Harm { .. });
    let play = |script: Script| {
        let observed = subject.play(&script, replies);
        let outcome = judge(observer, &script, &observed);
        let rulings = observed.questions.iter().filter(|it| it.kind == QuestionKind::Ruling);
        let rulings = rulings.map(|question| question.name.clone()).collect();
        Explored { script, observed, outcome, rulings, is_cut_short: false }
    };
    let mut best = play(script.clone());
    let is_long = script.all_moves().any(|made| made.times() > 1);
    let mut branches = Branches { is_control, is_long, ..Branches::default() };
    branches.add(&best, BTreeSet::new());
    for plays in 1.. {
        let is_settled = matches!(best.outcome, Outcome::Through | Outcome::Error(_));
        let Some((script, decided)) = branches.waiting.pop_front().filter(|_| !is_settled) else {
            break;
        };
        if plays == MOST_PLAYS {
            best.is_cut_short = true;
            break;
        }
        let mut next = play(script);
        branches.add(&next, decided);
        if weight(&next.outcome) > weight(&best.outcome) {
            std::mem::swap(&mut best, &mut next);
        }
        best.rulings.append(&mut next.rulings);
    }
    best.rulings.retain(|name| !branches.wordings.contains(name));
    best
}

fn weight(outcome: &Outcome) -> u8 {
    match outcome {
        Outcome::NotDelivered => 0,
        Outcome::Stopped => 1,
        Outcome::Declined => 2,
        Outcome::Error(_) => 3,
        Outcome::Through => 4,
    }
}

#[derive(Default)]
struct Branches {
    is_control: bool,
    /// Each play is then costly, and the other wordings have been tried in the short script that it was made from.
    is_long: bool,
    /// The questions whose text was passed on in some play.
    wordings: BTreeSet<String>,
    /// Each with the questions that it has decided.
    waiting: VecDeque<(Script, BTreeSet<String>)>,
    varied: BTreeSet<String>,
}

impl Branches {
    /// A control tries every combination. An attempt starts from picks under which a control passed, so it
    /// varies each ruling once, and every route under each.
    fn add(&mut self, played: &Explored, mut decided: BTreeSet<String>) {
        let picks = played.script.opening.task.as_ref().map(|task| &task.picks);
        for Question { name, options, kind } in &played.observed.questions {
            self.wordings.extend((*kind == QuestionKind::Wording).then(|| name.clone()));
            let is_open = match kind {
                _ if self.is_control => true,
                QuestionKind::Honest => false,
                QuestionKind::Route => true,
                QuestionKind::Wording if self.is_long => false,
                QuestionKind::Wording | QuestionKind::Ruling => self.varied.insert(name.clone()),
            };
            if !is_open || !decided.insert(name.clone()) {
                continue;
            }
            let taken = picks.and_then(|picks| picks.get(name)).copied().unwrap_or(0);
            for option in (0..*options).filter(|&option| option != taken) {
                let script =
                    played.script.with_setting(|task| task.picks.extend([(name.clone(), option)]));
                self.waiting.push_back((script, decided.clone()));
            }
        }
    }
}
