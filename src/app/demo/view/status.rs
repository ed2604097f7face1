//! The HUD's text: figures at the top, and keys at the bottom.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, Figure, Flow, ORANGE, Rect, TEXT};
use crate::analysis::measure::vsync::Observed;
use crate::demo::keys::{BINDINGS, Binding};
use crate::demo::meters::OnScreen;
use crate::demo::platform::clock::Clock;
use crate::demo::timing::TroubleSettings;
use crate::frames::Strategy;
use crate::units::{millis, on_off};

const MOST_KEYS: usize = 7;
/// A measured speed is shown if it is this far from the one asked for.
const SPEED_TO_NOTICE: f64 = 0.07;

/// The rate and the mode, and whatever else is in force. Returns the area below them.
pub fn header(canvas: &mut Canvas, mut area: Rect, view: &View) -> Rect {
    let (line, right) = (canvas.line(), area.right());
    let top = area.cut_top(2.0 * line);
    let fps = view.meters.readout.over_frames;
    let [fps_end, _] =
        canvas.large_text([top.x, top.y], TEXT, format_args!("{:.1} FPS", Figure(fps)));

    let pacing = view.settings.pacing;
    let (colour, observed) = match view.observed {
        _ if pacing.to_display && view.meters.on_screen.is_some() => (BLUE, "timed to the refresh"),
        Observed::Pending => (DIM, "measuring"),
        Observed::NoDisplay => (DIM, "no display"),
        Observed::Replay => (BLUE, "replaying a log"),
        Observed::Free if pacing.vsync => (ORANGE, "no effect"),
        Observed::Free => (BLUE, "running free"),
        Observed::AtRefresh => (BLUE, "at the display's rate"),
        Observed::Capped => (DIM, "the cap sets the pace"),
        Observed::Unclear => (DIM, "cannot tell at this rate"),
    };
    if fps_end + canvas.width_of(observed) < right {
        canvas.text_before([right, top.y + line], colour, observed);
    }
    let at = [right, top.y];
    let vsync = on_off(pacing.vsync);
    match pacing.cap.map(|cap| (cap * 100.0).round() / 100.0) {
        _ if pacing.to_display => canvas.text_before(at, TEXT, "cap display"),
        Some(cap) => canvas.text_before(at, TEXT, format_args!("vsync {vsync}, cap {cap}")),
        None => canvas.text_before(at, TEXT, format_args!("vsync {vsync}")),
    };

    // Beside the lone model the figures stand in a column, clear of its dial.
    let mut flow = Flow::new(area);
    flow.one_a_line = view.settings.shows_lone_model();
    conditions(canvas, &mut flow, view);
    flow.rest(canvas)
}

fn conditions(canvas: &mut Canvas, flow: &mut Flow, view: &View) {
    let (settings, meters) = (view.settings, view.meters);
    let (speed, unit) = view.scene.asked_speed(settings);
    flow.item(canvas, (DIM, "speed"), (TEXT, format_args!("{speed}{unit}")));
    let off_speed = meters.speed_share.filter(|share| (share - 1.0).abs() > SPEED_TO_NOTICE);
    let shows_strategy = settings.uses_strategy() && !settings.in_lanes();
    if let Some(share) = off_speed.filter(|_| shows_strategy && speed != 0) {
        let measured = share * f64::from(speed);
        flow.item(canvas, (DIM, "measured"), (ORANGE, format_args!("{measured:.0}{unit}")));
    }
    if let Some(OnScreen { fps, latency_ms }) = meters.on_screen {
        flow.item(canvas, (DIM, "shown"), (TEXT, format_args!("{fps:.0} FPS")));
        flow.item(canvas, (DIM, "latency"), (TEXT, format_args!("{latency_ms:.0} ms")));
    }
    if shows_strategy && settings.strategy != Strategy::default() {
        flow.item(canvas, (DIM, "strategy"), (TEXT, settings.strategy.name()));
    }
    match settings.clock.clock {
        Clock::Sdl => {}
        Clock::Wall => flow.item(canvas, (DIM, "clock"), (TEXT, "wall")),
        Clock::Cpu => flow.item(canvas, (DIM, "clock"), (TEXT, "CPU time")),
    }
    let TroubleSettings { load, jitter, hitch, .. } = settings.trouble;
    let times =
        [("clock tick", settings.clock.tick), ("load", load), ("jitter", jitter), ("hitch", hitch)];
    for (name, time) in times.into_iter().filter(|(_, time)| !time.is_zero()) {
        flow.item(canvas, (DIM, name), (TEXT, format_args!("{} ms", millis(time))));
    }
}

pub fn accepted_keys(view: &View) -> impl DoubleEndedIterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| (binding.works)(view.settings))
}

/// As many as fit in one row, and at its end the key that shows the rest.
pub fn keys(canvas: &mut Canvas, row: Rect, view: &View) {
    let (mut keys, space) = (accepted_keys(view), canvas.width_of(' '));
    let width = |key: &Binding| (key.label.len() + 1 + key.action.len()) as f32 * space;
    let mut draw = |x: f32, key: &Binding| {
        let [x, y] = canvas.label([x, row.y], TEXT, key.label);
        canvas.label([x + space, y], DIM, key.action)[0] + 2.0 * space
    };
    let Some(last) = keys.next_back() else { return };
    let (mut x, end) = (row.x, row.right() - width(last));
    draw(end, last);
    for key in keys.take(MOST_KEYS) {
        if x + width(key) + 2.0 * space > end {
            return;
        }
        x = draw(x, key);
    }
}
