//! The timeline scene: a legend, and for each mode its figures, its caption and its strip of film.

use super::canvas::{BLUE, Canvas, DIM, ORANGE, TEXT};
use super::flow::Flow;
use super::inputs::View;
use super::rect::Rect;
use super::table::Cell;
use super::table::HudColumn::{Cpu, Fps, Judder, Latency};
use super::{dial, film};
use crate::analysis::measure::vsync::Observed;
use crate::demo::timeline::{Caption, Row};
use crate::frames::{Pacing, USUAL_HZ};

/// The height of a row's two lanes, in lines. Its name, figures and caption come on top of that.
const LEAST_LANES_LINES: f32 = 3.0;
const MOST_LANES_LINES: f32 = 5.5;
/// The longest caption, in characters. In a narrower window it has two lines.
const CAPTION_COLUMNS: usize = 83;
/// The model's column is this share of the width.
const MODEL_SHARE: f32 = 0.08;
/// With fewer modes than this, there is a hint to try more, and the model is under them.
const ENOUGH_MODES: usize = 3;

pub fn scene(canvas: &mut Canvas, mut stage: Rect, view: &View) {
    let mut flow = Flow::new(canvas, stage);
    legend(&mut flow, view);
    stage = flow.rest();
    let line = canvas.line();
    let text_lines = if canvas.columns(stage.width) < CAPTION_COLUMNS { 3.0 } else { 2.0 };
    let room_for =
        (stage.height / ((text_lines + LEAST_LANES_LINES) * line + canvas.gap())) as usize;
    let zoom = view.scene.camera.zoom.min(1.0);
    if view.observed == Observed::NoDisplay || room_for == 0 {
        return dial::model_alone(canvas, stage, zoom, view);
    }

    let modes = || view.meters.modes.that_fit(room_for, view.pacing);
    let count = modes().count();
    let height = (stage.height / count as f32).min((text_lines + MOST_LANES_LINES) * line).floor();
    let model_width = (MODEL_SHARE * stage.width).floor();
    let has_room_to_spare = count < ENOUGH_MODES && count < room_for;
    for pacing in modes() {
        let mut area = stage.cut_top(height);
        area.cut_top(canvas.gap());
        let text = area.cut_top(text_lines * line);
        if !has_room_to_spare {
            if pacing == view.pacing {
                let place = Rect { x: area.right() - model_width, width: model_width, ..area };
                dial::model_alone(canvas, place, zoom, view);
            }
            area.width -= model_width + canvas.gap();
        }
        mode(canvas, text, area, pacing, view);
    }
    if has_room_to_spare {
        stage.cut_top(line);
        let hint = stage.cut_top(line);
        if view.settings.is_live() {
            canvas.centred(hint, TEXT, "Press V or C to add another mode.");
        }
        dial::model_alone(canvas, stage, zoom, view);
    }
}

fn row<'a>(pacing: Pacing, view: &'a View) -> Option<Row<'a>> {
    view.meters.timeline.row(pacing, view.settings.shows_other_screen)
}

fn mode(canvas: &mut Canvas, mut text: Rect, lanes: Rect, pacing: Pacing, view: &View) {
    let first_line = text.cut_top(canvas.line());
    let mut flow = Flow::new(canvas, first_line);
    flow.label(if pacing == view.pacing { BLUE } else { TEXT }, pacing);
    let Some(row) = row(pacing, view) else {
        return flow.label(DIM, "measuring");
    };
    // Judder and latency belong to the real screen, so they do not stand beside an estimate.
    let columns: &[_] = match row.on_screen().latency_ms() {
        _ if !row.is_measured() => &[Fps, Cpu],
        Some(_) => &[Fps, Judder, Latency],
        None => &[Fps, Judder, Cpu],
    };
    for &column in columns {
        flow.item((DIM, column.heading()), (TEXT, Cell { column, row: row.figures, speed: 0.0 }));
    }

    let caption = Caption::of(row);
    let mut flow = Flow::new(canvas, text);
    flow.words(BLUE, caption.gain);
    flow.words(ORANGE, caption.cost);
    film::lanes(canvas, lanes, row, caption.blames_repeats());
}

/// What the picture shows, and then whether that was measured or is an estimate.
fn legend(flow: &mut Flow, view: &View) {
    if view.observed == Observed::NoDisplay {
        return flow.words(
            DIM,
            "The timeline shows a screen, so it needs a window. Leave out --headless.",
        );
    }
    let rows = view.meters.modes.tried.iter().filter_map(|figures| row(figures.pacing, view));
    let measured = || rows.clone().map(|row| &row.figures.measured);
    let is_variable = measured().any(|it| it.has_variable_refresh());
    let is_measured =
        measured().next_back().map_or(view.has_display_times, |it| it.are_refreshes());
    let hides_lag = measured().any(|it| it.are_refreshes() && it.latency_ms().is_none());

    let hertz = view.meters.refresh_hz.unwrap_or(USUAL_HZ);
    let supposed = if view.meters.refresh_hz.is_none() { "a supposed " } else { "" };
    flow.words(
        DIM,
        format_args!("Each box is one refresh at {supposed}{hertz:.0} Hz, showing a moving bar."),
    );
    flow.words(DIM, if hides_lag { "This driver hides lag." } else { "Its shadow is lag." });
    flow.end_line();
    let source = match (is_measured, view.settings.shows_other_screen) {
        (true, false) if is_variable => {
            "Measured: with variable refresh, the screen waits for each frame."
        }
        (true, true) if is_variable => {
            "With variable refresh, nothing tears within the range, only above it."
        }
        (true, false) => {
            "Measured: this desktop keeps frames whole. Others tear with vsync off: T shows how."
        }
        (true, true) => {
            "With vsync off: an estimate of a screen that tears. T shows what was measured."
        }
        (false, false) => {
            "An estimate for a game in full screen. T shows one for a game in a window."
        }
        (false, true) => {
            "An estimate for a game in a window. T shows one for a game in full screen."
        }
    };
    flow.words(DIM, source);
}
