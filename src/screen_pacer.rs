//! Pacing by display times: exact motion at any cap, and vsync's smoothness without its latency.

use crate::recent::RecentTimes;
use crate::refresh_grid::RefreshGrid;
use crate::{FrameTimer, Limiter, MAX_STEP, Steady};
use std::time::Duration;

/// The time that the display is allowed between a swap and its refresh: at first, and at least.
const FIRST_MARGIN: Duration = Duration::from_millis(3);
const LEAST_MARGIN: Duration = Duration::from_millis(2);
/// A miss widens the margin by half, and 400 frames undo that: about one frame in 400 misses.
const MARGIN_GROWTH: f64 = 1.5;
const SLOW_DECAY: f64 = 0.999;
/// Added to the longest recent work, for the next frame may take longer still.
const WORK_SPARE: Duration = Duration::from_micros(500);
/// No frame is planned for more refreshes ahead than a swap queue can hold.
const LONGEST_QUEUE: u32 = 4;
/// After this many late starts in a row, the loop is not keeping to its cap.
const LATE_STARTS: u32 = 4;

/// Chooses the moment at which each frame will be shown, and times the frame to meet it.
///
/// Feed it display times from any source, such as Wayland's `wp_presentation`, Vulkan's present
/// timing or DXGI's frame statistics, converted to the clock that you read. On a fixed-rate display
/// each frame is planned for a refresh. Under variable refresh, or with no display times, a capped
/// loop's swaps are spaced evenly. Any other loop is stepped by [`Steady`].
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let (mut pacer, mut sleeper) = (judder::ScreenPacer::new(), judder::Sleeper::new());
/// let start = Instant::now();
/// let clock = || start.elapsed();
/// pacer.set_cap(Some(100.0));
/// for _frame in 0..3 {
///     let mut plan = pacer.plan(sleeper.wait_until(pacer.deadline(), clock));
///     // Move the game by `plan.step()`, draw, and wait for the GPU to finish.
///     pacer.drawn(&mut plan, clock());
///     sleeper.wait_until(plan.swap_at(), clock);
///     // Swap. Keep the plan, and when its display time comes, pass both to `pacer.shown`.
/// }
/// ```
#[derive(Clone, Debug)]
pub struct ScreenPacer {
    vsync: bool,
    low_latency: bool,
    cap: Option<f64>,
    limiter: Option<Limiter>,
    late_starts: u32,
    timer: FrameTimer,
    steady: Steady,
    grid: RefreshGrid,
    /// The time from a frame's start until it is drawn: lately, usually, and as planned for.
    recent_work: RecentTimes,
    usual_work: Duration,
    work: Duration,
    margin: Duration,
    /// Misses of refreshes up to this one say nothing new of the margin.
    excused_until: Duration,
    latest: FramePlan,
    /// The number of the last frame shown, and when it was.
    last_shown: (u64, Duration),
}

/// One frame's step and the time of its swap, from [`ScreenPacer::plan`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FramePlan {
    number: u64,
    kind: Kind,
    step: Duration,
    started: Duration,
    drawn: Option<Duration>,
    swap_at: Duration,
    show_at: Duration,
    /// The last refresh before `show_at` that a frame was planned for.
    earlier_refresh: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Unplanned,
    EvenlySpaced,
    OnRefresh,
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
        self.swap_at
    }
}

impl ScreenPacer {
    /// A pacer for a loop with no vsync and no cap.
    #[must_use]
    pub fn new() -> Self {
        Self {
            vsync: false,
            low_latency: false,
            cap: None,
            limiter: None,
            late_starts: 0,
            timer: FrameTimer::new(),
            steady: Steady::new(),
            grid: RefreshGrid::default(),
            recent_work: RecentTimes::filled_with(Duration::ZERO),
            usual_work: Duration::ZERO,
            work: WORK_SPARE,
            margin: FIRST_MARGIN,
            excused_until: Duration::ZERO,
            latest: FramePlan::default(),
            last_shown: (0, Duration::ZERO),
        }
    }

    /// Says whether swaps queue for a refresh each (FIFO), or replace a frame that is waiting.
    pub fn set_vsync(&mut self, on: bool) {
        self.vsync = on;
    }

