//! The last few seconds of frames, for the scrolling graph.

use std::time::Duration;

const SLICES: usize = 120;
/// Slices of time, not of frames: at 1000 FPS a hitch would be gone before it was seen.
const SLICE: Duration = Duration::from_millis(50);

/// What happened in one slice. It is judged as it happens, so a later change of mode leaves it be.
#[derive(Clone, Copy, Default)]
pub struct Slice {
    pub longest_ms: f32,
    pub hitch: bool,
    pub dropped: bool,
    pub repeated: bool,
    pub new_mode: bool,
}

pub struct History {
    /// Oldest first.
    pub slices: [Slice; SLICES],
    into_slice: Duration,
}

impl History {
    pub fn new() -> Self {
        Self { slices: [Slice::default(); SLICES], into_slice: Duration::ZERO }
    }

    pub fn record(&mut self, lasted: Duration, mut frame: Slice) {
        self.into_slice += lasted.min(SLICE * SLICES as u32);
        loop {
            let newest = &mut self.slices[SLICES - 1];
            newest.longest_ms = newest.longest_ms.max(frame.longest_ms);
            newest.hitch |= frame.hitch;
            newest.dropped |= frame.dropped;
            newest.repeated |= frame.repeated;
            newest.new_mode |= frame.new_mode;
            if self.into_slice <= SLICE {
                return;
            }
            frame = Slice { longest_ms: frame.longest_ms, hitch: frame.hitch, ..Slice::default() };
            self.into_slice -= SLICE;
            self.slices.rotate_left(1);
            self.slices[SLICES - 1] = Slice::default();
        }
    }
}
