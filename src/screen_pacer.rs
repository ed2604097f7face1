//! Pacing by display times: exact motion at any cap, and vsync's smoothness without its latency.
//! Inside, times are seconds as `f64`.

use crate::margin::{self, Margin};
use crate::recent::RecentTimes;
use crate::refresh_grid::{Arrival, RefreshGrid, TOLERANCE, alike};
use crate::{FrameTimer, Limiter, MAX_STEP, Steady};
use std::time::Duration;

/// Added to the longest recent work, since the next frame may take longer still.
const WORK_SPARE: f64 = 0.0005;
/// The most refreshes that a swap queue holds, and so the bound on the margin and on every wait.
const FEW_PERIODS: f64 = 4.0;
/// How fast a probe narrows the margin, in seconds a second. When frames start by a cap, few come
/// near their refresh, so it takes longer to find out that the margin is too small.
const NARROWING_FOR_LATENCY: f64 = 0.01;
const NARROWING_UNDER_A_CAP: f64 = 0.0005;
/// After this many late starts in a row, the loop is not keeping to its cap.
const LATE_STARTS: u32 = 4;
/// Two rates within this share of each other count as equal.
const SAME_RATE: f64 = 0.01;
/// How far game time may get from `Steady`'s, which is itself within 25 ms of real time.
const MOST_AHEAD: f64 = 0.074;

/// Chooses the moment at which each frame will be shown, and times the frame to meet it.
///
/// Feed it display times from any source, such as Wayland's `wp_presentation`, Vulkan's present
/// timing or DXGI's frame statistics. On a fixed-rate display
/// each frame is planned for a refresh. Under variable refresh, or with no display times, a capped
/// loop's swaps are spaced evenly. Any other loop is stepped by [`Steady`].
///
/// # Invariants
///
/// Whatever the display reports:
///
/// 1. The frame rate never passes the cap, though a late frame is followed by a shorter interval.
///    A cap within 1% of the refresh rate, or of a half or third or so of it, counts as equal to
///    that, and gives every frame the same number of refreshes.
/// 2. Frames are never held to a rate below both the cap and the display's, unless their work is that slow.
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
/// `src/app/demo/platform/presentation.rs`. A time before its frame's start, or [`MAX_STEP`] after the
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
/// let (mut pacer, mut clock, mut now) = (ScreenPacer::new(), GameClock::new(), Duration::ZERO);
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
    cap: Option<f64>,
    limiter: Option<Limiter>,
    /// When refreshes set the pace, this earliest start still keeps it to the cap.
    earliest_start: f64,
    late_starts: u32,
    timer: FrameTimer,
    steady: Steady,
    /// The steps so far, less those of `steady`.
    ahead: f64,
    grid: RefreshGrid,
    margin: Margin,
    /// A frame's work is the time from its start until it is drawn.
    recent_work: RecentTimes,
    last_work: f64,
    longest_work: f64,
    /// Frames planned for refreshes up to this one do not count against the margin.
    excused_until: f64,
    latest: FramePlan,
    /// The number of the last frame shown, and when it was, or was meant to be if that is later.
    last_shown: (u64, f64),
    /// From that frame's swap until it was shown.
    last_delay: Option<f64>,
}

/// One frame's step and the time of its swap, from [`ScreenPacer::plan`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FramePlan {
    number: u64,
    kind: Kind,
    step: Duration,
    pub(crate) started: Duration,
    drawn: f64,
    margin: f64,
    swap_at: f64,
    /// Its refresh, or for an evenly spaced frame its swap.
    target: f64,
    show_at: Option<f64>,
    /// The last refresh before `target` that a frame was planned for.
    earlier_refresh: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Unplanned,
    EvenlySpaced,
    OnRefresh,
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

impl FramePlan {
    /// The step to give the game, at most [`MAX_STEP`]. It is zero for the first frame, and for a
    /// second frame planned for the same refresh.
    #[must_use]
    pub fn step(&self) -> Duration {
        self.step
    }

    /// The clock reading to wait for before the swap, or the frame could be shown too early.
    #[must_use]
    pub fn swap_at(&self) -> Duration {
        duration(self.swap_at)
    }

    /// The clock reading at which the frame should reach the screen. `None` until display times
    /// have come, and where no refreshes are known, unless the loop has a cap and keeps to it.
    #[must_use]
    pub fn show_at(&self) -> Option<Duration> {
        self.show_at.map(duration)
    }
}

impl ScreenPacer {
    /// A pacer for a loop with no vsync and no cap.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Says whether swaps queue for a refresh each (FIFO), or replace a frame that is waiting.
    pub fn set_vsync(&mut self, on: bool) {
        self.forget_if(on != self.vsync);
        self.vsync = on;
    }

