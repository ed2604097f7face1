//! Finds the display's refresh period: the slope of a line through the frames' timestamps.
//!
//! Under vsync a late wake-up lengthens one frame and shortens the next, so timestamps scatter
//! about a straight line and never leave it. The error of an average of n frame times falls as
//! 1/n at best; that of the line's slope falls as 1/n^1.5, to under a microsecond in two seconds.

/// Until it has this many points, the slope is too rough to count refreshes by.
const YOUNG: f64 = 16.0;
/// The line forgets over about this many frames, as a display's clock drifts against the CPU's.
const MEMORY: f64 = 2048.0;

/// A least-squares fit, updated a point at a time.
#[derive(Clone, Debug)]
pub struct Grid {
    pub period: f64,
    /// How far the last timestamp lies after the line.
    offset: f64,
    points: f64,
}

impl Grid {
    /// The line through the two ends of one frame.
    pub fn new(frame: f64) -> Self {
        Self { period: frame, offset: 0.0, points: 2.0 }
    }

    pub fn is_young(&self) -> bool {
        self.points < YOUNG
    }

    /// A miss within `noise` is not taken for a missed refresh: a coarse clock can be a period out.
    pub fn learn(&mut self, frame: f64, noise: f64) {
        let mut miss = self.offset + frame - self.period;
        if !self.is_young() && miss.abs() > noise {
            miss = self.less_whole_periods(miss);
        }
        self.points = (self.points + 1.0).min(MEMORY);
        // These two gains give just the line that fitting all the points at once would.
        let scale = 1.0 / (self.points * (self.points + 1.0));
        self.period = (self.period + 6.0 * scale * miss).max(0.0);
        self.offset = miss - (4.0 * self.points - 2.0) * scale * miss;
    }

    /// Keeps in phase across a stall, without learning from it.
    pub fn skip(&mut self, stall: f64) {
        self.offset = self.less_whole_periods(self.offset + stall);
    }

    /// A frame that misses a refresh lands on a later one: still on the grid.
    fn less_whole_periods(&self, miss: f64) -> f64 {
        if miss.abs() <= self.period / 2.0 {
            return miss;
        }
        // A period of zero gives NaN, and has no phase to keep.
        let rest = miss - (miss / self.period).round() * self.period;
        if rest.abs() <= self.period { rest } else { 0.0 }
    }
}