    /// Sets the most frames a second. A rate that is not above zero is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        if fps != self.cap {
            (self.cap, self.limiter) = (fps, fps.and_then(Limiter::new));
        }
    }

    /// Draws one frame for each refresh, started as late as is safe. The cap then applies only
    /// while no refreshes are known, so set it to the rate that the display reports.
    pub fn set_low_latency(&mut self, on: bool) {
        self.low_latency = on;
    }

    /// The clock reading to wait for before the next [`plan`](Self::plan).
    #[must_use]
    pub fn deadline(&self) -> Duration {
        match self.grid.period() {
            Some(period) if self.low_latency => self.next_free(period).saturating_sub(self.lead()),
            _ => self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline),
        }
    }

    /// Takes the clock reading with which a frame starts.
    pub fn plan(&mut self, now: Duration) -> FramePlan {
        let (last, due) = (self.latest, self.deadline());
        let mut plan = FramePlan { number: last.number + 1, started: now, ..FramePlan::default() };
        let cap_period = self.limiter.as_mut().map(|limiter| {
            limiter.start_frame(now);
            Duration::try_from_secs_f64(1.0 / self.cap.unwrap_or(1.0)).unwrap_or(Duration::MAX)
        });
        if let Some(period) = self.grid.period() {
            plan.kind = Kind::OnRefresh;
            plan.show_at = self.refresh_for(now, due, period);
            plan.swap_at = plan.show_at.saturating_sub(period.max(self.margin));
            let same_refresh = plan.show_at.abs_diff(last.show_at) < period / 2;
            plan.earlier_refresh = if same_refresh { last.earlier_refresh } else { last.show_at };
        } else if let Some(period) = cap_period {
            let on_time = now.abs_diff(due) < period / 2;
            self.late_starts = if on_time { 0 } else { self.late_starts.saturating_add(1) };
            if self.late_starts < LATE_STARTS {
                let hold = self.work.min(period - period / 10);
                plan.kind = Kind::EvenlySpaced;
                plan.swap_at = if on_time { due } else { now }.saturating_add(hold);
                plan.show_at = plan.swap_at;
            }
        }
        plan.step = self.timer.tick(now).map_or(Duration::ZERO, |time| self.steady.step(time));
        if plan.kind != Kind::Unplanned && plan.kind == last.kind {
            plan.step = plan.show_at.saturating_sub(last.show_at).min(MAX_STEP);
        }
        self.latest = plan;
        plan
    }

    /// Takes the clock reading at which a frame's picture was finished, to learn how long that takes.
    pub fn drawn(&mut self, plan: &mut FramePlan, now: Duration) {
        plan.drawn = Some(now);
        // No plan could have allowed for a hitch, and none should from now on.
        let hitch = (3 * self.usual_work + 2 * FIRST_MARGIN).min(MAX_STEP);
        let work = now.saturating_sub(plan.started).min(hitch);
        self.usual_work = (self.usual_work * 7 + work) / 8;
        self.recent_work.add(work);
        self.work = (self.recent_work.peak() + WORK_SPARE).max(self.work.mul_f64(SLOW_DECAY));
        if now.saturating_add(self.margin / 2) > plan.show_at {
            // This miss is our own, and it will push back any frames that queue behind it.
            let queue = if self.vsync { 2 } else { 0 } * self.grid.period().unwrap_or_default();
            self.excused_until = self.excused_until.max(plan.show_at.saturating_add(queue));
        }
    }

    /// Takes the time at which a frame reached the screen, and the refresh period if the display
    /// gave one with it. Pass frames in order, and leave out those that were never shown.
    pub fn shown(&mut self, plan: &FramePlan, at: Duration, refresh: Option<Duration>) {
        if let (Kind::OnRefresh, Some(period), Some(_)) =
            (plan.kind, self.grid.period(), plan.drawn)
        {
            let late = at.saturating_sub(plan.show_at) > period / 2;
            let left_empty = plan.earlier_refresh.saturating_sub(self.last_shown.1) > period / 2;
            if late || left_empty {
                let missed = if late { plan.show_at } else { plan.earlier_refresh };
                if missed > self.excused_until {
                    self.margin = self.margin.mul_f64(MARGIN_GROWTH).min(2 * period);
                    // The frames in flight were planned with the old margin.
                    self.excused_until = self.latest.show_at;
                }
            } else if plan.show_at.saturating_sub(at) > period / 2 && self.margin > period {
                self.margin = self.margin.div_f64(MARGIN_GROWTH).max(period);
            } else {
                self.margin = self.margin.mul_f64(SLOW_DECAY).max(LEAST_MARGIN);
            }
        }
        let waited = plan.drawn.map(|drawn| at.saturating_sub(drawn.max(plan.swap_at)));
        self.grid.learn(at, refresh, waited.unwrap_or_default());
        self.last_shown = (plan.number, at);
    }

    /// How long before its refresh a frame has to start.
    fn lead(&self) -> Duration {
        self.work + self.margin
    }

    /// The first refresh that no earlier frame will take.
    fn next_free(&self, period: Duration) -> Duration {
        let (number, shown_at) = self.last_shown;
        let queued = (self.latest.number + 1).saturating_sub(number).min(LONGEST_QUEUE.into());
        let after_queue =
            shown_at.saturating_add(period * if self.vsync { queued as u32 } else { 1 });
        let free = self.latest.show_at.saturating_add(period).max(after_queue);
        self.grid.first_after(free - period / 2)
    }

    fn refresh_for(&self, now: Duration, due: Duration, period: Duration) -> Duration {
        let safe = self.grid.first_after(now.saturating_add(self.lead()));
        if self.low_latency && now <= due.saturating_add(self.margin) {
            // Waking a little late is what the margin is for.
            self.next_free(period)
        } else if self.vsync || self.low_latency {
            self.next_free(period).clamp(safe, safe.saturating_add(period * LONGEST_QUEUE))
        } else {
            // Game time never goes back, though the lead may shrink.
            safe.max(self.latest.show_at.min(safe.saturating_add(period)))
        }
    }
}

impl Default for ScreenPacer {
    fn default() -> Self {
        Self::new()
    }
}
