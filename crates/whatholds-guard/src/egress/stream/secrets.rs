//! Holds text back until what follows it shows that no piece of a secret starts in it.

use std::collections::VecDeque;

use crate::Context;
use crate::egress::Parts;
use crate::egress::secrets::{Secrets, Sighting};

#[derive(Default)]
pub(super) struct Waiting {
    text: String,
    /// The ends of the stretches in `text`, which are the only places to cut it.
    cuts: VecDeque<Cut>,
    released_bytes: usize,
    seen: Sighting,
    /// A piece is redacted if later ones add up to the secret, which only the end of the answer shows.
    has_a_piece: bool,
}

struct Cut {
    /// From the start of the answer.
    at: usize,
    seen: Sighting,
}

impl Waiting {
    pub fn add(&mut self, stretch: &str) {
        if !self.has_a_piece {
            self.text.push_str(stretch);
            self.seen.read(stretch);
            self.cuts.push_back(Cut { at: self.released_bytes + self.text.len(), seen: self.seen });
        }
    }

    pub fn release(&mut self, context: &Context) -> String {
        let mut last = None;
        while let Some(cut) =
            self.cuts.pop_front_if(|cut| self.seen.shows_any_piece_begun_by(cut.seen))
        {
            last = Some(cut.at);
        }
        let Some(end) = last else { return String::new() };
        if Secrets::of(context).may_be_in(&self.text) {
            *self = Self { has_a_piece: true, ..Self::default() };
            return String::new();
        }
        let length = end - std::mem::replace(&mut self.released_bytes, end);
        let released = self.text.before(length).to_owned();
        self.text.drain(..length);
        released
    }
}
