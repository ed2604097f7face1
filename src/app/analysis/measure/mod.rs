//! What can be said of a sequence of frames. Where a type is `Serialize`, its field names are the
//! JSON keys, which must never change.

pub mod figures;
pub mod gpu;
pub mod grid;
pub mod hitches;
pub mod log;
pub mod period;
pub mod pictures;
pub mod refresh;
pub mod score;
pub mod screen;
pub mod simulated;
pub mod smoothness;
pub mod spin;
pub mod tally;
pub mod trouble;
pub mod vsync;
