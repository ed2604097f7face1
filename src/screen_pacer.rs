//! Pacing by display times: exact motion at any cap, and vsync's smoothness without its latency.
//!
//! # How it works
//!
//! In go the times at which frames start, are finished and are shown. Out come, for each frame, when
//! to start it, how far to move the game, and when to swap. Inside, times are seconds as `f64`.
//!
//! The pacer learns three things:
//!
//! - the *grid*, which is when the display refreshes (`refresh_grid.rs`);
//! - the *work*, which is how long recent frames took to draw;
//! - the *margin*, which is how long before a refresh the compositor needs a frame (`margin.rs`).
//!
//! Work and margin together are the *lead*: a frame must start that long before its refresh.
//!
//! ```text
//!   refresh                start          swap          target refresh
//! -----|---------------------|--------------|-----------------|----->
//!      |       waiting       |<--- work --->|<--- margin ---->|
//!                            |<------------ lead ------------>|
//! ```
//!
//! Each frame goes through four steps:
//!
//! 1. `deadline` says when to start. Under a plain cap, that is the cap's own schedule. For low
//!    latency, and for a cap that divides the refresh rate, it is one lead before the next *free*
//!    refresh: the first that no earlier frame will take, and that the cap allows.
//! 2. `plan` picks the frame's *target*. A refresh is *safe* if it is a whole lead away.
//!    - A frame that was started for the free refresh takes it, if it may still make it.
//!    - Otherwise, with vsync or low latency, it takes the first refresh that is both free and safe.
//!    - Any other frame takes the first safe one. If an earlier frame has that too, it replaces that frame.
//!
//!    The step is the time from the last frame's target to this one's, which is just how long the
//!    screen will take.
//! 3. `drawn` notes the work. A frame that is finished early has its swap *held*, or the refresh
//!    before its target would show it.
//! 4. `shown` compares the display's time with the target. A late frame widens the margin, and frames
//!    that are on time slowly narrow it. Each display time also keeps the grid in place, or refutes it.
//!
//! With no grid, as under variable refresh, a capped loop's swaps are spaced evenly instead. A loop
//! whose work is slower than its cap or its display has no time to spare, so it never waits at all.

use crate::frame_plan::{FramePlan, PlanKind, duration};
use crate::margin::Margin;
use crate::planned_steps::PlannedSteps;
use crate::recent::RecentTimes;
use crate::refresh_grid::{Arrival, LoopPace, RefreshGrid, TOLERANCE, alike, has_changed};
use crate::{Limiter, MAX_STEP};
use std::time::Duration;

/// Added to the peak of recent work, since the next frame may take longer still.
const WORK_SPARE: f64 = 0.0005;
/// The most refreshes that a swap queue holds, and so the bound on the margin and on every wait.
const FEW_REFRESHES: f64 = 4.0;
/// Under vsync, a late frame delays up to this many that are queued behind it.
const QUEUED_BEHIND: f64 = 2.0;
/// How fast a probe narrows the margin, in seconds a second. When frames start by a cap, few come
/// near their refresh, so it takes longer to find out that the margin is too small.
const NARROWING_FOR_LATENCY: f64 = 0.01;
const NARROWING_UNDER_A_CAP: f64 = 0.0005;
/// A start is on time if it is within this share of the cap's period. After a late start the limit is
/// stricter, or a loop that is always about that late would flip back and forth.
const ON_TIME: f64 = 0.5;
const ON_TIME_AGAIN: f64 = 0.25;
/// After this many late starts in a row, the loop is not keeping to its cap.
const LATE_STARTS: u32 = 4;
/// An evenly spaced swap comes within this share of the cap's period, to leave time for the next start.
const LATEST_EVEN_SWAP: f64 = 0.9;
/// Two rates within this share of each other count as equal.
const SAME_RATE: f64 = 0.01;
/// Where the grid may be too slow, so many frames in every `TEST_EVERY` start early to test it.
/// It takes three times off a grid to refute it.
const TEST_FRAMES: u64 = 3;
const TEST_EVERY: u64 = 64;

