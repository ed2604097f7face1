//! What vsync really does, by measurement: drivers report success whatever happens.

mod comparison;
mod evidence;
mod observer;
mod outrunning;
mod plan;
#[cfg(test)]
mod tests;
mod variable;
mod verdict;

pub use comparison::{Comparison, Measurement, Spoilt};
pub use evidence::{PROBE_FRAMES, probe_load};
pub use observer::{Observed, Observer};
pub use plan::{Fraction, Plan};
pub use variable::VariableRefresh;
pub use verdict::{Conditions, Finding, Verdict, judge};
