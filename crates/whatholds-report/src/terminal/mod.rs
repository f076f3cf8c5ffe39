//! What `show` prints.

mod show;
mod transcript;

pub use show::show;
pub use transcript::transcript;
