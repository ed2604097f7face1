//! How long before its refresh a frame must be swapped. No system tells this, and only a missed
//! refresh reveals it. Times are in seconds.
//!
//! So a *probe* narrows the margin until a frame misses, and then steps back. Probes come at ever
//! longer intervals. Between them, one miss is blamed on the compositor, and two close together
//! widen the margin.

/// Enough for most compositors, so that the first frames seldom miss.
const FIRST: f64 = 0.006;
/// Waking up is no more precise than this.
const LEAST: f64 = 0.001;
/// How far it steps back from a margin that has missed.
const STEP: f64 = 0.0015;
/// Two misses within this time are close together.
const CLOSE: f64 = 1.0;
/// Such misses make the margin at least this many times as wide, so that it soon is wide enough.
const WIDENING: f64 = 1.5;
/// The time until the next probe. Each probe that ends in a miss multiplies it, up to the longest.
const SHORTEST_WAIT: f64 = 2.0;
const WAIT_GROWTH: f64 = 4.0;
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
        let never = f64::NEG_INFINITY;
        Self {
            seconds: FIRST,
            last_miss: never,
            last_widening: never,
            next_probe: never,
            wait: SHORTEST_WAIT,
        }
    }
}

impl Margin {
    /// A margin one step narrower, which probably misses: a probe ends by stepping back from such a one.
    pub fn too_narrow(&self) -> f64 {
        (self.seconds - STEP).max(0.0)
    }

    /// Takes a frame that was shown on time, and how much narrower to make the margin during a probe.
    pub fn met(&mut self, now: f64, narrowing: f64) {
        if self.is_probing(now) {
            self.seconds = (self.seconds - narrowing).max(LEAST);
        }
    }

    /// Takes a frame that was late with the margin `used`. Returns whether the margin changed.
    pub fn missed(&mut self, now: f64, used: f64, widest: f64) -> bool {
        let is_close_to_the_last = now - self.last_miss < CLOSE;
        self.last_miss = now;
        if self.is_probing(now) {
            self.seconds = used + STEP;
            self.wait = (WAIT_GROWTH * self.wait).min(LONGEST_WAIT);
        } else if is_close_to_the_last {
            self.seconds = (WIDENING * used).max(used + STEP);
            if now - self.last_widening > CALM {
                self.wait = SHORTEST_WAIT;
            }
            self.last_widening = now;
        } else {
            return false;
        }
        self.seconds = self.seconds.min(widest);
        self.next_probe = now + self.wait;
        true
    }

    /// Takes a frame that was a whole refresh early with the margin `used`. It was shown only
    /// `delay` after its swap, which proves that the compositor needs no more.
    pub fn overshot(&mut self, used: f64, refresh: f64, delay: f64) {
        // A frame that is held in full can be early only with a margin of over one refresh.
        let narrower = (used - refresh / 2.0).max(refresh);
        self.seconds = self.seconds.min(narrower).min(delay.max(0.0) + STEP);
    }

    fn is_probing(&self, now: f64) -> bool {
        now > self.next_probe
    }
}
