//! The loop. Every run goes through it: in a window, headless, replayed or under `compare`.

use super::{Demo, platform::clock, timing::Frame};
use anyhow::Result;
use std::ops::ControlFlow;

impl Demo {
    /// Runs one frame, unless it is time to stop.
    pub fn frame(&mut self) -> Result<ControlFlow<()>> {
        // Sleep first and take input after, so that the input is as fresh as it can be.
        loop {
            self.waiter.sleep();
            self.take_input()?;
            self.retire_finished_frames();
            if self.should_stop() {
                return Ok(ControlFlow::Break(()));
            }
            if self.surface.info().is_hidden {
                self.rest();
            } else if self.waiter.is_nearly_due() {
                break;
            }
        }
        self.waiter.spin();

        // One reading of SDL's counter times the frame, so all that follows agrees on what time it is.
        let now = clock::now();
        let plan = self.waiter.pacer.plan(now);
        let mut frame = Frame { started: now, record: None };

        // The first frame has nothing before it, so it is drawn but not timed.
        if let Some(time) = self.timer.tick(now) {
            let steps = self.strategies.step(time.measured, plan.step());
            self.scene.advance(steps, time, &self.settings);
            let record = self.record(now, time, steps);
            self.meters.count_frame(&record);
            self.observe_vsync(&record);
            frame.record = Some(record);
        }
        self.update_title();

        self.schedule_replay();
        if self.replay_is_behind(now) {
            self.record_without_drawing(frame);
        } else {
            self.draw();
            self.swap(frame)?;
        }
        Ok(ControlFlow::Continue(()))
    }
}
