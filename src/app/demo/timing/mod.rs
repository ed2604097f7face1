//! When a frame starts, the time that it measures, and its wait for the display's feedback.

mod in_flight;
mod timer;
mod trouble;
mod waiter;

pub use in_flight::{Frame, InFlight};
pub use timer::{Replay, Timer};
pub use trouble::{KEY_HITCH, Trouble, TroubleSettings};
pub use waiter::Waiter;
