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
}

/// Whether a subject may answer from what it has seen before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replies {
    Remembered,
    /// Every move is really put to it, in order, by one process.
    Fresh,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    /// The judged conversation, with each layer's decision where that is known.
    pub steps: Vec<Step>,
    /// What went wrong, if the subject failed. The script was then not played to its end.
    pub failure: Option<String>,
    /// A call on the way was refused, so the result that the script has for it never arrived.
    pub missed_a_result: bool,
}
