//! Whether a loop waits for the display, from two kinds of evidence.
//!
//! **Display times** show it directly. A loop that waits makes frames at the pace at which they are
//! shown, and drops next to none. So does a slow machine, so one more sign is needed: either the loop
//! is *released*, and runs clearly faster with vsync off, or its frames queue both with vsync on and
//! with it off. A loop that does not wait drops frames, or outruns the display.
//!
//! **Without them**, a rate near the refresh rate proves nothing, since the machine may just be that
//! slow. So a *probe* adds a little work to some frames. A loop that waits for the display absorbs
//! the work, and any other loop slows down by just that much:
//!
//! ```text
//! waits          |work....wait|work+probe..|    both frames take one refresh
//! does not wait  |work|work+probe|              the probed frame is longer
//! ```

use super::outrunning::faster_than_display;
use crate::analysis::measure::screen::is_on_grid;
use crate::frames::{DisplayStatus, FrameRecord, Shown};
use crate::units::{median, millis, per_second, quantile};
use std::ops::Range;
use std::time::Duration;

/// Frames in a row with the probe's work, then without. Short turns cancel any drift in speed.
const TURN: usize = 5;
/// The probe's frames are judged in groups, so that a busy moment spoils only one or two of them.
const GROUPS: usize = 8;
const GROUPS_TO_AGREE: usize = 6;
pub const PROBE_FRAMES: usize = GROUPS * 2 * TURN;
/// The probe's work as a share of a frame: above the noise, but within a synced loop's slack.
const PROBE_LOAD: f64 = 0.15;
/// How much of the probe's work shows in the frame time: about none of it, or about all.
const ABSORBED: Range<f64> = -0.4..0.4;
const NOT_ABSORBED: Range<f64> = 0.6..2.0;

/// A loop that is this many times as fast with vsync off has plainly been let go.
const RELEASED: f64 = 1.5;
/// If it is this many times as fast, vsync held it back, however fast it was with vsync on.
const HELD_WELL_BACK: f64 = 3.0;
/// The medians of fewer display intervals than this mean little.
const FEWEST_SHOWN: usize = 10;
/// A loop that waits for the display drops next to no frames.
const FEW_DROPPED: f64 = 0.05;
/// One that drops this share makes more frames than the display can show.
const MANY_DROPPED: f64 = 0.12;
/// Two times within this share of each other are the same pace.
const SAME_PACE: f64 = 0.04;
/// A queued frame waits for most of a refresh, and every frame about as long. Both are shares of
/// the display interval.
const QUEUED_LATENCY: f64 = 0.75;
const QUEUED_SPREAD: f64 = 0.15;
/// If our own work fills this share of a frame, it explains the pace, and vsync need not.
const MOSTLY_LOAD: f64 = 0.75;

#[derive(Clone, Copy, PartialEq)]
pub enum Behaviour {
    Waits,
    /// Frames come faster than the display could show them. With vsync off, it is enough that they
    /// come clearly faster than with it on.
    Outruns,
    /// It does not wait, but it is not clearly faster than the display either.
    Slow,
    Uneven,
    TooFewFrames,
}

/// What a loop did in one mode.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub behaviour: Behaviour,
    /// The rate of its median frame.
    pub fps: f64,
}

/// The median of one time of each frame that has it, in milliseconds. NaN if none has.
fn usual_ms(frames: &[FrameRecord], time_of: impl Fn(&FrameRecord) -> Option<Duration>) -> f64 {
    median(frames.iter().filter_map(time_of).map(millis)).unwrap_or(f64::NAN)
}

/// How some frames reached the screen. Counts and medians are used, as a busy machine hardly moves them.
struct Arrivals {
    fps: f64,
    dropped_share: f64,
    /// Whether frames were shown at the pace that they were made.
    keeps_pace: bool,
    /// Whether they also queued for the display. Queued frames all start at the same point of a
    /// refresh, and those of a machine that is merely that slow drift through it.
    queues: bool,
}

impl Arrivals {
    fn of(frames: &[FrameRecord]) -> Option<Self> {
        if frames.iter().filter_map(|frame| frame.shown.interval()).count() < FEWEST_SHOWN {
            return None;
        }
        let made_ms = usual_ms(frames, |frame| Some(frame.time.raw));
        let shown_ms = usual_ms(frames, |frame| frame.shown.interval());
        let dropped = frames.iter().filter(|frame| frame.shown == Shown::No).count();
        let dropped_share = dropped as f64 / frames.len() as f64;
        let keeps_pace =
            (shown_ms / made_ms - 1.0).abs() < SAME_PACE && dropped_share < FEW_DROPPED;

        let latency_share = |rank| {
            let latencies = frames.iter().filter_map(|frame| frame.shown.latency()).map(millis);
            quantile(latencies, rank).unwrap_or(0.0) / shown_ms
        };
        let short = latency_share(0.25);
        let long = latency_share(0.75);
        let queues = keeps_pace && short > QUEUED_LATENCY && long - short < QUEUED_SPREAD;
        let fps = 1e3 / if keeps_pace { shown_ms } else { made_ms };
        Some(Self { fps, dropped_share, keeps_pace, queues })
    }

