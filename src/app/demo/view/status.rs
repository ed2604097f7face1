//! The HUD's text: figures at the top, and keys at the bottom.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, Figure, Flow, ORANGE, Rect, TEXT};
use crate::analysis::measure::vsync::Observed;
use crate::demo::keys::{BINDINGS, Binding};
use crate::demo::platform::clock::{ChosenClock, Clock};
use crate::demo::timing::TroubleSettings;
use crate::units::millis;

/// The header's text keeps within this many characters of each side.
pub const CORNER_COLUMNS: f32 = 24.0;

/// Cuts a place off the top for the rate and the mode, which it returns, and for whatever else is in force.
pub fn header(canvas: &mut Canvas, area: &mut Rect, view: &View) -> Rect {
    let (line, right) = (canvas.line(), area.right());
    let top = area.cut_top(2.0 * line);
    if top.height < 2.0 * line {
        return top;
    }
    let fps = view.meters.readout.over_frames;
    let [fps_end, _] =
        canvas.large_text([top.x, top.y], TEXT, format_args!("{:.1} FPS", Figure(fps)));

    let (pacing, has_display_times) =
        (view.settings.pacing, view.meters.modes.current.shown_fps().is_some());
    let (colour, observed) = match view.observed {
        _ if pacing.to_display && has_display_times => (BLUE, "timed to the refresh"),
        Observed::Pending | Observed::Unclear => (DIM, ""),
        Observed::NoDisplay => (DIM, "no display"),
        Observed::Replay => (BLUE, "replaying a log"),
        Observed::Free if pacing.swaps_wait() => (ORANGE, "vsync has no effect here"),
        Observed::Free => (BLUE, "faster than the display"),
        Observed::AtRefresh => (BLUE, "at the display's rate"),
        Observed::Capped => (DIM, "the cap sets the pace"),
    };
    let lines = [(TEXT, format_args!("{pacing:#}")), (colour, format_args!("{observed}"))];
    for ((colour, text), y) in lines.into_iter().zip([top.y, top.y + line]) {
        if fps_end + canvas.width_of(text) < right {
            canvas.text_before([right, y], colour, text);
        }
    }
    let mut flow = Flow::new(canvas, *area);
    conditions(&mut flow, view);
    *area = flow.rest();
    top
}

fn conditions(flow: &mut Flow, view: &View) {
    let (settings, readout) = (view.settings, &view.meters.readout);
    if !settings.shows_lone_model() {
        flow.item((DIM, "speed"), (TEXT, view.scene.asked_speed(settings)));
    }
    if settings.names_strategy() {
        let strategy = settings.strategy;
        flow.item(
            (DIM, "strategy"),
            (TEXT, format_args!("{}: {}", strategy.name(), strategy.meaning())),
        );
    }
    match settings.clock.clock {
        Clock::Sdl => {}
        Clock::Wall => flow.item((DIM, "clock"), (TEXT, "wall")),
        Clock::Cpu => flow.item((DIM, "clock"), (TEXT, "CPU time")),
    }
    let TroubleSettings { load, jitter, hitch, .. } = settings.trouble;
    let times =
        [("clock tick", settings.clock.tick), ("load", load), ("jitter", jitter), ("hitch", hitch)];
    for (name, time) in times.into_iter().filter(|(_, time)| !time.is_zero()) {
        flow.item((DIM, name), (TEXT, format_args!("{} ms", millis(time))));
    }
    if let Some([one, ten]) = readout.by_clock.filter(|_| settings.clock != ChosenClock::default())
    {
        flow.end_line();
        flow.item((DIM, "FPS by that clock, over 1 frame"), (ORANGE, format_args!("{one:3.0}")));
        flow.item((DIM, "over 10 frames"), (BLUE, format_args!("{ten:.0}")));
    }
}

pub fn accepted_keys(view: &View) -> impl DoubleEndedIterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| (binding.works)(view.settings))
}

/// As many as fit in one row, and at its end the key that shows the rest.
pub fn keys(canvas: &mut Canvas, row: Rect, view: &View) {
    let mut keys = accepted_keys(view).filter(|key| !key.short.is_empty());
    let Some(last) = keys.next_back() else { return };
    let space = canvas.width_of(' ');
    let [x, y] = canvas.text_before([row.right(), row.y], DIM, last.short);
    let [x, _] = canvas.text_before([x - space, y], TEXT, last.label);
    let mut flow = Flow::new(canvas, Rect { width: x - 2.0 * space - row.x, ..row });
    keys.for_each(|key| flow.item((TEXT, key.label), (DIM, key.short)));
}
