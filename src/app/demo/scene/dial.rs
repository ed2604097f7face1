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
    pub marks: VecDeque<DialMark>,
    frames: u64,
}

#[derive(Clone, Copy)]
pub struct DialMark {
    pub angle: f64,
    pub frame: u64,
}

impl Default for Dial {
    fn default() -> Self {
        let marks = VecDeque::with_capacity((SPAN / CLOSEST) as usize + 2);
        Self { angle: 0.0, marks, frames: 0 }
    }
}

impl Dial {
    /// Takes one frame's turn.
    pub fn turn(&mut self, degrees: f64) {
        let reversed =
            self.marks.back().is_some_and(|oldest| (self.angle - oldest.angle) * degrees < 0.0);
        if reversed {
            self.marks.clear();
        }
        self.angle += degrees;
        self.frames += 1;
        while self.marks.back().is_some_and(|oldest| (self.angle - oldest.angle).abs() > SPAN) {
            self.marks.pop_back();
        }
        let is_apart =
            self.marks.front().is_none_or(|newest| (self.angle - newest.angle).abs() >= CLOSEST);
        if is_apart && self.frames.is_multiple_of(frames_to_turn(CLOSEST, degrees)) {
            self.marks.push_front(DialMark { angle: self.angle, frame: self.frames });
        }
    }
}

/// How many frames of `turn` degrees cover `degrees`. It is a power of two, so that the marks for a
/// wider gap are among those for a narrower.
pub fn frames_to_turn(degrees: f64, turn: f64) -> u64 {
    ((degrees / turn.abs()).ceil() as u32 as u64).next_power_of_two()
}
