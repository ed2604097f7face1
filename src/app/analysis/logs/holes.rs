//! Time that a log's own clock shows and its rows do not, as where a capture was paused.

use std::ops::Range;

/// The holes of a log, in order. *Logged time* is the sum of the rows' times, and *the log's time*
/// has the holes too. Both count from the start of the first frame, in seconds.
#[derive(Default)]
pub struct Holes(Vec<Hole>);

struct Hole {
    at_logged_s: f64,
    /// In the log's time.
    span: Range<f64>,
}

impl Holes {
    /// Adds a hole that comes after all the others.
    pub fn push(&mut self, at_logged_s: f64, length_s: f64) {
        let earlier_holes_s = self.0.last().map_or(0.0, Hole::total_s);
        let start = at_logged_s + earlier_holes_s;
        self.0.push(Hole { at_logged_s, span: start..start + length_s });
    }

    /// The log's time of something that lasts `length_s` and ends at a logged time. It is on the
    /// side of a hole that its middle is on.
    pub fn log_time(&self, end_logged_s: f64, length_s: f64) -> f64 {
        let middle = end_logged_s - length_s / 2.0;
        let count_before = self.0.partition_point(|hole| hole.at_logged_s < middle);
        end_logged_s + self.0[..count_before].last().map_or(0.0, Hole::total_s)
    }

    /// Each hole, in the log's time.
    pub fn spans(&self) -> impl Iterator<Item = Range<f64>> {
        self.0.iter().map(|hole| hole.span.clone())
    }
}

impl Hole {
    /// Its length, and that of all the holes before it.
    fn total_s(&self) -> f64 {
        self.span.end - self.at_logged_s
    }
}
