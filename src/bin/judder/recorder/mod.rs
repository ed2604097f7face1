//! A thread that owns a run's files, its report and its deadline, so that the loop need not.
//!
//! On Wayland a synced swap blocks for as long as the window is hidden. The usual cure is to wait
//! for the compositor's frame callback before each swap, but then we would be pacing the loop
//! ourselves, and could not tell whether the driver's vsync works. So when the loop is stuck at the
//! end of a run, this thread reports without it and ends the process.

pub mod compare;
pub mod run;

use crate::console;
use crate::measure::score::RangeResult;
use crate::measure::stretches::ModesTried;
use crate::measure::vsync::Observed;
use crate::mesh::Source;
use crate::platform::{clock, stop};
use crate::render::{Picture, Size};
use crate::timing::{FrameRecord, Pacing, Strategy};
use anyhow::{Result, anyhow};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A minute at 60 FPS. If the disk falls further behind, the loop waits rather than lose a row.
const QUEUED_RECORDS: usize = 4096;
/// The thread polls, so that a frame never has to spend time on waking it.
const POLL_EVERY: Duration = Duration::from_millis(20);
const HUD_EVERY: Duration = Duration::from_millis(400);
/// How long the loop has to end by itself: first at its time limit, then once it is asked to.
const GRACE: Duration = Duration::from_millis(350);

/// What a command keeps of its frames, and makes of them at the end.
pub trait Journal: Send + 'static {
    fn add(&mut self, frame: &FrameRecord) -> Result<()>;

    /// For when frames have stopped coming.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// For the HUD.
    fn modes_tried(&self) -> ModesTried {
        ModesTried::default()
    }

    fn report(&mut self, status: &Status) -> Result<()>;

    /// Does what the loop would have done after the report, had it not been stuck.
    fn stand_in_for_loop(&mut self, _status: &Status) -> Result<()> {
        Ok(())
    }
}

/// The loop's state at its latest swap.
#[derive(Clone, Default)]
pub struct Status {
    /// The frames that were still in flight.
    pub unsent: Vec<FrameRecord>,
    /// Kept only for a screenshot.
    pub picture: Picture,
    pub model: Arc<Source>,
    pub triangles: usize,
    pub pacing: Pacing,
    pub strategy: Strategy,
    pub lanes_seen: bool,
    pub range: Option<[RangeResult; 3]>,
    pub vsync_accepted: bool,
    pub vsync_was_suspended: bool,
    pub vsync_observed: Observed,
    pub reported_hz: Option<f64>,
    pub size: Size,
}

pub struct Recorder {
    records: SyncSender<FrameRecord>,
    status: triple_buffer::Input<Status>,
    modes: triple_buffer::Output<ModesTried>,
    pub keep_pictures: bool,
    thread: JoinHandle<Result<()>>,
}

impl Recorder {
    /// `time_limit` is in real time, from now.
    pub fn start(journal: impl Journal, time_limit: Option<Duration>) -> Self {
        let (records, incoming) = mpsc::sync_channel(QUEUED_RECORDS);
        let (status, latest) = triple_buffer::triple_buffer(&Status::default());
        let (for_hud, modes) = triple_buffer::triple_buffer(&ModesTried::default());
        let deadline = time_limit.map_or(Duration::MAX, |limit| clock::now() + limit + GRACE);
        let writer = Writer { journal, incoming, latest, for_hud, last_number: 0, written: Ok(()) };
        let thread = thread::spawn(move || writer.run(deadline));
        Self { records, status, modes, keep_pictures: false, thread }
    }

    pub fn send(&self, record: FrameRecord) {
        if self.records.send(record).is_err() {
            // The thread has died, which `finish` reports.
            stop::request();
        }
    }

    /// `update` must set every field: it is given an older status to write over.
    pub fn update_status(&mut self, picture: &Picture, update: impl FnOnce(&mut Status)) {
        let status = self.status.input_buffer_mut();
        if self.keep_pictures {
            status.picture.copy_from(picture);
        }
        update(status);
        self.status.publish();
    }

    pub fn modes_tried(&mut self) -> ModesTried {
        *self.modes.read()
    }

    /// Waits for the report.
    pub fn finish(self) -> Result<()> {
        drop(self.records);
        self.thread.join().map_err(|_| anyhow!("the recorder failed"))?
    }
}

struct Writer<J> {
    journal: J,
    incoming: Receiver<FrameRecord>,
    latest: triple_buffer::Output<Status>,
    for_hud: triple_buffer::Input<ModesTried>,
    last_number: u64,
    /// The first failure to write. It ends the run, but the report is still made.
    written: Result<()>,
}

impl<J: Journal> Writer<J> {
    fn run(mut self, deadline: Duration) -> Result<()> {
        let failsafe = stop::Failsafe::start(move || clock::now() >= deadline);
        let (mut last_frame, mut last_unasked) = (clock::now(), clock::now());
        let mut hud_due = Duration::ZERO;
        loop {
            failsafe.note_progress();
            let now = clock::now();
            if now >= deadline {
                stop::request();
            }
            if !stop::requested() {
                last_unasked = now;
            }
            if now >= hud_due {
                hud_due = now + HUD_EVERY;
                self.for_hud.write(self.journal.modes_tried());
            }
            match self.incoming.try_recv() {
                Ok(record) => {
                    self.add(&record);
                    last_frame = clock::now();
                }
                Err(TryRecvError::Disconnected) => return self.report(),
                Err(TryRecvError::Empty) if now > last_frame.max(last_unasked) + GRACE => {
                    let reported = self.report();
                    let saved = self.journal.stand_in_for_loop(self.latest.output_buffer());
                    stop::exit_now(console::exit_status(stop::outcome().and(reported).and(saved)));
                }
                Err(TryRecvError::Empty) => {
                    if now > last_frame + 2 * POLL_EVERY {
                        let flushed = self.journal.flush();
                        self.check(flushed);
                    }
                    thread::sleep(POLL_EVERY);
                }
            }
        }
    }

    fn add(&mut self, record: &FrameRecord) {
        if record.number > self.last_number {
            self.last_number = record.number;
            let added = self.journal.add(record);
            self.check(added);
        }
    }

    fn check(&mut self, outcome: Result<()>) {
        if outcome.is_err() && self.written.is_ok() {
            self.written = outcome;
            stop::request();
        }
    }

    fn report(&mut self) -> Result<()> {
        for record in self.latest.read().unsent.clone() {
            self.add(&record);
        }
        let flushed = self.journal.flush();
        let reported = self.journal.report(self.latest.output_buffer());
        std::mem::replace(&mut self.written, Ok(())).and(flushed).and(reported)
    }
}
