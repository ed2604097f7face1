//! The result of `judder compare`. The field names are the JSON keys.

use super::plot::{self, Series};
use super::run::RunReport;
use super::screen::{NO_DISPLAY_TIMES, mode_table};
use crate::console::printable;
use crate::measure::vsync::{Sample, VariableRefresh, Verdict};
use crate::timing::Pacing;
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

#[derive(Serialize)]
pub struct CompareReport {
    pub verdict: Verdict,
    pub reason: String,
    pub vrr: VariableRefresh,
    /// As reported, or else as measured.
    pub refresh_hz: Option<f64>,
    #[serde(skip)]
    pub measured_hz: Option<f64>,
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

impl System {
    pub fn new(window_system: &'static str, driver: String) -> Self {
        let os = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
        let desktop = std::env::var("XDG_CURRENT_DESKTOP").ok().map(|name| printable(&name));
        let judder = env!("CARGO_PKG_VERSION");
        Self { judder, os, window_system, desktop, driver, window_size: [0; 2] }
    }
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
    pub fn new(pacing: Pacing, run: RunReport, samples: &[Sample]) -> Self {
        let mode = match pacing {
            Pacing { to_display: true, .. } => "display",
            Pacing { vsync: true, cap: None, .. } => "vsync",
            Pacing { vsync: true, .. } => "vsync+cap",
            Pacing { cap: None, .. } => "uncapped",
            Pacing { .. } => "cap",
        };
        let intervals = match run.screen {
            Some(_) => samples.iter().filter_map(|sample| sample.shown.interval()).collect(),
            None => samples.iter().map(|sample| sample.interval).collect(),
        };
        Self { mode, cap_fps: pacing.cap, run, label: pacing.to_string(), intervals }
    }

    /// Its shown FPS, motion error and latency.
    fn on_screen(&self) -> Option<[f64; 3]> {
        let screen = self.run.screen?;
        Some([screen.shown_fps, screen.motion_error_rms_ms?, screen.latency_ms?.p50])
    }
}

impl CompareReport {
    pub fn plot(&self) -> Result<String> {
        let series = self.runs.iter().map(|mode| Series {
            name: &mode.label,
            frames: &mode.intervals,
            figures: match mode.on_screen() {
                Some([fps, error, latency]) => format!(
                    "{:.0} FPS drawn · {fps:.1} shown · judder {error:.2} ms · latency {latency:.1} ms",
                    mode.run.summary.fps.average
                ),
                None => plot::rates(&mode.run.summary),
            },
            modes: Vec::new(),
            scores: &[],
            advice: "",
        });
        let what =
            if self.has_display_times() { "Display intervals" } else { "Frame times, by the CPU" };
        let title = format!("{what}. Vsync on {}: {}", self.renderer, <&str>::from(self.verdict));
        let hertz = self.measured_hz.or(self.refresh_hz);
        plot::frame_times(&title, &self.reason, hertz, &series.collect::<Vec<_>>())
    }

    fn has_display_times(&self) -> bool {
        self.runs.iter().any(|mode| mode.run.screen.is_some())
    }

    /// Which mode suits what, from this run's own figures.
    fn trade_off(&self) -> Option<String> {
        let modes = self.runs.iter().filter_map(|mode| Some((mode, mode.on_screen()?)));
        let by = |figure: usize| {
            move |a: &(_, [f64; 3]), b: &(_, [f64; 3])| a.1[figure].total_cmp(&b.1[figure])
        };
        let (quickest, [_, its_error, latency]) = modes.clone().min_by(by(2))?;
        // A plain cap at the refresh rate is smooth or not by the chance of its phase.
        let dependable = modes.filter(|(mode, _)| mode.mode != "cap");
        let (smoothest, [_, error, its_latency]) = {
            // Of those that the eye could not tell apart, the one with least latency.
            let least = dependable.clone().min_by(by(1))?.1[1];
            dependable.filter(|(_, [_, error, _])| *error < least + 0.25).min_by(by(2))?
        };
        Some(format!(
            "For even motion, \"{}\" did best here: {error:.2} ms of judder, at {its_latency:.0} ms of latency.\n\
             For quick response, \"{}\": {latency:.0} ms of latency, at {its_error:.2} ms of judder and {:.0}% CPU.",
            smoothest.label, quickest.label, quickest.run.cpu_percent
        ))
    }

    fn advice(&self) -> &'static str {
        match self.verdict {
            Verdict::Working => "Run `judder` and press V to see the difference.",
            Verdict::Ignored | Verdict::Unsupported => {
                "Look for a vsync override in the driver's or compositor's settings, or pace frames with `judder --cap 60`."
            }
            Verdict::Forced if !cfg!(target_os = "linux") => {
                "To run uncapped, set the driver's vsync to application-controlled, or try --fullscreen."
            }
            Verdict::Forced => {
                "To run uncapped, set the driver's vsync to application-controlled, or try vblank_mode=0 (Mesa) or __GL_SYNC_TO_VBLANK=0 (NVIDIA)."
            }
            Verdict::Inconclusive => {
                "Let it run to its end with the window in view, other programs closed, no --load and a smaller --size."
            }
        }
    }
}

impl Display for CompareReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.runs.is_empty() {
            let modes: Vec<_> = self.runs.iter().map(|mode| mode.run.stretches[0]).collect();
            writeln!(f, "{}\n", mode_table(&modes))?;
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
        let vrr = match self.vrr {
            VariableRefresh::Active => "active: frames reach the screen at the pace they are made",
            VariableRefresh::Inactive => "inactive: frames wait for a fixed refresh",
            VariableRefresh::Unknown => "unknown: there is no evidence either way",
        };
        writeln!(f, "VRR       {vrr}")?;
        writeln!(f, "Verdict   {}. {}", <&str>::from(self.verdict), self.reason)?;
        for variable in &self.environment {
            writeln!(f, "Note      {variable} is set, and can override what judder asks for.")?;
        }
        writeln!(f, "Next      {}", self.advice())?;
        let in_general = "Where vsync works it gives even motion, at a refresh or two of latency. \
                          Uncapped answers soonest, but can tear and works hardest.";
        writeln!(f, "\n{}", self.trade_off().as_deref().unwrap_or(in_general))
    }
}
