//! What comes into a frame: keys, the mouse, dropped files and requests to stop.

use super::Demo;
use crate::console;
use crate::files::open;
use crate::input::Input;
use crate::mesh::Source;
use crate::platform::{clock, stop};
use crate::render::Renderer;
use crate::timing::{Pacing, Purpose, Replay, Strategy, USUAL_HZ};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A compositor that has reported no shown frame by now never will.
const FEEDBACK_DUE: Duration = Duration::from_millis(500);

impl Demo {
    pub fn take_input(&mut self) -> Result<()> {
        let mut inputs = std::mem::take(&mut self.inputs);
        let before = clock::now();
        self.screen.poll(&mut inputs)?;
        if self.screen.is_window() {
            self.timer.note_event_pump(clock::now() - before);
        }
        if self.screen.vsync_is_suspended() {
            self.vsync_was_suspended = true;
            self.meters.vsync.restart();
        }
        for input in inputs.drain(..) {
            self.apply(&input);
        }
        self.inputs = inputs;
        self.meters.vsync.set_refresh_hz(self.refresh_hz());
        if self.settings.pacing.to_display {
            self.follow_display();
        }
        Ok(())
    }

    /// A frame that is timed to its refresh must not queue for it as well.
    fn pacing_in_force(&self) -> Pacing {
        let asked = self.settings.pacing;
        Pacing {
            vsync: asked.vsync && !(asked.to_display && self.screen.gives_feedback()),
            ..asked
        }
    }

    fn follow_display(&mut self) {
        let hertz = self.refresh_hz().unwrap_or(USUAL_HZ);
        self.settings.pacing.cap = Some(hertz);
        self.pacer.set_pacing(self.pacing_in_force());
        let silent = !self.screen.gives_feedback() && self.meters.frames > 0
            || self.meters.elapsed > FEEDBACK_DUE;
        if silent && !self.has_display_times() && !self.warned_of_plain_cap {
            self.warned_of_plain_cap = true;
            let warning =
                format!("no display times here, so --cap display is a plain cap of {hertz}");
            console::warn(&warning);
            if self.settings.purpose == Purpose::Play {
                self.warn(&warning);
            }
        }
    }

    pub fn should_stop(&self) -> bool {
        self.quit || stop::requested() || self.timer.replay.as_ref().is_some_and(Replay::is_over)
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.settings.pacing = pacing;
        let pacing = self.pacing_in_force();
        let accepted = self.screen.set_vsync(pacing.vsync);
        if pacing.vsync {
            self.vsync_accepted = accepted;
        }
        self.pacer.set_pacing(pacing);
        self.meters.vsync.restart();
    }

    pub fn apply(&mut self, input: &Input) {
        if !self.settings.accepts(input) {
            return;
        }
        self.overlay_due = Duration::ZERO;
        self.settings.apply(input);
        self.scene.apply(input, &self.settings);
        match input {
            Input::Quit => self.quit = true,
            Input::ToggleVsync | Input::NextCap => self.set_pacing(self.settings.pacing),
            Input::NextStrategy => {
                self.stepper.switch_to(self.settings.strategy);
                self.scene.lanes.line_up_one(Strategy::Locked);
            }
            Input::Reset => self.meters.modes_from = self.meters.frames,
            Input::Hitch => self.trouble.hitch_once(),
            Input::ToggleFullscreen => self.screen.toggle_fullscreen(),
            Input::Open(path) => self.open_model(path),
            _ => {}
        }
    }

    fn open_model(&mut self, path: &Path) {
        let source = Source { file: Some(path.into()), up: self.model.up };
        let (gl, samples) = (self.screen.gl(), self.screen.samples());
        match open::model(&source).and_then(|mesh| Renderer::new(gl, mesh, samples)) {
            Ok(new) => (self.renderer, self.model, self.notice) = (new, Arc::new(source), None),
            Err(error) => {
                console::warn(format_args!("{error:#}"));
                // The whole path could crowd the cause off the HUD.
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.warn(&format!("{error:#}").replacen(&*path.to_string_lossy(), &name, 1));
            }
        }
        self.draw_untimed();
        self.timer.skip_pause();
    }
}
