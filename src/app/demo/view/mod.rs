//! Lays the scene and the meters out as a picture: where the model goes, and the shapes and text over it.

mod bars;
mod canvas;
mod dial;
mod font;
mod graph;
mod lanes;
mod panels;
mod range;
mod rates;
mod status;
pub mod table;
#[cfg(test)]
mod tests;

pub use canvas::Canvas;

use crate::analysis::measure::vsync::Observed;
use crate::demo::meters::Meters;
use crate::demo::modes::MOST_MODES;
use crate::demo::render::{Placement, Size};
use crate::demo::scene::Scene;
use crate::demo::settings::{SceneKind, Settings};
use canvas::{Colour, ORANGE, Rect, TEXT};
use std::time::Duration;

/// Long enough to read an error.
const WARNING_TIME: Duration = Duration::from_secs(10);
/// The HUD is left out of a picture smaller than this, in lines of text.
const LEAST_LINES: [f32; 2] = [22.0, 16.0];

/// In pixels, in the default window.
const USUAL_FONT_SIZE: f32 = 14.0;

/// A message for the HUD.
pub struct Notice {
    pub text: String,
    colour: Colour,
    until: Duration,
}

impl Notice {
    pub fn progress(text: String) -> Self {
        Self { text, colour: TEXT, until: Duration::MAX }
    }

    /// `elapsed` is the time of the run so far.
    pub fn warning(text: String, elapsed: Duration) -> Self {
        Self { text, colour: ORANGE, until: elapsed + WARNING_TIME }
    }
}

/// All that a picture is made from.
pub struct View<'a> {
    pub settings: &'a Settings,
    pub scene: &'a Scene,
    pub meters: &'a Meters,
    pub notice: Option<&'a Notice>,
    pub observed: Observed,
}

impl View<'_> {
    /// Makes the canvas's picture afresh.
    pub fn compose(&self, canvas: &mut Canvas, size: Size) {
        let picture = &mut canvas.picture;
        (picture.size, picture.version) = (size, picture.version + 1);
        picture.models.clear();
        picture.overlay.clear();
        picture.behind_models = 0;
        let whole = Rect { x: 0.0, y: 0.0, width: size.width as f32, height: size.height as f32 };
        canvas.font.resize(self.font_size(whole));
        let line = canvas.line();
        let fits = whole.width >= LEAST_LINES[0] * line && whole.height >= LEAST_LINES[1] * line;
        let hud = self.settings.hud && fits;

        // Each part cuts its own place out of the stage, and the scene gets what is left.
        let mut stage = whole.inset((line / 2.0).round());
        let header = hud.then(|| self.hud(canvas, &mut stage));
        if let Some(notice) = self.notice.filter(|it| fits && self.meters.elapsed < it.until) {
            panels::notice(canvas, &mut stage, notice.colour, &notice.text);
        }
        match self.settings.scene {
            _ if fits && stage.height < 3.0 * line => {}
            SceneKind::Spin if self.settings.show_lanes => lanes::grid(canvas, stage, self),
            SceneKind::Spin if fits => dial::scene(canvas, stage, header, self),
            SceneKind::Spin => canvas.picture.models.push(Placement {
                centre: stage.centre(),
                radius: (stage.width.min(stage.height) / 2.0).max(1.0) * self.scene.camera.zoom,
                orientation: self.scene.orientation(self.scene.spin.dial.angle),
            }),
            SceneKind::Rates => rates::scene(canvas, stage, self),
            SceneKind::Bars => bars::scene(canvas, stage, hud, self),
            SceneKind::Range => range::scene(canvas, stage, &self.scene.range, self),
        }
        canvas.picture.atlas = canvas.font.atlas.clone();
    }

    /// Returns the header's place.
    fn hud(&self, canvas: &mut Canvas, stage: &mut Rect) -> Rect {
        let (line, is_tall) = (canvas.line(), stage.height >= 24.0 * canvas.line());
        let gap = (line / 3.0).round();
        if self.settings.help {
            panels::help(canvas, stage, self);
        } else {
            status::keys(canvas, stage.cut_bottom(line), self);
        }
        stage.cut_bottom(gap);
        let header = status::header(canvas, stage, self);
        let has_room = is_tall && self.settings.scene != SceneKind::Rates;
        if !self.settings.help && (has_room || self.settings.shows_lone_model()) {
            // The lanes have no table, and need the room.
            let lines = if self.settings.in_lanes() { 3.5 } else { (1 + MOST_MODES) as f32 };
            let height = (lines * line).round();
            let mut graph = stage.cut_bottom(height);
            stage.cut_bottom(gap);
            // The table goes beside the graph, so that the scene keeps its size when it appears.
            let is_above = stage.height >= stage.width + height;
            let mut above = stage.cut_bottom(if is_above { height + gap } else { 0.0 });
            above.cut_top(gap);
            table::modes(canvas, if is_above { &mut above } else { &mut graph }, self);
            graph::frame_times(canvas, graph, self);
        }
        header
    }

    /// Text grows with the picture, so that it can be read on a projector as on a desk. The lanes
    /// have much text, so there it grows more slowly, and leaves the room to the models.
    fn font_size(&self, picture: Rect) -> f32 {
        let mut size = (picture.width / 50.0).min(picture.height / 42.0).clamp(11.0, 96.0);
        if self.settings.in_lanes() && size > USUAL_FONT_SIZE {
            size = USUAL_FONT_SIZE + (size - USUAL_FONT_SIZE) / 2.0;
        }
        size.floor()
    }
}
