//! What is known of a frame once it is over. Live runs, logs and simulations all make these.

mod strategy;

pub use strategy::{PerStrategy, SIXTY_HERTZ, Strategies, Strategy, TICK};

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameRecord {
    /// Counted from 1, over the frames that are timed.
    pub number: u64,
    pub time: FrameTime,
    /// What every strategy made of that time.
    pub steps: PerStrategy<Duration>,
    /// The step that the game took, and the strategy that gave it.
    pub step: Duration,
    pub strategy: Strategy,
    pub shown: Shown,
    /// The generated frames that were shown within its display interval.
    pub generated: u32,
    /// The frames like it that are missing from a log, and that its row stands for too.
    pub missing: u32,
    pub display: DisplayClaim,
    pub pacing: Pacing,
    pub purpose: Purpose,
    /// All the rotation so far, and its speed now.
    pub turned_deg: Option<f64>,
    pub speed_deg_s: f64,
    pub usage: Usage,
}

impl FrameRecord {
    /// A frame of a loop that steps by the time that it measures.
    pub fn plain(measured: Duration, shown: Shown) -> Self {
        let (time, strategy) = (FrameTime::plain(measured), Strategy::Raw);
        Self { time, step: measured, strategy, shown, ..Self::default() }
    }
}

/// The time since the frame before.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameTime {
    /// By SDL's counter.
    pub raw: Duration,
    /// What the strategies are given. It differs only with a poor clock.
    pub measured: Duration,
    /// Whether the limiter held this frame back.
    pub capped: bool,
    /// The part of `raw` that was work added by `--load`, `--jitter`, `--hitch` or a probe.
    pub extra_work: Duration,
}

impl FrameTime {
    pub fn plain(raw: Duration) -> Self {
        Self { raw, measured: raw, ..Self::default() }
    }
}

/// Whether a frame reached the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shown {
    #[default]
    Unknown,
    No,
    Yes {
        /// Since the last frame that was shown.
        interval: Option<Duration>,
        /// Since this frame's clock reading.
        latency: Option<Duration>,
    },
}

impl Shown {
    pub fn after(interval: Duration) -> Self {
        Self::Yes { interval: Some(interval), latency: None }
    }

    pub fn latency(self) -> Option<Duration> {
        match self {
            Self::Yes { latency, .. } => latency,
            Self::Unknown | Self::No => None,
        }
    }

    pub fn interval(self) -> Option<Duration> {
        match self {
            Self::Yes { interval, .. } => interval,
            Self::Unknown | Self::No => None,
        }
    }
}

/// What the display says of itself with a shown frame. Where its timestamps disagree, they win.
#[derive(Clone, Copy, Debug, Default)]
pub struct DisplayClaim {
    /// `None` under variable refresh.
    pub period: Option<Duration>,
    /// Whether the frame waited for a refresh, and so did not tear.
    pub synced: bool,
}

/// For a display that does not report its rate.
pub const USUAL_HZ: f64 = 60.0;

/// What holds the frame rate back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pacing {
    pub vsync: bool,
    pub cap: Option<f64>,
    /// `--cap display`: a frame for each refresh, as late as is safe. `cap` then follows the
    /// display's rate.
    pub to_display: bool,
}

impl Pacing {
    pub const VSYNC: Self = Self { vsync: true, ..Self::UNCAPPED };
    pub const UNCAPPED: Self = Self { vsync: false, cap: None, to_display: false };
    pub const DISPLAY: Self = Self { to_display: true, ..Self::UNCAPPED };
}

/// Under `--cap display` the rate is learnt as the run goes, so it is not compared.
impl PartialEq for Pacing {
    fn eq(&self, other: &Self) -> bool {
        (self.vsync, self.to_display) == (other.vsync, other.to_display)
            && (self.to_display || self.cap == other.cap)
    }
}

/// A short name, such as "cap 30". `{:#}` spells it out, as "vsync off, cap 30".
impl std::fmt::Display for Pacing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let vsync = match (self.vsync, self.cap.is_some() || self.to_display, f.alternate()) {
            (true, false, _) => "vsync on",
            (true, true, true) => "vsync on, ",
            (true, true, false) if !self.to_display => "vsync, ",
            (false, false, false) => "uncapped",
            (false, false, true) => "vsync off",
            (false, true, true) => "vsync off, ",
            _ => "",
        };
        match self.cap {
            _ if self.to_display => write!(f, "{vsync}cap display"),
            Some(cap) => write!(f, "{vsync}cap {}", (cap * 1e3).round() / 1e3),
            None => f.write_str(vsync),
        }
    }
}

/// Why a frame was drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Play,
    /// Left out of the figures.
    WarmUp,
    /// The rest are the stages of `compare`.
    Measure,
    ProbeVsync,
    ProbeVariableRefresh,
}

/// The process's CPU time over some real time. Both are zero where it was not read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub real: Duration,
    pub cpu: Duration,
}
