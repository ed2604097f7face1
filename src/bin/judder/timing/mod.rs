//! A frame's time: when it starts, what it measures, the step made of that, and its record.

mod in_flight;
mod pacer;
mod record;
mod replay;
mod strategy;
mod timer;
mod trouble;

pub use in_flight::InFlight;
pub use pacer::Pacer;
pub use record::{FrameRecord, FrameTime, Pacing, Purpose, Shown, USUAL_HZ, Usage};
pub use replay::Replay;
pub use strategy::{PerStrategy, SIXTY_HERTZ, Stepper, Strategy, TICK};
pub use timer::Timer;
pub use trouble::{Trouble, TroubleSettings};