    /// Sets the most frames a second, counting from the last frame. A rate that is not above zero
    /// is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        if fps != self.cap {
            let last_start = (self.latest.number > 0).then_some(self.latest.started);
            let (old, limiter) = (self.cap, Limiter::counting_from(last_start, fps));
            (self.cap, self.limiter) = (fps.filter(|_| limiter.is_some()), limiter);
            self.forget_if(self.cap.map_or(old.is_some(), |new| !alike(old, new, SAME_RATE)));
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
        self.forget_if(on != self.low_latency);
        self.low_latency = on;
    }

    /// The clock reading to wait for before the next [`plan`](Self::plan).
    #[must_use]
    pub fn deadline(&self) -> Duration {
        let Some(period) = self.grid.period().filter(|&period| self.starts_by_refresh(period))
        else {
            return self.cap_deadline();
        };
        // Frames that start just in time would confirm a grid of every second refresh for good. So
        // now and then a few start early, and a faster display gives itself away by showing them early.
        let is_test =
            self.latest.number % 64 < 3 && self.grid.may_be_too_slow(period, self.cap_period());
        let lead = self.lead().max(if is_test { self.work() + period } else { 0.0 });
        duration((self.next_free(period) - lead).max(self.earliest_start))
    }

    /// Takes the clock reading with which a frame starts.
    pub fn plan(&mut self, now: Duration) -> FramePlan {
        if now < self.latest.started {
            // The clock has restarted, so every time that was kept is wrong.
            let Self { vsync, low_latency, cap, ahead, .. } = *self;
            *self = Self { vsync, low_latency, ahead, steady: self.steady.clone(), ..Self::new() };
            self.set_cap(cap);
        }
        let (last, due, start) = (self.latest, self.deadline().as_secs_f64(), now.as_secs_f64());
        let (number, margin) = (last.number + 1, self.margin.seconds);
        let mut plan = FramePlan { number, started: now, margin, ..FramePlan::default() };
        if let Some(period) = self.grid.period() {
            plan.kind = Kind::OnRefresh;
            plan.target = self.refresh_for(start, period);
            (plan.swap_at, plan.show_at) = (plan.target - period.max(margin), Some(plan.target));
            let same_refresh = plan.target - last.target < period / 2.0;
            plan.earlier_refresh = if same_refresh { last.earlier_refresh } else { last.target };
        } else if let Some(period) = self.cap_period() {
            // With one limit, a loop that is always about that late would flip back and forth.
            let on_time =
                (start - due).abs() < period / if self.late_starts > 0 { 4.0 } else { 2.0 };
            self.late_starts = if on_time { 0 } else { self.late_starts.saturating_add(1) };
            if self.late_starts < LATE_STARTS {
                plan.kind = Kind::EvenlySpaced;
                plan.swap_at = if on_time { due } else { start } + self.work().min(0.9 * period);
                plan.target = plan.swap_at;
                plan.show_at = self.last_delay.map(|delay| plan.swap_at + delay);
            }
        }
        self.limiter.iter_mut().for_each(|limiter| limiter.start_frame(now));
        // After a late start the next may come sooner, by up to one period.
        let period = self.cap_period().unwrap_or(0.0) / (1.0 + SAME_RATE);
        self.earliest_start = self.earliest_start.clamp(start - period, start) + period;
        let follows_on = plan.kind != Kind::Unplanned && plan.kind == last.kind;
        plan.step = self.step(now, follows_on.then_some(plan.target - last.target));
        (self.latest, self.last_work) = (plan, 0.0);
        plan
    }

    /// Takes the clock reading at which a frame's picture was finished, to learn how long that takes.
    pub fn drawn(&mut self, plan: &mut FramePlan, now: Duration) {
        let (work, period) =
            (now.saturating_sub(plan.started), self.grid.period().unwrap_or(f64::INFINITY));
        self.recent_work.add(work);
        (plan.drawn, self.last_work) = (now.as_secs_f64(), work.as_secs_f64());
        // A spell of slow frames stays among the recent ones, but must not hold up those after it.
        self.longest_work = self.recent_work.peak().as_secs_f64().min(self.last_work + period);
        let latest_swap = plan.drawn + FEW_PERIODS * period;
        if plan.kind == Kind::OnRefresh && (plan.drawn > plan.target || plan.swap_at > latest_swap)
        {
            // No margin could have saved this frame, nor those that queue behind it.
            plan.swap_at = plan.swap_at.min(latest_swap);
            self.excused_until = plan.target + if self.vsync { 2.5 } else { 0.5 } * period;
        }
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
        self.forget_if(is_new_display);
        if let (Kind::OnRefresh, Some(period)) = (plan.kind, self.grid.period()) {
            self.adjust_margin(plan, at, period);
        }
        let swapped = plan.drawn.max(plan.swap_at).max(plan.started.as_secs_f64());
        let arrival = Arrival {
            at,
            lateness: at - plan.target.max(swapped + plan.margin),
            replaced_another: plan.number > self.last_shown.0 + 1,
            swapped,
        };
        let by_refresh = self.low_latency || self.vsync && self.limiter.is_none();
        self.grid.learn(arrival, self.cap_period(), by_refresh);
        self.last_delay = Some(at - swapped);
        self.last_shown = (plan.number, at.max(plan.target));
    }

    fn adjust_margin(&mut self, plan: &FramePlan, at: f64, period: f64) {
        let late = at - plan.target > TOLERANCE * period;
        // The frame before may have been late too, and replaced by this one.
        let left_empty = plan.earlier_refresh - self.last_shown.1 > period / 2.0;
        let refresh = if left_empty && !late { plan.earlier_refresh } else { plan.target };
        if refresh <= self.excused_until || plan.drawn == 0.0 {
            // With no time of drawing, a late frame may be no fault of the margin either.
        } else if plan.target - at > period / 2.0 {
            self.margin.overshot(plan.margin, period);
            // The step to a narrower margin leaves a refresh empty.
            self.excused_until = self.latest.target + 1.5 * period;
        } else if late || left_empty {
            if self.margin.missed(at, plan.margin, FEW_PERIODS * period) {
                // Frames in flight used the old margin, and the next may queue behind them.
                self.excused_until = self.latest.target + 1.5 * period;
            }
        } else {
            let rate = if self.starts_by_refresh(period) {
                NARROWING_FOR_LATENCY
            } else {
                NARROWING_UNDER_A_CAP
            };
            self.margin.met(at, rate * period);
        }
    }

    /// What was learnt with other settings or another display no longer holds.
    fn forget_if(&mut self, changed: bool) {
        if changed {
            self.grid.forget();
            (self.margin, self.recent_work) = Default::default();
        }
    }

    /// `planned` is the time since the last frame's target, if this frame's follows on from it.
    fn step(&mut self, now: Duration, planned: Option<f64>) -> Duration {
        let steady = self.timer.tick(now).map_or(0.0, |time| self.steady.step(time).as_secs_f64());
        // A step that cannot be exact anyway gives back what planned ones have gained on real time.
        let wanted = planned.unwrap_or(steady - self.ahead.clamp(-steady / 2.0, steady / 2.0));
        let level = steady - self.ahead;
        let step = duration(wanted.clamp(level - MOST_AHEAD, level + MOST_AHEAD)).min(MAX_STEP);
        self.ahead += step.as_secs_f64() - steady;
        step
    }

    /// `None` unless the cap is a whole number of refreshes.
    fn refreshes_a_frame(&self, period: f64) -> Option<f64> {
        let count = self.cap_period()? / period;
        alike(Some(count), count.round(), SAME_RATE).then_some(count.round())
    }

    /// A loop that does not say when its frames are drawn keeps to the plain cap.
    fn starts_by_refresh(&self, period: f64) -> bool {
        self.low_latency || self.last_work > 0.0 && self.refreshes_a_frame(period).is_some()
    }

    fn cap_deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    fn cap_period(&self) -> Option<f64> {
        self.cap.map(f64::recip)
    }

    /// The work to allow for in the next frame.
    fn work(&self) -> f64 {
        self.longest_work + WORK_SPARE
    }

    /// How long before its refresh a frame has to start.
    fn lead(&self) -> f64 {
        self.work() + self.margin.seconds
    }

    /// The first refresh that no earlier frame will take, and that the cap allows.
    fn next_free(&self, period: f64) -> f64 {
        let (number, shown_at) = self.last_shown;
        let started = self.latest.started.as_secs_f64();
        let queued = if self.vsync { self.latest.number.saturating_sub(number) } else { 0 };
        let taken = self.latest.target.max(shown_at + period * FEW_PERIODS.min(queued as f64));
        let furthest = started + self.lead() + FEW_PERIODS * period;
        let free = taken.min(furthest) + period / 2.0;
        let allowed = match self.refreshes_a_frame(period) {
            Some(count) if self.latest.kind == Kind::OnRefresh => {
                self.latest.target.min(furthest) + (count - 0.5) * period
            }
            None if !self.low_latency || self.cap_period() < Some(period) => free,
            _ => self.cap_deadline().as_secs_f64() + self.lead(),
        };
        self.grid.first_after(free.max(allowed))
    }

    fn refresh_for(&self, start: f64, period: f64) -> f64 {
        let (free, safe) = (self.next_free(period), self.grid.first_after(start + self.lead()));
        // To give a refresh up is a certain stutter, so a frame that is only a little late still tries.
        let may_make_it = start + self.last_work + self.margin.seconds - margin::STEP < free;
        if self.starts_by_refresh(period) && may_make_it {
            free
        } else if self.vsync || self.low_latency {
            free.max(safe)
        } else {
            // Game time never goes back, though the lead may shrink.
            safe.max(self.latest.target.min(safe + period))
        }
    }
}
