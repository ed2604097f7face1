//! When a frame is to be shown, and when it is swapped. `refresh` is the time from one refresh to the next.

use super::frame_plan::{FramePlan, PlanKind};
use super::{FEW_REFRESHES, Mode, ScreenPacer};

/// A start is on time if it is within this share of the cap's period. After a late start the limit is
/// stricter, or a loop that is always about that late would flip back and forth.
const ON_TIME: f64 = 0.5;
const ON_TIME_AGAIN: f64 = 0.25;
/// After this many late starts in a row, the loop is not keeping to its cap.
const LATE_STARTS: u32 = 4;
/// An evenly spaced swap comes within this share of the cap's period, to leave time for the next start.
const LATEST_EVEN_SWAP: f64 = 0.9;

impl ScreenPacer {
    pub(super) fn aim_at_a_refresh(&self, plan: &mut FramePlan, refresh: f64) {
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
        let may_make_it = start + self.last_work.unwrap_or(0.0) + self.margin.too_narrow() < free;
        if matches!(self.mode(), Mode::StartsByRefresh { .. }) && may_make_it {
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

    /// Takes a frame that has just been drawn.
    pub(super) fn limit_hold(&mut self, plan: &mut FramePlan, refresh: f64) {
        let drawn = plan.drawn.unwrap_or(0.0);
        let latest_swap = if self.low_latency && !self.vsync {
            drawn.max(plan.started.as_secs_f64() + self.frame_interval(refresh))
        } else {
            drawn + FEW_REFRESHES * refresh
        };
        if plan.swap_at > latest_swap {
            // It was planned for far more work than it took. It gives up its refresh for an earlier
            // one, or the frames after it would wait for that refresh to pass.
            plan.swap_at = latest_swap;
            plan.target = plan.target.min(self.grid.first_after(latest_swap + plan.margin));
            self.excuse_up_to(plan.target + refresh, refresh);
        }
        plan.swap_at = plan.swap_at.min(self.end_of_spare_time(plan, refresh));
    }

    /// The time past which holding a swap would cost frames.
    fn end_of_spare_time(&self, plan: &FramePlan, refresh: f64) -> f64 {
        if self.is_overloaded(refresh) {
            return 0.0;
        }
        let (Mode::StartsByCap { .. }, Some(cap_period)) = (self.mode(), self.cap_period()) else {
            return f64::INFINITY;
        };
        let next_start = self.cap_deadline().as_secs_f64();
        // The compositor takes its frame for the earlier refresh at about this time.
        let needed = plan.target - refresh - self.margin.too_narrow();
        // The hold may delay the next start a little, since the cap's schedule makes up for that.
        needed.clamp(next_start, next_start + ON_TIME * cap_period)
    }

    pub(super) fn space_evenly(&mut self, plan: &mut FramePlan, cap_period: f64) {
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
