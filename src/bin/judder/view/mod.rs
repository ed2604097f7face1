//! Lays the scene and the meters out as a picture: where the model goes, and the shapes and text over it.

mod bars;
mod canvas;
mod font;
mod graph;
mod lanes;
mod range;
mod status;
#[cfg(test)]
mod tests;
mod title;

pub use canvas::Canvas;
pub use title::Title;

use crate::measure::meters::Meters;
use crate::render::{Placement, Size};
use crate::scene::Scene;
use crate::settings::{SceneKind, Settings};
use canvas::{Colour, ORANGE, Rect, TEXT};
use std::time::Duration;

/// Long enough to read an error.
const WARNING_TIME: Duration = Duration::from_secs(10);
/// The HUD is left out of a picture smaller than this, in lines of text.
const LEAST_LINES: [f32; 2] = [22.0, 16.0];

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
}

impl View<'_> {
    fn current_notice(&self) -> Option<&Notice> {
        self.notice.filter(|notice| self.meters.elapsed < notice.until)
    }

    /// Makes the canvas's picture afresh.
    pub fn compose(&self, canvas: &mut Canvas, size: Size) {
        canvas.picture.size = size;
        canvas.picture.models.clear();
        canvas.picture.overlay.clear();
        let whole = Rect { x: 0.0, y: 0.0, width: size.width as f32, height: size.height as f32 };
        canvas.picture.backdrop = 0;
        canvas.font.resize(font_size(whole));
        let line = canvas.line();
        let fits = whole.width >= LEAST_LINES[0] * line && whole.height >= LEAST_LINES[1] * line;
        let hud = self.settings.hud && fits;

        let mut stage = whole.inset((line / 2.0).round());
        if hud {
            stage = self.hud(canvas, stage);
        }
        // A notice may cover a little of the lone model, which then need not move, but never text.
        let above_notice = if hud || self.current_notice().is_some() && fits {
            status::notice(canvas, stage, self)
        } else {
            stage
        };
        if let Some(range) = &self.scene.range {
            range::scene(canvas, above_notice, range, self);
        } else if self.settings.scene == SceneKind::Bars {
            let stage = if hud { bars::hint(canvas, above_notice) } else { whole };
            bars::scene(canvas, whole, stage, self);
        } else if self.settings.in_lanes() {
            lanes::grid(canvas, above_notice, self);
        } else {
            let (spin, camera) = (&self.scene.spin, &self.scene.camera);
            let radius = (stage.width.min(stage.height) / 2.0).min(0.335 * whole.height);
            canvas.picture.models.push(Placement {
                centre: stage.centre(),
                radius: radius.max(1.0) * camera.zoom,
                orientation: camera.orientation(spin.angle, spin.roll),
            });
        }
        canvas.picture.atlas = canvas.font.atlas.clone();
    }

    /// Returns the area that is left for the scene.
    fn hud(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let line = canvas.line();
        let low = area.height < 24.0 * line;
        let mut stage = status::header(canvas, area, self);
        // In a small window, the list of keys needs all the room.
        if self.settings.help && low {
            return stage;
        }
        status::keys(canvas, stage.cut_bottom(line), self);
        stage.cut_bottom((line / 3.0).round());
        if !low {
            graph::frame_times(canvas, stage.cut_bottom(5.0 * line), self);
        } else if self.settings.scene == SceneKind::Spin && !self.settings.in_lanes() {
            graph::frame_times(canvas, stage.cut_bottom(3.0 * line), self);
        }
        stage.cut_bottom((line / 3.0).round());
        status::modes(canvas, stage, self)
    }
}

/// Text grows with the picture, so that it can be read on a projector as on a desk.
fn font_size(picture: Rect) -> f32 {
    (picture.width / 50.0).min(picture.height / 42.0).clamp(11.0, 96.0).floor()
}
