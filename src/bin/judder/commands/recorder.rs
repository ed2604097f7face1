//! Keeps account of a run's frames, for the summary and the log.

use super::outputs::cannot_write;
use crate::platform::clock;
use crate::report::run::RunReport;
use crate::trace::log::{LogWriter, Row};
use crate::trace::{on_off, per_second, summary::Summary, tally::Tally};
use crate::world::{World, range::Range};
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Percentiles are exact for 36 minutes at 60 FPS, for 1 MB. After that they are within 0.1%.
const EXACT_FRAMES: usize = 1 << 17;

pub struct Recorder {
    pub frames: Tally,
    log: Option<(PathBuf, LogWriter<File>)>,
    began: Duration,
    cpu_before: Duration,
    turned_before: f64,
    lanes_seen: bool,
}

impl Recorder {
    pub fn start(world: &World, log: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| {
            let writer = File::create(path).and_then(LogWriter::new);
            writer.map(|writer| (path.to_owned(), writer)).with_context(|| cannot_write(path))
        };
        Ok(Self {
            frames: Tally::new(EXACT_FRAMES),
            log: log.map(open).transpose()?,
            began: clock::now(),
            cpu_before: clock::cpu_time(),
            turned_before: world.spin.turned,
            lanes_seen: false,
        })
    }

    pub fn record(&mut self, measured: Duration, step: Duration, world: &World) -> Result<()> {
        self.frames.add(measured);
        self.lanes_seen |= world.settings.show_lanes;
        let Some((path, log)) = &mut self.log else { return Ok(()) };
        let row = Row {
            frame: self.frames.count(),
            time: self.frames.total(),
            measured,
            step,
            turned_deg: world.spin.turned,
            speed_deg_s: world.spin.velocity(),
            vsync: world.settings.pacing.vsync,
            cap_fps: world.settings.pacing.cap,
            strategy: world.settings.strategy.name(),
        };
        log.write(&row).with_context(|| cannot_write(path))
    }

    pub fn flush(&mut self) -> Result<()> {
        let Some((path, log)) = &mut self.log else { return Ok(()) };
        log.flush().with_context(|| cannot_write(path))
    }

    pub fn report(&self, world: &World, triangles: usize, renderer: &str) -> RunReport {
        let cpu = clock::cpu_time().saturating_sub(self.cpu_before).as_secs_f64();
        let lasted = clock::now().saturating_sub(self.began).as_secs_f64();
        let summary = Summary::of(&self.frames);
        let settings = &world.settings;
        let lanes = if self.lanes_seen || settings.show_lanes { &settings.lanes[..] } else { &[] };
        let turned_deg = world.spin.turned - self.turned_before;
        RunReport {
            spin_deg_s: per_second(turned_deg, summary.seconds),
            turned_deg,
            cpu_percent: 100.0 * per_second(cpu, lasted),
            triangles,
            renderer: renderer.to_owned(),
            vsync: on_off(world.settings.pacing.vsync),
            vsync_observed: world.meters.vsync.latest(),
            range: world.range.as_ref().map(Range::results),
            strategy: settings.strategy,
            strategies: lanes.iter().map(|&lane| world.lanes.contest.score(lane)).collect(),
            summary,
        }
    }
}
