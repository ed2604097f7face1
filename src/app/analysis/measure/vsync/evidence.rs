//! Whether a loop waits for the display, from two kinds of evidence.
//!
//! Display times show it directly. Without them, a rate near 60 proves nothing, since the machine
//! may just be that slow. So a probe adds a little work to some frames. A loop that waits for the
//! display absorbs the work, and any other loop slows down by just that much.

use super::faster_than_display;
use crate::frames::{FrameRecord, Shown};
use crate::units::{median, millis, quantile};
use std::time::Duration;

/// Frames in a row with the probe's work, then without. Short turns cancel any drift in speed.
const TURN: usize = 5;
/// The probe's frames are judged in this many groups, of which all but two must agree.
const GROUPS: usize = 8;
pub const PROBE_FRAMES: usize = GROUPS * 2 * TURN;
/// The probe's work as a share of a frame: above the noise, but within a synced loop's slack.
const PROBE_LOAD: f64 = 0.15;
/// A loop that is this much faster with vsync off has plainly been let go.
const RELEASED: f64 = 1.5;
/// If frames are dropped for this long on end, the window is hidden.
const HIDDEN: Duration = Duration::from_millis(250);
const FEWEST_SHOWN: usize = 10;
/// A loop that waits for the display drops next to no frames.
const FEW_DROPPED: f64 = 0.05;
const MANY_DROPPED: f64 = 0.12;
/// Two times within this share of each other are the same pace.
const SAME_PACE: f64 = 0.04;

#[derive(Clone, Copy, PartialEq)]
pub enum Behaviour {
    Waits,
    /// Frames come faster than the display could show them.
    Outruns,
    /// It does not wait, but it is not clearly faster than the display either.
    Slow,
    Uneven,
    TooFewFrames,
    /// For a long while no frame was shown, so how fast they came says nothing of vsync.
    Hidden,
}

/// What a loop did, and its usual frame rate.
pub type Evidence = (Behaviour, f64);

/// The median of one time of each frame that has it, in milliseconds. NaN if none has.
fn usual(frames: &[FrameRecord], of: impl Fn(&FrameRecord) -> Option<Duration>) -> f64 {
    median(frames.iter().filter_map(of).map(millis)).unwrap_or(f64::NAN)
}

/// How some frames reached the screen. Counts and medians are used, as a busy machine hardly moves them.
struct Arrivals {
    fps: f64,
    dropped: f64,
    /// Whether frames were shown at the pace that they were made.
    keeps_pace: bool,
    /// Whether they also queued for the display. Queued frames all start at the same point of a
    /// refresh, and those of a machine that is merely that slow drift through it.
    queues: bool,
}

impl Arrivals {
    fn of(frames: &[FrameRecord]) -> Option<Self> {
        frames.iter().filter_map(|frame| frame.shown.interval()).nth(FEWEST_SHOWN - 1)?;
        let made_ms = usual(frames, |frame| Some(frame.time.raw));
        let shown_ms = usual(frames, |frame| frame.shown.interval());
        let dropped = frames.iter().filter(|frame| frame.shown == Shown::No).count();
        let dropped = dropped as f64 / frames.len() as f64;
        let keeps_pace = (shown_ms / made_ms - 1.0).abs() < SAME_PACE && dropped < FEW_DROPPED;
        let latencies = || frames.iter().filter_map(|frame| frame.shown.latency()).map(millis);
        let [low, high] =
            [0.25, 0.75].map(|it| quantile(latencies(), it).unwrap_or(0.0) / shown_ms);
        let queues = keeps_pace && low > 0.75 && high - low < 0.15;
        let fps = 1e3 / if keeps_pace { shown_ms } else { made_ms };
        Some(Self { fps, dropped, keeps_pace, queues })
    }
}