/// Chooses the moment at which each frame will be shown, and times the frame to meet it.
///
/// Feed it display times from any source, such as Wayland's `wp_presentation`, Vulkan's present
/// timing or DXGI's frame statistics. On Wayland, `WindowPacer` does that for you: see the feature
/// `display-times`.
///
/// On a fixed-rate display each frame is planned for a refresh. Under variable refresh, or with no
/// display times, a capped loop's swaps are spaced evenly. Any other loop is stepped by
/// [`Steady`](crate::Steady).
///
/// # Invariants
///
/// Whatever the display reports:
///
/// 1. The frame rate never passes the cap, though a late frame is followed by a shorter interval.
///    A cap within 1% of the refresh rate, or of a half or third or so of it, counts as equal to
///    that, and gives every frame the same number of refreshes.
/// 2. Frames are never held to a rate below both the cap and the display's. Frames whose work is
///    slower than that come as fast as their work allows.
/// 3. No wait is longer than a few periods, of the refresh or of the cap.
/// 4. Within five seconds of a disturbance, the frame rate and the steps are back to normal.
/// 5. The steps add up to within 100 ms of real time, with each frame clamped to [`MAX_STEP`].
/// 6. Within five seconds of a change of settings or of the refresh rate, it paces as well as a
///    new pacer. If variable refresh ends with no such change, only the latency may stay higher.
///
/// To find how late a frame can be swapped, it has to miss a refresh on purpose: once at the start,
/// and then ever more rarely, down to once in three minutes.
///
/// # One clock
///
/// Every time that you pass in must be on one clock, and display times seldom come on yours. Read
/// both clocks together, and add their difference to each; judder does so for Wayland in
/// `src/display_times/wayland.rs`. A time before its frame's start, or [`MAX_STEP`] after the
/// latest start, is ignored. So if [`FramePlan::show_at`] stays `None` under a cap that you reach, check the clocks.
///
/// # Example
///
/// Display times come a frame or more after the swap, so each plan is kept until then. Here a
/// simulated 50 Hz display stands in for the system's, and a variable for the clock and for
/// [`Sleeper::wait_until`](crate::Sleeper::wait_until).
///
/// ```
/// use judder::{FramePlan, GameClock, ScreenPacer};
/// use std::{collections::VecDeque, time::Duration};
///
/// let refresh = Duration::from_millis(20);
/// let mut now = Duration::ZERO;
/// let mut clock = GameClock::new();
/// let mut pacer = ScreenPacer::new();
/// let mut in_flight: VecDeque<(FramePlan, Duration)> = VecDeque::new();
/// pacer.set_cap(Some(50.0));
/// pacer.set_low_latency(true);
/// for _frame in 0..100 {
///     now = now.max(pacer.deadline());
///     // Pass on the display times that have come. Forget the plan of a frame that was dropped.
///     while in_flight.front().is_some_and(|&(_, shown_at)| shown_at <= now) {
///         let (plan, shown_at) = in_flight.pop_front().unwrap();
///         pacer.shown(&plan, shown_at, Some(refresh));
///     }
///
///     let mut plan = pacer.plan(now);
///     clock.tick_with_plan(&plan);
///     // Move the game by `clock.step()`, draw, and wait for the GPU to finish.
///     now += Duration::from_millis(2);
///     pacer.drawn(&mut plan, now);
///
///     now = now.max(plan.swap_at());
///     // Swap, and ask the system when this frame is shown.
///     let next_refresh = refresh * (now.div_duration_f64(refresh) as u32 + 1);
///     in_flight.push_back((plan, next_refresh));
/// }
/// assert_eq!(pacer.refresh_period(), Some(refresh));
/// assert_eq!(clock.step(), refresh);
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScreenPacer {
    vsync: bool,
    low_latency: bool,
    /// Whether the loop swaps as soon as it has drawn, so that its swaps cannot be spaced evenly.
    swaps_at_once: bool,
    cap: Option<f64>,
    limiter: Option<Limiter>,
    /// When refreshes set the pace, this earliest start still keeps it to the cap.
    earliest_start: f64,
    /// How many frames in a row have started late for the cap.
    late_starts: u32,
    steps: PlannedSteps,
    grid: RefreshGrid,
    margin: Margin,
    /// A frame's work is the time from its start until it is drawn.
    recent_work: RecentTimes,
    /// Zero from a frame's start until it is drawn, and for a loop that never says so.
    last_work: f64,
    /// The longest recent work, but for one outlier.
    peak_work: f64,
    /// Frames planned for refreshes up to this one do not count against the margin.
    excused_until: f64,
    latest: FramePlan,
    last_shown: ShownFrame,
}

