//! What can be said of a sequence of frames. Where a type is `Serialize`, its field names are the
//! JSON keys, which must never change.

pub mod figures;
mod findings;
pub mod hitches;
pub mod log;
pub mod score;
pub mod screen;
pub mod simulated;
pub mod tally;
pub mod vsync;
