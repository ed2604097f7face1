//! The bars scene: one motion at the full, half and quarter frame rate.

use super::trail::Trail;

pub struct RowRate {
    pub name: &'static str,
    /// The row moves once in this many frames.
    every: u64,
}

pub const ROWS: [RowRate; 3] = [
    RowRate { name: "full", every: 1 },
    RowRate { name: "half", every: 2 },
    RowRate { name: "quarter", every: 4 },
];

#[derive(Default)]
pub struct Bars {
    /// Each row's places, as degrees of the spin.
    pub rows: [Trail; ROWS.len()],
    pub pointer: Option<[f32; 2]>,
    frames: u64,
}

impl Bars {
    pub fn advance(&mut self, turned: f64) {
        for (trail, rate) in self.rows.iter_mut().zip(ROWS) {
            if self.frames.is_multiple_of(rate.every) {
                trail.push(turned);
            }
        }
        self.frames += 1;
    }
}
