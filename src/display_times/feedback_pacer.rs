//! `ScreenPacer`, fed by the display. It joins each frame's feedback to its plan, and chooses the cap
//! that suits the display. It reads no clock, so `WindowPacer` and the program can both run on it.

use super::display_rate::DisplayRate;
use super::feedback::Feedback;
use crate::pacer::{alike, has_changed};
use crate::{FramePlan, MAX_STEP, ScreenPacer};
use std::collections::VecDeque;
use std::time::Duration;

/// The pace while the display is silent and has never given its rate.
const USUAL_FPS: f64 = 60.0;
/// A hidden window gets no feedback at all, so only so many plans are kept for it.
const MOST_IN_FLIGHT: usize = 4096;
/// The usual advice under variable refresh is a cap of this share of the top rate.
const JUST_UNDER: f64 = 0.95;
/// Reflex's rule would fall to nothing at 3600 Hz, which a virtual display can seem to have.
const FASTEST_DISPLAY_HZ: f64 = 1000.0;
/// Two measurements of one display's rate are within this share of each other.
const SAME_DISPLAY: f64 = 0.02;
/// Under a cap just below its rate, variable refresh leaves any grid well within this many seconds.
const PROVES_A_FIXED_RATE: f64 = 1.0;
/// One frame in this many tests a measured rate, by starting this share of a period early.
const TEST_EVERY: u64 = 64;
const TEST_EARLY_BY: f64 = 0.45;

/// The cap that keeps frames inside the range of a display with variable refresh. On a fast one, 5%
/// is too little time, so each frame is also made longer by 1/3600 s, as by NVIDIA's Reflex.
pub fn cap_just_under(refresh_hz: f64) -> f64 {
    let reflex_share = 1.0 - refresh_hz.min(FASTEST_DISPLAY_HZ) / 3600.0;
    (refresh_hz * JUST_UNDER.min(reflex_share)).round().max(1.0)
}

/// What a loop wants of its plans.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Timing {
    /// A frame for each refresh, started as late as is safe.
    ToDisplay,
    /// Frames start by the cap, and each has a plan for when it will be shown.
    Planned {
        /// Whether swaps queue for a refresh each.
        vsync: bool,
    },
    /// Frames start by the cap, and nothing is planned.
    #[default]
    CapOnly,
}

/// What the display times have shown of the refresh.
#[derive(Clone, Copy, Default, PartialEq)]
enum Refresh {
    #[default]
    Unknown,
    Fixed,
    Variable,
}

struct Awaited {
    /// What its feedback was asked for by. `None` until it is swapped.
    frame: Option<u64>,
    plan: FramePlan,
    is_test_frame: bool,
}

/// For each frame, wait for `deadline`, and call `plan`, `drawn` and `swapping`. Pass on feedback as it comes.
pub struct FeedbackPacer {
    pacer: ScreenPacer,
    timing: Timing,
    cap: Option<f64>,
    /// The frames that await their feedback, oldest first.
    in_flight: VecDeque<Awaited>,
    latest: FramePlan,
    /// When the latest frame that was shown had started.
    last_shown_start: Option<Duration>,
    display_rate: DisplayRate,
    refresh: Refresh,
    latency: Option<Duration>,
}

impl Default for FeedbackPacer {
    fn default() -> Self {
        Self {
            pacer: ScreenPacer::new(),
            timing: Timing::default(),
            cap: None,
            in_flight: VecDeque::with_capacity(MOST_IN_FLIGHT),
            latest: FramePlan::default(),
            last_shown_start: None,
            display_rate: DisplayRate::default(),
            refresh: Refresh::default(),
            latency: None,
        }
    }
}

impl FeedbackPacer {
    /// `reported_hz` is the monitor's rate, if the caller knows it.
    pub fn set(&mut self, timing: Timing, cap: Option<f64>, reported_hz: Option<f64>) {
        self.timing = timing;
        self.cap = cap;
        self.display_rate.reported_hz = reported_hz;
        self.configure_pacer();
    }

    /// The lower of the loop's own cap and any that the display calls for.
    #[cfg(feature = "app")]
    pub fn cap_in_force(&self) -> Option<f64> {
        self.pacer.cap()
    }

    /// From the start of the latest frame that was shown, until it was.
    pub fn latency(&self) -> Option<Duration> {
        self.latency
    }

    /// When the next frame should start.
    pub fn deadline(&self) -> Duration {
        let early_by = self.display_rate.hertz().filter(|_| self.next_is_test_frame());
        let early_by =
            early_by.map_or(Duration::ZERO, |hertz| Duration::from_secs_f64(TEST_EARLY_BY / hertz));
        self.pacer.deadline().saturating_sub(early_by)
    }

