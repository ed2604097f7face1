//! An angle, and where it was at each recent frame.

use std::collections::VecDeque;

/// How far back the marks go, in degrees. The rest of the circle is a gap ahead of the newest.
pub const SPAN: f64 = 330.0;
/// Marks nearer than this would share a pixel. Leaving them out bounds the number kept.
const CLOSEST: f64 = 0.1;

pub struct Dial {
    /// In degrees, and not wrapped.
    pub angle: f64,
    /// Newest first.
    pub marks: VecDeque<f64>,
}

impl Default for Dial {
    fn default() -> Self {
        Self { angle: 0.0, marks: VecDeque::with_capacity((SPAN / CLOSEST) as usize + 2) }
    }
}

impl Dial {
    /// Takes one frame's turn.
    pub fn turn(&mut self, degrees: f64) {
        let reversed =
            self.marks.back().is_some_and(|oldest| (self.angle - oldest) * degrees < 0.0);
        if reversed {
            self.marks.clear();
        }
        self.angle += degrees;
        while self.marks.back().is_some_and(|oldest| (self.angle - oldest).abs() > SPAN) {
            self.marks.pop_back();
        }
        if self.marks.front().is_none_or(|newest| (self.angle - newest).abs() >= CLOSEST) {
            self.marks.push_front(self.angle);
        }
    }
}