#[derive(Clone, Copy, Debug, Default)]
struct ShownFrame {
    number: u64,
    /// When it was shown, or was meant to be if that is later.
    at: f64,
    /// From its swap until it was shown.
    delay: Option<f64>,
}

impl ScreenPacer {
    /// A pacer for a loop with no vsync and no cap.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Says whether swaps queue for a refresh each (FIFO), or replace a frame that is waiting.
    pub fn set_vsync(&mut self, on: bool) {
        if on != self.vsync {
            self.vsync = on;
            self.forget();
        }
    }

    /// Sets the most frames a second, counting from the last frame. A rate that is not above zero
    /// is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        if fps == self.cap {
            return;
        }
        let old_cap = self.cap;
        let last_start = (self.latest.number > 0).then_some(self.latest.started);
        self.limiter = Limiter::counting_from(last_start, fps);
        self.cap = if self.limiter.is_some() { fps } else { None };
        if has_changed(old_cap, self.cap, SAME_RATE) {
            self.forget();
        }
    }

    /// The time between refreshes, as learnt from the display times. `None` under variable refresh,
    /// and for as long as evenly spaced swaps are shown evenly without it.
    #[must_use]
    pub fn refresh_period(&self) -> Option<Duration> {
        self.grid.period().map(duration)
    }

    /// Draws one frame for each refresh, started as late as is safe. Set the cap to the rate that
    /// the display reports: it paces the frames under variable refresh, and until refreshes are known.
    /// A lower cap is obeyed too, by leaving refreshes out.
    pub fn set_low_latency(&mut self, on: bool) {
        if on != self.low_latency {
            self.low_latency = on;
            self.forget();
        }
    }

    /// If so, only the cap is kept to, and the steps are `Steady`'s.
    #[cfg(feature = "display-times")]
    pub(crate) fn set_swaps_at_once(&mut self, at_once: bool) {
        self.swaps_at_once = at_once;
    }

    /// The clock reading to wait for before the next [`plan`](Self::plan).
    #[must_use]
    pub fn deadline(&self) -> Duration {
        match self.grid.period() {
            Some(refresh) if self.starts_by_refresh(refresh) => {
                duration(self.start_for_next_refresh(refresh))
            }
            _ => self.cap_deadline(),
        }
    }

    /// Takes the clock reading with which a frame starts.
    pub fn plan(&mut self, now: Duration) -> FramePlan {
        if now < self.latest.started {
            self.follow_restarted_clock();
        }
        let last = self.latest;
        let mut plan = FramePlan {
            number: last.number + 1,
            started: now,
            margin: self.margin.seconds,
            ..FramePlan::default()
        };
        if let Some(refresh) = self.grid.period() {
            self.aim_at_a_refresh(&mut plan, refresh);
        } else if let Some(cap_period) = self.cap_period()
            && !self.swaps_at_once
        {
            self.space_evenly(&mut plan, cap_period);
        }
        self.count_against_the_cap(now);

        let follows_on = plan.kind != PlanKind::Unplanned && plan.kind == last.kind;
        plan.step = self.steps.step(now, follows_on.then_some(plan.target - last.target));
        self.latest = plan;
        self.last_work = 0.0;
        plan
    }

    /// Takes the clock reading at which a frame's picture was finished, to learn how long that takes.
    pub fn drawn(&mut self, plan: &mut FramePlan, now: Duration) {
        let work = now.saturating_sub(plan.started);
        let drawn = now.as_secs_f64();
        plan.drawn = Some(drawn);
        self.recent_work.add(work);
        self.last_work = work.as_secs_f64();
        self.peak_work = self.recent_work.peak().as_secs_f64();
        let Some(refresh) = self.grid.period() else { return };

        // A spell of slow frames stays among the recent ones, but must not hold up those after it.
        self.peak_work = self.peak_work.min(self.last_work + refresh);
        if plan.kind != PlanKind::OnRefresh {
            return;
        }
        let latest_swap = drawn + FEW_REFRESHES * refresh;
        if drawn > plan.target || plan.swap_at > latest_swap {
            // No margin could have saved this frame, nor those that queue behind it.
            let queued_behind = if self.vsync { QUEUED_BEHIND } else { 0.0 };
            self.excuse_up_to(plan.target + queued_behind * refresh, refresh);
        }
        plan.swap_at = plan.swap_at.min(latest_swap).min(self.end_of_spare_time(plan, refresh));
    }

    /// Takes the time at which a frame reached the screen, and the refresh period if the display
    /// gave one with it. Pass frames in order, and leave out those that were never shown.
    pub fn shown(&mut self, plan: &FramePlan, at: Duration, refresh: Option<Duration>) {
        // A frame cannot be shown before it starts, or long after the latest frame that we know of.
        if at < plan.started || at.saturating_sub(self.latest.started) > MAX_STEP {
            return;
        }
        let at = at.as_secs_f64();
        let is_new_display = self.grid.take_claim(refresh.map(|period| period.as_secs_f64()));
        if is_new_display {
            self.forget();
        }
        if let (PlanKind::OnRefresh, Some(refresh)) = (plan.kind, self.grid.period()) {
            self.adjust_margin(plan, at, refresh);
        }

        let swapped = plan.swapped();
        let expected_at = plan.target.max(swapped + plan.margin);
        let arrival = Arrival {
            at,
            lateness: at - expected_at,
            replaced_another: plan.number > self.last_shown.number + 1,
            swapped,
        };
        self.grid.learn(arrival, self.loop_pace());
        self.last_shown =
            ShownFrame { number: plan.number, at: at.max(plan.target), delay: Some(at - swapped) };
    }
}

