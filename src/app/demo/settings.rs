//! What the user has asked for, by option or by key.

use super::timing::TroubleSettings;
use crate::demo::platform::clock::ChosenClock;
use crate::frames::{Pacing, Purpose, Strategy};

/// The caps that C steps through, after which come `display`, where it works, and none.
const CAPS: [f64; 4] = [30.0, 60.0, 144.0, 240.0];
/// The range needs a lower one too, at which its faults show.
const RANGE_CAP: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum SceneKind {
    /// The model
    Spin,
    /// Three frame rates, with and without delta time
    Rates,
    /// A test for the eye
    Bars,
    /// What low frame rates still break
    Range,
}

#[derive(Clone)]
pub struct Settings {
    pub pacing: Pacing,
    pub scene: SceneKind,
    /// The speed to start at, in degrees a second.
    pub speed: f64,
    pub strategy: Strategy,
    /// The HUD explains a strategy only once the user has chosen one.
    pub names_strategy: bool,
    pub average: judder::MovingAverage,
    /// The strategies that have a lane, when lanes are shown.
    pub lanes: Vec<Strategy>,
    pub show_lanes: bool,
    pub hud: bool,
    pub help: bool,
    pub trouble: TroubleSettings,
    pub purpose: Purpose,
    pub replaying: bool,
    pub clock: ChosenClock,
    /// The cap that was given as an option, which stays in C's cycle.
    pub own_cap: Option<f64>,
}

impl Settings {
    /// Under `compare` most input is ignored, as it would spoil the measurement.
    pub fn is_playing(&self) -> bool {
        self.purpose == Purpose::Play
    }

    /// A replay's frame times are its log's, so no key can change them.
    pub fn is_live(&self) -> bool {
        self.is_playing() && !self.replaying
    }

    /// The rates and range scenes ignore the strategy, and run on clamped time.
    pub fn uses_strategy(&self) -> bool {
        matches!(self.scene, SceneKind::Spin | SceneKind::Bars)
    }

    /// `locked` steps to real moments, so it has no meaning on a log's time or another clock's.
    pub fn can_lock(&self) -> bool {
        !self.replaying && self.clock == ChosenClock::default()
    }

    pub fn lanes_shown(&self) -> impl Iterator<Item = Strategy> {
        self.lanes.iter().copied().filter(|&lane| lane != Strategy::Locked || lane == self.strategy)
    }

    pub fn shows_lone_model(&self) -> bool {
        self.scene == SceneKind::Spin && !self.show_lanes
    }

    pub fn in_lanes(&self) -> bool {
        self.show_lanes && self.scene == SceneKind::Spin
    }

    pub fn next_cap(&self, has_display_times: bool) -> Pacing {
        let Pacing { vsync, cap, to_display } = self.pacing;
        let lowest = (self.scene == SceneKind::Range).then_some(RANGE_CAP);
        let caps = CAPS.into_iter().chain(lowest).chain(self.own_cap);
        match caps.filter(|&next| next > cap.unwrap_or(0.0)).reduce(f64::min) {
            _ if to_display => Pacing { vsync, ..Pacing::UNCAPPED },
            None if has_display_times => Pacing { vsync, ..Pacing::DISPLAY },
            cap => Pacing { vsync, cap, to_display: false },
        }
    }
}
