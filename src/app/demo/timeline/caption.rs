//! What a mode gains and what it costs, in words. It reads only the figures that stand beside it.

use super::Row;
use crate::analysis::measure::{score, vsync::reaches};
use std::fmt::{self, Display, Formatter};

/// A frame lags if it takes this many refreshes to reach the screen: a whole one, less noise.
const LAG: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caption {
    pub gain: Gain,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain {
    /// By the mode's own doing. Whole frames with vsync off are the desktop's.
    pub no_tearing: bool,
    pub even_motion: bool,
    pub little_lag: bool,
    pub is_capped: bool,
}

/// The worst thing about a mode. Pairs of numbers are the fewest and most refreshes that a frame stays for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cost {
    Freeze {
        ms: f64,
    },
    DeadVsync,
    Tears {
        stays: [u64; 2],
        stutters: bool,
    },
    NeverShown {
        percent: f64,
        stutters: bool,
    },
    Stutters {
        stays: Option<[u64; 2]>,
    },
    /// Every frame stays for this many refreshes, or under variable refresh just for longer.
    FewPictures {
        stay: Option<u64>,
    },
    Lags {
        waits: bool,
    },
    /// Some frames stay longer than others, but the judder is small.
    Uneven {
        stays: [u64; 2],
    },
    NoQueue,
}

impl Caption {
    pub fn of(row: Row) -> Self {
        let figures = row.figures;
        let screen = figures.screen;
        let on_screen = row.on_screen();
        let stays = on_screen.stays();
        let shown_fps = on_screen.shown_fps().unwrap_or(screen.hertz());
        let stutters = on_screen.judder_ms().is_some_and(|ms| score::stutters(ms, shown_fps));
        let uneven_stays = stays.filter(|[fewest, most]| fewest != most);
        let has_few_pictures = match stays {
            Some([fewest, most]) => fewest == most && most > 1,
            None => !reaches(shown_fps, screen.hertz()) && !figures.pacing.to_display,
        };
        let drops_frames = !reaches(shown_fps, figures.fps());
        // An estimate knows only that a frame waits for vsync, and that a newer frame replaces it without.
        let lags = match on_screen.latency_ms().filter(|_| row.is_measured()) {
            Some(ms) => Some(ms >= LAG * screen.period_ms()),
            None if screen.swaps_wait => Some(true),
            None => (row.tears() || drops_frames).then_some(false),
        };

        let cost = if let Some(ms) = figures.freeze_ms {
            Cost::Freeze { ms }
        } else if row.tears() && figures.pacing.swaps_wait() {
            Cost::DeadVsync
        } else if row.tears() {
            Cost::Tears { stays: stays.unwrap_or([1; 2]), stutters }
        } else if drops_frames {
            Cost::NeverShown { percent: 100.0 * (1.0 - shown_fps / figures.fps()), stutters }
        } else if stutters {
            Cost::Stutters { stays: uneven_stays }
        } else if has_few_pictures {
            Cost::FewPictures { stay: stays.map(|[_, most]| most) }
        } else if lags == Some(true) {
            Cost::Lags { waits: screen.swaps_wait }
        } else if let Some(stays) = uneven_stays {
            Cost::Uneven { stays }
        } else {
            Cost::NoQueue
        };
        let is_unbroken = !row.tears() && figures.freeze_ms.is_none() && uneven_stays.is_none();
        let gain = Gain {
            no_tearing: !super::may_tear(figures),
            even_motion: is_unbroken && on_screen.judder_ms().is_some() && !stutters,
            // A picture that stays for long grows old on the screen.
            little_lag: lags == Some(false)
                && (row.tears() || !has_few_pictures || stays.is_none()),
            is_capped: figures.pacing.cap.is_some(),
        };
        Self { gain, cost }
    }

    /// Whether it names a repeated refresh as a fault.
    pub fn blames_repeats(self) -> bool {
        match self.cost {
            Cost::Freeze { .. } | Cost::Stutters { stays: Some(_) } | Cost::Uneven { .. } => true,
            Cost::Tears { stays: [fewest, most], stutters } => stutters && fewest != most,
            Cost::NeverShown { stutters, .. } => stutters,
            _ => false,
        }
    }
}

/// The first half of a sentence.
impl Display for Gain {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match (self.no_tearing, self.even_motion, self.little_lag) {
            (true, true, true) => "No tearing, even motion and little lag,",
            (true, true, false) => "No tearing and even motion,",
            (true, false, true) => "No tearing and little lag,",
            (true, false, false) => "No tearing,",
            (false, true, true) => "Even motion and little lag,",
            (false, true, false) => "Even motion,",
            (false, false, true) => "Little lag,",
            (false, false, false) if self.is_capped => "The cap limits the work,",
            (false, false, false) => "No frame waits to start,",
        })
    }
}

/// The second half.
impl Display for Cost {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("but ")?;
        match *self {
            Self::Freeze { ms } => write!(f, "one frame took {ms:.0} ms, and it froze."),
            Self::DeadVsync => f.write_str("vsync has no effect here, so it tears."),
            Self::Tears { stays: [1, 1], stutters: true } => f.write_str("it tears and stutters."),
            Self::Tears { stays, stutters: true } => {
                write!(f, "it tears and stutters: {}.", Stays(stays))
            }
            Self::Tears { stays: [1, _], .. } => {
                f.write_str("it tears: at each orange line, a new frame cuts in.")
            }
            Self::Tears { stays, .. } => write!(f, "it tears, and {}.", Stays(stays)),
            Self::NeverShown { percent, stutters } => {
                let stutter = if stutters { "it stutters, and " } else { "" };
                write!(f, "{stutter}{}% of the frames are never shown.", percent.round().min(99.0))
            }
            Self::Stutters { stays: Some(stays) } => write!(f, "it stutters: {}.", Stays(stays)),
            Self::Stutters { stays: None } => f.write_str("it stutters: the steps are uneven."),
            Self::FewPictures { stay: Some(stay) } => {
                write!(f, "fewer pictures: {}.", Stays([stay; 2]))
            }
            Self::FewPictures { stay: None } => f.write_str("fewer pictures than at the top rate."),
            Self::Lags { waits: true } => f.write_str("it lags: each frame waits its turn."),
            Self::Lags { waits: false } => f.write_str("it lags: frames reach the screen late."),
            Self::Uneven { stays } => write!(f, "{}.", Stays(stays)),
            Self::NoQueue => f.write_str("no spare frame covers a slow one."),
        }
    }
}

struct Stays([u64; 2]);

impl Display for Stays {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            [fewest, most] if fewest == most => write!(f, "every frame stays for {most} refreshes"),
            [fewest, most] if fewest + 1 == most => {
                write!(f, "frames stay for {fewest} or {most} refreshes")
            }
            [fewest, most] => write!(f, "frames stay for {fewest} to {most} refreshes"),
        }
    }
}