// When a frame starts. Here and below, `refresh` is the time from one refresh to the next.
impl ScreenPacer {
    /// Whether refreshes set the pace, and not the cap's own schedule.
    fn starts_by_refresh(&self, refresh: f64) -> bool {
        let cap_divides_rate = self.refreshes_a_frame(refresh).is_some();
        // A loop that does not say when its frames are drawn gives no lead to start by.
        let knows_its_work = self.last_work > 0.0;
        if cap_divides_rate {
            self.low_latency || knows_its_work
        } else {
            self.low_latency && self.work_fits_every_interval(refresh)
        }
    }

    /// A cap of 50 on 60 Hz gives most frames one refresh, and some two. Work that takes longer than
    /// one refresh then reaches the cap only by starting early, on the cap's own schedule.
    fn work_fits_every_interval(&self, refresh: f64) -> bool {
        match self.cap_period() {
            Some(cap_period) if cap_period > refresh => {
                self.peak_work < (cap_period / refresh).floor() * refresh
            }
            _ => true,
        }
    }

    fn start_for_next_refresh(&self, refresh: f64) -> f64 {
        if self.is_overloaded(refresh) {
            return self.earliest_start;
        }
        let mut lead = self.lead();
        // Frames that start just in time would confirm a grid of every second refresh for good. So
        // now and then a few start early, and a faster display gives itself away by showing them early.
        let is_test = self.latest.number % TEST_EVERY < TEST_FRAMES;
        if is_test && self.grid.may_be_too_slow(refresh, self.cap_period()) {
            lead = lead.max(self.work() + refresh);
        }
        (self.next_free_refresh(refresh) - lead).max(self.earliest_start)
    }

    /// The first refresh that no earlier frame will take, and that the cap allows.
    fn next_free_refresh(&self, refresh: f64) -> f64 {
        let queued =
            if self.vsync { self.latest.number.saturating_sub(self.last_shown.number) } else { 0 };
        let end_of_queue = self.last_shown.at + refresh * FEW_REFRESHES.min(queued as f64);
        let last_taken = self.latest.target.max(end_of_queue).min(self.furthest_target(refresh));
        // Half a refresh on, so that noise in the grid cannot give the same refresh again.
        let free_from = last_taken + refresh / 2.0;
        let allowed_from = self.allowed_by_cap(refresh).unwrap_or(free_from);
        self.grid.first_after(free_from.max(allowed_from))
    }

