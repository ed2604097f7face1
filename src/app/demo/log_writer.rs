//! Writes the log on a thread of its own, so that a stalled disk or pipe holds up nothing else.

use crate::analysis::logs::write;
use crate::frames::FrameRecord;
use crate::{save, stop};
use anyhow::{Context, Result, anyhow};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The log is written in chunks of whole rows, and may fall minutes behind.
const CHUNK_BYTES: usize = 32 << 10;
const QUEUED_CHUNKS: usize = 16_384;

pub struct LogWriter {
    /// Whole rows only, so that a killed process leaves no half row, as a `BufWriter` would.
    pending: Vec<u8>,
    /// The time of the run so far.
    time: Duration,
    chunks: SyncSender<Vec<u8>>,
    thread: JoinHandle<Result<()>>,
}

impl LogWriter {
    pub fn create(path: &Path) -> Result<Self> {
        let failure = save::cannot_write(path);
        let mut file = save::start_log(path)?;
        file.write_all(write::HEADER.as_bytes()).context(failure.clone())?;
        let (chunks, queued) = mpsc::sync_channel(QUEUED_CHUNKS);
        let thread = thread::spawn(move || {
            let written = write_chunks(file, queued);
            if written.is_err() {
                stop::request();
            }
            written.context(failure)
        });
        Ok(Self { pending: Vec::new(), time: Duration::ZERO, chunks, thread })
    }

    pub fn add(&mut self, frame: &FrameRecord) {
        self.time += frame.time.raw;
        // Writing to memory cannot fail.
        let _ = write::row(&mut self.pending, self.time, frame);
        if self.pending.len() >= CHUNK_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if !self.pending.is_empty() {
            // If the thread has failed, `close` tells why.
            let _ = self.chunks.send(std::mem::take(&mut self.pending));
        }
    }

    pub fn close(mut self) -> Result<()> {
        self.flush();
        drop(self.chunks);
        self.thread.join().map_err(|_| anyhow!("the log's thread failed"))?
    }
}

fn write_chunks(mut file: File, chunks: Receiver<Vec<u8>>) -> io::Result<()> {
    for chunk in chunks {
        stop::note_progress();
        file.write_all(&chunk)?;
    }
    Ok(())
}
