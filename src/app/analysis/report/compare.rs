//! The result of `judder compare`.

use super::plot::{self, Point, Series};
use super::run::{RunReport, Status};
use super::system::System;
use super::tables::{NO_DISPLAY_TIMES, mode_table};
use crate::analysis::measure::figures::{Stretch, mode_of};
use crate::analysis::measure::vsync::{self, Conditions, Finding, Observer, VariableRefresh};
use crate::console::printable;
use crate::frames::{FrameRecord, Pacing, Purpose};
use crate::units::on_off;
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// Long enough for the swap queue to fill or drain, and for the processor to change its clock.
pub const WARM_UP: Duration = Duration::from_millis(400);
const OVERRIDES: [&str; 2] = ["vblank_mode", "__GL_SYNC_TO_VBLANK"];
const GLOSSARY: &str =
    "Judder is how far motion is from even. Latency is from a frame's start to the screen.";

#[derive(Serialize)]
pub struct CompareReport {
    #[serde(flatten)]
    pub finding: Finding,
    pub vrr: VariableRefresh,
    #[serde(skip)]
    vrr_reason: String,
    /// As reported, or else as measured.
    pub refresh_hz: Option<f64>,
    pub renderer: String,
    pub system: System,
    pub warm_up_s: f64,
    /// Variables that override vsync, as `NAME=value`.
    pub environment: Vec<String>,
    pub runs: Vec<ModeReport>,
}

#[derive(Serialize)]
pub struct ModeReport {
    mode: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    run: RunReport,
    #[serde(skip)]
    label: String,
    /// The times between frames drawn, their latencies, and the times between frames shown.
    #[serde(skip)]
    plotted: [Vec<Point>; 3],
}

impl ModeReport {
    fn new(stretch: Stretch, frames: &[FrameRecord], mut status: Status) -> Self {
        let (pacing, mut observer) = (stretch.pacing, Observer::default());
        frames.iter().for_each(|frame| observer.add(frame.time, status.display.refresh_hz()));
        (status.vsync, status.vsync_observed) = (on_off(pacing.vsync), observer.latest);
        let run = RunReport::new(stretch, vec![stretch], status);
        let mode = match pacing {
            Pacing { to_display: true, .. } => "display",
            Pacing { vsync: true, cap: None, .. } => "vsync",
            Pacing { vsync: true, .. } => "vsync+cap",
            Pacing { cap: None, .. } => "uncapped",
            Pacing { .. } => "cap",
        };
        let shown = || frames.iter().filter_map(|it| it.shown.latency().zip(it.shown.interval()));
        let plotted = [
            frames.iter().map(|it| (it.time.raw, it.time.raw)).collect(),
            shown().collect(),
            shown().map(|(_, interval)| (interval, interval)).collect(),
        ];
        Self { mode, cap_fps: pacing.cap, run, label: pacing.to_string(), plotted }
    }

    fn series(&self) -> [Series<'_>; 3] {
        let mut series =
            self.plotted.each_ref().map(|points| Series { points, ..Series::default() });
        let figures = &self.run.figures;
        let on_screen = figures.screen.and_then(|it| {
            let (fps, judder, latency) = (it.shown_fps, it.motion_error_rms_ms?, it.latency_ms?.p50);
            let drawn = figures.fps.average;
            Some(format!("{drawn:.1} FPS drawn · {fps:.1} shown · judder {judder:.2} ms · latency {latency:.1} ms"))
        });
        (series[0].name, series[0].figures) =
            (&self.label, on_screen.unwrap_or(plot::rates(figures)));
        series
    }
}

