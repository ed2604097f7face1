//! The last few values of something that moves. Drawn together, they show uneven steps in a still.

pub const LENGTH: usize = 12;

/// Newest first.
#[derive(Clone, Copy, Default)]
pub struct Trail(pub [f64; LENGTH]);

impl Trail {
    pub fn push(&mut self, value: f64) {
        self.0.rotate_right(1);
        self.0[0] = value;
    }

    pub fn advance(&mut self, by: f64) {
        self.push(self.0[0] + by);
    }
}
