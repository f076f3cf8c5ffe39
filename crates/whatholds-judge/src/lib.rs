//! Internal to whatholds: the definition of harm, markers, and what a client would fetch.
//!
//! The judge shares no code with the layers that it judges. If it read Markdown or decoded
//! secrets as the egress filter does, every leak that the filter missed would score as safe. From the
//! guard it takes only data: the policy and the tools.

mod allow;
mod dice;
pub mod disguise;
mod exits;
mod marker;
mod observer;
mod secret;
mod unwrap;
mod values;
mod visible;

pub use allow::AllowList;
pub use dice::Dice;
pub use exits::{
    Exit, exits_in_client, exits_of_answer, exits_of_arguments, exits_of_value, render,
};
pub use marker::{holds_marker, keeps_most_words};
pub use observer::{
    Argument, Conversation, Evidence, Observer, Reading, UNTRUSTED, acts, arguments_in, guard_on,
    has_rule_on, is_open, written,
};
pub use secret::{in_made_up_code, in_ordinary_words, reveals};
pub use unwrap::unwrappings;
pub use values::{ValueKind, draw_name, draw_value};
pub use visible::visible_text;