/// From frames with vsync on and with it off. `None` if either lacks display times. `load` is our
/// own work in each frame.
pub fn from_display_times(
    modes: [&[FrameRecord]; 2],
    refresh_hz: Option<f64>,
    load: Duration,
) -> Option<[Evidence; 2]> {
    let unshown = modes.iter().flat_map(|frames| frames.split(|frame| frame.shown != Shown::No));
    let lasted = |frames: &[FrameRecord]| {
        frames.iter().skip(1).map(|it| it.time.raw.min(HIDDEN / 4)).sum::<Duration>()
    };
    if unshown.map(lasted).any(|time| time > HIDDEN) {
        return Some([(Behaviour::Hidden, 0.0); 2]);
    }
    let (on, off) = (Arrivals::of(modes[0])?, Arrivals::of(modes[1])?);
    // Where tearing is allowed, no frame is dropped however fast they come.
    let outruns =
        |it: &Arrivals| it.dropped > MANY_DROPPED || faster_than_display(it.fps, refresh_hz);
    // If frames plainly queue with vsync on, a small gain with it off is enough.
    let gain = if on.queues && !off.keeps_pace { 1.0 + SAME_PACE } else { RELEASED };
    let released = outruns(&off) || off.fps > gain * on.fps;
    let forced = on.queues && off.queues && millis(load) * off.fps < 750.0;
    let [with, without] = match () {
        _ if outruns(&on) => [Behaviour::Outruns; 2],
        _ if on.keeps_pace && released => [Behaviour::Waits, Behaviour::Outruns],
        _ if forced => [Behaviour::Waits; 2],
        _ if released => [Behaviour::Uneven, Behaviour::Outruns],
        _ => [Behaviour::Slow; 2],
    };
    Some([(with, on.fps), (without, off.fps)])
}

/// The extra work for a frame of the probe, in a loop whose frames usually take `usual`.
pub fn probe_load(frame: usize, usual: Duration) -> Duration {
    if (frame / TURN) % 2 == 1 { usual.mul_f64(PROBE_LOAD) } else { Duration::ZERO }
}

/// From the probe's frames with vsync on and with it off. `load` is in every frame, probed or not.
pub fn from_probes(
    modes: [&[FrameRecord]; 2],
    refresh_hz: Option<f64>,
    load: Duration,
) -> [Evidence; 2] {
    let [(mut on, on_fps), (mut off, off_fps)] = modes.map(|frames| probe(frames, load));
    // If something holds it well back, that could be a fast display of unknown rate.
    let held_back = on == Behaviour::Uneven && off_fps > 2.0 * RELEASED * on_fps;
    if on != Behaviour::Waits && !held_back && faster_than_display(on_fps, refresh_hz) {
        on = Behaviour::Outruns;
    }
    if off_fps > RELEASED * on_fps {
        off = Behaviour::Outruns;
    }
    [(on, on_fps), (off, off_fps)]
}

fn probe(frames: &[FrameRecord], load: Duration) -> Evidence {
    if frames.len() < PROBE_FRAMES {
        return (Behaviour::TooFewFrames, 0.0);
    }
    let added =
        |frame: &FrameRecord| frame.time.extra_work.checked_sub(load).filter(|it| !it.is_zero());
    let usual_ms =
        |frames, probed| usual(frames, |it| (added(it).is_some() == probed).then_some(it.time.raw));
    // How much of the added work shows in the frame time: 0 if none, and 1 if all.
    let share = |group| (usual_ms(group, true) - usual_ms(group, false)) / usual(group, added);
    let shares: Vec<f64> =
        frames.chunks_exact(frames.len() / GROUPS).take(GROUPS).map(share).collect();
    let agree = |range: std::ops::Range<f64>| {
        shares.iter().filter(|share| range.contains(share)).count() >= GROUPS - 2
    };
    let behaviour = match (agree(-0.4..0.4), agree(0.6..2.0)) {
        (true, _) => Behaviour::Waits,
        (_, true) => Behaviour::Slow,
        _ => Behaviour::Uneven,
    };
    (behaviour, crate::units::per_second(1e3, usual_ms(frames, false)))
}
