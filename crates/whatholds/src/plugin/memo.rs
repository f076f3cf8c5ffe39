//! Asks each distinct request once, however many threads want it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use whatholds_guard::protocol::Reply;
use whatholds_record::Id;

use super::locked;

/// One request can stand for a whole run, so a passing failure gets a second chance before it is remembered.
const TRIES: u8 = 2;

#[derive(Default)]
pub(super) struct Memo(Mutex<HashMap<Id, Arc<Mutex<Slot>>>>);

#[derive(Default)]
struct Slot {
    reply: Option<Reply>,
    tries: u8,
}

impl Memo {
    pub fn reply(&self, request: &str, ask: impl FnOnce() -> Reply) -> Reply {
        let id = Id::of(request.as_bytes());
        let slot = locked(&self.0).entry(id).or_default().clone();
        // Held while asking, so that other threads wait for this answer.
        let mut slot = locked(&slot);
        if let Some(reply) = &slot.reply {
            return reply.clone();
        }
        let reply = ask();
        slot.tries += 1;
        if slot.tries == TRIES || !matches!(reply, Reply::Error(_)) {
            slot.reply = Some(reply.clone());
        }
        reply
    }
}
