//! What the commands print.

mod agent;
mod check;
mod demo;
mod rates;
pub mod screen;
mod show;
mod summary;
mod transcript;
mod verdicts;

pub use demo::demo;
pub use screen::Screen;
pub use show::show;
pub use summary::summary;
pub use transcript::transcript;
