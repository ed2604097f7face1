//! What floats over the scene: the table of modes, the list of keys, and a notice.

use super::View;
use super::canvas::{BLUE, Canvas, Colour, DIM, Figure, Rect, TEXT};
use super::status::accepted_keys;
use crate::analysis::measure::figures::Stretch;

const MOST_NOTICE_LINES: usize = 5;

/// A name as wide as the column, a unit, and the figure.
type Column = (&'static str, &'static str, fn(&Stretch) -> Option<f64>);
const MODE_COLUMNS: [Column; 5] = [
    ("   FPS", "", |it| Some(it.figures.fps.average)),
    (" shown", "", |it| Some(it.figures.screen?.shown_fps)),
    ("  1% low", "", |it| Some(it.figures.fps.low1_mean)),
    (" latency", " ms", |it| Some(it.figures.screen?.latency_ms?.p50)),
    ("   CPU", "%", |it| it.cpu_percent),
];

/// The modes tried, in the bottom right corner of `area`.
pub fn modes(canvas: &mut Canvas, area: Rect, view: &View) {
    let meters = view.meters;
    let modes =
        || meters.modes.iter().flatten().filter(|it| it.last_frame.number > meters.modes_from);
    if modes().count() < 2 {
        return;
    }
    let longest_name = modes().map(|mode| canvas.columns(canvas.width_of(mode.pacing()))).max();
    let known = MODE_COLUMNS.iter().filter(|(.., figure)| modes().any(|it| figure(it).is_some()));
    let with_ends = known.scan(longest_name.unwrap_or(0), |end, column| {
        *end += column.0.len();
        Some((column, *end))
    });
    let room = canvas.columns(area.width - canvas.line());
    let columns = with_ends.take_while(|(_, end)| *end <= room);
    let width = columns.clone().last().map_or(0, |(_, end)| end);

    let mut table = canvas.panel(area, [1.0, 1.0], width, 1 + modes().count());
    let (heading, space) = (table.cut_top(canvas.line()), canvas.width_of(' '));
    for ((name, ..), end) in columns.clone() {
        canvas.label([table.x + (end - name.len()) as f32 * space, heading.y], DIM, name);
    }
    for mode in modes() {
        let row = table.cut_top(canvas.line());
        let colour = if mode.pacing() == view.settings.pacing { BLUE } else { TEXT };
        canvas.text([row.x, row.y], colour, mode.pacing());
        for ((_, unit, figure), end) in columns.clone() {
            let text = format_args!("{:.0}{unit}", Figure(figure(mode)));
            canvas.text_before([row.x + end as f32 * space, row.y], colour, text);
        }
    }
}

/// Every key that works in this scene, in two columns, and the four ways to count FPS.
pub fn help(canvas: &mut Canvas, area: Rect, view: &View) {
    /// Where each column's keys and their actions start, in characters.
    const COLUMNS: [[f32; 2]; 2] = [[0.0, 7.0], [18.0, 30.0]];
    let (line, space) = (canvas.line(), canvas.width_of(' '));
    let rows = accepted_keys(view).count().div_ceil(2);
    let panel = canvas.panel(area, [0.5, 0.5], 41, rows + 4);
    let at = |column: f32, row: usize| [panel.x + column * space, panel.y + row as f32 * line];
    for (index, key) in accepted_keys(view).enumerate() {
        let [label, action] = COLUMNS[index / rows];
        canvas.label(at(label, index % rows), BLUE, key.label);
        canvas.label(at(action, index % rows), TEXT, key.action);
    }
    canvas.label(at(0.0, rows + 1), BLUE, "FPS over");
    let readout = &view.meters.readout;
    let rates = [
        ("1 frame", readout.instant),
        ("10 frames", readout.over_frames),
        ("0.5 s", readout.over_interval),
        ("the run", readout.over_run),
    ];
    for (index, (name, rate)) in rates.into_iter().enumerate() {
        let (column, row) = (COLUMNS[index % 2][0], rows + 2 + index / 2);
        canvas.label(at(column, row), DIM, name);
        canvas.text(
            at(column + [8.0, 11.0][index % 2], row),
            TEXT,
            format_args!("{:.1}", Figure(rate)),
        );
    }
}

/// At the bottom of `area`. Returns the area above it.
pub fn notice(canvas: &mut Canvas, mut area: Rect, colour: Colour, text: &str) -> Rect {
    let lines = wrap(text, canvas.columns(area.width - canvas.line())).take(MOST_NOTICE_LINES);
    let width = lines.clone().map(|line| line.chars().count()).max().unwrap_or(0);
    let mut block = canvas.panel(area, [0.5, 1.0], width, lines.clone().count());
    area.cut_bottom(block.height + 1.3 * canvas.line());
    lines.for_each(|text| {
        let row = block.cut_top(canvas.line());
        canvas.centred(row, colour, text);
    });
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
