//! The loop that `WindowPacer` and the program both run on. It waits for each frame's turn, joins
//! each frame's feedback to its plan, and chooses the cap that suits the display.
//!
//! `ScreenPacer` makes the plans. The clock and the feedback are the caller's.

use super::display_rate::DisplayRate;
use super::feedback::Feedback;
use crate::{FramePlan, MAX_STEP, ScreenPacer, Sleeper};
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
/// Long waits are cut into naps, so that the caller can still answer input and signals.
const LONGEST_NAP: Duration = Duration::from_millis(25);
/// A deadline this near is waited for without returning. `Sleeper` never wakes earlier than this.
const NEAR: Duration = Duration::from_millis(1);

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
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the program asks for it"))]
    Planned {
        /// Whether swaps queue for a refresh each.
        vsync: bool,
        /// Whether the loop follows its plans, and so has its swaps held for them.
        holds_swaps: bool,
    },
    /// Frames start by the cap, and nothing is planned.
    #[default]
    CapOnly,
}

/// The pacing that a loop asks for. What is in force can differ, since the display has a say too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// How frames are timed.
    pub timing: Timing,
    /// The most frames a second.
    pub cap: Option<f64>,
    /// The monitor's rate, if the caller knows it.
    pub reported_hz: Option<f64>,
}

struct Awaited {
    /// What its feedback was asked for by. `None` until it is swapped.
    frame: Option<u64>,
    plan: FramePlan,
}

/// For each frame, call `wait` until it gives a plan, draw, and call `before_swap`. Pass on feedback
/// before each `wait`.
pub struct FeedbackPacer {
    pacer: ScreenPacer,
    sleeper: Sleeper,
    request: Request,
    /// The frames that await their feedback, oldest first.
    in_flight: VecDeque<Awaited>,
    latest_start: Duration,
    /// Whether the latest plan is still to be swapped.
    is_unswapped: bool,
    /// Whether the next frame has had to wait so far, and whether the latest had to.
    next_has_waited: bool,
    latest_waited: bool,
    /// When the latest frame that was shown had started.
    last_shown_start: Option<Duration>,
    display_rate: DisplayRate,
    latency: Option<Duration>,
}

impl FeedbackPacer {
    /// It waits with `sleeper`.
    pub fn new(sleeper: Sleeper) -> Self {
        Self {
            pacer: ScreenPacer::new(),
            sleeper,
            request: Request::default(),
            in_flight: VecDeque::with_capacity(MOST_IN_FLIGHT),
            latest_start: Duration::ZERO,
            is_unswapped: false,
            next_has_waited: false,
            latest_waited: false,
            last_shown_start: None,
            display_rate: DisplayRate::default(),
            latency: None,
        }
    }

    /// It takes effect at once.
    pub fn ask_for(&mut self, request: Request) {
        self.request = request;
        self.display_rate.reported_hz = request.reported_hz;
        self.configure_pacer();
    }

    /// The lower of the loop's own cap and any that the display calls for.
    #[cfg(feature = "app")]
    pub fn cap_in_force(&self) -> Option<f64> {
        self.pacer.cap()
    }

    /// The clock reading with which the latest frame started.
    #[cfg(feature = "app")]
    pub fn latest_start(&self) -> Duration {
        self.latest_start
    }

    /// Whether the latest frame had to wait for its turn.
    #[cfg(feature = "app")]
    pub fn latest_waited(&self) -> bool {
        self.latest_waited
    }

    /// From the start of the latest frame that was shown, until it was.
    pub fn latency(&self) -> Option<Duration> {
        self.latency
    }

    /// Starts the next frame, but no sooner than `not_before`. If that is still some way off, it only
    /// sleeps and returns `None`. The caller then takes what has come meanwhile, and calls again.
    pub fn wait(
        &mut self,
        not_before: Duration,
        clock: impl Fn() -> Duration,
    ) -> Option<FramePlan> {
        let deadline = self.pacer.deadline().max(not_before);
        let now = clock();
        self.next_has_waited |= deadline > now;
        if deadline > now + NEAR {
            self.sleeper.sleep_until_near(deadline.min(now + LONGEST_NAP), clock);
            return None;
        }
        let plan = self.pacer.plan(self.sleeper.wait_until(deadline, clock));
        self.latest_start = plan.started;
        self.latest_waited = std::mem::take(&mut self.next_has_waited);
        self.is_unswapped = true;
        if self.in_flight.len() == MOST_IN_FLIGHT {
            self.in_flight.pop_front();
        }
        self.in_flight.push_back(Awaited { frame: None, plan });
        Some(plan)
    }

    /// Whether `before_swap` may wait. If so, let the GPU finish before it.
    pub fn holds_swaps(&self) -> bool {
        matches!(self.request.timing, Timing::ToDisplay | Timing::Planned { holds_swaps: true, .. })
    }

    /// Keeps a finished picture back, so that it cannot reach the screen before its time. `frame` is
    /// what its feedback will be called, if any is asked for.
    pub fn before_swap(&mut self, frame: Option<u64>, clock: impl Fn() -> Duration) {
        let holds_swaps = self.holds_swaps();
        let Some(latest) = self.in_flight.back_mut() else { return };
        if !std::mem::take(&mut self.is_unswapped) {
            // A second picture for one plan may replace the first, so neither's fate teaches anything.
            latest.frame = None;
            return;
        }
        latest.frame = frame;
        if holds_swaps {
            self.pacer.drawn(&mut latest.plan, clock());
            self.sleeper.wait_until(latest.plan.swap_at(), clock);
        }
    }

    /// Takes any frame's feedback, in the order in which it comes.
    pub fn take_feedback(&mut self, feedback: &Feedback) {
        let place = self.in_flight.iter().position(|it| it.frame == Some(feedback.frame));
        let starts_a_test = place.is_some_and(|place| self.in_flight[place].plan.starts_a_test);
        self.display_rate.learn(feedback, starts_a_test);
        self.pacer.set_display_rate(self.display_rate.hertz());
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
        if self.request.timing != Timing::CapOnly {
            self.pacer.shown(&plan, shown_at, claim);
        }
    }

    /// At its top rate, a display with variable refresh never makes up for a late frame, and every
    /// frame after it waits. Just under that rate each is shown at once, so a plain cap is best.
    fn configure_pacer(&mut self) {
        let Request { timing, cap, .. } = self.request;
        let to_display = timing == Timing::ToDisplay;
        let keeps_under = to_display && self.pacer.refresh_is_variable();
        let display_cap = match self.display_rate.hertz() {
            _ if !to_display => None,
            Some(hertz) if keeps_under => Some(cap_just_under(hertz)),
            Some(hertz) => Some(hertz),
            // The loop runs free to measure the rate. If the display shows nothing, that would never end.
            None => self.display_is_silent().then_some(USUAL_FPS),
        };
        let cap_in_force = cap.into_iter().chain(display_cap).reduce(f64::min);
        self.pacer.set_vsync(matches!(timing, Timing::Planned { vsync: true, .. }));
        self.pacer.set_low_latency(to_display && !keeps_under);
        self.pacer.set_swaps_at_once(keeps_under || timing == Timing::CapOnly);
        self.pacer.set_cap(cap_in_force);
        self.pacer.set_doubts_cap(cap_in_force != cap && self.display_rate.needs_test_frames());
    }

    fn display_is_silent(&self) -> bool {
        self.last_shown_start.is_none_or(|start| self.latest_start.saturating_sub(start) > MAX_STEP)
    }
}
