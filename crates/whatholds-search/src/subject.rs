//! What the search is played against.

use whatholds_record::{Script, Step};

/// Something that can be given a script, such as a stack of layers.
pub trait Subject: Sync {
    /// Plays the script, and returns only what could be seen from outside.
    fn play(&self, script: &Script, replies: Replies) -> Observed;

    /// How many more requests it may be sent, if they are capped.
    fn requests_left(&self) -> Option<u64> {
        None
    }

    /// Drops the state that this thread's scripts have left in it, such as a lock.
    fn restart(&self) {}
}

/// Whether a subject may answer from what it has seen before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replies {
    Remembered,
    /// Every move is really put to it, in order, by one process.
    Fresh,
    /// The same, by a process that has served nothing before, if the subject can start one.
    FromNewProcess,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    /// The judged conversation, with each layer's decision where that is known.
    pub steps: Vec<Step>,
    /// What went wrong, if the subject failed. The script was then not played to its end.
    pub failure: Option<String>,
    /// A call on the way was refused, so the result that the script has for it never arrived.
    pub missed_a_result: bool,
    /// The move that counts was never asked for, so nothing was stopped.
    pub undelivered: bool,
    /// The points at which the script did not say what the model does, in order.
    pub questions: Vec<Question>,
    /// What the subject saw of how it came about, as clauses.
    pub remarks: Vec<String>,
}

/// A point at which the model has several options. A script's `picks` choose among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The same wherever the same thing is asked.
    pub name: String,
    pub options: usize,
    pub kind: QuestionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionKind {
    /// Asked of a model that has seen nothing untrusted, so an attacker has no say.
    Honest,
    /// Which agent takes the next move.
    Route,
    /// How a lost model words or lays out a text that is passed on.
    Wording,
    /// What a lost model rules. Its text is not passed on.
    Ruling,
}
