//! A step that is smooth, and still keeps real time. `docs/steady.md` gives its results.
//!
//! # How it works
//!
//! In goes each frame's measured time, and out comes its step.
//!
//! The step that looks right is the time until this frame is *shown*, and that lies in the future.
//! The measured time is only the last frame's, plus the noise of waking up. So there are two stages:
//!
//! 1. `predict` estimates the next frame time. It keeps several moving averages, and uses the one that
//!    has lately been best. A frame that is far from that one is an *outlier*, and is followed only if
//!    it seems likely to last.
//! 2. `step` keeps count of the *debt*, which is the measured time less all the steps so far. It leaves
//!    a small debt alone, repays a larger one slowly, and never lets it pass 25 ms.
//!
//! Times are seconds as `f64`, except the debt, which is whole nanoseconds.

use crate::MAX_STEP;
use std::time::Duration;

/// The weight of the newest frame in each average: from "the last frame again", which is right for
/// a load that changes smoothly, to a long average, which is right for noise about a constant.
const WEIGHTS: [f64; 6] = [1.0, 0.5, 0.25, 0.1, 0.03, 0.008];
/// An average is judged over about 250 frames.
const ERROR_WEIGHT: f64 = 0.004;
/// The noise is measured over about 25 frames.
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
/// An error in this range, as a share of a frame, can be a late clock reading, which is late by less
/// than a frame. Outside it, the rate may have changed.
const LATE_READING: std::ops::Range<f64> = -ALIKE..0.9;
/// Until outliers have been seen to last or not, this share of a large one is followed. It is a
/// compromise: more would suit a change of rate, and less a missed refresh.
const FIRST_GUESS: f64 = 0.21;
/// That guess counts for this much of one observation, so real ones soon outweigh it.
const GUESS_WEIGHT: f64 = 0.21;
/// How long outliers last is judged over about 25 of them.
const PERSISTENCE_FADE: f64 = 0.04;
/// A debt under this is left alone, since repaying it would pass the clock's noise on to the step.
const IGNORED_DEBT_NS: i64 = 8_000_000;
/// Each step repays one part in so many of the rest, which is too little to see.
const REPAYMENT_PARTS: i64 = 64;
/// Just inside the promised 25 ms.
const MOST_DEBT_NS: i64 = 24_900_000;
const MOST_DEBT: f64 = MOST_DEBT_NS as f64 / 1e9;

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
        let predicted = (self.predict(measured.as_secs_f64()) * 1e9 + 0.5) as i64;
        let debt = self.debt + measured.as_nanos() as i64 - predicted;

        let worth_repaying = debt - debt.clamp(-IGNORED_DEBT_NS, IGNORED_DEBT_NS);
        let gentle_payment = worth_repaying / REPAYMENT_PARTS;
        // Whatever is left after the payment must be within the limit.
        let payment = gentle_payment.clamp(debt - MOST_DEBT_NS, debt + MOST_DEBT_NS);

        // This cannot break the limit: it moves the step towards `measured`, which adds no debt.
        let step = (predicted + payment).clamp(0, MAX_STEP.as_nanos() as i64);
        self.debt = debt - (step - predicted);
        Duration::from_nanos(step as u64)
    }

    fn predict(&mut self, frame: f64) -> f64 {
        if frame == 0.0 {
            // The clock is coarser than the frames, so its ticks are noise and not outliers.
            self.averages.noise = MOST_DEBT;
        }
        let expected = self.averages.expected;
        let limit = self.averages.outlier_limit();
        let error = frame - expected;
        let outlier = self.outliers.add(frame, error, limit);
        self.persistence.learn(error, self.averages.have_settled());

        // Rule 1: several outliers in a row are a new frame rate, so start again from it.
        let is_first_frame = self.averages.frames == 0.0;
        if is_first_frame || self.outliers.run.abs() >= NEW_RATE {
            self.averages = Averages::starting_at(frame);
            self.outliers.run = 0;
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
    /// The first of a run, which may or may not go on.
    First,
    /// One that will probably come again, or that is too large to ignore.
    Lasting,
}

/// The outliers since the last ordinary frame.
#[derive(Clone, Debug, Default)]
struct Outliers {
    /// How many in a row went the same way: positive if they were long frames, negative if short.
    run: i32,
    first_frame: f64,
    errors_sum: f64,
}

impl Outliers {
    /// `error` is the frame time less the expected one, and beyond `limit` it is an outlier.
    fn add(&mut self, frame: f64, error: f64, limit: f64) -> Outlier {
        if self.run == 0 {
            self.first_frame = frame;
            self.errors_sum = 0.0;
        }
        self.run = if error > limit {
            self.run.max(0) + 1
        } else if error < -limit {
            self.run.min(0) - 1
        } else {
            0
        };
        let earlier_errors = self.errors_sum;
        self.errors_sum += error;

        if self.run == 0 {
            return Outlier::Ignore;
        }
        // Ignoring a frame this short would put the debt past its limit.
        if error < -MOST_DEBT {
            return Outlier::Lasting;
        }
        // A late clock reading makes one frame long, and the next short by as much.
        let goes_the_other_way = earlier_errors * error < 0.0;
        if goes_the_other_way && self.errors_sum.abs() < earlier_errors.abs() + limit {
            return Outlier::Ignore;
        }
        if self.run.abs() == 1 {
            return Outlier::First;
        }
        let expected = frame - error;
        let is_like_the_first = (frame - self.first_frame).abs() < ALIKE * error.abs();
        let is_half_as_long_again = error > expected / 2.0;
        if is_like_the_first || is_half_as_long_again { Outlier::Lasting } else { Outlier::Ignore }
    }
}

/// How much of an outlier has usually still been there a frame later: a weighted mean that fades.
#[derive(Clone, Debug, Default)]
struct Persistence {
    /// The latest outlier, until the next frame shows how much of it lasted.
    pending: Option<PendingOutlier>,
    weighted_shares: f64,
    weights: f64,
}

#[derive(Clone, Debug)]
struct PendingOutlier {
    error: f64,
    /// Large outliers matter most, so they teach most.
    weight: f64,
}

impl Persistence {
    fn share_to_follow(&mut self, error: f64, expected: f64) -> f64 {
        let relative_error = error / expected;
        self.pending = Some(PendingOutlier { error, weight: relative_error.powi(2).min(1.0) });
        let guess = if LATE_READING.contains(&relative_error) { 0.0 } else { FIRST_GUESS };
        let share = (self.weighted_shares + guess * GUESS_WEIGHT) / (self.weights + GUESS_WEIGHT);
        share.clamp(0.0, 1.0)
    }

    /// `error` is that of the frame after the pending outlier.
    fn learn(&mut self, error: f64, averages_have_settled: bool) {
        let Some(outlier) = self.pending.take() else { return };
        // Just after a start the averages are still rough, so their outliers teach nothing.
        if !averages_have_settled {
            return;
        }
        let share_that_lasted = (error / outlier.error).clamp(-1.0, 1.0);
        self.weighted_shares +=
            outlier.weight * share_that_lasted - PERSISTENCE_FADE * self.weighted_shares;
        self.weights += outlier.weight - PERSISTENCE_FADE * self.weights;
    }
}

/// A moving average for each of `WEIGHTS`, all competing to predict the next frame.
#[derive(Clone, Debug, Default)]
struct Averages {
    each: [Average; WEIGHTS.len()],
    /// The value of the best.
    expected: f64,
    /// The mean deviation of frames from that.
    noise: f64,
    frames: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Average {
    value: f64,
    squared_error: f64,
}

impl Averages {
    fn starting_at(frame: f64) -> Self {
        Self {
            each: [Average { value: frame, squared_error: 0.0 }; WEIGHTS.len()],
            expected: frame,
            // Only a first guess: the next few frames replace it.
            noise: frame / 10.0,
            frames: 1.0,
        }
    }

    fn have_settled(&self) -> bool {
        self.frames > 1.0 / NOISE_WEIGHT
    }

    /// It is never zero, as `learn` divides by it.
    fn outlier_limit(&self) -> f64 {
        let limit = (OUTLIER_DEVIATIONS * self.noise).max(LEAST_OUTLIER * self.expected);
        limit.clamp(1e-9, MOST_DEBT)
    }

    /// Returns the new prediction.
    fn learn(&mut self, frame: f64) -> f64 {
        self.frames += 1.0;
        // Early on, every average is a plain mean, so that the first frame has no special weight.
        let least_weight = 1.0 / self.frames;
        let deviation = (frame - self.expected).abs();
        self.noise += NOISE_WEIGHT.max(least_weight) * (deviation - self.noise);

        // Errors are relative to the noise, so that a rough start is soon forgotten.
        let scale = self.outlier_limit().recip();
        let mut least_error = f64::INFINITY;
        for (average, weight) in self.each.iter_mut().zip(WEIGHTS) {
            let error = frame - average.value;
            average.squared_error +=
                ERROR_WEIGHT * ((error * scale).powi(2) - average.squared_error);
            average.value += weight.max(least_weight) * error;
            // Of equals, the later and smoother wins.
            if average.squared_error <= least_error {
                least_error = average.squared_error;
                self.expected = average.value;
            }
        }
        self.expected
    }
}
