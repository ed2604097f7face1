//! What is kept of `compare`: the figures of each mode, and the evidence for the verdict.

use super::run::run_report;
use super::{Journal, Status};
use crate::console;
use crate::files::save;
use crate::measure::totals::Totals;
use crate::measure::vsync::{self, Evidence, Observer, Sample, VariableRefresh, Verdict};
use crate::platform::DisplayClaim;
use crate::report;
use crate::report::compare::{CompareReport, ModeReport, System};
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
    pub system: System,
    pub display: DisplayClaim,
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
        self.display = frame.display;
        let last = self.stages.last();
        if last.is_none_or(|last| (last.pacing, last.purpose) != (pacing, purpose)) {
            let totals = last.map_or(Totals::of_run(Some(0.0)), |last| last.totals.next());
            self.stages.push(Stage { pacing, purpose, totals, samples: Vec::new() });
        }
        if let Some(stage) = self.stages.last_mut() {
            stage.totals.add(frame);
            let load = time.extra_work.saturating_sub(self.load);
            stage.samples.push(Sample {
                load,
                interval: time.raw,
                capped: time.capped,
                shown: frame.shown,
            });
        }
        Ok(())
    }

    fn report(&mut self, status: &Status) -> Result<()> {
        let refresh_hz = self.refresh_hz(status);
        let evidence = |purpose| Evidence {
            vsync_on: self.samples(purpose, |pacing| pacing == Pacing::VSYNC),
            vsync_off: self.samples(purpose, |pacing| pacing == Pacing::UNCAPPED),
            refresh_hz,
            accepted: status.vsync_accepted,
        };
        let mut finding = vsync::judge_on_screen(&evidence(Purpose::Measure), self.load)
            .unwrap_or_else(|| vsync::judge(&evidence(Purpose::ProbeVsync)));
        if status.vsync_was_suspended {
            finding.verdict = Verdict::Inconclusive;
            finding.reason =
                "The window was covered, and macOS applies no vsync to it then.".into();
        }
        let vrr = refresh_hz.map_or(VariableRefresh::Unknown, |hertz| {
            let samples = self.samples(Purpose::ProbeVariableRefresh, |_| true);
            VariableRefresh::judge(samples, hertz, self.display.synced)
        });
        let mut reason = finding.reason;
        if let (Some(reported), Some(measured)) = (status.reported_hz, finding.synced_hz)
            && (measured / reported - 1.0).abs() > 0.05
        {
            reason += &format!(" The display reports a different rate: {reported:.1} Hz.");
        }
        let setting = |name: &&str| {
            Some(console::printable(&format!("{name}={}", std::env::var(name).ok()?)))
        };
        let measured = self.stages.iter().filter(|stage| {
            stage.purpose == Purpose::Measure && stage.totals.time() >= self.mode_length
        });
        let report = CompareReport {
            verdict: finding.verdict,
            reason,
            vrr,
            refresh_hz: status.reported_hz.or(finding.synced_hz),
            measured_hz: finding.synced_hz,
            system: System {
                window_size: [status.size.width, status.size.height],
                ..self.system.clone()
            },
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
    fn refresh_hz(&self, status: &Status) -> Option<f64> {
        self.display.period.map(|period| period.as_secs_f64().recip()).or(status.reported_hz)
    }

    fn samples(&self, purpose: Purpose, paced: fn(Pacing) -> bool) -> &[Sample] {
        let found = self.stages.iter().find(|it| it.purpose == purpose && paced(it.pacing));
        found.map_or(&[], |stage| &stage.samples)
    }

    fn mode_report(&self, stage: &Stage, status: &Status) -> ModeReport {
        let mut observer = Observer::default();
        observer.set_refresh_hz(self.refresh_hz(status));
        for sample in &stage.samples {
            observer.record(sample.interval, sample.capped, self.load);
        }
        let status =
            Status { pacing: stage.pacing, vsync_observed: observer.latest(), ..status.clone() };
        let run = run_report(&stage.totals, &status, &self.renderer);
        ModeReport::new(stage.pacing, run, &stage.samples)
    }
}
