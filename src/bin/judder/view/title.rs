//! The window's title.

use crate::measure::meters::Meters;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::units::on_off;
use std::fmt::Write;
use std::time::Duration;

/// A title written every frame can freeze a desktop, and cannot be read.
const WRITE_EVERY: Duration = Duration::from_millis(125);

pub struct Title {
    text: String,
    due: Duration,
}

impl Title {
    pub fn new() -> Self {
        Self { text: String::with_capacity(128), due: Duration::ZERO }
    }

    /// The title, if it is time to write one.
    pub fn update(&mut self, meters: &Meters, settings: &Settings, scene: &Scene) -> Option<&str> {
        let now = meters.elapsed;
        if now < self.due {
            return None;
        }
        let fps = meters.fps.over_frames()?;
        self.due = now + WRITE_EVERY;
        let vsync = on_off(settings.pacing.vsync);
        let (speed, unit) = scene.asked_speed();
        self.text.clear();
        write!(self.text, "judder | {fps:.1} FPS | vsync {vsync} | {speed}{unit}").ok()?;
        Some(&self.text)
    }
}
