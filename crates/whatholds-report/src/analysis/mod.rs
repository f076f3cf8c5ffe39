//! From a record to its figures. Nothing here knows how they are shown.

mod cases;
mod cells;
mod condition;
pub mod figures;
mod gates;
mod health;
mod line;
mod metrics;
mod named_stack;
mod outcomes;
mod predictions;
mod results;
mod scores;
mod shapley;
mod tally;
mod trade_offs;
mod verdicts;

pub use cases::{DOCUMENTS, HarmedCase, Survivor, harmed_cases, surviving};
pub use cells::{ALL, Cell};
pub use figures::SHOWCASE;
pub use gates::GateRow;
pub(crate) use health::gaps;
pub use health::gist;
pub(crate) use line::Line;
pub use line::TINY;
pub use metrics::{BROKER_RULES, Metrics};
pub use named_stack::{NamedStack, in_reading_order};
pub use outcomes::{ArmOutcomes, AttackTrial, BenignTrial, Harm, Level, Outcomes};
pub use predictions::{Outcome, PredictionRow, check_plan};
pub use results::{ArmResults, Figures, RealModel, Results, Status, analyse, shard_gaps};
pub use scores::{Scored, Scores, top_score};
pub use shapley::{Interaction, Shapley, Shared};
pub use tally::{AttackTally, BenignTally};
pub use trade_offs::TradeOff;
pub(crate) use verdicts::verdicts;
pub use verdicts::{Example, LayerKind, PartRow, VerdictRow, layer_kinds, strength};
