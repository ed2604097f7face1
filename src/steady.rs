//! A step that is both smooth and true. `docs/steady.md` gives its results.
//!
//! The step that looks right is the time until this frame is *shown*, and that lies in the future.
//! The measured time is only the last frame's, plus the noise of waking up. So `predict` estimates
//! the next frame time, and `step` keeps the sum of its estimates close to real time.
//!
//! Times are seconds as `f64`, except the debt to real time, which is whole nanoseconds.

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
/// Until outliers have been seen to last or not, this share of a large one is followed. The guess
/// also counts for this much of one observation, so real ones soon outweigh it.
const FIRST_GUESS: f64 = 0.21;
/// In nanoseconds. A debt inside the dead band is left alone, since repaying it would pass the
/// clock's noise on to the step. The bound on the debt is just inside the promised 25 ms.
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
    outliers: Outliers,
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
        let outlier = self.outliers.add(frame, error, limit);
        // Just after a start the averages are still rough, so their outliers teach nothing.
        self.persistence.learn(error, self.averages.frames > 1.0 / NOISE_WEIGHT);

        // Rule 1: several outliers in a row are a new frame rate, so start again from it.
        if self.averages.frames == 0.0 || self.outliers.run.abs() >= NEW_RATE {
            (self.averages, self.outliers.run) = (Averages::starting_at(frame), 0);
            return frame;
        }

        // Rule 2: otherwise the best average predicts. An outlier is clipped before it goes in.
        let predicted = self.averages.learn(expected + error.clamp(-limit, limit));

        // Rule 3: the step follows an outlier only as far as it is likely to last.
        match outlier {
            Outlier::Ignore => predicted,
            Outlier::First => predicted + error * self.persistence.share_to_follow(error, expected),
            Outlier::Lasting => frame,
        }
    }
}

enum Outlier {
    /// An ordinary frame, or an outlier that will probably not come again.
    Ignore,
    First,
    Lasting,
}

/// The outliers since the last ordinary frame.
#[derive(Clone, Debug, Default)]
struct Outliers {
    /// How many in a row went the same way: positive if they were long frames, negative if short.
    run: i32,
    first: f64,
    errors_sum: f64,
}

impl Outliers {
    /// `error` is the frame time less the expected one, and beyond `limit` it is an outlier.
    fn add(&mut self, frame: f64, error: f64, limit: f64) -> Outlier {
        if self.run == 0 {
            (self.first, self.errors_sum) = (frame, 0.0);
        }
        self.run = match error {
            _ if error > limit => self.run.max(0) + 1,
            _ if error < -limit => self.run.min(0) - 1,
            _ => 0,
        };
        // A late clock reading makes one frame long and the next short by as much.
        let earlier = self.errors_sum;
        let cancels_earlier =
            earlier * error < 0.0 && (earlier + error).abs() < earlier.abs() + limit;
        self.errors_sum += error;
        let like_the_first = (frame - self.first).abs() < ALIKE * error.abs();
        let half_as_long_again = error > (frame - error) / 2.0;
        match self.run.abs() {
            0 => Outlier::Ignore,
            // Ignoring a frame this short would put the debt past its bound.
            _ if error < -(BOUND as f64) / 1e9 => Outlier::Lasting,
            _ if cancels_earlier => Outlier::Ignore,
            1 => Outlier::First,
            _ if like_the_first || half_as_long_again => Outlier::Lasting,
            _ => Outlier::Ignore,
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
        // An error in this range can be a late clock reading. One outside it may be a new rate.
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
