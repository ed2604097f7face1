//! What comes into a frame: keys, the mouse, dropped files and requests to stop.

use super::Demo;
use crate::console;
use crate::files::open;
use crate::input::Input;
use crate::mesh::Source;
use crate::platform::stop;
use crate::timing::{Pacing, Replay};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

impl Demo {
    pub fn take_input(&mut self) -> Result<()> {
        let mut inputs = std::mem::take(&mut self.inputs);
        self.screen.poll(&mut inputs)?;
        for input in inputs.drain(..) {
            self.apply(&input);
        }
        self.inputs = inputs;
        self.meters.vsync.set_refresh_hz(self.refresh_hz());
        Ok(())
    }

    pub fn should_stop(&self) -> bool {
        self.quit || stop::requested() || self.timer.replay.as_ref().is_some_and(Replay::is_over)
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.settings.pacing = pacing;
        let accepted = self.screen.set_vsync(pacing.vsync);
        if pacing.vsync {
            self.vsync_accepted = accepted;
        }
        self.pacer.set_pacing(pacing);
        self.meters.vsync.restart();
    }

    pub(super) fn apply(&mut self, input: &Input) {
        if !self.settings.accepts(input) {
            return;
        }
        self.settings.apply(input);
        self.scene.apply(input, &self.settings);
        match input {
            Input::Quit => self.quit = true,
            Input::ToggleVsync | Input::NextCap => self.set_pacing(self.settings.pacing),
            Input::NextStrategy => self.stepper.switch_to(self.settings.strategy),
            Input::Hitch => self.trouble.hitch_once(),
            Input::ToggleFullscreen => self.screen.toggle_fullscreen(),
            Input::Open(path) => self.open_model(path),
            _ => {}
        }
    }

    fn open_model(&mut self, path: &Path) {
        let source = Source { file: Some(path.into()), up: self.model.up };
        match open::model(&source).and_then(|mesh| self.renderer.set_mesh(&mesh)) {
            Ok(()) => (self.model, self.notice) = (Arc::new(source), None),
            Err(error) => {
                console::warn(format_args!("{error:#}"));
                // The whole path could crowd the cause off the HUD.
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.warn(&format!("{error:#}").replacen(&*path.to_string_lossy(), &name, 1));
            }
        }
        self.draw_untimed();
        self.skip_pause();
    }

    fn skip_pause(&mut self) {
        self.timer.skip_pause();
        self.pacer.set_pacing(self.settings.pacing);
    }
}