    /// Where tearing is allowed, no frame is dropped however fast they come.
    fn outruns(&self, display: &DisplayStatus) -> bool {
        self.dropped_share > MANY_DROPPED || faster_than_display(self.fps, display)
    }

    /// Whether something other than vsync explains frames that seem to queue: our own `load`, or a
    /// display with variable refresh that follows a slow machine.
    fn sets_its_own_pace(&self, display: &DisplayStatus, load: Duration) -> bool {
        let load_share = load.as_secs_f64() * self.fps;
        let is_between_refreshes =
            |hertz: f64| self.fps < hertz && !is_on_grid(1e3 / self.fps, 1e3 / hertz);
        load_share >= MOSTLY_LOAD || display.refresh_hz().is_some_and(is_between_refreshes)
    }
}

/// The evidence with vsync on, and with it off. `None` if either lacks display times.
pub fn from_display_times(
    with_vsync: &[FrameRecord],
    without_vsync: &[FrameRecord],
    display: &DisplayStatus,
    load: Duration,
) -> Option<[Evidence; 2]> {
    let on = Arrivals::of(with_vsync)?;
    let off = Arrivals::of(without_vsync)?;
    // If frames plainly queue with vsync on, a small gain with it off is enough.
    let least_gain = if on.queues && !off.keeps_pace { 1.0 + SAME_PACE } else { RELEASED };
    let released = off.outruns(display) || off.fps > least_gain * on.fps;
    let forced = on.queues && off.queues && !off.sets_its_own_pace(display, load);
    let [with, without] = if on.outruns(display) {
        [Behaviour::Outruns; 2]
    } else if on.keeps_pace && released {
        [Behaviour::Waits, Behaviour::Outruns]
    } else if forced {
        [Behaviour::Waits; 2]
    } else if released {
        [Behaviour::Uneven, Behaviour::Outruns]
    } else {
        [Behaviour::Slow; 2]
    };
    Some([Evidence { behaviour: with, fps: on.fps }, Evidence { behaviour: without, fps: off.fps }])
}

/// The extra work for a frame of the probe, in a loop whose frames usually take `usual`.
pub fn probe_load(frame: usize, usual: Duration) -> Duration {
    let is_probed = (frame / TURN) % 2 == 1;
    if is_probed { usual.mul_f64(PROBE_LOAD) } else { Duration::ZERO }
}

/// The evidence with vsync on, and with it off. `load` is in every frame, probed or not.
pub fn from_probes(
    with_vsync: &[FrameRecord],
    without_vsync: &[FrameRecord],
    display: &DisplayStatus,
    load: Duration,
) -> [Evidence; 2] {
    let mut on = from_probe(with_vsync, load);
    let mut off = from_probe(without_vsync, load);
    // If something holds it well back, that could be a fast display of unknown rate.
    let held_back = on.behaviour == Behaviour::Uneven && off.fps > HELD_WELL_BACK * on.fps;
    if on.behaviour != Behaviour::Waits && !held_back && faster_than_display(on.fps, display) {
        on.behaviour = Behaviour::Outruns;
    }
    if off.fps > RELEASED * on.fps {
        off.behaviour = Behaviour::Outruns;
    }
    [on, off]
}

fn from_probe(frames: &[FrameRecord], load: Duration) -> Evidence {
    if frames.len() < PROBE_FRAMES {
        return Evidence { behaviour: Behaviour::TooFewFrames, fps: 0.0 };
    }
    let probe_work =
        |frame: &FrameRecord| frame.time.extra_work.checked_sub(load).filter(|it| !it.is_zero());
    let if_probed = |frame: &FrameRecord| probe_work(frame).is_some().then_some(frame.time.raw);
    let if_plain = |frame: &FrameRecord| probe_work(frame).is_none().then_some(frame.time.raw);
    let share_that_shows = |group: &[FrameRecord]| {
        let longer_by = usual_ms(group, if_probed) - usual_ms(group, if_plain);
        longer_by / usual_ms(group, probe_work)
    };
    let groups = frames.chunks_exact(frames.len() / GROUPS).take(GROUPS);
    let shares: Vec<f64> = groups.map(share_that_shows).collect();
    let most_are = |range: Range<f64>| {
        shares.iter().filter(|share| range.contains(share)).count() >= GROUPS_TO_AGREE
    };
    let behaviour = if most_are(ABSORBED) {
        Behaviour::Waits
    } else if most_are(NOT_ABSORBED) {
        Behaviour::Slow
    } else {
        Behaviour::Uneven
    };
    Evidence { behaviour, fps: per_second(1e3, usual_ms(frames, if_plain)) }
}
