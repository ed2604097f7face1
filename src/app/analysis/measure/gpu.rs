//! How much of a capture the GPU worked for, and whether it did in each stall.

use super::hitches::Hitch;
use crate::analysis::logs::Trace;
use crate::frames::QUEUED_FRAMES;
use crate::units::millis;
use std::ops::Range;

/// A game that waits for its GPU keeps it busy for all of a usual frame, in a stall of the CPU's too.
/// So work counts towards a stall only if it is this many times as long as a usual frame.
const OVER_THE_USUAL: f64 = 1.1;
/// The GPU worked in a stall if one frame's work fills this share of it. Half is enough, as vsync
/// doubles a frame that only just misses. Work from further back in the queue must fill more.
const OF_THE_STALL: f64 = 0.5;
const FROM_FURTHER_BACK: f64 = 0.75;
/// With times for less than this share of the rows, the log does not say how busy the GPU was.
const ENOUGH_ROWS: f64 = 0.75;

#[derive(Clone, Copy)]
pub struct GpuUse {
    pub busy_percent: f64,
    /// The stalls that the GPU worked in. `None` if the log lacks its time for any stall.
    pub busy_stalls: Option<usize>,
}

impl GpuUse {
    /// `None` if the log does not say.
    pub fn of(trace: &Trace, rows: Range<usize>, stalls: &[Hitch]) -> Option<Self> {
        let mut busy_ms = 0.0;
        let mut all_ms = 0.0;
        let mut measured_rows = 0.0;
        for row in rows.start..rows.end.min(trace.gpu_ms.len()) {
            let Some(gpu_ms) = trace.gpu_ms(row) else { continue };
            let frames = 1 + trace.missing.get(row).copied().unwrap_or(0);
            busy_ms += gpu_ms * f64::from(frames);
            all_ms += millis(trace.lasted(row));
            measured_rows += 1.0;
        }
        (all_ms > 0.0 && measured_rows >= ENOUGH_ROWS * rows.len() as f64).then(|| Self {
            busy_percent: 100.0 * (busy_ms / all_ms).min(1.0),
            busy_stalls: busy_stalls(stalls, trace),
        })
    }
}

/// A row has the GPU's work on its own frame. That work holds up the frames that are queued behind
/// it, so a stall can be logged a few rows later. Each row's work counts towards one stall at most.
fn busy_stalls(stalls: &[Hitch], trace: &Trace) -> Option<usize> {
    let mut count = 0;
    let mut first_unused_row = 0;
    for stall in stalls {
        let own_row = stall.frame - 1;
        let fills_it = |row: usize| {
            let share = if row + 1 >= own_row { OF_THE_STALL } else { FROM_FURTHER_BACK };
            trace.gpu_ms(row) >= Some((share * stall.frame_ms).max(OVER_THE_USUAL * stall.usual_ms))
        };
        let first_row = own_row.saturating_sub(QUEUED_FRAMES).max(first_unused_row);
        if (first_row..=own_row).any(fills_it) {
            count += 1;
        } else if trace.gpu_ms(own_row).is_none() {
            return None;
        }
        first_unused_row = own_row + 1;
    }
    Some(count)
}
