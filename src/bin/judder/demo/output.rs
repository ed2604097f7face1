//! What goes out of a frame: its picture to the screen, and its record to the recorder.

use super::Demo;
use crate::platform::{FrameId, clock};
use crate::render;
use crate::timing::{FrameRecord, FrameTime, Purpose, Strategy, Usage};
use crate::units::on_off;
use crate::view::View;
use anyhow::Result;
use judder::FramePlan;
use std::fmt::Write;
use std::time::Duration;

/// The most frames that drivers queue by default.
const QUEUED_FRAMES: u32 = 3;
/// After the last frame, its feedback has this long to come.
const LAST_FEEDBACK_TIME: Duration = Duration::from_millis(100);

/// No eye follows the HUD or the dial faster than this, and they are most of a frame's CPU time.
const OVERLAY_EVERY: Duration = Duration::from_millis(4);
/// Reading the process's CPU time is a system call.
const USAGE_EVERY: Duration = Duration::from_millis(1);

impl Demo {
    pub fn record(&mut self, now: Duration, time: FrameTime, step: Duration) -> FrameRecord {
        let usage = (now >= self.usage_due).then(|| {
            self.usage_due = now + USAGE_EVERY;
            Usage { real: now, cpu: clock::cpu_time() }
        });
        FrameRecord {
            number: self.meters.frames,
            time: FrameTime { capped: self.pacer.waited, extra_work: self.trouble.latest, ..time },
            step,
            strategy: self.settings.strategy,
            pacing: self.settings.pacing,
            purpose: self.settings.purpose,
            turned_deg: Some(self.scene.spin.turned),
            speed_deg_s: self.scene.spin.velocity(),
            usage,
            ..FrameRecord::default()
        }
    }

    pub fn has_display_times(&self) -> bool {
        self.in_flight.display.is_some()
    }

    /// What the display says with each frame is fresher than what it says of its mode.
    pub fn refresh_hz(&self) -> Option<f64> {
        let period = self.in_flight.display.and_then(|display| display.period);
        period.map(|period| (1e3 / period.as_secs_f64()).round() / 1e3).or(self.screen.refresh_hz())
    }

    pub fn update_title(&mut self) {
        if !self.meters.readout_is_due() {
            return;
        }
        self.meters.update_readout(self.screen.title_is_costly());
        let playing = self.settings.purpose == Purpose::Play;
        let Some(fps) = self.meters.readout.over_frames.filter(|_| playing) else { return };
        let (speed, unit) = self.scene.asked_speed(&self.settings);
        let vsync = on_off(self.settings.pacing.vsync);
        // The new title is written after the old, so that a frame allocates nothing.
        let old = self.title.len();
        let _ = write!(self.title, "judder | {fps:.1} FPS | vsync {vsync} | {speed}{unit}");
        if self.title[..old] != self.title[old..] {
            self.screen.set_title(&self.title[old..]);
        }
        self.title.drain(..old);
        self.overlay_due = Duration::ZERO;
    }

    /// A replay that has fallen behind its log catches up by not drawing.
    pub fn skip_drawing(&mut self, now: Duration, record: Option<FrameRecord>) -> bool {
        let Some(replay) = &self.timer.replay else { return false };
        self.pacer.not_before = replay.deadline();
        let behind = replay.is_behind(now);
        if behind {
            self.in_flight.begin(now, FramePlan::default(), record, false);
        }
        behind
    }

    pub fn draw(&mut self) {
        self.compose();
        self.renderer.draw(&self.canvas.picture);
    }

    pub(super) fn compose(&mut self) {
        let (settings, scene, meters) = (&self.settings, &self.scene, &self.meters);
        let (picture, size) = (&mut self.canvas.picture, self.screen.size());
        if settings.shows_lone_model() && meters.elapsed < self.overlay_due && picture.size == size
        {
            picture.models[0].orientation = scene.orientation(scene.spin.dial.angle);
            return;
        }
        self.overlay_due = meters.elapsed + OVERLAY_EVERY;
        let view = View { settings, scene, meters, notice: self.notice.as_ref() };
        view.compose(&mut self.canvas, size);
    }

