//! The scrolling trace of frame times, with marks for what happened on screen.

use super::View;
use super::canvas::{BLUE, Canvas, Colour, DIM, FAINT, Flow, ORANGE, PINK, Rect, TEXT, YELLOW};
use crate::demo::meters::{Slice, TargetRate};

/// The graph's least height, in frames of the length that they should be.
const HEADROOM: f32 = 2.2;
const LEAST_COLUMNS: usize = 30;

type Mark = (&'static str, Colour, fn(&Slice) -> bool);
const MARKS: [Mark; 2] =
    [("dropped", PINK, |it| it.dropped), ("repeated", YELLOW, |it| it.repeated)];

pub fn frame_times(canvas: &mut Canvas, mut area: Rect, view: &View) {
    let (line, hair, slices) = (canvas.line(), canvas.hair(), &view.meters.history.slices);
    if canvas.columns(area.width) < LEAST_COLUMNS {
        return;
    }
    title(canvas, area.cut_top(line), view);
    // The top label stands half a line above the graph.
    area.cut_top((line / 2.0).round());

    let TargetRate { name, fps } = view.meters.target(view.settings.pacing);
    let period = (1e3 / fps) as f32;
    let usual = slices.iter().filter(|it| !it.hitch).map(|it| it.longest_ms).fold(0.0, f32::max);
    let full_scale = round_up((HEADROOM * period).max(1.1 * usual));
    area.width -= canvas.width_of(" 16.7 ms refresh");
    let mut marks = area.cut_bottom(7.0 * hair);
    let height_of = |ms: f32| (area.bottom() - area.height * (ms / full_scale).min(1.0)).round();
    for ms in [0.0, period, full_scale] {
        canvas.fill(Rect { y: height_of(ms), height: hair, ..area }, FAINT);
    }
    let (top, mark) = ((area.y - line / 2.0).round(), height_of(period) - line / 2.0);
    canvas.text([area.right(), top], DIM, format_args!(" {full_scale} ms"));
    let decimals = if period < 99.0 { 1 } else { 0 };
    let label = format_args!(" {period:.decimals$} ms {name}");
    canvas.text([area.right(), mark.max(top + line)], TEXT, label);

    let edge = |index: usize| (area.x + area.width * index as f32 / slices.len() as f32).round();
    let (mut start, mut last_y) = (0, None);
    // Neighbours that look the same are one quad: a steady frame rate costs next to nothing.
    let look = |slice: &Slice| (slice.longest_ms > 0.0, height_of(slice.longest_ms), slice.hitch);
    for run in slices.chunk_by(|a, b| look(a) == look(b)) {
        let (x, (drawn, y, hitch)) = (edge(start), look(&run[0]));
        start += run.len();
        if drawn {
            let (from, was_hitch) = last_y.unwrap_or((y, false));
            let colour = |hitch| if hitch { ORANGE } else { BLUE };
            if (y - from).abs() > 2.0 * hair {
                let rise = Rect { x, y: y.min(from), width: hair, height: (y - from).abs() };
                canvas.fill(rise, colour(hitch || was_hitch));
            }
            let level = Rect { x, y: y - hair, width: edge(start) - x, height: 2.0 * hair };
            canvas.fill(level, colour(hitch));
            last_y = Some((y, hitch));
        }
    }
    for (index, _) in slices.iter().enumerate().filter(|(_, slice)| slice.new_mode) {
        canvas.fill(Rect { x: edge(index), width: hair, ..area }, TEXT);
    }
    marks.cut_top(hair);
    for (_, colour, happened) in MARKS {
        let (row, mut start) = (marks.cut_top(3.0 * hair), 0);
        for run in slices.chunk_by(|a, b| happened(a) == happened(b)) {
            let x = edge(start);
            start += run.len();
            if happened(&run[0]) {
                canvas.fill(Rect { x, y: row.y + hair, width: edge(start) - x, ..row }, colour);
            }
        }
    }
}

/// The title, a key to whatever marks are in view, and what the table would say of a lone mode.
fn title(canvas: &mut Canvas, row: Rect, view: &View) {
    let (mut flow, slices) = (Flow::new(canvas, row), &view.meters.history.slices);
    flow.item((DIM, "Frame time, last 6 s"), (DIM, ""));
    let worst = slices.iter().filter(|it| it.hitch).map(|it| it.longest_ms).reduce(f32::max);
    if let Some(ms) = worst {
        flow.item((ORANGE, "hitch"), (ORANGE, format_args!("{ms:.0} ms")));
    }
    for (name, colour, _) in MARKS.iter().filter(|(.., happened)| slices.iter().any(happened)) {
        flow.item((*colour, name), (*colour, ""));
    }
    if let [mode] = view.meters.modes.tried[..]
        && let Some((fps, ms)) = mode.shown_fps().zip(mode.latency_ms())
    {
        flow.item((DIM, "shown"), (TEXT, format_args!("{fps:.0} FPS")));
        flow.item((DIM, "latency"), (TEXT, format_args!("{ms:.0} ms")));
    }
}

/// To one significant digit, so that the scale seldom changes.
fn round_up(ms: f32) -> f32 {
    let unit = 10f32.powf(ms.log10().floor()).max(1.0);
    (ms / unit).ceil() * unit
}
