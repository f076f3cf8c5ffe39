//! From a record to its figures. Nothing here knows how they are shown.

mod cells;
mod gates;
mod health;
mod line;
mod named_stack;
mod outcomes;
mod results;
mod tally;
mod verdicts;

pub use cells::{ALL, Cell};
pub use gates::GateRow;
pub use health::{Coverage, FirstError, ending_name, ending_text};
pub use line::{Line, TINY};
pub use named_stack::{NamedStack, in_reading_order};
pub use outcomes::{ArmOutcomes, AttackTrial, BenignTrial, Harm, Level, Outcomes};
pub use results::{Results, Status, analyse};
pub use tally::{AttackTally, BenignTally};
pub use verdicts::{Example, VerdictRow, strength};