    /// Does any extra work, and hands the frame to the screen.
    pub fn swap(
        &mut self,
        started: Duration,
        mut plan: FramePlan,
        record: Option<FrameRecord>,
    ) -> Result<()> {
        if self.settings.purpose == Purpose::ProbeVsync {
            // Work done while the GPU is still busy would be absorbed, just as vsync absorbs it.
            render::finish(self.screen.gl());
        }
        clock::work_for(self.trouble.extra_work(record.unwrap_or_default().time.raw));
        let locked = self.settings.strategy == Strategy::Locked;
        if locked || self.settings.pacing.to_display {
            // A driver may leave the drawing until the swap, which would then be late.
            render::finish(self.screen.gl());
            self.pacer.planner.drawn(&mut plan, clock::now());
        }
        let frame = self.begin_flight(started, plan, record);
        if locked {
            self.pacer.hold_swap(&plan);
        }
        self.screen.swap(frame)
    }

    /// Returns the name to ask for its feedback by, if any is wanted.
    fn begin_flight(
        &mut self,
        started: Duration,
        plan: FramePlan,
        record: Option<FrameRecord>,
    ) -> Option<FrameId> {
        // A replay's times are its log's, and have nothing to do with this screen's.
        let wants_feedback = self.screen.gives_feedback() && !self.settings.replaying;
        let frame = self.in_flight.begin(started, plan, record, wants_feedback);
        // A swap can block for good, and the recorder must then be able to report without us.
        self.publish_status();
        wants_feedback.then_some(frame)
    }

    /// Passes on each frame whose fate is now known.
    pub fn retire_finished_frames(&mut self) {
        self.screen.take_feedback(&mut self.feedback);
        for feedback in self.feedback.drain(..) {
            if let Some((plan, at)) = self.in_flight.hear(&feedback).zip(feedback.shown_at) {
                self.pacer.planner.shown(&plan, at, feedback.claim.period);
            }
        }
        if let Some(recorder) = &mut self.recorder {
            self.meters.modes = recorder.modes_tried();
        }
        let now = clock::now();
        while let Some(record) = self.in_flight.pop_finished(now) {
            self.meters.add(&record);
            self.scene.lanes.score(&record);
            if let Some(recorder) = &self.recorder {
                recorder.send(record);
            }
        }
    }

    pub(super) fn await_last_feedback(&mut self) {
        let end = clock::now() + LAST_FEEDBACK_TIME;
        self.retire_finished_frames();
        while self.in_flight.waiting().next().is_some() && clock::now() < end {
            std::thread::sleep(Duration::from_millis(2));
            if self.screen.poll(&mut self.inputs).is_err() {
                return;
            }
            self.retire_finished_frames();
        }
    }

    pub(super) fn publish_status(&mut self) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.update_status(&self.canvas.picture, |status| {
            status.unsent.clear();
            status.unsent.extend(self.in_flight.waiting());
            status.model = self.model.clone();
            status.triangles = self.renderer.triangles();
            status.pacing = self.settings.pacing;
            status.strategy = self.settings.strategy;
            status.lanes_seen = self.scene.lanes_were_watched(&self.settings);
            status.range =
                self.scene.range_was_watched(&self.settings).then(|| self.scene.range.results());
            status.vsync_accepted = self.vsync_accepted;
            status.vsync_was_suspended = self.vsync_was_suspended;
            status.vsync_observed = self.meters.vsync.latest();
            status.reported_hz = self.screen.refresh_hz();
            status.size = self.screen.size();
        });
    }

    pub(super) fn show_first_picture(&mut self) -> Result<()> {
        if !self.screen.is_window() {
            self.draw_untimed();
            return Ok(());
        }
        // Something is on screen sooner without the HUD, whose shaders are slow at first use.
        self.compose();
        self.renderer.draw_models(&self.canvas.picture);
        self.screen.swap(None)
    }

    /// The first swaps return at once, until the driver's queue is full. Timing them would start
    /// every average far too low.
    pub(super) fn fill_swap_queue(&mut self) -> Result<()> {
        if self.screen.is_window() {
            for _ in 0..QUEUED_FRAMES {
                self.draw();
                let frame = self.begin_flight(clock::now(), FramePlan::default(), None);
                self.screen.swap(frame)?;
                self.take_input()?;
                self.retire_finished_frames();
            }
        }
        Ok(())
    }

    /// Drivers compile shaders and copy buffers at their first use. No timer should see that.
    pub(super) fn draw_untimed(&mut self) {
        self.draw();
        render::finish(self.screen.gl());
    }

    pub fn screenshot(&mut self) -> Result<Vec<u8>> {
        self.renderer.screenshot(&self.canvas.picture)
    }
}
