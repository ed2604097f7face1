//! What is kept of `compare`: the figures of each mode, and the evidence for the verdict.

use super::run::run_report;
use super::{Journal, Status};
use crate::console;
use crate::files::save;
use crate::measure::totals::Totals;
use crate::measure::vsync::{self, Evidence, Observer, Sample};
use crate::report;
use crate::report::compare::{CompareReport, ModeReport};
use crate::timing::{FrameRecord, Pacing, Purpose};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

/// Long enough for the swap queue to fill or drain, and for the processor to change its clock.
pub const WARM_UP: Duration = Duration::from_millis(400);
const OVERRIDES: [&str; 2] = ["vblank_mode", "__GL_SYNC_TO_VBLANK"];

pub struct CompareJournal {
    pub stages: Vec<Stage>,
    /// A mode that was measured for less was interrupted.
    pub mode_length: Duration,
    pub load: Duration,
    pub renderer: String,
    pub plot: Option<PathBuf>,
    pub json: bool,
}

/// Frames in a row with the same pacing and purpose.
pub struct Stage {
    pacing: Pacing,
    purpose: Purpose,
    totals: Totals,
    samples: Vec<Sample>,
}

impl Journal for CompareJournal {
    fn add(&mut self, frame: &FrameRecord) -> Result<()> {
        let FrameRecord { pacing, purpose, time, .. } = *frame;
        let last = self.stages.last();
        if last.is_none_or(|last| (last.pacing, last.purpose) != (pacing, purpose)) {
            let totals = last.map_or(Totals::of_run(Some(0.0)), |last| last.totals.next());
            self.stages.push(Stage { pacing, purpose, totals, samples: Vec::new() });
        }
        if let Some(stage) = self.stages.last_mut() {
            stage.totals.add(frame);
            let load = time.extra_work.saturating_sub(self.load);
            stage.samples.push(Sample { load, interval: time.raw, capped: time.capped });
        }
        Ok(())
    }

    fn report(&mut self, status: &Status) -> Result<()> {
        let finding = vsync::judge(&Evidence {
            vsync_on: self.probe(Pacing::VSYNC),
            vsync_off: self.probe(Pacing::UNCAPPED),
            refresh_hz: status.refresh_hz,
            accepted: status.vsync_accepted,
        });
        let setting = |name: &&str| {
            Some(console::printable(&format!("{name}={}", std::env::var(name).ok()?)))
        };
        let measured = self.stages.iter().filter(|stage| {
            stage.purpose == Purpose::Measure && stage.totals.time() >= self.mode_length
        });
        let report = CompareReport {
            verdict: finding.verdict,
            reason: finding.reason,
            refresh_hz: status.refresh_hz.or(finding.synced_hz),
            renderer: self.renderer.clone(),
            warm_up_s: WARM_UP.as_secs_f64(),
            environment: OVERRIDES.iter().filter_map(setting).collect(),
            runs: measured.map(|stage| self.mode_report(stage, status)).collect(),
        };
        let printed = report::print(&report, self.json);
        self.plot.iter().try_for_each(|path| save::write(path, report.plot()?)).and(printed)
    }
}

impl CompareJournal {
    fn probe(&self, pacing: Pacing) -> &[Sample] {
        let mut probes = self.stages.iter().filter(|stage| stage.purpose == Purpose::ProbeVsync);
        probes.find(|stage| stage.pacing == pacing).map_or(&[], |stage| &stage.samples)
    }

    fn mode_report(&self, stage: &Stage, status: &Status) -> ModeReport {
        let mut observer = Observer::default();
        observer.set_refresh_hz(status.refresh_hz);
        for sample in &stage.samples {
            observer.record(sample.interval, sample.capped, self.load);
        }
        let status =
            Status { pacing: stage.pacing, vsync_observed: observer.latest(), ..status.clone() };
        let frames = stage.samples.iter().map(|sample| sample.interval).collect();
        ModeReport::new(stage.pacing, run_report(&stage.totals, &status, &self.renderer), frames)
    }
}
