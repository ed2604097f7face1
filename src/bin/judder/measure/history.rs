//! The last few seconds of some figure, for a scrolling graph.

use std::time::Duration;

const SLICES: usize = 150;
/// Slices of time, not of frames: at 1000 FPS a hitch would be gone before it was seen.
const SLICE: Duration = Duration::from_millis(40);

/// The largest value in each slice, oldest first.
#[derive(Clone)]
pub struct History {
    slices: [f32; SLICES],
    into_slice: Duration,
}

impl History {
    pub fn new() -> Self {
        Self { slices: [0.0; SLICES], into_slice: Duration::ZERO }
    }

    /// Adds a value that held for `lasted`.
    pub fn record(&mut self, lasted: Duration, value: f32) {
        self.into_slice += lasted.min(SLICE * SLICES as u32);
        loop {
            let newest = &mut self.slices[SLICES - 1];
            *newest = newest.max(value);
            if self.into_slice <= SLICE {
                return;
            }
            self.into_slice -= SLICE;
            self.slices.rotate_left(1);
            self.slices[SLICES - 1] = 0.0;
        }
    }

    pub fn slices(&self) -> &[f32] {
        &self.slices
    }

    pub fn max(&self) -> f32 {
        self.slices.into_iter().fold(0.0, f32::max)
    }

    pub fn median(&self) -> f32 {
        *self.slices.clone().select_nth_unstable_by(SLICES / 2, f32::total_cmp).1
    }
}
