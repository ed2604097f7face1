//! The test for the eye: one motion, sampled at the full frame rate and at fractions of it.

use super::trail::Trail;

/// Each row moves once in this many frames.
pub const ROWS: [(u64, &str); 3] = [(1, "full rate"), (2, "half rate"), (4, "quarter rate")];

#[derive(Default)]
pub struct Bars {
    /// Each row's places, as degrees of the spin.
    pub rows: [Trail; ROWS.len()],
    pub pointer: Option<[f32; 2]>,
    frames: u64,
}

impl Bars {
    pub fn advance(&mut self, turned: f64) {
        for (trail, (every, _)) in self.rows.iter_mut().zip(ROWS) {
            if self.frames.is_multiple_of(every) {
                trail.push(turned);
            }
        }
        self.frames += 1;
    }
}
