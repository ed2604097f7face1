//! Whether a loop with vsync off is being made to wait.
//!
//! A rate of 60 FPS proves nothing, since the machine may just be that slow. So a *probe* adds a
//! little work to some frames. A loop that waits absorbs the work, and any other slows by that much:
//!
//! ```text
//! waits          |work....wait|work+probe..|    both frames take as long
//! does not wait  |work|work+probe|              the probed frame is longer
//! ```

use crate::frames::FrameRecord;
use crate::units::{median, millis};
use std::ops::Range;
use std::time::Duration;

/// Frames in a row with the probe's work, then without. Short turns cancel any drift in speed.
const TURN: usize = 3;
/// The probe's frames are judged in groups, so that a busy moment spoils only one or two of them.
const GROUPS: usize = 8;
const FEWEST_GROUPS: usize = 4;
const SHARE_TO_AGREE: f64 = 0.75;
pub const PROBE_FRAMES: usize = GROUPS * 2 * TURN;
/// The probe's work as a share of a frame: above the noise, but within a held loop's slack.
const PROBE_SHARE: f64 = 0.15;
/// How much of the probe's work shows in the frame time: about none of it, or about all.
const ABSORBED: Range<f64> = -0.4..0.4;
const NOT_ABSORBED: Range<f64> = 0.6..2.0;

/// The extra work for a frame of the probe, in a loop whose frames take `usual`.
pub fn probe_work(frame: usize, usual: Duration) -> Duration {
    let is_probed = (frame / TURN) % 2 == 1;
    if is_probed { usual.mul_f64(PROBE_SHARE) } else { Duration::ZERO }
}

/// `None` if it cannot be told. `usual_ms` is the median frame before the probe.
pub fn loop_waits(probe: &[FrameRecord], usual_ms: f64) -> Option<bool> {
    let both_turns = 2 * TURN;
    let group_length = (probe.len() / PROBE_FRAMES).max(1) * both_turns;
    let groups = probe.chunks_exact(group_length).map(Medians::of);
    let groups: Vec<_> = groups.collect::<Option<_>>()?;
    let most_are = |range: Range<f64>, share_that_shows: &dyn Fn(&Medians) -> f64| {
        let agreeing =
            groups.iter().filter(|group| range.contains(&share_that_shows(group))).count();
        groups.len() >= FEWEST_GROUPS && agreeing as f64 >= SHARE_TO_AGREE * groups.len() as f64
    };
    let beside_plain_frames = |group: &Medians| (group.probed_ms - group.plain_ms) / group.work_ms;
    // What holds a loop holds it to one rate, so the frames before the probe must agree too.
    let beside_earlier_frames = |group: &Medians| (group.probed_ms - usual_ms) / group.work_ms;

    if most_are(ABSORBED, &beside_plain_frames) && most_are(ABSORBED, &beside_earlier_frames) {
        Some(true)
    } else {
        most_are(NOT_ABSORBED, &beside_plain_frames).then_some(false)
    }
}

struct Medians {
    plain_ms: f64,
    probed_ms: f64,
    work_ms: f64,
}

impl Medians {
    fn of(group: &[FrameRecord]) -> Option<Self> {
        let plain = group.iter().filter(|frame| frame.time.extra_work.is_zero());
        let probed = || group.iter().filter(|frame| !frame.time.extra_work.is_zero());
        Some(Self {
            plain_ms: median(plain.map(|frame| millis(frame.time.raw)))?,
            probed_ms: median(probed().map(|frame| millis(frame.time.raw)))?,
            work_ms: median(probed().map(|frame| millis(frame.time.extra_work)))?,
        })
    }
}
