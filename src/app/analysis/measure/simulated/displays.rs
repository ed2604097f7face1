//! Two models of a frame loop and its display. Times are in milliseconds.

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

/// What happens to a synced loop in the middle of its run happens at this time.
const EVENT_AT: f64 = 25e3;
/// The work of an ordinary frame, in refresh periods.
const USUAL_WORK: f64 = 0.25;
/// A clock's first tick comes within this time.
const LATEST_FIRST_TICK: f64 = 10.0;

pub struct SimulatedFrame {
    /// What the loop's clock says of the time since the last frame.
    pub measured: f64,
    /// The time between the last frame reaching the screen and this one.
    pub shown_after: f64,
    /// The best prediction of that from the simulation's own state, before the frame is made.
    pub ideal: f64,
}

fn normal(random: &mut Pcg64, deviation: f64) -> f64 {
    deviation * random.sample::<f64, _>(StandardNormal)
}

/// A loop with vsync. A frame starts once an earlier one is on screen, wakes a little late, reads
/// the clock, works, and is shown at the first free refresh.
#[derive(Clone, Copy)]
pub struct SyncedLoop {
    pub hertz: f64,
    pub seconds: f64,
    /// The frames that may wait to be shown.
    pub queue: usize,
    /// Whether wake-ups are sometimes very late, rather than normally spread.
    pub busy_system: bool,
    /// The clock's resolution, if it is coarse.
    pub clock_tick: Option<f64>,
    /// The share of frames that are slow, and the least and most of their work, in periods.
    pub slow_share: f64,
    pub slow_work: [f64; 2],
    /// After 25 seconds: one frame of this much work, or a change to this rate.
    pub stall: Option<f64>,
    pub later_hertz: Option<f64>,
}

impl SyncedLoop {
    pub const AT_60: Self = Self {
        hertz: 60.0,
        seconds: 40.0,
        queue: 1,
        busy_system: false,
        clock_tick: None,
        slow_share: 0.0,
        slow_work: [1.0, 1.0],
        stall: None,
        later_hertz: None,
    };

    pub fn frames(mut self, random: &mut Pcg64) -> Vec<SimulatedFrame> {
        let clock_phase = random.random_range(0.0..LATEST_FIRST_TICK);
        let mut frames = Vec::new();
        let mut shown = vec![0.0; self.queue];
        let mut submitted = 0.0f64;
        let mut last_reading = None;
        loop {
            let last_shown = shown[shown.len() - 1];
            if last_shown >= self.seconds * 1e3 {
                return frames;
            }
            let ideal = self.expected_interval();
            let mut stall = None;
            if last_shown >= EVENT_AT {
                self.hertz = self.later_hertz.unwrap_or(self.hertz);
                stall = self.stall.take();
            }
            let period = 1e3 / self.hertz;

            let queue_has_room_at = shown[shown.len() - self.queue];
            let start = submitted.max(queue_has_room_at) + self.wake_delay(random);
            let work = period * self.periods_of_work(random);
            submitted = start + stall.unwrap_or(work);
            let shown_after = period * ((submitted - last_shown) / period).ceil().max(1.0);
            shown.push(last_shown + shown_after);

            let reading = match self.clock_tick {
                Some(tick) => ((start + clock_phase) / tick).floor() * tick,
                None => start,
            };
            if let Some(previous) = last_reading.replace(reading) {
                frames.push(SimulatedFrame { measured: reading - previous, shown_after, ideal });
            }
        }
    }

    /// A queue absorbs slow frames. Without one, each misses a refresh.
    fn expected_interval(&self) -> f64 {
        let refreshes = if self.queue == 1 { 1.0 + self.slow_share } else { 1.0 };
        1e3 / self.hertz * refreshes
    }

    fn periods_of_work(&self, random: &mut Pcg64) -> f64 {
        let [least, most] = self.slow_work;
        let is_slow = random.random_bool(self.slow_share);
        if is_slow { random.random_range(least..=most) } else { USUAL_WORK }
    }

    /// On a busy system it is usually 0.3 ms, and at worst 8. Otherwise it is 1 ms, give or take 0.25.
    fn wake_delay(&self, random: &mut Pcg64) -> f64 {
        if self.busy_system {
            (0.3 * normal(random, 1.0).exp()).min(8.0)
        } else {
            (1.0 + normal(random, 0.25)).max(0.0)
        }
    }
}

/// A loop that waits for no refresh: each frame is shown when it is done.
#[derive(Clone, Copy)]
pub struct FreeLoop {
    pub frame: f64,
    pub seconds: f64,
    /// The spread of frame times, as a share: from frame to frame, and over a second or so.
    pub noise: f64,
    pub wander: f64,
    /// The shortest interval that the display allows.
    pub shortest: f64,
    pub change: Option<RateChange>,
}

/// From this second on, frames are of this length.
#[derive(Clone, Copy)]
pub struct RateChange {
    pub second: f64,
    pub frame: f64,
}

impl FreeLoop {
    /// How much of the wandering load is left a frame later.
    const PERSISTENCE: f64 = 0.98;
    /// The deviation of a clock reading.
    const CLOCK_NOISE: f64 = 0.02;

    pub fn frames(mut self, random: &mut Pcg64) -> Vec<SimulatedFrame> {
        let mut frames = Vec::new();
        let mut time = 0.0;
        // The logarithm of how much longer than usual frames are.
        let mut load = 0.0;
        let mut previous = self.frame;
        let mut previous_noise = 0.0;
        while time < self.seconds * 1e3 {
            load *= Self::PERSISTENCE;
            let ideal = (self.frame * (load + self.noise.powi(2) / 2.0).exp()).max(self.shortest);
            if let Some(change) = self.change
                && time >= change.second * 1e3
            {
                self.frame = change.frame;
            }
            load += normal(random, self.wander * (1.0 - Self::PERSISTENCE.powi(2)).sqrt());
            let shown_after =
                (self.frame * (load + normal(random, self.noise)).exp()).max(self.shortest);
            let noise = normal(random, Self::CLOCK_NOISE);
            let measured = (previous + noise - previous_noise).max(0.0);
            frames.push(SimulatedFrame { measured, shown_after, ideal });
            previous = shown_after;
            previous_noise = noise;
            time += shown_after;
        }
        frames
    }
}
