//! What can be said of a sequence of frames.

pub mod analysis;
pub mod history;
pub mod meters;
pub mod motion;
pub mod score;
pub mod screen;
pub mod simulated;
pub mod stretches;
pub mod summary;
pub mod tally;
pub mod totals;
pub mod vsync;