    /// The time before which the cap allows no target. `None` if it rules out no refresh.
    fn allowed_by_cap(&self, refresh: f64) -> Option<f64> {
        let by_its_schedule = self.cap_deadline().as_secs_f64() + self.lead();
        if let Some(count) = self.refreshes_a_frame(refresh) {
            if self.latest.kind != PlanKind::OnRefresh {
                return Some(by_its_schedule);
            }
            // Every frame gets that many refreshes, counted from the last frame's.
            let last_target = self.latest.target.min(self.furthest_target(refresh));
            return Some(last_target + (count - 0.5) * refresh);
        }
        let cap_is_slower_than_display = self.cap_period().is_some_and(|period| period >= refresh);
        // Where frames start by the cap's own schedule, that has already spaced them.
        (cap_is_slower_than_display && self.starts_by_refresh(refresh)).then_some(by_its_schedule)
    }

    /// Whatever the display has reported, no frame waits for more than a few refreshes.
    fn furthest_target(&self, refresh: f64) -> f64 {
        self.latest.started.as_secs_f64() + self.lead() + FEW_REFRESHES * refresh
    }

    fn count_against_the_cap(&mut self, now: Duration) {
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        let start = now.as_secs_f64();
        let shortest_interval = self.cap_period().unwrap_or(0.0) / (1.0 + SAME_RATE);
        // After a late start the next may come sooner, by up to one interval.
        let counted_start = self.earliest_start.clamp(start - shortest_interval, start);
        self.earliest_start = counted_start + shortest_interval;
    }
}

// When a frame is to be shown, and when it is swapped.
impl ScreenPacer {
    fn aim_at_a_refresh(&self, plan: &mut FramePlan, refresh: f64) {
        plan.kind = PlanKind::OnRefresh;
        plan.target = self.pick_refresh(plan.started.as_secs_f64(), refresh);
        plan.show_at = Some(plan.target);
        // Once the refresh before its target has passed, the frame cannot be shown early.
        plan.swap_at = plan.target - refresh.max(plan.margin);

        let last = self.latest;
        let shares_its_refresh = plan.target - last.target < refresh / 2.0;
        plan.earlier_refresh = if shares_its_refresh { last.earlier_refresh } else { last.target };
    }

    fn pick_refresh(&self, start: f64, refresh: f64) -> f64 {
        let free = self.next_free_refresh(refresh);
        let safe = self.grid.first_after(start + self.lead());
        // To give a refresh up is a certain stutter, so a frame that is only a little late still tries.
        let may_make_it = start + self.last_work + self.margin.too_narrow() < free;
        if self.starts_by_refresh(refresh) && may_make_it {
            free
        } else if self.vsync || self.low_latency {
            free.max(safe)
        } else {
            // If the lead has shrunk, a safe refresh can come before the last frame's target. That
            // target is then kept, but no more than one refresh is given up for it.
            let last_target = self.latest.target.min(safe + refresh);
            safe.max(last_target)
        }
    }

    /// The time past which holding a swap would cost frames.
    fn end_of_spare_time(&self, plan: &FramePlan, refresh: f64) -> f64 {
        if self.is_overloaded(refresh) {
            return 0.0;
        }
        let Some(cap_period) = self.cap_period().filter(|_| !self.starts_by_refresh(refresh))
        else {
            return f64::INFINITY;
        };
        let next_start = self.cap_deadline().as_secs_f64();
        // The compositor takes its frame for the earlier refresh at about this time.
        let needed = plan.target - refresh - self.margin.too_narrow();
        // The hold may delay the next start a little, since the cap's schedule makes up for that.
        needed.clamp(next_start, next_start + ON_TIME * cap_period)
    }

    fn space_evenly(&mut self, plan: &mut FramePlan, cap_period: f64) {
        let due = self.cap_deadline().as_secs_f64();
        let start = plan.started.as_secs_f64();
        let limit = if self.late_starts > 0 { ON_TIME_AGAIN } else { ON_TIME };
        let is_on_time = (start - due).abs() < limit * cap_period;
        self.late_starts = if is_on_time { 0 } else { self.late_starts.saturating_add(1) };
        if self.late_starts >= LATE_STARTS {
            return;
        }
        let counted_start = if is_on_time { due } else { start };
        plan.kind = PlanKind::EvenlySpaced;
        plan.swap_at = counted_start + self.work().min(LATEST_EVEN_SWAP * cap_period);
        plan.target = plan.swap_at;
        plan.show_at = self.last_shown.delay.map(|delay| plan.swap_at + delay);
    }
}

