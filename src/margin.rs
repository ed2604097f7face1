//! How long before its refresh a frame must be swapped. No system tells this, and only a missed
//! refresh reveals it. Times are in seconds.
//!
//! So a *probe* narrows the margin until a frame misses, and then steps back. Probes come at ever
//! longer intervals. Between them, one miss is blamed on the compositor, and two close together
//! widen the margin.

const FIRST: f64 = 0.006;
const LEAST: f64 = 0.001;
/// How far it steps back from a margin that has missed.
pub const STEP: f64 = 0.0015;
/// Two misses within this time are close together.
const CLOSE: f64 = 1.0;
/// The time until the next probe. Each probe that ends in a miss makes it four times as long.
const FIRST_WAIT: f64 = 2.0;
const LONGEST_WAIT: f64 = 180.0;
/// After this long without widening, misses are a new disturbance, which may soon pass.
const CALM: f64 = 10.0;

#[derive(Clone, Debug)]
pub struct Margin {
    pub seconds: f64,
    last_miss: f64,
    last_widening: f64,
    next_probe: f64,
    wait: f64,
}

impl Default for Margin {
    fn default() -> Self {
        let [last_miss, last_widening, next_probe] = [f64::NEG_INFINITY; 3];
        Self { seconds: FIRST, last_miss, last_widening, next_probe, wait: FIRST_WAIT }
    }
}

impl Margin {
    /// Takes a frame that was shown on time, and how much narrower to make the margin during a probe.
    pub fn met(&mut self, now: f64, narrowing: f64) {
        if now > self.next_probe {
            self.seconds = (self.seconds - narrowing).max(LEAST);
        }
    }

    /// Takes a frame that was late with the margin `used`. Returns whether the margin changed.
    pub fn missed(&mut self, now: f64, used: f64, widest: f64) -> bool {
        let close = now - std::mem::replace(&mut self.last_miss, now) < CLOSE;
        if now > self.next_probe {
            self.seconds = used + STEP;
            self.wait = (4.0 * self.wait).min(LONGEST_WAIT);
        } else if close {
            self.seconds = (1.5 * used).max(used + STEP);
            if now - std::mem::replace(&mut self.last_widening, now) > CALM {
                self.wait = FIRST_WAIT;
            }
        } else {
            return false;
        }
        self.seconds = self.seconds.min(widest);
        self.next_probe = now + self.wait;
        true
    }

    /// Takes a frame that was a whole refresh early with the margin `used`.
    pub fn overshot(&mut self, used: f64, period: f64) {
        // A margin under one period cannot make a frame a refresh early, so stop at one period.
        self.seconds = self.seconds.min((used - period / 2.0).max(period));
    }
}
