//! A step that is both smooth and true. `docs/steady.md` gives its results.
//!
//! The step that looks right is the time until this frame is *shown*, and that lies in the future.
//! The measured time is only the last frame's, plus the noise of waking up. So each frame:
//!
//! 1. A few moving averages predict the frame time, and the one with the least recent error is used.
//! 2. An outlier is kept out of them. The step follows it only as far as outliers have lasted before.
//! 3. The difference from real time is a debt, which is repaid slowly and is bounded.
//!
//! Times are seconds as `f64`, but for the debt, which is exact.

use crate::MAX_STEP;
use std::time::Duration;

/// The weight of the newest frame in each average: from "the last frame again", which is right for
/// a load that changes smoothly, to a long average, which is right for noise about a constant.
const WEIGHTS: [f64; 6] = [1.0, 0.5, 0.25, 0.1, 0.03, 0.008];
/// An average is judged over about 250 frames, and the noise is measured over about 25.
const ERROR_WEIGHT: f64 = 0.004;
const NOISE_WEIGHT: f64 = 0.04;
/// Five mean deviations are four standard ones, which noise all but never reaches.
const OUTLIER_DEVIATIONS: f64 = 5.0;
/// Within this share of a frame nothing is an outlier, however quiet the clock has been.
const LEAST_OUTLIER: f64 = 0.02;
/// This many outliers in a row, all one way, are a new rate. A swap queue that refills after a slow
/// frame gives up to three short ones.
const NEW_RATE: i32 = 4;
/// Two times within this share of each other are alike.
const ALIKE: f64 = 0.15;
/// The share of a large outlier to follow before any has been seen, and the weight of that guess.
const FIRST_GUESS: f64 = 0.21;
/// In nanoseconds. A debt inside the dead band is left alone: repaying it would pass the clock's
/// noise on to the step. The bound is just inside the promised 25 ms.
const DEAD_BAND: i64 = 8_000_000;
const BOUND: i64 = 24_900_000;
const REPAYMENT_FRAMES: i64 = 64;

/// Turns measured frame times into steps as smooth as the display, without losing time.
///
/// It needs no refresh rate and no vsync flag. For any input, each step is at most [`MAX_STEP`], and
/// the steps add up to within 25 ms of the measured times, each clamped to [`MAX_STEP`]. A step
/// takes constant time and never allocates. `docs/steady.md` in the crate says how it works.
///
/// ```
/// use std::time::Duration;
///
/// let mut steady = judder::Steady::new();
/// let mut step = Duration::ZERO;
/// // A 100 Hz display, and a loop that wakes a millisecond late every other frame.
/// for measured in [11, 9].repeat(200) {
///     step = steady.step(Duration::from_millis(measured));
/// }
/// assert!(step.abs_diff(Duration::from_millis(10)) < Duration::from_micros(10));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Steady {
    averages: Averages,
    /// Outliers in a row: positive if they were long frames, negative if short.
    run: i32,
    /// The outliers since the last ordinary frame: the first, and the sum of their errors.
    first_outlier: f64,
    outliers_sum: f64,
    persistence: Persistence,
    /// Measured time less the steps, in nanoseconds.
    debt: i64,
}

impl Steady {
    /// A filter that knows nothing yet: its first step is the measured time.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a frame's measured time, unclamped, and returns the step to give the game.
    pub fn step(&mut self, measured: Duration) -> Duration {
        if measured >= MAX_STEP {
            // A stall says nothing of the frames to come, and leaves no debt.
            return MAX_STEP;
        }
        let wanted = (self.predict(measured.as_secs_f64()) * 1e9 + 0.5) as i64;
        let debt = self.debt + measured.as_nanos() as i64 - wanted;
        let beyond_dead_band = debt - debt.clamp(-DEAD_BAND, DEAD_BAND);
        let payment = (beyond_dead_band / REPAYMENT_FRAMES).clamp(debt - BOUND, debt + BOUND);
        // This cannot break the bound: it moves the step towards `measured`, which adds no debt.
        let step = (wanted + payment).clamp(0, MAX_STEP.as_nanos() as i64);
        self.debt = debt - (step - wanted);
        Duration::from_nanos(step as u64)
    }