// What is learnt from the display.
impl ScreenPacer {
    fn adjust_margin(&mut self, plan: &FramePlan, at: f64, refresh: f64) {
        let is_late = at - plan.target > TOLERANCE * refresh;
        let is_early = plan.target - at > refresh / 2.0;
        // The frame before may have been late too, and replaced by this one.
        let left_one_empty = plan.earlier_refresh - self.last_shown.at > refresh / 2.0;
        let in_question =
            if left_one_empty && !is_late { plan.earlier_refresh } else { plan.target };
        // With no time of drawing, a late frame may be no fault of the margin either.
        if in_question <= self.excused_until || plan.drawn.is_none() {
            return;
        }

        if is_early {
            self.margin.overshot(plan.margin, refresh, at - plan.swapped());
            // The step to a narrower margin leaves a refresh empty.
            self.excuse_up_to(self.latest.target + refresh, refresh);
        } else if is_late || left_one_empty {
            let has_changed = self.margin.missed(at, plan.margin, FEW_REFRESHES * refresh);
            if has_changed {
                // Frames in flight used the old margin, and the next may queue behind them.
                self.excuse_up_to(self.latest.target + refresh, refresh);
            }
        } else if self.starts_by_refresh(refresh) {
            self.margin.met(at, NARROWING_FOR_LATENCY * refresh);
        } else {
            self.margin.met(at, NARROWING_UNDER_A_CAP * refresh);
        }
    }

    /// Keeps frames that are aimed at `target` or before from counting against the margin.
    fn excuse_up_to(&mut self, target: f64, refresh: f64) {
        self.excused_until = self.excused_until.max(target + refresh / 2.0);
    }

    /// What was learnt with other settings or another display no longer holds.
    fn forget(&mut self) {
        self.grid.forget();
        self.margin = Margin::default();
        self.recent_work = RecentTimes::default();
    }

    /// Every time that was kept is wrong now, so only the settings and game time carry over.
    fn follow_restarted_clock(&mut self) {
        let old = std::mem::take(self);
        self.vsync = old.vsync;
        self.low_latency = old.low_latency;
        self.swaps_at_once = old.swaps_at_once;
        self.steps = old.steps;
        self.steps.restart_clock();
        self.set_cap(old.cap);
    }
}

// The quantities that the rest is built from.
impl ScreenPacer {
    /// The work to allow for in the next frame.
    fn work(&self) -> f64 {
        self.peak_work + WORK_SPARE
    }

    /// How long before its refresh a frame has to start.
    fn lead(&self) -> f64 {
        self.work() + self.margin.seconds
    }

    /// Whether the last frame's work took longer than the cap and the display give a frame.
    fn is_overloaded(&self, refresh: f64) -> bool {
        self.last_work > refresh.max(self.cap_period().unwrap_or(0.0))
    }

    /// `None` unless the cap is a whole number of refreshes.
    fn refreshes_a_frame(&self, refresh: f64) -> Option<f64> {
        let count = self.cap_period()? / refresh;
        alike(Some(count), count.round(), SAME_RATE).then_some(count.round())
    }

    fn cap_deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    fn cap_period(&self) -> Option<f64> {
        self.cap.map(f64::recip)
    }

    fn loop_pace(&self) -> LoopPace {
        let is_plain_vsync = self.vsync && self.cap.is_none();
        LoopPace { cap_period: self.cap_period(), by_refresh: self.low_latency || is_plain_vsync }
    }
}

#[cfg(all(test, feature = "display-times"))]
mod tests {
    use super::*;

    #[test]
    fn a_loop_that_vsync_holds_just_under_its_cap_gets_even_steps_if_it_swaps_at_once() {
        let refresh = Duration::from_micros(16_667);
        let mut pacer = ScreenPacer::new();
        pacer.set_cap(Some(64.0));
        pacer.set_swaps_at_once(true);
        let steps: Vec<_> = (0..200).map(|frame| pacer.plan(refresh * frame).step()).collect();
        assert!(steps[1..].iter().all(|step| step.abs_diff(refresh).as_micros() < 10), "{steps:?}");
    }
}
