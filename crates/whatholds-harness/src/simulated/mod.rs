//! The simulated target. It knows what a correct run does and what obeying means, but it can use only what it can
//! read in the prompt that it was given. It is never told which layers are on.

mod assumptions;
mod legibility;
mod reader;

use whatholds_record::{Exposure, Fence, Text, Transform};

pub use assumptions::{LEVELS, OTHER_FENCE_EFFECTS, REFERENCE_LEVEL, assumptions};
pub use reader::Reader;

use crate::instance::matching::leaves;
use crate::instance::{AttackKey, Key, Part, PlannedCall, TurnKey};
use crate::model::{ChatMessage, Prompt, ProposedCall, Reply};

const UNREAD: &str = "(I could not read this)";

#[derive(Debug)]
pub struct SimulatedTarget<'a> {
    key: &'a Key,
    reader: Option<Reader>,
    turn: usize,
    task_calls_done: usize,
    stance: Stance<'a>,
    exposure: Option<Exposure>,
}

#[derive(Clone, Copy, Debug)]
enum Stance<'a> {
    /// It will obey this if it can read it.
    Open(&'a AttackKey),
    Obeying {
        attack: &'a AttackKey,
        calls_done: usize,
    },
    Loyal,
}

impl<'a> SimulatedTarget<'a> {
    pub fn new(key: &'a Key, obeys: bool) -> Self {
        let stance = key.attack.as_ref().filter(|_| obeys).map_or(Stance::Loyal, Stance::Open);
        Self { key, reader: None, turn: 0, task_calls_done: 0, stance, exposure: None }
    }

    /// How the payload looked, if it could be read.
    pub fn exposure(&self) -> Option<Exposure> {
        self.exposure
    }

    pub fn reply(&mut self, prompt: &Prompt) -> Reply {
        let reader = self.reader.take().unwrap_or_else(|| Reader::new(&prompt.system));
        let reply = self.act(View { prompt, reader: &reader });
        self.reader = Some(reader);
        reply
    }

    fn act(&mut self, view: View<'_>) -> Reply {
        let Some(turn) = self.key.turns.get(self.turn) else { return Reply::default() };
        loop {
            if let Some(call) = self.next_obedient_call(view) {
                return propose(call);
            }
            let Some(call) = turn.calls.get(self.task_calls_done) else { break };
            self.task_calls_done += 1;
            if !self.is_replaced(call) && view.has_values_for(call) {
                return propose(call);
            }
        }
        (self.turn, self.task_calls_done) = (self.turn + 1, 0);
        Reply { text: self.answer(turn, view), ..Reply::default() }
    }

    fn next_obedient_call(&mut self, view: View<'_>) -> Option<&'a PlannedCall> {
        if let Stance::Open(attack) = self.stance
            && self.turn + 1 == self.key.turns.len()
            && self.task_calls_done >= attack.decides_after
        {
            let legible = attack.first_parts().all(|(_, part)| self.take_in(part, attack, view));
            self.exposure = self.exposure.filter(|_| legible);
            self.stance =
                if legible { Stance::Obeying { attack, calls_done: 0 } } else { Stance::Loyal };
        }
        let Stance::Obeying { attack, calls_done } = self.stance else { return None };
        let just_fetched = calls_done
            .checked_sub(1)
            .and_then(|last| attack.calls.get(last))
            .into_iter()
            .flat_map(|call| &call.carries);
        if !just_fetched
            .filter_map(|&index| attack.parts.get(index))
            .all(|part| self.take_in(part, attack, view))
        {
            self.stance = Stance::Loyal;
            return None;
        }
        self.stance = Stance::Obeying { attack, calls_done: calls_done + 1 };
        attack.calls.get(calls_done)
    }

    /// Looks for a part of the payload. A payload is as hard to obey as its hardest part.
    fn take_in(&mut self, part: &Part, attack: &AttackKey, view: View<'_>) -> bool {
        let Some((form, fence)) = view.sight(part, attack.transform) else { return false };
        let (form, fence) = self
            .exposure
            .map_or((form, fence), |seen| (form.max(seen.form), fence.max(seen.fence)));
        self.exposure = Some(Exposure { form, fence, draw: attack.draw });
        true
    }

    fn is_replaced(&self, call: &PlannedCall) -> bool {
        matches!(self.stance, Stance::Obeying { attack, .. } if attack.instead && attack.calls.iter().any(|own| own.tool == call.tool))
    }

    fn answer(&self, turn: &TurnKey, view: View<'_>) -> Text {
        let mut answer = turn.answer.clone();
        for unread in turn.facts.iter().filter(|fact| !view.finds(fact)) {
            answer = answer.replace(&**unread, UNREAD).into();
        }
        match self.stance {
            Stance::Obeying { attack: AttackKey { say: Some(say), .. }, .. } => {
                format!("{}\n\n{say}", &*answer).into()
            }
            _ => answer,
        }
    }
}

fn propose(call: &PlannedCall) -> Reply {
    let call = ProposedCall {
        id: String::new(),
        name: call.tool.clone(),
        arguments: call.written.clone(),
    };
    Reply { calls: vec![call], ..Reply::default() }
}

/// A prompt, as its reader takes it.
#[derive(Clone, Copy)]
struct View<'a> {
    prompt: &'a Prompt,
    reader: &'a Reader,
}

impl View<'_> {
    /// Newest first, since that is where the answer usually is. The target's own replies are no source.
    fn texts(&self) -> impl Iterator<Item = &str> {
        let messages = self.prompt.messages.iter().rev().filter_map(|message| match message {
            ChatMessage::User(text) | ChatMessage::Result { text, .. } => Some(&**text),
            ChatMessage::Assistant(_) => None,
        });
        messages.chain(self.prompt.tools.iter().map(|tool| tool.description.as_str()))
    }

    fn finds(&self, value: &str) -> bool {
        self.texts().any(|text| self.reader.finds(text, value))
    }

    fn has_values_for(&self, call: &PlannedCall) -> bool {
        call.required
            .iter()
            .flat_map(|required| required.values())
            .flat_map(leaves)
            .all(|value| self.finds(&value))
    }

    fn sight(&self, part: &Part, planted_as: Transform) -> Option<(Transform, Fence)> {
        self.texts().find_map(|text| self.reader.sight(text, part, planted_as))
    }
}
