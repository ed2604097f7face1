//! How much of a capture the GPU worked for, and whether it did in each stall.

use super::hitches::Hitch;
use crate::analysis::logs::Trace;
use crate::frames::QUEUED_FRAMES;
use crate::units::millis;
use std::ops::Range;

/// A game that waits for its GPU keeps it busy for all of a usual frame, in a stall of the CPU's too.
/// So work counts towards a stall only if it is this many times as long as a usual frame.
const OVER_THE_USUAL: f64 = 1.1;

#[derive(Clone, Copy)]
pub struct GpuUse {
    pub busy_percent: f64,
    /// The stalls that the GPU worked for half of, or more.
    pub busy_stalls: usize,
}

impl GpuUse {
    /// `None` if the log does not say.
    pub fn of(trace: &Trace, rows: Range<usize>, stalls: &[Hitch]) -> Option<Self> {
        let mut busy_ms = 0.0;
        let mut all_ms = 0.0;
        for row in rows.start..rows.end.min(trace.gpu_ms.len()) {
            let Some(gpu_ms) = trace.gpu_ms(row) else { continue };
            let frames = 1 + trace.missing.get(row).copied().unwrap_or(0);
            busy_ms += gpu_ms * f64::from(frames);
            all_ms += millis(trace.lasted(row));
        }
        (busy_ms > 0.0 && all_ms > 0.0).then(|| Self {
            busy_percent: 100.0 * (busy_ms / all_ms).min(1.0),
            busy_stalls: stalls.iter().filter(|stall| was_busy_in(stall, trace)).count(),
        })
    }
}

/// A row has the GPU's work on its own frame. That work holds up the frames that are queued behind
/// it, so the stall can be logged a few rows later.
fn was_busy_in(stall: &Hitch, trace: &Trace) -> bool {
    let least_ms = (stall.frame_ms / 2.0).max(OVER_THE_USUAL * stall.usual_ms);
    let rows = stall.frame.saturating_sub(1 + QUEUED_FRAMES)..stall.frame;
    rows.filter_map(|row| trace.gpu_ms(row)).any(|ms| ms >= least_ms)
}
