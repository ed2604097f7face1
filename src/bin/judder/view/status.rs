//! The HUD's text: figures at the top, keys at the bottom, and one notice.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, Figure, Flow, ORANGE, Rect, TEXT};
use crate::input::{BINDINGS, Binding};
use crate::measure::meters::OnScreen;
use crate::measure::stretches::Stretch;
use crate::measure::vsync::Observed;
use crate::platform::clock::Clock;
use crate::render::BACKGROUND;
use crate::timing::TroubleSettings;
use crate::units::{millis, on_off};

const NO_EFFECT: &str = "Vsync has no effect here: press C or use --cap";
const MOST_NOTICE_LINES: usize = 5;
/// With fewer columns than this, the HUD uses its short words.
pub const ROOMY_COLUMNS: usize = 72;
const MOST_KEYS: usize = 7;
/// A measured speed is shown if it is this far from the one asked for.
const SPEED_TO_NOTICE: f64 = 0.07;

/// Its long and short names, its unit if those lack it, and its figure.
type Column = (&'static str, &'static str, &'static str, fn(&Stretch) -> Option<f64>);
const MODE_COLUMNS: [Column; 5] = [
    ("drawn FPS", "  FPS", "", |it| Some(it.summary.fps.average)),
    ("shown FPS", "shown", "", |it| Some(it.screen?.shown_fps)),
    ("1% low FPS", "1% low", "", |it| Some(it.summary.fps.low1_mean)),
    ("latency", "latency", " ms", |it| Some(it.screen?.latency_ms?.p50)),
    ("  CPU", " CPU", "%", |it| it.cpu_percent),
];

/// The rate and the mode, and whatever else is in force. Returns the area below them.
pub fn header(canvas: &mut Canvas, mut area: Rect, view: &View) -> Rect {
    let (line, right) = (canvas.line(), area.right());
    let top = area.cut_top(2.0 * line);
    let fps = view.meters.readout.over_frames;
    canvas.large_text([top.x, top.y], TEXT, format_args!("{:.*} FPS", decimals(fps), Figure(fps)));

    let pacing = view.settings.pacing;
    let (colour, long, short) = match view.meters.vsync.latest() {
        Observed::Pending => (DIM, "measuring", "measuring"),
        Observed::NoDisplay => (DIM, "no display", "no display"),
        Observed::Replay => (BLUE, "replaying a log", "replay"),
        Observed::Free if pacing.vsync => (ORANGE, "no effect", "no effect"),
        Observed::Free => (BLUE, "running free", "free"),
        Observed::AtRefresh => (BLUE, "at the display's rate", "at refresh"),
        Observed::Capped => (DIM, "the cap sets the pace", "capped"),
        Observed::Unclear => (DIM, "cannot tell at this rate", "unclear"),
    };
    if pacing.to_display && view.meters.on_screen.is_some() {
        canvas.text_before([right, top.y], BLUE, "timed to each refresh");
    } else {
        let roomy = canvas.columns(area.width) >= ROOMY_COLUMNS;
        let at = canvas.text_before([right, top.y], colour, if roomy { long } else { short });
        canvas.text_before(at, TEXT, format_args!("vsync {}: ", on_off(pacing.vsync)));
    }
    let at = [right, top.y + line];
    match pacing.cap.map(|cap| (cap * 100.0).round() / 100.0) {
        _ if pacing.to_display => canvas.text_before(at, TEXT, "cap display"),
        Some(cap) => canvas.text_before(at, TEXT, format_args!("cap {cap} FPS")),
        None => canvas.text_before(at, TEXT, "no cap"),
    };

    let mut flow = Flow::new(area);
    conditions(canvas, &mut flow, view);
    if view.settings.help {
        help(canvas, &mut flow, view);
    }
    flow.rest(canvas)
}

fn conditions(canvas: &mut Canvas, flow: &mut Flow, view: &View) {
    let (settings, meters) = (view.settings, view.meters);
    if let Some(OnScreen { fps, latency_ms }) = meters.on_screen {
        flow.item(canvas, (DIM, "shown"), (TEXT, format_args!("{fps:.0} FPS")));
        flow.item(canvas, (DIM, "latency"), (TEXT, format_args!("{latency_ms:.0} ms")));
    }
    let (speed, unit) = view.scene.asked_speed();
    let off_speed = (meters.speed_share - 1.0).abs() > SPEED_TO_NOTICE && speed != 0;
    if off_speed && settings.shows_strategy() && !settings.in_lanes() {
        let measured = meters.speed_share * f64::from(speed);
        let text = format_args!("{measured:.0}{unit} measured, not {speed}");
        flow.item(canvas, (DIM, "speed"), (ORANGE, text));
    } else {
        flow.item(canvas, (DIM, "speed"), (TEXT, format_args!("{speed}{unit}")));
    }
    if settings.shows_strategy() {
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

fn help(canvas: &mut Canvas, flow: &mut Flow, view: &View) {
    flow.end_line(canvas);
    let rates = &view.meters.readout;
    for (name, rate) in [
        ("last frame", rates.instant),
        ("10 frames", rates.over_frames),
        ("0.5 s", rates.over_interval),
        ("whole run", rates.over_run),
    ] {
        flow.item(
            canvas,
            (DIM, name),
            (TEXT, format_args!("{:5.*} FPS", decimals(rate), Figure(rate))),
        );
    }
    flow.end_line(canvas);
    for binding in accepted_keys(view) {
        flow.item(canvas, (TEXT, binding.label), (DIM, binding.action));
    }
}

fn accepted_keys(view: &View) -> impl DoubleEndedIterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| view.settings.accepts(&binding.keys[0].1))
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

/// The table of modes tried, at the top of `area`. Returns the area below it.
pub fn modes(canvas: &mut Canvas, mut area: Rect, view: &View) -> Rect {
    let (line, columns) = (canvas.line(), canvas.columns(area.width));
    let room = ((area.height / line / 3.0) as usize).saturating_sub(1).max(2);
    let modes = || view.meters.modes.iter().flatten().take(room);
    if modes().count() < 2 || area.height < 5.0 * line {
        return area;
    }
    area.cut_top((line / 2.0).round());
    let table = area.cut_top((1 + modes().count()) as f32 * line);
    let row_y = |row: usize| table.y + (row + 1) as f32 * line;
    let colour = |mode: &Stretch| if mode.pacing == view.settings.pacing { BLUE } else { TEXT };
    let mut x = table.x;
    for (row, mode) in modes().enumerate() {
        x = x.max(canvas.text([table.x, row_y(row)], colour(mode), mode.pacing)[0]);
    }
    let roomy = columns >= ROOMY_COLUMNS;
    for (long, short, unit, figure) in MODE_COLUMNS {
        let name = if roomy { long } else { short };
        let right = x + canvas.width_of(name) + canvas.width_of(if roomy { "  " } else { " " });
        if right > table.right() || modes().all(|mode| figure(mode).is_none()) {
            continue;
        }
        x = right;
        canvas.label([x - canvas.width_of(name), table.y], DIM, name);
        for (row, mode) in modes().enumerate() {
            let text = format_args!("{:.0}{unit}", Figure(figure(mode)));
            canvas.text_before([x, row_y(row)], colour(mode), text);
        }
    }
    area
}

/// Centred at the bottom of `area`, on a backing that keeps it readable over the model.
/// Returns the area above it.
pub fn notice(canvas: &mut Canvas, mut area: Rect, view: &View) -> Rect {
    let dead_vsync = view.settings.pacing.vsync && view.meters.vsync.latest() == Observed::Free;
    let (colour, text) = match view.current_notice() {
        Some(notice) => (notice.colour, notice.text.as_str()),
        None if dead_vsync => (ORANGE, NO_EFFECT),
        None => return area,
    };
    let lines = wrap(text, canvas.columns(area.width)).take(MOST_NOTICE_LINES);
    let mut block = area.cut_bottom(lines.clone().count() as f32 * canvas.line());
    for text in lines {
        let (row, width) = (block.cut_top(canvas.line()), canvas.width_of(text));
        let x = (row.centre()[0] - width / 2.0).round();
        canvas.fill(Rect { x, width, ..row }, BACKGROUND);
        canvas.text([x, row.y], colour, text);
    }
    area
}

/// Breaks at spaces where it can. Wrapping crates allocate, and this runs every frame.
fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let end = match text.char_indices().nth(columns.max(1)) {
            Some((limit, _)) => {
                text[..limit].rfind(' ').filter(|&space| space > 0).unwrap_or(limit)
            }
            None => text.len(),
        };
        let (line, rest) = text.split_at(end);
        text = rest.trim_start();
        (!line.is_empty()).then_some(line)
    })
}

/// A rate loses its decimal as it gains a fourth digit.
fn decimals(fps: Option<f64>) -> usize {
    if fps < Some(999.95) { 1 } else { 0 }
}
