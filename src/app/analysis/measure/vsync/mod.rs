//! What sets the pace of frames, by measurement: drivers report success whatever happens.

mod comparison;
mod finding;
mod observer;
mod pace;
mod plan;
mod probe;
mod variable;

pub use comparison::{Comparison, Measurement, Spoilt};
pub use finding::{Conditions, Doubt, Finding, Headroom, Paces, Verdict};
pub use observer::{Observed, Observer};
pub use pace::{Pace, Refreshes, Whose, is_monitors_rate, reaches};
pub use plan::{Fraction, Plan};
pub use probe::{PROBE_FRAMES, probe_work};
pub use variable::{VariableRefresh, follows_frames};
