//! Two models of a frame loop and its display. Times are in milliseconds.

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

pub struct Frame {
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
pub struct Synced {
    pub hertz: f64,
    pub seconds: f64,
    /// The frames that may wait to be shown.
    pub queue: usize,
    /// Whether wake-ups are sometimes very late, rather than normally spread.
    pub busy_system: bool,
    /// The clock's resolution, if it is coarse.
    pub clock_tick: Option<f64>,
    /// The share of frames that are slow, and the range of their work in periods.
    pub slow_frames: (f64, [f64; 2]),
    /// After 25 seconds: one frame of this much work, or a change to this rate.
    pub stall: Option<f64>,
    pub later_hertz: Option<f64>,
}

impl Synced {
    pub const AT_60: Self = Self {
        hertz: 60.0,
        seconds: 40.0,
        queue: 1,
        busy_system: false,
        clock_tick: None,
        slow_frames: (0.0, [1.0, 1.0]),
        stall: None,
        later_hertz: None,
    };

    pub fn frames(mut self, random: &mut Pcg64) -> Vec<Frame> {
        let (slow_share, [least_work, most_work]) = self.slow_frames;
        let clock_phase = random.random_range(0.0..10.0);
        let mut shown = vec![0.0; self.queue];
        let (mut frames, mut submitted, mut last_reading) = (Vec::new(), 0.0f64, None);
        while let Some(&last_shown) = shown.last().filter(|&&time| time < self.seconds * 1e3) {
            // A queue absorbs slow frames; without one, each misses a refresh.
            let ideal = 1e3 / self.hertz * if self.queue == 1 { 1.0 + slow_share } else { 1.0 };
            let late = last_shown >= 25e3;
            self.hertz = self.later_hertz.filter(|_| late).unwrap_or(self.hertz);
            let period = 1e3 / self.hertz;

            let start = submitted.max(shown[shown.len() - self.queue]) + self.wake_delay(random);
            let slow = random.random_bool(slow_share);
            let work =
                period * if slow { random.random_range(least_work..=most_work) } else { 0.25 };
            let stall = if late { self.stall.take() } else { None };
            submitted = start + stall.unwrap_or(work);
            let shown_after = period * ((submitted - last_shown) / period).ceil().max(1.0);
            shown.push(last_shown + shown_after);

            let reading =
                self.clock_tick.map_or(start, |tick| ((start + clock_phase) / tick).floor() * tick);
            if let Some(previous) = last_reading.replace(reading) {
                frames.push(Frame { measured: reading - previous, shown_after, ideal });
            }
        }
        frames
    }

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
pub struct Free {
    pub frame: f64,
    pub seconds: f64,
    /// The spread of frame times, as a share: from frame to frame, and over a second or so.
    pub noise: f64,
    pub wander: f64,
    /// The shortest interval that the display allows.
    pub shortest: f64,
    /// From this second on, frames of this length.
    pub change: Option<(f64, f64)>,
}

impl Free {
    /// How much of the wandering load is left a frame later.
    const PERSISTENCE: f64 = 0.98;
    const CLOCK_NOISE: f64 = 0.02;

    pub fn frames(mut self, random: &mut Pcg64) -> Vec<Frame> {
        let (mut frames, mut time, mut load) = (Vec::new(), 0.0, 0.0);
        let (mut previous, mut previous_noise) = (self.frame, 0.0);
        while time < self.seconds * 1e3 {
            load *= Self::PERSISTENCE;
            let ideal = (self.frame * (load + self.noise.powi(2) / 2.0).exp()).max(self.shortest);
            if let Some((_, frame)) = self.change.filter(|(second, _)| time >= second * 1e3) {
                self.frame = frame;
            }
            load += normal(random, self.wander * (1.0 - Self::PERSISTENCE.powi(2)).sqrt());
            let shown_after =
                (self.frame * (load + normal(random, self.noise)).exp()).max(self.shortest);
            let noise = normal(random, Self::CLOCK_NOISE);
            let measured = (previous + noise - previous_noise).max(0.0);
            frames.push(Frame { measured, shown_after, ideal });
            (previous, previous_noise) = (shown_after, noise);
            time += shown_after;
        }
        frames
    }
}