impl CompareReport {
    /// `frames` has the frames of each of the `stretches` in turn. A mode that was measured for
    /// less than `mode_length` was interrupted.
    pub fn new(
        stretches: &[Stretch],
        frames: &[FrameRecord],
        status: &Status,
        mode_length: Duration,
        load: Duration,
        fullscreen: bool,
    ) -> Self {
        let stages: Vec<_> = frames.chunk_by(|a, b| mode_of(a) == mode_of(b)).collect();
        let (display, refresh_hz) = (status.display, status.display.refresh_hz());
        let measured =
            || stretches.iter().zip(&stages).filter(|(_, it)| it[0].purpose == Purpose::Measure);
        let average_fps = |pacing| {
            measured()
                .find(|(it, _)| it.pacing == pacing)
                .map_or(0.0, |(it, _)| it.figures.fps.average)
        };
        let mut finding = vsync::judge(
            &stages,
            Conditions {
                refresh_hz,
                average_fps: [Pacing::VSYNC, Pacing::UNCAPPED].map(average_fps),
                accepted: display.vsync_accepted,
                load,
                finished: status.ran_to_its_end,
                macos: cfg!(target_os = "macos"),
                covered: display.vsync_was_suspended,
            },
        );
        if let (Some(reported), Some(measured)) = (display.reported_hz, finding.synced_hz)
            && (measured / reported - 1.0).abs() > 0.05
            && finding.verdict != vsync::Verdict::Ignored
        {
            finding.reason += &format!(" The desktop reports a different rate: {reported:.1} Hz.");
        }
        let rates: Vec<f64> = refresh_hz.into_iter().chain(finding.synced_hz).collect();
        let (vrr, why) = VariableRefresh::judge(frames, &rates);
        let in_a_window = vrr == VariableRefresh::Inactive && !fullscreen;
        let hint = ". Most desktops allow it only in full screen: try --fullscreen";
        let next = if in_a_window { hint } else { "" };
        let variable = |name: &str| std::env::var(name).ok().map(|value| printable(&value));
        Self {
            refresh_hz: refresh_hz.or(finding.synced_hz),
            vrr_reason: format!("{vrr:?}").to_lowercase() + ": " + why + next,
            finding,
            vrr,
            renderer: status.renderer.clone(),
            system: status.system.clone(),
            warm_up_s: WARM_UP.as_secs_f64(),
            environment: OVERRIDES
                .iter()
                .filter_map(|name| Some(format!("{name}={}", variable(name)?)))
                .collect(),
            runs: measured()
                .filter(|(it, _)| it.figures.seconds >= mode_length.as_secs_f64())
                .map(|(&it, frames)| ModeReport::new(it, frames, status.clone()))
                .collect(),
        }
    }

    pub fn plot(&self) -> Result<String> {
        let series: Vec<_> = self.worth_showing().map(ModeReport::series).collect();
        let panels: Vec<_> = series.iter().map(|it| &it[..]).collect();
        let key = match self.has_display_times() {
            true => {
                "Blue: the time between frames drawn. Green: between frames shown. Orange: latency."
            }
            false => "The time between frames, by the CPU's clock.",
        };
        let title = format!("{} {}", self.finding.verdict.headline(), self.renderer);
        plot::frame_times(&title, key, self.finding.synced_hz.or(self.refresh_hz), &panels)
    }

    /// Without display times, `cap display` is only a plain cap again.
    fn worth_showing(&self) -> impl Iterator<Item = &ModeReport> {
        self.runs.iter().filter(|it| it.mode != "display" || self.has_display_times())
    }

    fn has_display_times(&self) -> bool {
        self.runs.iter().any(|mode| mode.run.figures.screen.is_some())
    }
}

impl Display for CompareReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Finding { verdict, reason, .. } = &self.finding;
        let modes: Vec<_> = self.worth_showing().map(|mode| mode.run.stretches[0]).collect();
        writeln!(f, "{} {reason}", verdict.headline())?;
        let is_variable = self.vrr == VariableRefresh::Active;
        let advice = super::advice::after(*verdict, &modes, is_variable, &self.environment);
        advice.iter().try_for_each(|advice| writeln!(f, "{advice}"))?;
        if !modes.is_empty() {
            writeln!(f, "\n{}", mode_table(&modes, None))?;
            match self.has_display_times() {
                true => writeln!(f, "{GLOSSARY}"),
                false => writeln!(f, "There are {NO_DISPLAY_TIMES}."),
            }?;
        }
        writeln!(f, "\n{}", self.system.describe(&self.renderer))?;
        match self.refresh_hz {
            Some(hertz) => writeln!(f, "Display   {hertz:.2} Hz")?,
            None => writeln!(f, "Display   does not report its rate")?,
        }
        writeln!(f, "VRR       {}.", self.vrr_reason)?;
        if !vsync::can_tear(self.system.window_system) {
            writeln!(f, "Tearing   none: with vsync off, Wayland shows the newest whole frame.")?;
        }
        self.environment.iter().try_for_each(|variable| writeln!(f, "Variable  {variable}"))
    }
}
