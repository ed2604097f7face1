//! Lays the scene and the meters out as a picture: where the model goes, and the shapes and text over it.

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
use crate::settings::Settings;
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

    /// Makes the canvas's picture afresh. `scale` is the desktop's pixels to a point.
    pub fn compose(&self, canvas: &mut Canvas, size: Size, scale: f32) {
        let view = self;
        canvas.picture.size = size;
        canvas.picture.models.clear();
        canvas.picture.overlay.clear();
        let whole = Rect { x: 0.0, y: 0.0, width: size.width as f32, height: size.height as f32 };
        canvas.font.resize(font_size(whole, scale));
        let line = canvas.line();
        let fits = whole.width >= LEAST_LINES[0] * line && whole.height >= LEAST_LINES[1] * line;
        let hud = view.settings.hud && fits;

        let mut stage = whole.inset((line / 2.0).round());
        if hud {
            let graph_lines = if whole.height < 24.0 * line { 2.0 } else { 3.0 };
            status::header(canvas, stage.cut_top(3.0 * line), view);
            status::keys(canvas, stage.cut_bottom(2.0 * line), view);
            stage.cut_bottom((line / 3.0).round());
            graph::frame_times(canvas, stage.cut_bottom(graph_lines * line), view);
        }
        // A notice may cover a little of the lone model, which then need not move, but never text.
        let above_notice = if hud || view.current_notice().is_some() && fits {
            status::notice(canvas, stage, view)
        } else {
            stage
        };
        if let Some(range) = &view.scene.range {
            range::scene(canvas, above_notice, range, view);
        } else if view.settings.show_lanes {
            lanes::grid(canvas, above_notice, view);
        } else {
            let radius = (stage.width.min(stage.height) / 2.0).min(0.335 * whole.height);
            canvas.picture.models.push(Placement {
                centre: stage.centre(),
                radius: radius.max(1.0) * view.scene.camera.zoom,
                orientation: view
                    .scene
                    .camera
                    .orientation(view.scene.spin.angle, view.scene.spin.roll),
            });
        }
        canvas.picture.atlas = canvas.font.atlas.clone();
    }
}

/// 14 points, but smaller in a small window and larger on a large screen that claims no scale.
fn font_size(picture: Rect, scale: f32) -> f32 {
    let fits = (picture.width / 57.0).min(picture.height / 42.0);
    fits.min((14.0 * scale).max(picture.height / 68.0)).max(10.0).floor()
}
