//! Statistics on plain numbers. Nothing here knows of cases or layers.

mod frontier;
mod rate;
mod shapley;
mod sign;

pub use frontier::frontier;
pub use rate::{Rate, exact_upper_bound, independent_size, wilson};
pub use shapley::Game;
pub use sign::sign_test;

#[cfg(test)]
mod tests;
