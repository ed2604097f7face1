//! Lays the world out as a picture: where the model goes, and the shapes and text over it.

mod canvas;
mod font;
mod graph;
mod lanes;
mod range;
mod status;
#[cfg(test)]
mod tests;

pub use canvas::{BACKGROUND, CanvasVertex};
pub use font::Atlas;

use crate::trace::strategy::Strategy;
use crate::world::{Size, World};
use canvas::{Canvas, Rect};
use nalgebra::Rotation3;

/// The HUD is left out of a picture smaller than this, in lines of text.
const LEAST_LINES: [f32; 2] = [22.0, 16.0];

/// Where and how one copy of the model is drawn.
pub struct Placement {
    /// In pixels from the top left.
    pub centre: [f32; 2],
    /// The pixels from the centre that the model may reach, at any angle.
    pub radius: f32,
    pub orientation: Rotation3<f32>,
}

/// All that the renderer needs for a frame. It is reused, so composing one allocates nothing.
pub struct Picture {
    pub size: Size,
    pub models: Vec<Placement>,
    canvas: Canvas,
}

impl Picture {
    pub fn new() -> Self {
        Self {
            size: Size::DEFAULT,
            models: Vec::with_capacity(Strategy::ALL.len()),
            canvas: Canvas::new(),
        }
    }

    pub fn overlay(&self) -> (&[CanvasVertex], &Atlas) {
        (&self.canvas.vertices, &self.canvas.font.atlas)
    }

    /// `scale` is the desktop's pixels to a point.
    pub fn compose(&mut self, world: &World, size: Size, scale: f32) {
        self.size = size;
        self.models.clear();
        let canvas = &mut self.canvas;
        canvas.vertices.clear();
        let whole = Rect { x: 0.0, y: 0.0, width: size.width as f32, height: size.height as f32 };
        canvas.font.resize(font_size(whole, scale));
        let line = canvas.line();
        let fits = whole.width >= LEAST_LINES[0] * line && whole.height >= LEAST_LINES[1] * line;
        let hud = world.settings.hud && fits;

        let mut stage = whole.inset((line / 2.0).round());
        if hud {
            let graph_lines = if whole.height < 24.0 * line { 2.0 } else { 3.0 };
            status::header(canvas, stage.cut_top(3.0 * line), world);
            status::keys(canvas, stage.cut_bottom(2.0 * line), world);
            stage.cut_bottom((line / 3.0).round());
            graph::frame_times(canvas, stage.cut_bottom(graph_lines * line), world);
        }
        // A notice may cover a little of the lone model, which then need not move, but never text.
        let above_notice = if hud || world.notice.is_some() && fits {
            status::notice(canvas, stage, world)
        } else {
            stage
        };
        if let Some(range) = &world.range {
            range::scene(canvas, above_notice, range, world);
        } else if world.settings.show_lanes {
            lanes::grid(canvas, &mut self.models, above_notice, world);
        } else {
            let radius = (stage.width.min(stage.height) / 2.0).min(0.335 * whole.height);
            self.models.push(Placement {
                centre: stage.centre(),
                radius: radius.max(1.0) * world.camera.zoom,
                orientation: world.camera.orientation(world.spin.angle, world.spin.roll),
            });
        }
    }
}

/// 14 points, but smaller in a small window and larger on a large screen that claims no scale.
fn font_size(picture: Rect, scale: f32) -> f32 {
    let fits = (picture.width / 57.0).min(picture.height / 42.0);
    fits.min((14.0 * scale).max(picture.height / 68.0)).max(10.0).floor()
}
