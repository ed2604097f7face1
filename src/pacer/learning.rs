//! What the pacer learns from the display, and when it forgets that. `refresh` is the time from one
//! refresh to the next.

use super::frame_plan::FramePlan;
use super::margin::Margin;
use super::refresh_grid::TOLERANCE;
use super::{FEW_REFRESHES, Mode, ScreenPacer};
use crate::recent::RecentTimes;

/// Under vsync, a late frame delays up to this many that are queued behind it.
const QUEUED_BEHIND: f64 = 2.0;
/// How fast a probe narrows the margin, in seconds a second. When frames start by a cap, few come
/// near their refresh, so it takes longer to find out that the margin is too small.
const NARROWING_FOR_LATENCY: f64 = 0.01;
const NARROWING_UNDER_A_CAP: f64 = 0.0005;

impl ScreenPacer {
    pub(super) fn adjust_margin(&mut self, plan: &FramePlan, at: f64, refresh: f64) {
        let is_late = at - plan.target > TOLERANCE * refresh;
        let is_early = plan.target - at > refresh / 2.0;
        // The frame before may have been late too, and replaced by this one.
        let left_one_empty = self.replaced_another(plan)
            && plan.earlier_refresh - self.last_shown.at > refresh / 2.0;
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
        } else if matches!(self.mode(), Mode::StartsByRefresh { .. }) {
            self.margin.met(at, NARROWING_FOR_LATENCY * refresh);
        } else {
            self.margin.met(at, NARROWING_UNDER_A_CAP * refresh);
        }
    }

    /// A frame whose own work ate up its margin says nothing of the display, nor do those that queue behind it.
    pub(super) fn excuse_if_drawn_late(&mut self, plan: &FramePlan, refresh: f64) {
        if plan.drawn > Some(plan.target - self.margin.too_narrow()) {
            let queued_behind = if self.vsync { QUEUED_BEHIND } else { 0.0 };
            self.excuse_up_to(plan.target + queued_behind * refresh, refresh);
        }
    }

    /// Whether the display got a frame between the last that it showed and this one. A plan that was
    /// never drawn is no such frame.
    pub(super) fn replaced_another(&self, plan: &FramePlan) -> bool {
        match plan.drawn {
            Some(_) => plan.frames_drawn > self.last_shown.frames_drawn + 1,
            None => plan.number > self.last_shown.number + 1,
        }
    }

    /// Keeps frames that are aimed at `target` or before from counting against the margin.
    pub(super) fn excuse_up_to(&mut self, target: f64, refresh: f64) {
        self.excused_until = self.excused_until.max(target + refresh / 2.0);
    }

    /// What was learnt with other settings or another display no longer holds.
    pub(super) fn forget(&mut self) {
        self.grid.forget();
        self.margin = Margin::default();
        self.recent_work = RecentTimes::default();
    }

    /// Every time that was kept is wrong now, so only the settings and game time carry over.
    pub(super) fn follow_restarted_clock(&mut self) {
        let old = std::mem::take(self);
        self.vsync = old.vsync;
        self.low_latency = old.low_latency;
        self.swaps_at_once = old.swaps_at_once;
        self.doubts_cap = old.doubts_cap;
        self.steps = old.steps;
        self.steps.restart_clock();
        self.set_cap(old.cap);
    }
}
