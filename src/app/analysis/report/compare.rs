//! The result of `judder compare`.

use super::plot::{self, Series};
use super::run::{RunReport, Status};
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

/// How a comparison was run.
pub struct Setup {
    /// A mode that was measured for less was interrupted.
    pub mode_length: Duration,
    pub load: Duration,
    pub fullscreen: bool,
    pub window_system: &'static str,
    pub driver: String,
}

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

/// What a bug report needs, and nothing that names the user or the machine.
#[derive(Clone, Serialize)]
pub struct System {
    pub judder: &'static str,
    pub os: String,
    pub window_system: &'static str,
    pub desktop: Option<String>,
    pub driver: String,
    pub window_size: [u32; 2],
}

#[derive(Serialize)]
pub struct ModeReport {
    mode: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    run: RunReport,
    #[serde(skip)]
    label: String,
    /// Between shown frames, or without display times between drawn ones.
    #[serde(skip)]
    intervals: Vec<Duration>,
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
        let intervals = match run.figures.screen {
            Some(_) => frames.iter().filter_map(|frame| frame.shown.interval()).collect(),
            None => frames.iter().map(|frame| frame.time.raw).collect(),
        };
        Self { mode, cap_fps: pacing.cap, run, label: pacing.to_string(), intervals }
    }

    /// Its shown FPS, motion error and latency.
    fn on_screen(&self) -> Option<[f64; 3]> {
        let screen = self.run.figures.screen?;
        Some([screen.shown_fps, screen.motion_error_rms_ms?, screen.latency_ms?.p50])
    }
}

impl CompareReport {
    /// `frames` has the frames of each of the `stretches` in turn.
    pub fn new(
        stretches: &[Stretch],
        frames: &[FrameRecord],
        status: &Status,
        setup: Setup,
    ) -> Self {
        let stages: Vec<_> = frames.chunk_by(|a, b| mode_of(a) == mode_of(b)).collect();
        let (display, refresh_hz) = (status.display, status.display.refresh_hz());
        let mut finding = vsync::judge(
            &stages,
            Conditions {
                refresh_hz,
                accepted: display.vsync_accepted,
                load: setup.load,
                finished: status.ran_to_its_end,
                macos: cfg!(target_os = "macos"),
                covered: display.vsync_was_suspended,
            },
        );
        if let (Some(reported), Some(measured)) = (display.reported_hz, finding.synced_hz)
            && (measured / reported - 1.0).abs() > 0.05
            && finding.verdict != vsync::Verdict::Ignored
        {
            finding.reason += &format!(
                " The desktop reports a different rate: {reported:.1} Hz, which may be another monitor's."
            );
        }
        let rates: Vec<f64> = refresh_hz.into_iter().chain(finding.synced_hz).collect();
        let (vrr, why) = VariableRefresh::judge(frames, &rates);
        let in_a_window = vrr == VariableRefresh::Inactive && !setup.fullscreen;
        let next = if in_a_window {
            ". Most desktops allow it only in full screen: try --fullscreen"
        } else {
            ""
        };
        let measured = stretches.iter().zip(&stages).filter(|(stretch, frames)| {
            frames[0].purpose == Purpose::Measure
                && stretch.figures.seconds >= setup.mode_length.as_secs_f64()
        });
        let variable = |name: &str| std::env::var(name).ok().map(|value| printable(&value));
        Self {
            refresh_hz: refresh_hz.or(finding.synced_hz),
            vrr_reason: format!("{vrr:?}").to_lowercase() + ": " + why + next,
            finding,
            vrr,
            renderer: status.renderer.clone(),
            system: System {
                judder: env!("CARGO_PKG_VERSION"),
                os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
                window_system: setup.window_system,
                desktop: variable("XDG_CURRENT_DESKTOP"),
                driver: setup.driver,
                window_size: display.window_size,
            },
            warm_up_s: WARM_UP.as_secs_f64(),
            environment: OVERRIDES
                .iter()
                .filter_map(|name| Some(format!("{name}={}", variable(name)?)))
                .collect(),
            runs: measured
                .map(|(&it, frames)| ModeReport::new(it, frames, status.clone()))
                .collect(),
        }
    }

    pub fn plot(&self) -> Result<String> {
        let series = self.runs.iter().map(|mode| Series {
            name: &mode.label,
            frames: &mode.intervals,
            figures: match mode.on_screen() {
                Some([fps, error, latency]) => format!(
                    "{:.0} FPS drawn · {fps:.1} shown · judder {error:.2} ms · latency {latency:.1} ms",
                    mode.run.figures.fps.average
                ),
                None => plot::rates(&mode.run.figures),
            },
            modes: Vec::new(),
            scores: &[],
            advice: "",
        });
        let what =
            if self.has_display_times() { "Display intervals" } else { "Frame times, by the CPU" };
        let title = format!("{what}. Verdict: {}. {}", self.finding.verdict, self.renderer);
        let hertz = self.finding.synced_hz.or(self.refresh_hz);
        plot::frame_times(&title, &self.finding.reason, hertz, &series.collect::<Vec<_>>())
    }

    fn has_display_times(&self) -> bool {
        self.runs.iter().any(|mode| mode.run.figures.screen.is_some())
    }
}

impl Display for CompareReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let modes: Vec<_> = self.runs.iter().map(|mode| mode.run.stretches[0]).collect();
        if !modes.is_empty() {
            writeln!(f, "{}\n", mode_table(&modes, None))?;
            if self.has_display_times() {
                writeln!(
                    f,
                    "Judder is RMS motion error on screen. Latency is from a frame's start to the screen."
                )?;
            } else {
                writeln!(f, "There are {NO_DISPLAY_TIMES}.")?;
            }
            writeln!(f, "CPU is of one core. Each mode had {} s of warm-up.\n", self.warm_up_s)?;
        }
        let System { judder, os, window_system, desktop, driver, window_size: [width, height] } =
            &self.system;
        let desktop = desktop.as_deref().unwrap_or("desktop unknown");
        writeln!(
            f,
            "System    judder {judder}, {os}, {window_system}, {desktop}, window {width}x{height}"
        )?;
        writeln!(f, "Renderer  {}, OpenGL {driver}", self.renderer)?;
        match self.refresh_hz {
            Some(hertz) => writeln!(f, "Display   {hertz:.2} Hz")?,
            None => writeln!(f, "Display   does not report its rate")?,
        }
        writeln!(f, "VRR       {}.", self.vrr_reason)?;
        let can_tear = vsync::can_tear(window_system);
        if !can_tear {
            writeln!(f, "Tearing   none: with vsync off, Wayland shows the newest whole frame.")?;
        }
        writeln!(f, "Verdict   {}. {}", self.finding.verdict, self.finding.reason)?;
        for variable in &self.environment {
            writeln!(f, "Note      {variable} is set, and can override what judder asks for.")?;
        }
        writeln!(f, "Next      {}", self.finding.next)?;
        let variable_refresh = self.vrr == VariableRefresh::Active;
        writeln!(f, "\n{}", super::advice::for_a_game(&modes, can_tear, variable_refresh))
    }
}
