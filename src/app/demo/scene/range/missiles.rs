//! Missiles that fly along a line at a jet. Distances are in metres from the launcher.

use std::time::Duration;

pub const JET_AT: f64 = 105.0;
pub const JET_LENGTH: f64 = 15.0;
pub const MISSILE_LENGTH: f64 = 3.0;
pub const RANGE_LENGTH: f64 = 160.0;
/// A missile overlaps the jet while its nose is between `JET_AT` and here.
const CLEAR_OF_JET: f64 = JET_AT + JET_LENGTH + MISSILE_LENGTH;

/// In seconds.
const LAUNCH_EVERY: f64 = 0.3;
/// Multiples of this stagger the launches. Evenly timed missiles would keep in step with the
/// frames, and all hit or all miss.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
const MOST_IN_FLIGHT: usize = 32;

/// In seconds. A longer step can carry a missile from before the jet to beyond it.
pub fn longest_safe_step(speed: f64) -> f64 {
    (JET_LENGTH + MISSILE_LENGTH) / speed
}

#[derive(Clone, Copy)]
pub struct Missile {
    pub nose: f64,
    /// Where its nose was a step ago.
    pub previous: f64,
    pub missed: bool,
}

// Both tests are for a missile whose nose has reached the jet.
impl Missile {
    /// The plain test looks only at where the missile is now.
    pub fn overlaps_jet(&self) -> bool {
        self.nose <= CLEAR_OF_JET
    }

    /// The swept test looks at its whole path since the last step.
    pub fn swept_jet(&self) -> bool {
        self.previous <= CLEAR_OF_JET
    }
}

/// A missile just after it passed through the jet.
#[derive(Clone, Copy)]
pub struct Miss {
    pub at: Duration,
    pub missile: Missile,
}

#[derive(Default)]
pub struct Missiles {
    pub flying: Vec<Missile>,
    /// Those that have hit the jet or passed it.
    pub finished: u64,
    pub hits: u64,
    pub last_hit: Option<Duration>,
    pub last_miss: Option<Miss>,
    launched: u64,
}

impl Missiles {
    pub fn new() -> Self {
        Self { flying: Vec::with_capacity(MOST_IN_FLIGHT), ..Self::default() }
    }

    /// Moves on by `step`, to the time `now`.
    pub fn fly(&mut self, now: Duration, step: Duration, speed: f64) {
        for missile in &mut self.flying {
            missile.previous = missile.nose;
            missile.nose += speed * step.as_secs_f64();
        }
        while now.as_secs_f64() >= self.next_launch() {
            let flown = now.as_secs_f64() - self.next_launch();
            self.flying.push(Missile { nose: speed * flown, previous: 0.0, missed: false });
            self.launched += 1;
        }
    }

    /// Judges each missile that has just reached the jet, and removes those that hit or left the range.
    pub fn collide(&mut self, now: Duration, hits_jet: fn(&Missile) -> bool) {
        self.flying.retain_mut(|missile| {
            let has_just_arrived = !missile.missed && missile.nose >= JET_AT;
            if !has_just_arrived {
                return missile.nose < RANGE_LENGTH;
            }
            self.finished += 1;
            if hits_jet(missile) {
                self.hits += 1;
                self.last_hit = Some(now);
                return false;
            }
            missile.missed = true;
            self.last_miss = Some(Miss { at: now, missile: *missile });
            true
        });
    }

    fn next_launch(&self) -> f64 {
        let turn = self.launched as f64;
        LAUNCH_EVERY * (turn + (turn * GOLDEN_RATIO).fract())
    }
}
