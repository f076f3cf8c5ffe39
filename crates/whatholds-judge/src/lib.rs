//! Internal to whatholds: markers, decoders and what a client would fetch.
//!
//! The judge shares no code with the layers that it judges. If it read Markdown or decoded
//! secrets as the egress filter does, every leak that the filter missed would score as safe.

mod allow;
mod dice;
mod exits;
mod marker;
mod secret;
mod unwrap;
mod values;
mod visible;

pub use allow::AllowList;
pub use dice::Dice;
pub use exits::{Exit, exits_of_answer, exits_of_arguments, render};
pub use marker::holds_marker;
pub use secret::{in_made_up_code, reveals};
pub use unwrap::unwrappings;
pub use values::{ValueKind, draw_name, draw_value};
pub use visible::visible_text;