    fn predict(&mut self, frame: f64) -> f64 {
        if frame == 0.0 {
            // The clock is coarser than the frames, so its ticks are noise and not outliers.
            self.averages.noise = BOUND as f64 / 1e9;
        }
        let (expected, limit) = (self.averages.expected, self.averages.outlier_limit());
        let error = frame - expected;
        if self.run == 0 {
            (self.first_outlier, self.outliers_sum) = (frame, 0.0);
        }
        self.run = match error {
            _ if error > limit => self.run.max(0) + 1,
            _ if error < -limit => self.run.min(0) - 1,
            _ => 0,
        };
        // Just after a start, outliers say more of the averages than of the frames.
        self.persistence.learn(error, self.averages.frames > 1.0 / NOISE_WEIGHT);
        if self.averages.frames == 0.0 || self.run.abs() >= NEW_RATE {
            (self.averages, self.run) = (Averages::starting_at(frame), 0);
            return frame;
        }
        let predicted = self.averages.learn(expected + error.clamp(-limit, limit));
        let makes_up_for_others = (self.outliers_sum + error).abs()
            < self.outliers_sum.abs() + limit
            && self.outliers_sum * error < 0.0;
        self.outliers_sum += error;
        let like_the_first = (frame - self.first_outlier).abs() < ALIKE * error.abs();
        match self.run.abs() {
            0 => predicted,
            // The debt could not carry this much anyway.
            _ if error < -(BOUND as f64) / 1e9 => frame,
            _ if makes_up_for_others => predicted,
            1 => predicted + error * self.persistence.share_to_follow(error, expected),
            _ if like_the_first || error > expected / 2.0 => frame,
            _ => predicted,
        }
    }
}

/// How much of an outlier has usually still been there a frame later.
#[derive(Clone, Debug, Default)]
struct Persistence {
    /// The latest outlier's error and weight, until the next frame has come.
    pending: Option<(f64, f64)>,
    lasted: f64,
    weights: f64,
}

impl Persistence {
    fn share_to_follow(&mut self, error: f64, expected: f64) -> f64 {
        self.pending = Some((error, (error / expected).powi(2).min(1.0)));
        // A clock reading can be late by up to a frame, and hardly early. More may be a new rate.
        let guess = if (-ALIKE..0.9).contains(&(error / expected)) { 0.0 } else { FIRST_GUESS };
        ((self.lasted + guess * FIRST_GUESS) / (self.weights + FIRST_GUESS)).clamp(0.0, 1.0)
    }

    fn learn(&mut self, error: f64, settled: bool) {
        if let Some((outlier, weight)) = self.pending.take()
            && settled
        {
            self.lasted += weight * (error / outlier).clamp(-1.0, 1.0) - NOISE_WEIGHT * self.lasted;
            self.weights += weight - NOISE_WEIGHT * self.weights;
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Averages {
    values: [f64; WEIGHTS.len()],
    squared_errors: [f64; WEIGHTS.len()],
    /// The value of the best, and the mean deviation of frames from it.
    expected: f64,
    noise: f64,
    frames: f64,
}

impl Averages {
    fn starting_at(frame: f64) -> Self {
        let values = [frame; WEIGHTS.len()];
        Self { values, expected: frame, noise: frame / 10.0, frames: 1.0, ..Self::default() }
    }

    fn outlier_limit(&self) -> f64 {
        (OUTLIER_DEVIATIONS * self.noise)
            .max(LEAST_OUTLIER * self.expected)
            .clamp(1e-9, BOUND as f64 / 1e9)
    }

    /// Returns the new prediction.
    fn learn(&mut self, frame: f64) -> f64 {
        self.frames += 1.0;
        // Early on, every average is a plain mean, so that the first frame has no special weight.
        let share = 1.0 / self.frames;
        self.noise += NOISE_WEIGHT.max(share) * ((frame - self.expected).abs() - self.noise);
        // Errors are relative to the noise, so that a rough start is soon forgotten.
        let scale = self.outlier_limit().recip();
        let mut least = f64::INFINITY;
        for (index, weight) in WEIGHTS.into_iter().enumerate() {
            let (value, squared_error) = (&mut self.values[index], &mut self.squared_errors[index]);
            *squared_error += ERROR_WEIGHT * (((frame - *value) * scale).powi(2) - *squared_error);
            *value += weight.max(share) * (frame - *value);
            // Of equals, the later and smoother wins.
            if *squared_error <= least {
                (least, self.expected) = (*squared_error, *value);
            }
        }
        self.expected
    }
}
