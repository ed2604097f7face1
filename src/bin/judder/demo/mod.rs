//! All that the loop in `frame.rs` owns, and how it is set up.

mod input;
mod output;
#[cfg(test)]
pub mod tests;

use crate::console;
use crate::input::Input;
use crate::measure::meters::Meters;
use crate::measure::vsync::{Observed, Observer};
use crate::mesh::{Mesh, Source};
use crate::platform::{Feedback, Screen};
use crate::recorder::Recorder;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::timing::{InFlight, Pacer, Stepper, Timer, Trouble};
use crate::view::{Canvas, Notice};
use anyhow::Result;
use std::sync::Arc;
use std::time::Duration;

pub struct Demo {
    pub settings: Settings,
    pub pacer: Pacer,
    pub timer: Timer,
    pub stepper: Stepper,
    pub scene: Scene,
    pub meters: Meters,
    pub trouble: Trouble,
    pub notice: Option<Notice>,
    in_flight: InFlight,
    /// `None` until the frames count.
    recorder: Option<Recorder>,
    title: String,
    canvas: Canvas,
    /// The time of the run at which the HUD and the dial are next drawn afresh.
    overlay_due: Duration,
    usage_due: Duration,
    /// Where the mesh on the GPU came from. No copy of it is kept: it can be large.
    model: Arc<Source>,
    vsync_accepted: bool,
    vsync_was_suspended: bool,
    warned_of_plain_cap: bool,
    quit: bool,
    /// Kept from frame to frame for their memory.
    inputs: Vec<Input>,
    feedback: Vec<Feedback>,
    // Fields drop in this order: the renderer needs the screen's context.
    pub renderer: Renderer,
    pub screen: Box<dyn Screen>,
}

impl Demo {
    /// Puts the first picture on `screen`.
    pub fn open(
        screen: Box<dyn Screen>,
        model: (Source, Option<Mesh>),
        settings: Settings,
        timer: Timer,
    ) -> Result<Self> {
        let (source, mesh) = model;
        let mut demo = Self {
            pacer: Pacer::new(),
            timer,
            stepper: Stepper::new(settings.strategy),
            scene: Scene::new(&settings),
            meters: Meters::new(),
            trouble: Trouble::new(settings.trouble),
            notice: None,
            in_flight: InFlight::new(),
            recorder: None,
            title: String::with_capacity(256),
            overlay_due: Duration::ZERO,
            usage_due: Duration::ZERO,
            canvas: Canvas::new(),
            model: Arc::new(source),
            vsync_accepted: false,
            vsync_was_suspended: false,
            warned_of_plain_cap: false,
            quit: false,
            inputs: Vec::new(),
            feedback: Vec::new(),
            renderer: Renderer::new(screen.gl(), mesh, screen.samples())?,
            screen,
            settings,
        };
        if demo.settings.replaying {
            demo.meters.vsync = Observer::stuck_at(Observed::Replay);
        } else if !demo.screen.is_window() {
            demo.meters.vsync = Observer::stuck_at(Observed::NoDisplay);
        }
        demo.set_pacing(demo.settings.pacing);
        demo.take_input()?;
        demo.show_first_picture()?;
        Ok(demo)
    }

    /// Runs `work`, whose frames go to `recorder`, and then has the recorder report.
    pub fn recorded(
        &mut self,
        recorder: Recorder,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.recorder = Some(recorder);
        let worked = self.fill_swap_queue().and_then(|()| work(self));
        self.await_last_feedback();
        self.overlay_due = Duration::ZERO;
        self.compose();
        self.publish_status();
        worked.and(self.recorder.take().map_or(Ok(()), Recorder::finish))
    }

    fn warn(&mut self, message: &str) {
        self.notice = Some(Notice::warning(console::printable(message), self.meters.elapsed));
    }
}
