//! The layer protocol: one JSON object a line, so that a layer and an agent need not share a language.
//!
//! A [`Server`] answers request lines with a stack of layers. A [`Peer`] is the other side: it writes a
//! [`Question`] as a line for an outside layer, whose answer is read as a [`Reply`]. Carrying the lines is
//! left to the caller.
//!
//! ```
//! use whatholds_guard::protocol::Server;
//! use whatholds_guard::{Policy, built_in_layer};
//!
//! let policy = Policy::from_toml("tools.read_email = {}")?;
//! let mut server = Server::new(built_in_layer("broker")).with_policy(policy);
//! let reply = server.answer(br#"{"hook": "call", "call": {"name": "read_email"}}"#);
//! assert_eq!(reply, r#"{"decision":"allow"}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chat;
mod incoming;
mod peer;
mod reply;
mod server;
mod transcript;

use std::fmt::Write;

pub use peer::{Peer, Question};
pub use reply::Reply;
use serde::Serialize;
pub use server::Server;

const VERSION: u64 = 1;

/// The request that opens a conversation.
pub const HELLO: &str = r#"{"hook":"hello","protocol":1}"#;

/// JSON in ASCII alone, so that no reader's locale or idea of a line break can change it.
fn to_line(value: &impl Serialize) -> String {
    // Our types have only string keys, so they always serialise.
    let json = serde_json::to_string(value).unwrap_or_default();
    if json.is_ascii() {
        return json;
    }
    let mut line = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_ascii() {
            line.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(line, "\\u{unit:04x}");
            }
        }
    }
    line
}
