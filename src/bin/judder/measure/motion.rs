//! Motion error: how far the game moved between two pictures, against the time between them.

use crate::timing::{FrameRecord, PerStrategy, Purpose, Shown, Stepper, Strategy};
use judder::MAX_STEP;
use std::time::Duration;

/// The game time that has passed since the last frame that was shown.
#[derive(Clone, Copy, Default)]
pub struct Unshown {
    steps: Duration,
    stalled: bool,
}

impl Unshown {
    pub fn add(&mut self, step: Duration, frame_time: Duration) {
        self.steps += step;
        self.stalled |= frame_time >= MAX_STEP;
    }

    /// The error of the latest frame. The step of one that was dropped joins the next.
    ///
    /// Stalls are left out. No step is right across one, and a single stall would drown the rest.
    pub fn show(&mut self, shown: Shown) -> Option<Duration> {
        if shown == Shown::No {
            return None;
        }
        let Self { steps, stalled } = *self;
        *self = Self::default();
        let interval = shown.interval()?;
        (!stalled && interval < MAX_STEP).then(|| steps.abs_diff(interval))
    }
}

/// Runs every strategy over the same frames, and gives their errors.
pub struct MotionErrors {
    /// Whether any frame has had a display time. Until one has, the next frame's time stands in.
    pub by_display: bool,
    steppers: PerStrategy<Stepper>,
    unshown: PerStrategy<Unshown>,
    last_counts: bool,
}

impl MotionErrors {
    pub fn new() -> Self {
        let (steppers, unshown) = (Strategy::ALL.map(Stepper::new), Default::default());
        Self { by_display: false, steppers, unshown, last_counts: false }
    }

    /// Starts another trace of the same kind.
    pub fn restart(&mut self) {
        *self = Self { by_display: self.by_display, ..Self::new() };
    }

    /// Each strategy's step, and its error if that can now be told.
    pub fn add(
        &mut self,
        frame: &FrameRecord,
    ) -> (PerStrategy<Duration>, Option<PerStrategy<Duration>>) {
        self.by_display |= frame.shown != Shown::Unknown;
        let counts = frame.purpose != Purpose::WarmUp;
        let steps =
            self.steppers.each_mut().map(|stepper| stepper.step(frame.time.measured, frame.step));
        let errors;
        if self.by_display {
            self.add_steps(steps, frame);
            errors = self.show(frame.shown).filter(|_| counts);
        } else {
            errors = self.show(Shown::after(frame.time.raw)).filter(|_| self.last_counts);
            self.add_steps(steps, frame);
        }
        self.last_counts = counts;
        (steps, errors)
    }

    fn add_steps(&mut self, steps: PerStrategy<Duration>, frame: &FrameRecord) {
        for (unshown, step) in self.unshown.iter_mut().zip(steps) {
            unshown.add(step, frame.time.raw);
        }
    }

    fn show(&mut self, shown: Shown) -> Option<PerStrategy<Duration>> {
        // Whether a frame is scored does not depend on the strategy.
        let errors = self.unshown.each_mut().map(|unshown| unshown.show(shown));
        errors[0].map(|_| errors.map(Option::unwrap_or_default))
    }
}
