//! The table of modes, the list of keys, and a notice. Each cuts its place out of the area given.

use super::View;
use super::canvas::{BLUE, Canvas, Colour, DIM, Digits, Figure, Flow, ORANGE, Rect, TEXT};
use super::status::accepted_keys;
use crate::demo::modes::Mode;
use crate::units::per_second;

const MOST_NOTICE_LINES: usize = 4;
/// The widths of a key's name and of what it does, in characters.
const KEY_COLUMNS: [f32; 2] = [11.0, 26.0];

/// A heading as wide as the column, a unit, and the figure at a speed of the spin.
type Column = (&'static str, &'static str, fn(&Mode, f64) -> Option<f64>);
const MODE_COLUMNS: [Column; 6] = [
    ("    FPS", "", |it, _| Some(it.frames / it.spin.real)),
    ("     step", "°", |it, speed| Some(speed * it.spin.game / it.frames)),
    ("    spin", "%", |it, _| it.spin.percent()),
    ("   CPU", "%", |it, _| Some(100.0 * per_second(it.cpu, it.cpu_measured_over))),
    (" shown", "", |it, _| it.shown_fps()),
    (" latency", " ms", |it, _| it.latency_ms()),
];

/// At the right. One mode alone has nothing to be compared with, unless its spin is wrong.
pub fn modes(canvas: &mut Canvas, area: &mut Rect, view: &View) {
    let (modes, speed) = (&view.meters.modes.tried, view.meters.readout.speed.value);
    let is_telling = modes.len() > 1 || modes.iter().any(|mode| !mode.spin.held_its_speed());
    if !is_telling || !view.settings.uses_strategy() || view.settings.in_lanes() {
        return;
    }
    let longest_name = modes.iter().map(|mode| canvas.columns(canvas.width_of(mode.pacing))).max();
    let known = MODE_COLUMNS.iter().filter(|(.., of)| modes.iter().any(|it| of(it, 0.0).is_some()));
    let with_ends = known.scan(longest_name.unwrap_or(0), |end, column| {
        *end += column.0.len();
        Some((column, *end))
    });
    let (room, space) = (canvas.columns(area.width), canvas.width_of(' '));
    let columns = with_ends.take_while(|(_, end)| *end <= room);
    let width = columns.clone().last().map_or(0, |(_, end)| end) as f32 * space;
    let mut table = Rect { x: area.right() - width, width, ..*area };
    area.width -= width + 3.0 * space;

    let heading = table.cut_top(canvas.line());
    for ((name, ..), end) in columns.clone() {
        canvas.text([table.x + (end - name.len()) as f32 * space, heading.y], DIM, name);
    }
    for mode in modes {
        let row = table.cut_top(canvas.line());
        let colour = if mode.pacing == view.settings.pacing { BLUE } else { TEXT };
        canvas.text([row.x, row.y], colour, mode.pacing);
        for ((name, unit, of), end) in columns.clone() {
            let (at, figure) = ([row.x + end as f32 * space, row.y], of(mode, speed));
            let is_wrong = name.ends_with("spin") && !mode.spin.held_its_speed();
            let colour = if is_wrong { ORANGE } else { colour };
            match figure.filter(|_| *unit == "°") {
                Some(step) => canvas.text_before(at, colour, format_args!("{}°", Digits(step))),
                None => canvas.text_before(at, colour, format_args!("{:.0}{unit}", Figure(figure))),
            };
        }
    }
}

/// At the bottom: every key that works in this scene, and then the four ways to count FPS.
pub fn help(canvas: &mut Canvas, area: &mut Rect, view: &View) {
    let line = canvas.line();
    let [key_width, action_width] = KEY_COLUMNS.map(|columns| columns * canvas.width_of(' '));
    let columns = ((area.width / (key_width + action_width)) as usize).max(1);
    let rows = accepted_keys(view).count().div_ceil(columns);
    let mut list = area.cut_bottom((rows as f32 + 2.0) * line);
    for (index, key) in accepted_keys(view).enumerate() {
        let x = list.x + (index / rows) as f32 * (key_width + action_width);
        let y = list.y + (index % rows) as f32 * line;
        if y + line <= list.bottom() {
            canvas.text([x, y], BLUE, key.label);
            canvas.text([x + key_width, y], TEXT, key.action);
        }
    }
    list.cut_top((rows as f32 + 0.5) * line);
    let (mut flow, readout) = (Flow::new(canvas, list), &view.meters.readout);
    for (name, rate) in [
        ("FPS over 1 frame", readout.instant),
        ("10 frames", readout.over_frames),
        ("0.5 s", readout.over_interval),
        ("the run", readout.over_run),
    ] {
        flow.item((DIM, name), (TEXT, format_args!("{:.1}", Figure(rate))));
    }
}

/// At the top.
pub fn notice(canvas: &mut Canvas, area: &mut Rect, colour: Colour, text: &str) {
    let lines = MOST_NOTICE_LINES.min((area.height / canvas.line()) as usize);
    for text in wrap(text, canvas.columns(area.width)).take(lines) {
        let row = area.cut_top(canvas.line());
        canvas.text([row.x, row.y], colour, text);
    }
}

/// Breaks at spaces where it can. Wrapping crates allocate, and this runs every frame.
fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> {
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
