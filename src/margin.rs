//! How long before its refresh a frame must be swapped. No system tells this, and only a missed
//! refresh reveals it. Times are in seconds.
//!
//! So the margin narrows until a frame misses, steps back, and then holds. It tries again at ever
//! longer intervals. While it holds, a lone miss is the compositor's own, and two close together
//! widen it.

const FIRST: f64 = 0.006;
const LEAST: f64 = 0.001;
/// How far it steps back from a margin that has missed.
pub const STEP: f64 = 0.0015;
/// Two misses within this time are close together.
const CLOSE: f64 = 1.0;
/// The time until the next try. Each try that fails makes it four times as long.
const FIRST_WAIT: f64 = 2.0;
const LONGEST_WAIT: f64 = 180.0;
/// After this long without widening, misses are a new disturbance, which may soon pass.
const CALM: f64 = 10.0;

#[derive(Clone, Debug)]
pub struct Margin {
    pub seconds: f64,
    last_miss: f64,
    last_widening: f64,
    next_try: f64,
    wait: f64,
}

impl Margin {
    pub fn new() -> Self {
        let never = f64::NEG_INFINITY;
        Self {
            seconds: FIRST,
            last_miss: never,
            last_widening: never,
            next_try: never,
            wait: FIRST_WAIT,
        }
    }

    /// Takes a frame that was shown on time, and how much narrower to make the margin during a try.
    pub fn met(&mut self, now: f64, narrowing: f64) {
        if now > self.next_try {
            self.seconds = (self.seconds - narrowing).max(LEAST);
        }
    }

    /// Takes a frame that was late with the margin `used`. Returns whether the margin changed.
    pub fn missed(&mut self, now: f64, used: f64, widest: f64) -> bool {
        let close = now - std::mem::replace(&mut self.last_miss, now) < CLOSE;
        if now > self.next_try {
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
        self.next_try = now + self.wait;
        true
    }

    /// Takes a frame that was a whole refresh early with the margin `used`.
    pub fn overshot(&mut self, used: f64, period: f64) {
        // With a margin under a period, it was the frame's swap that came too soon.
        self.seconds = self.seconds.min((used - period / 2.0).max(period));
    }
}
