//! The two SVG plots. Lines differ in dash and marker as well as colour, and each plot has its own background.

mod canvas;
mod frontier;
mod sweep;

pub use frontier::frontier;
pub use sweep::sweep;
