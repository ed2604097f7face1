//! What the user has asked for, by option or by key.

use crate::input::Input;
use crate::platform::clock::ChosenClock;
use crate::timing::{Pacing, Purpose, Strategy, TroubleSettings};

/// The caps that C steps through, after which come `display` and none.
const CAPS: [f64; 4] = [30.0, 60.0, 144.0, 240.0];
/// The range needs a lower one too, at which its faults show.
const RANGE_CAP: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum SceneKind {
    Spin,
    Rates,
    Bars,
    Range,
}

#[derive(Clone)]
pub struct Settings {
    pub pacing: Pacing,
    pub scene: SceneKind,
    /// The speed to start at, in degrees a second.
    pub speed: f64,
    pub strategy: Strategy,
    /// The strategies that have a lane, when lanes are shown.
    pub lanes: Vec<Strategy>,
    pub show_lanes: bool,
    pub hud: bool,
    pub help: bool,
    pub trouble: TroubleSettings,
    /// Input is ignored for any purpose but play, as it would spoil a measurement.
    pub purpose: Purpose,
    pub replaying: bool,
    pub clock: ChosenClock,
    /// The cap that was given as an option, which stays in C's cycle.
    pub own_cap: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pacing: Pacing::VSYNC,
            scene: SceneKind::Spin,
            speed: 90.0,
            strategy: Strategy::Steady,
            lanes: Strategy::ALL.into(),
            show_lanes: false,
            hud: true,
            help: false,
            trouble: TroubleSettings::default(),
            purpose: Purpose::Play,
            replaying: false,
            clock: ChosenClock::default(),
            own_cap: None,
        }
    }
}

impl Settings {
    /// Whether `input` means anything in this run.
    pub fn accepts(&self, input: &Input) -> bool {
        match input {
            Input::Quit => true,
            _ if self.purpose != Purpose::Play => false,
            Input::NextCap | Input::Hitch => !self.replaying,
            Input::ToggleLanes => self.scene == SceneKind::Spin,
            Input::NextStrategy => matches!(self.scene, SceneKind::Spin | SceneKind::Bars),
            Input::Open(_) | Input::Orbit { .. } | Input::Zoom(_) => self.scene != SceneKind::Range,
            _ => true,
        }
    }

    pub fn apply(&mut self, input: &Input) {
        match input {
            Input::ToggleVsync => self.pacing.vsync = !self.pacing.vsync,
            Input::NextCap => self.pacing = self.next_cap(),
            Input::NextStrategy => {
                self.strategy = self.strategy.next();
                if self.strategy == Strategy::Locked && !self.can_lock() {
                    self.strategy = self.strategy.next();
                }
            }
            Input::ToggleLanes => self.show_lanes = !self.show_lanes,
            Input::ToggleHud => self.hud = !self.hud,
            Input::ToggleHelp => (self.help, self.hud) = (!(self.help && self.hud), true),
            Input::NextScene => {
                self.scene = match self.scene {
                    SceneKind::Spin => SceneKind::Rates,
                    SceneKind::Rates => SceneKind::Bars,
                    SceneKind::Bars => SceneKind::Range,
                    SceneKind::Range => SceneKind::Spin,
                }
            }
            _ => {}
        }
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

    /// Whether the strategy in use moves anything that is on screen.
    pub fn shows_strategy(&self) -> bool {
        matches!(self.scene, SceneKind::Spin | SceneKind::Bars)
            && (!self.in_lanes() || self.lanes.contains(&self.strategy))
    }

    fn next_cap(&self) -> Pacing {
        let Pacing { vsync, cap, to_display } = self.pacing;
        let lowest = (self.scene == SceneKind::Range).then_some(RANGE_CAP);
        let caps = CAPS.into_iter().chain(lowest).chain(self.own_cap);
        match caps.filter(|&next| next > cap.unwrap_or(0.0)).reduce(f64::min) {
            _ if to_display => Pacing { vsync, ..Pacing::UNCAPPED },
            None => Pacing { vsync, ..Pacing::DISPLAY },
            cap => Pacing { vsync, cap, to_display: false },
        }
    }
}
