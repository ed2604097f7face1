//! The timeline scene: a row for each mode, with its caption, and the model beside the mode in force.

use super::canvas::{BLUE, Canvas, DIM, ORANGE, TEXT};
use super::flow::Flow;
use super::inputs::View;
use super::rect::Rect;
use super::table::{Cell, HudColumn};
use super::{dial, strip};
use crate::analysis::measure::vsync::Observed;
use crate::demo::modes::{MOST_MODES, ModeRow};
use crate::demo::timeline::{Lower, Row, Story};
use crate::frames::Pacing;
use crate::text::wrap;
use std::fmt::{self, Display, Formatter};

/// A row is its caption, and then its two lanes.
const CAPTION_LINES: f32 = 2.0;
const LEAST_ROW_LINES: f32 = 5.0;
const MOST_ROW_LINES: f32 = 8.5;
/// The model's column is this share of the width, and no wider than a row is high.
const MODEL_SHARE: f32 = 0.15;
const MOST_LEGEND_LINES: usize = 2;

pub fn scene(canvas: &mut Canvas, mut stage: Rect, view: &View) {
    let line = canvas.line();
    let legend = legend(view);
    for text in wrap(legend, canvas.columns(stage.width)).take(MOST_LEGEND_LINES) {
        let place = stage.cut_top(line);
        canvas.text([place.x, place.y], DIM, text);
    }
    stage.cut_top(canvas.gap());

    let zoom = view.scene.camera.zoom.min(1.0);
    let room_for = ((stage.height / (LEAST_ROW_LINES * line)) as usize).min(MOST_MODES);
    if view.observed == Observed::NoDisplay || room_for == 0 {
        return dial::model_alone(canvas, stage, zoom, view);
    }
    let count = modes(view, room_for).count();
    let height = (stage.height / count as f32).min(MOST_ROW_LINES * line).floor();
    let model_width = (MODEL_SHARE * stage.width).min(height).floor();
    for pacing in modes(view, room_for) {
        let mut area = stage.cut_top(height);
        area.cut_bottom(((height - LEAST_ROW_LINES * line) / 3.0).round().max(canvas.gap()));
        area.width -= model_width + canvas.gap();
        if pacing == view.settings.pacing {
            let place = Rect { x: stage.right() - model_width, width: model_width, ..area };
            dial::model_alone(canvas, place, zoom, view);
        }
        row(canvas, area, pacing, view);
    }
    if count < 3 && view.settings.is_live() {
        Flow::new(canvas, stage).label(TEXT, "Press V or C to add another mode.");
    }
}

fn legend(view: &View) -> &'static str {
    let mut rows = modes(view, MOST_MODES).filter_map(|pacing| view.meters.timeline.row(pacing));
    match rows.next().map(|row| row.strip.lower) {
        _ if view.observed == Observed::NoDisplay => {
            "The timeline shows when frames reach a screen, so it needs a window. Run judder without --headless."
        }
        Some(Lower::Estimated { .. }) => {
            "This system does not say when frames are shown, so the outlines are an estimate, for a fixed \
             refresh. Upright lines are refreshes. A slanted line leads a frame to its refresh."
        }
        Some(Lower::Missing) => {
            "This screen gives neither its rate nor when frames are shown, so this has only when each was drawn."
        }
        _ => {
            "Time runs to the right, and upright lines are the screen's refreshes. \
             A slanted line leads from each frame, white or blue in turn, to the refresh that showed it."
        }
    }
}

/// The table's modes and the one in force. If there are more than `most`, the oldest give way, caps first.
fn modes(view: &View, most: usize) -> impl Iterator<Item = Pacing> {
    let current = view.settings.pacing;
    let tried = move || view.meters.modes.tried.iter().map(|row| row.pacing);
    let all = move || tried().chain(tried().all(|pacing| pacing != current).then_some(current));
    let excess = all().count().saturating_sub(most);
    let others =
        move |has_cap: bool| all().filter(move |it| *it != current && it.cap.is_some() == has_cap);
    all().filter(move |pacing| {
        !others(true).chain(others(false)).take(excess).any(|it| it == *pacing)
    })
}

fn row(canvas: &mut Canvas, mut area: Rect, pacing: Pacing, view: &View) {
    let line = canvas.line();
    let mut caption = area.cut_top(CAPTION_LINES * line);
    let mut flow = Flow::new(canvas, caption.cut_top(line));
    flow.label(if pacing == view.settings.pacing { BLUE } else { TEXT }, pacing);
    let Some(Row { figures: Some(figures), strip }) = view.meters.timeline.row(pacing) else {
        return flow.label(DIM, "measuring");
    };
    flow.label(
        TEXT,
        format_args!("{} FPS", Cell { column: HudColumn::Fps, row: figures, speed: 0.0 }),
    );
    let is_told =
        |column: &&HudColumn| !matches!(column, HudColumn::Fps | HudColumn::Step | HudColumn::Spin);
    for &column in HudColumn::all_for(std::slice::from_ref(figures)).iter().filter(is_told) {
        flow.item((DIM, column.heading()), (TEXT, Cell { column, row: figures, speed: 0.0 }));
    }

    let sentence = Sentence { story: strip.story(), figures, lower: strip.lower };
    let is_a_cost = matches!(
        sentence.story,
        Story::Freeze | Story::Uneven(..) | Story::Queued | Story::SomeNeverShown
    );
    Flow::new(canvas, caption).label(if is_a_cost { ORANGE } else { DIM }, sentence);
    strip::lanes(canvas, area, strip);
}

struct Sentence<'a> {
    story: Story,
    figures: &'a ModeRow,
    lower: Lower,
}

impl Display for Sentence<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if matches!(self.lower, Lower::Estimated { .. }) && self.story != Story::Freeze {
            f.write_str("Estimate: ")?;
        }
        match self.story {
            Story::Freeze => f.write_str("One frame took very long, and the picture froze."),
            Story::SomeNeverShown => {
                let shown_fps = match self.lower {
                    Lower::Estimated { period_ms } => Some(1e3 / period_ms),
                    _ => self.figures.shown_fps(),
                };
                let wasted = shown_fps
                    .map(|fps| (100.0 * (1.0 - fps / self.figures.fps())).round().min(99.0));
                match wasted.filter(|&percent| percent >= 1.0) {
                    Some(percent) => {
                        write!(f, "The grey frames, {percent}% of all, are never shown.")
                    }
                    None => f.write_str("The grey frames are never shown."),
                }
            }
            Story::Uneven(fewest, most) => {
                let or = if most == fewest + 1 { "or" } else { "to" };
                write!(f, "Frames stay for {fewest} {or} {most} refreshes, so motion stutters.")
            }
            Story::Even(1) => f.write_str("Every frame stays for one refresh, so motion is even."),
            Story::Even(count) => {
                write!(f, "Every frame stays for {count} refreshes, so motion is even.")
            }
            Story::Queued => {
                f.write_str("Motion is even, but each frame waits its turn, so it lags.")
            }
            Story::Followed => f.write_str("The screen refreshes when each frame is ready."),
            Story::NothingKnown => Ok(()),
        }
    }
}
