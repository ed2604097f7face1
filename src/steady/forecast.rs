//! Predicts the next frame time. The grid and a few averages compete, and the lately best speaks.

use super::grid::Grid;

/// The weights of the newest frame: from "the last frame again", which is right for a load that
/// changes smoothly, to a long average, which is right for noise about a constant.
const WEIGHTS: [f64; 5] = [1.0, 0.5, 0.25, 0.1, 0.03];
/// A record covers about 125 frames: enough to rank close rivals, and only two seconds.
const RECORD_WEIGHT: f64 = 0.008;
/// The grid wins a near tie. Timer noise hides that it is a hundred times the more exact.
const GRID_FAVOUR: f64 = 1.01;
/// A new grid starts this far behind the best, and has to earn its turn.
const GRID_HANDICAP: f64 = 1.05;
/// A grid with a record this much worse than the best fits a rate that is gone.
const GRID_LOST: f64 = 1.15;
/// The usual error covers about 25 frames.
const USUAL_ERROR_WEIGHT: f64 = 0.04;
/// Five mean errors are four standard deviations: noise all but never gets so far.
const USUAL_ERRORS_TOLERATED: f64 = 5.0;
/// Within this share of a frame nothing is a surprise, however quiet the clock has been.
const LEAST_TOLERANCE: f64 = 0.02;
/// The usual error to start with, as a share of the frame. Real wake-ups are within it.
const FIRST_USUAL_ERROR: f64 = 0.1;
/// The quick averages start with an error of this share of a frame against them, so that luck in
/// the first few frames does not give them the floor.
const FIRST_DOUBT: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Forecast {
    averages: [Average; WEIGHTS.len()],
    grid: Grid,
    grid_record: f64,
    expected: f64,
    usual_error: f64,
    frames: f64,
}

#[derive(Clone, Copy, Debug)]
struct Average {
    value: f64,
    /// Its recent mean squared error.
    record: f64,
}

impl Forecast {
    pub fn new(frame: f64) -> Self {
        let doubt = RECORD_WEIGHT * (FIRST_DOUBT * frame).powi(2);
        Self {
            averages: WEIGHTS.map(|weight| Average { value: frame, record: weight * doubt }),
            grid: Grid::new(frame),
            grid_record: 0.0,
            expected: frame,
            usual_error: FIRST_USUAL_ERROR * frame,
            frames: 1.0,
        }
    }

    pub fn expected(&self) -> f64 {
        self.expected
    }

    /// How far from the forecast a frame can be without being a surprise.
    pub fn tolerance(&self) -> f64 {
        (USUAL_ERRORS_TOLERATED * self.usual_error).max(LEAST_TOLERANCE * self.expected)
    }

    pub fn skip(&mut self, stall: f64) {
        self.grid.skip(stall);
    }

    pub fn learn(&mut self, frame: f64) {
        self.frames += 1.0;
        // Early on, every average is a plain mean, so that the first frame has no special weight.
        let share = 1.0 / self.frames;
        // One hitch must not drag the averages, so they see it cut down to size.
        let tolerance = self.tolerance();
        let error = (frame - self.expected).min(tolerance).max(-tolerance);
        let tamed = self.expected + error;
        self.usual_error += USUAL_ERROR_WEIGHT.max(share) * (error.abs() - self.usual_error);

        let rate = |record: &mut f64, guess: f64| {
            *record += RECORD_WEIGHT * ((tamed - guess).powi(2) - *record);
        };
        rate(&mut self.grid_record, self.grid.period);
        self.grid.learn(frame, tolerance);
        for (average, weight) in self.averages.iter_mut().zip(WEIGHTS) {
            rate(&mut average.record, average.value);
            average.value += weight.max(share) * (tamed - average.value);
        }
        self.choose();
    }

    fn choose(&mut self) {
        // Of equals, the later and steadier wins.
        let better = |a: Average, b: Average| if a.record < b.record { a } else { b };
        let best = self.averages[1..].iter().copied().fold(self.averages[0], better);
        if self.grid.is_young() {
            self.grid_record = GRID_HANDICAP * best.record;
        } else if self.grid_record > GRID_LOST * best.record {
            self.grid = Grid::new(best.value);
        }
        let grid_wins = self.grid_record < GRID_FAVOUR * best.record;
        self.expected = if grid_wins { self.grid.period } else { best.value };
    }
}
