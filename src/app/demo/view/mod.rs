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
#[cfg(test)]
mod tests;

pub use canvas::Canvas;

use crate::analysis::measure::vsync::Observed;
use crate::demo::meters::Meters;
use crate::demo::render::{Placement, Size};
use crate::demo::scene::Scene;
use crate::demo::settings::{SceneKind, Settings};
use canvas::{Colour, ORANGE, Rect, TEXT};
use std::time::Duration;

const NO_EFFECT: &str = "Vsync has no effect here: press C to cap";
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
    pub observed: Observed,
    pub can_tear: bool,
}

impl View<'_> {
    fn current_notice(&self) -> Option<(Colour, &str)> {
        let dead_vsync = self.settings.pacing.vsync && self.observed == Observed::Free;
        let notice = self.notice.filter(|notice| self.meters.elapsed < notice.until);
        let notice = notice.map(|notice| (notice.colour, notice.text.as_str()));
        notice.or((dead_vsync && self.settings.hud && self.has_spare_room())
            .then_some((ORANGE, NO_EFFECT)))
    }

    /// Lanes and the other scenes fill the picture with figures, which a panel would hide.
    fn has_spare_room(&self) -> bool {
        self.settings.shows_lone_model() || self.settings.scene == SceneKind::Bars
    }

    /// Makes the canvas's picture afresh.
    pub fn compose(&self, canvas: &mut Canvas, size: Size) {
        let picture = &mut canvas.picture;
        (picture.size, picture.backdrop, picture.version) = (size, 0, picture.version + 1);
        picture.models.clear();
        picture.overlay.clear();
        let whole = Rect { x: 0.0, y: 0.0, width: size.width as f32, height: size.height as f32 };
        canvas.font.resize(font_size(whole));
        let line = canvas.line();
        let fits = whole.width >= LEAST_LINES[0] * line && whole.height >= LEAST_LINES[1] * line;
        let hud = self.settings.hud && fits;

        let inside = whole.inset((line / 2.0).round());
        let mut stage = if hud { self.hud(canvas, inside) } else { inside };
        match self.settings.scene {
            SceneKind::Spin if self.settings.show_lanes => lanes::grid(canvas, stage, self),
            SceneKind::Spin => {
                // The dial is round, so it can rise between the figures in the top corners.
                let clear_of_text = whole.width >= 40.0 * line && whole.height >= 30.0 * line;
                let top = if clear_of_text { inside.y } else { stage.y.min(inside.y + 3.0 * line) };
                stage = Rect { y: top, height: stage.bottom() - top, ..stage };
                self.lone_model(canvas, stage, fits);
            }
            SceneKind::Rates => rates::scene(canvas, stage, self),
            SceneKind::Bars => bars::scene(canvas, whole, hud.then_some(stage), self),
            SceneKind::Range => range::scene(canvas, stage, &self.scene.range, self),
        }
        if let Some((colour, text)) = self.current_notice().filter(|_| fits) {
            stage = panels::notice(canvas, stage, colour, text);
        }
        if hud && self.settings.help {
            panels::help(canvas, inside, self);
        } else if hud && self.has_spare_room() {
            panels::modes(canvas, stage, self);
        }
        canvas.picture.atlas = canvas.font.atlas.clone();
    }

    fn lone_model(&self, canvas: &mut Canvas, stage: Rect, with_dial: bool) {
        let (centre, dial) = (stage.centre(), &self.scene.spin.dial);
        let radius = (stage.width.min(stage.height) / 2.0).max(1.0) * self.scene.camera.zoom;
        if with_dial {
            dial::with_model(canvas, centre, radius, dial, self);
        } else {
            let orientation = self.scene.orientation(dial.angle);
            canvas.picture.models.push(Placement { centre, radius, orientation });
        }
    }

    /// Returns the area that is left for the scene.
    fn hud(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let line = canvas.line();
        let mut stage = status::header(canvas, area, self);
        status::keys(canvas, stage.cut_bottom(line), self);
        stage.cut_bottom((line / 3.0).round());
        let has_room = area.height >= 24.0 * line && self.settings.scene != SceneKind::Rates;
        if has_room || self.settings.shows_lone_model() {
            graph::frame_times(canvas, stage.cut_bottom(4.5 * line), self);
            if !self.settings.shows_lone_model() {
                stage.cut_bottom((line / 2.0).round());
            }
        }
        stage
    }
}

/// Text grows with the picture, so that it can be read on a projector as on a desk.
fn font_size(picture: Rect) -> f32 {
    (picture.width / 50.0).min(picture.height / 42.0).clamp(11.0, 96.0).floor()
}
