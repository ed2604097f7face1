//! A thread that owns a run's files, its report and its deadline, so that the loop need not.
//!
//! On Wayland a synced swap blocks for as long as the window is hidden. The usual cure is to wait
//! for the compositor's frame callback before each swap, but then we would be pacing the loop
//! ourselves, and could not tell whether the driver's vsync works. So when the loop is stuck at the
//! end of a run, this thread reports without it and ends the process.

use super::platform::{self, SurfaceOptions, clock};
use super::render::{Picture, Renderer};
use super::{mesh::Source, timing::InFlight};
use crate::analysis::logs::write;
use crate::analysis::measure::figures::{Modes, Stretches};
use crate::analysis::{measure::score::Scoreboard, report::run::Status};
use crate::frames::FrameRecord;
use crate::{console, save, stop};
use anyhow::{Context, Result, anyhow, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// If the recorder falls this far behind, the loop waits rather than lose a record.
const QUEUED_RECORDS: usize = 4096;
/// The log is written in chunks of whole rows, and may fall minutes behind.
const CHUNK_BYTES: usize = 32 << 10;
const QUEUED_CHUNKS: usize = 16_384;
/// The thread polls, so that a frame never has to spend time on waking it.
const POLL_EVERY: Duration = Duration::from_millis(20);
/// How long the loop has to end by itself: first at its time limit, then once it is asked to.
const GRACE: Duration = Duration::from_millis(350);
/// Each stretch keeps this many frames exactly, which is 36 minutes at 60 FPS.
const EXACT_FRAMES: usize = 1 << 17;

/// What a command wants of its run.
pub struct Recording {
    pub log: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
    /// In real time.
    pub time_limit: Option<Duration>,
    pub keeps_frames: bool,
    pub report: Box<dyn FnOnce(Journal, Status) -> Result<()> + Send>,
}

/// What is kept of a run's frames.
pub struct Journal {
    pub stretches: Stretches,
    pub modes: Modes,
    pub scores: Scoreboard,
    /// If they are kept: the first `EXACT_FRAMES` of each stretch.
    pub frames: Vec<FrameRecord>,
}

/// What the recorder needs of the loop. Neither holds the lock
/// across anything that can block, except for the final report when the loop is stuck.
#[derive(Default)]
pub struct Shared {
    pub in_flight: InFlight,
    pub status: Status,
    /// For a screenshot, if one is wanted: the latest picture, and how to draw it again.
    pub picture: Option<Picture>,
    pub model: Source,
    pub samples: u8,
}

pub fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns where to send each record. When that is dropped, the thread reports and ends.
pub fn start(
    recording: Recording,
    shared: Arc<Mutex<Shared>>,
) -> Result<(SyncSender<FrameRecord>, JoinHandle<Result<()>>)> {
    let log = recording.log.as_deref().map(Log::create).transpose()?;
    let (records, incoming) = mpsc::sync_channel(QUEUED_RECORDS);
    let record = move || record(recording, log, &incoming, &shared);
    Ok((records, thread::spawn(|| stop::while_recording(record))))
}

fn record(
    recording: Recording,
    mut log: Option<Log>,
    incoming: &Receiver<FrameRecord>,
    shared: &Mutex<Shared>,
) -> Result<()> {
    let stretches = Stretches::new(EXACT_FRAMES, Some(0.0));
    let (modes, scores, frames) = Default::default();
    let mut journal = Journal { stretches, modes, scores, frames };
    let add = |journal: &mut Journal, log: &mut Option<Log>, frame: FrameRecord| {
        journal.stretches.add(&frame);
        journal.modes.add(&frame);
        journal.scores.add(&frame);
        if recording.keeps_frames && journal.stretches.frames_in_current() <= EXACT_FRAMES as u64 {
            journal.frames.push(frame);
        }
        log.iter_mut().for_each(|log| log.add(&frame));
    };
    let deadline = recording.time_limit.map_or(Duration::MAX, |limit| clock::now() + limit + GRACE);
    let mut stuck_at = Duration::MAX;
    let loop_is_stuck = loop {
        stop::note_progress();
        let (received, now) = (incoming.try_recv(), clock::now());
        if now >= deadline {
            stop::request();
        }
        if received.is_ok() || !stop::requested() {
            stuck_at = now + GRACE;
        }
        match received {
            Ok(frame) => add(&mut journal, &mut log, frame),
            Err(TryRecvError::Disconnected) => break false,
            Err(TryRecvError::Empty) if now > stuck_at && stop::loop_can_be_stuck() => break true,
            Err(TryRecvError::Empty) => {
                log.iter_mut().for_each(Log::flush);
                thread::sleep(POLL_EVERY);
            }
        }
    };
    if recording.time_limit.is_some() {
        stop::request();
    }

    // A stuck loop that wakes up must find nothing left to send, so it is kept waiting at the lock.
    let mut shared = lock(shared);
    let in_flight = std::mem::take(&mut shared.in_flight);
    incoming
        .try_iter()
        .chain(in_flight.waiting())
        .for_each(|frame| add(&mut journal, &mut log, frame));
    let status = shared.status.clone();
    let held = loop_is_stuck.then_some(shared);
    let reported = (recording.report)(journal, status);
    let rescue = held.as_deref().zip(recording.screenshot);
    let rescued = rescue.map_or(Ok(()), |(shared, path)| rescue_screenshot(shared, &path));
    let outcome = log.map_or(Ok(()), Log::close).and(reported).and(rescued);
    if loop_is_stuck {
        stop::exit_now(console::exit_status(stop::outcome().and(outcome)));
    }
    outcome
}

/// The window's context is the stuck thread's, so the picture is drawn in a new one.
fn rescue_screenshot(shared: &Shared, path: &Path) -> Result<()> {
    let linux = cfg!(target_os = "linux");
    ensure!(linux, "the system ended judder before its screenshot; quit with Esc to get one");
    let surface = platform::open(&SurfaceOptions { headless: true, ..Default::default() })?;
    let mut renderer = Renderer::new(surface.gl(), shared.model.load()?, shared.samples)?;
    shared.picture.iter().try_for_each(|picture| save::write(path, renderer.screenshot(picture)?))
}

/// The log has a thread of its own, so that a stalled disk or pipe holds up nothing else.
struct Log {
    /// Whole rows only, so that a killed process leaves no half row, as a `BufWriter` would.
    pending: Vec<u8>,
    time: Duration,
    chunks: SyncSender<Vec<u8>>,
    thread: JoinHandle<Result<()>>,
}

impl Log {
    fn create(path: &Path) -> Result<Self> {
        let mut file = save::start_log(path)?;
        file.write_all(write::HEADER.as_bytes()).with_context(|| save::cannot_write(path))?;
        let ((chunks, queued), fault) =
            (mpsc::sync_channel::<Vec<u8>>(QUEUED_CHUNKS), save::cannot_write(path));
        let thread = thread::spawn(move || {
            let mut chunks = queued.iter().inspect(|_| stop::note_progress());
            let written = chunks.try_for_each(|chunk| file.write_all(&chunk));
            written.inspect_err(|_| stop::request()).context(fault)
        });
        Ok(Self { pending: Vec::new(), time: Duration::ZERO, chunks, thread })
    }

    fn add(&mut self, frame: &FrameRecord) {
        self.time += frame.time.raw;
        // Writing to memory cannot fail.
        let _ = write::row(&mut self.pending, self.time, frame);
        if self.pending.len() >= CHUNK_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            // If the thread has failed, `close` tells why.
            let _ = self.chunks.send(std::mem::take(&mut self.pending));
        }
    }

    fn close(mut self) -> Result<()> {
        self.flush();
        drop(self.chunks);
        self.thread.join().map_err(|_| anyhow!("the log's thread failed"))?
    }
}