    /// Starts a frame.
    pub fn plan(&mut self, now: Duration) -> FramePlan {
        let is_test_frame = self.next_is_test_frame();
        let plan = self.pacer.plan(now);
        self.latest = plan;
        if self.in_flight.len() == MOST_IN_FLIGHT {
            self.in_flight.pop_front();
        }
        self.in_flight.push_back(Awaited { frame: None, plan, is_test_frame });
        plan
    }

    /// Takes the time at which the latest frame was finished. Returns when to swap it.
    pub fn drawn(&mut self, now: Duration) -> Duration {
        let Some(latest) = self.in_flight.back_mut() else { return now };
        self.pacer.drawn(&mut latest.plan, now);
        latest.plan.swap_at()
    }

    /// Says that a picture is about to be swapped, and what its feedback will be called. `None` is
    /// for one that had no plan. That may replace the latest frame, whose fate then teaches nothing.
    pub fn swapping(&mut self, frame: Option<u64>) {
        if let Some(latest) = self.in_flight.back_mut() {
            latest.frame = frame;
        }
    }

    /// Takes any frame's feedback, in the order in which it comes.
    pub fn take_feedback(&mut self, feedback: &Feedback) {
        let place = self.in_flight.iter().position(|it| it.frame == Some(feedback.frame));
        let is_test_frame = place.is_some_and(|place| self.in_flight[place].is_test_frame);
        let hertz_before = self.display_rate.hertz();
        self.display_rate.learn(feedback, is_test_frame);
        if has_changed(hertz_before, self.display_rate.hertz(), SAME_DISPLAY) {
            self.refresh = Refresh::Unknown;
        }
        match (place, feedback.shown_at) {
            (Some(place), Some(shown_at)) => self.take_shown(place, shown_at, feedback.refresh),
            (Some(place), None) if !feedback.shares_a_time => _ = self.in_flight.remove(place),
            _ => {}
        }
        self.configure_pacer();
    }

    fn take_shown(&mut self, place: usize, shown_at: Duration, claim: Option<Duration>) {
        // The display would have reported a frame that it dropped, so older ones were never presented.
        for Awaited { plan, .. } in self.in_flight.drain(..place) {
            self.pacer.never_presented(&plan);
        }
        let Some(Awaited { plan, .. }) = self.in_flight.pop_front() else { return };
        self.last_shown_start = Some(plan.started);
        self.latency = shown_at.checked_sub(plan.started);
        if self.timing == Timing::CapOnly {
            return;
        }
        self.pacer.shown(&plan, shown_at, claim);
        let grid_hz = self.pacer.period_kept_for(PROVES_A_FIXED_RATE).map(f64::recip);
        if self.display_rate.hertz().is_some_and(|hertz| alike(grid_hz, hertz, SAME_DISPLAY)) {
            self.refresh = Refresh::Fixed;
        } else if self.pacer.refresh_seems_variable() {
            self.refresh = Refresh::Variable;
        }
    }

    /// At its top rate, a display with variable refresh never makes up for a late frame, and every
    /// frame after it waits. Just under that rate each is shown at once, so a plain cap is best.
    fn configure_pacer(&mut self) {
        let to_display = self.timing == Timing::ToDisplay;
        let keeps_under = to_display && self.refresh_is_variable();
        let display_cap = match self.display_rate.hertz() {
            _ if !to_display => None,
            Some(hertz) if keeps_under => Some(cap_just_under(hertz)),
            Some(hertz) => Some(hertz),
            // The loop runs free to measure the rate. If the display shows nothing, that would never end.
            None => self.display_is_silent().then_some(USUAL_FPS),
        };
        self.pacer.set_vsync(self.timing == Timing::Planned { vsync: true });
        self.pacer.set_low_latency(to_display && !keeps_under);
        self.pacer.set_swaps_at_once(keeps_under || self.timing == Timing::CapOnly);
        self.pacer.set_cap(self.cap.into_iter().chain(display_cap).reduce(f64::min));
    }

    fn refresh_is_variable(&self) -> bool {
        match self.refresh {
            // On Wayland, a display with variable refresh claims no rate with the frames that it shows.
            Refresh::Unknown => self.latency.is_some() && !self.display_rate.is_claimed(),
            known => known == Refresh::Variable,
        }
    }

    fn display_is_silent(&self) -> bool {
        self.last_shown_start
            .is_none_or(|start| self.latest.started.saturating_sub(start) > MAX_STEP)
    }

    fn next_is_test_frame(&self) -> bool {
        let is_its_turn = self.latest.number.is_multiple_of(TEST_EVERY);
        let display_sets_the_cap = self.timing == Timing::ToDisplay && self.pacer.cap() != self.cap;
        is_its_turn && display_sets_the_cap && self.display_rate.needs_test_frames()
    }
}
