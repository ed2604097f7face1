//! The result of `judder compare`.

mod advice;

use super::plot::{self, Caption, Heading, Panel, Timeline};
use super::run::{RunReport, Status};
use super::system::System;
use super::tables::mode_table;
use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::vsync::{self, Comparison, Conditions, Finding, Measurement};
use crate::analysis::measure::vsync::{Observer, Plan, Spoilt, VariableRefresh};
use crate::frames::{Pacing, Shown};
use crate::text::list;
use crate::units::{millis, on_off};
use advice::{Facts, Recommended};
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// Long enough for the swap queue to fill or drain, and for the processor to change its clock.
pub const WARM_UP: Duration = Duration::from_millis(400);

const LEGEND_WITH_DISPLAY_TIMES: &str = "\
Judder is how far the motion is from even. Latency is the time from a frame's start to the screen.
1% low is the frame rate over the slowest 1% of frames.
A cap with vsync off is not tied to the refresh, so its figures differ from run to run.";
const LEGEND_OF_CAP_DISPLAY: &str =
    "\"cap display\" is timing that a game has to build in. A player cannot switch it on.";
const LEGEND_WITHOUT_DISPLAY_TIMES: &str = "\
This desktop does not say when frames are shown, so judder and latency cannot be measured.
1% low is the frame rate over the slowest 1% of frames.
A cap with vsync off is not tied to the refresh, so it can tear or stutter even when its figures look good.";

/// What the comparison was asked to do, and under what conditions.
pub struct Setup {
    pub caps: Vec<f64>,
    pub fullscreen: bool,
    /// The variables that can override vsync, as `NAME=value`.
    pub environment: Vec<String>,
    pub conditions: Conditions,
}

#[derive(Serialize)]
pub struct CompareReport<'a> {
    #[serde(flatten)]
    finding: Finding,
    advice: Option<String>,
    recommended: Option<Recommended>,
    vrr: VariableRefresh,
    /// As reported, or else as measured.
    refresh_hz: Option<f64>,
    renderer: String,
    system: System,
    warm_up_s: f64,
    /// Variables that override vsync, as `NAME=value`.
    environment: Vec<String>,
    runs: Vec<ModeReport>,
    #[serde(skip)]
    vrr_reason: &'static str,
    /// Each mode once.
    #[serde(skip)]
    measurements: Vec<Measurement<'a>>,
    #[serde(skip)]
    setup: &'a Setup,
}

#[derive(Serialize)]
struct ModeReport {
    mode: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    run: RunReport,
}

impl ModeReport {
    fn new(mode: &'static str, measurement: Measurement, mut status: Status) -> Self {
        let stretch = measurement.stretch;
        let mut observer = Observer::default();
        for frame in measurement.frames {
            observer.add(frame.time, &status.display);
        }
        status.vsync = on_off(stretch.pacing.vsync);
        status.vsync_observed = observer.latest;
        if let Some(frame) = measurement.frames.last() {
            status.system.window_size = frame.window.size;
        }
        Self {
            mode,
            cap_fps: stretch.pacing.cap,
            run: RunReport::new(stretch, vec![stretch], status),
        }
    }
}

impl<'a> CompareReport<'a> {
    pub fn new(comparison: &'a Comparison, setup: &'a Setup, status: &Status) -> Self {
        let display = setup.conditions.display;
        let mut finding = vsync::judge(comparison, setup.conditions);
        let plan = Plan::new(&setup.caps, &finding, &display);
        let measurements: Vec<_> =
            plan.modes().into_iter().filter_map(|mode| comparison.measurement(mode)).collect();
        for sentence in spoilt_modes(&measurements) {
            finding.reason += &format!(" {sentence}");
        }

        let rates: Vec<f64> = display.refresh_hz().into_iter().chain(finding.refresh_hz).collect();
        let (vrr, vrr_reason) = VariableRefresh::judge(&comparison.counted_stages(), &rates);
        let environment = setup.environment.clone();
        let sound = measurements.iter().filter(|it| it.spoilt.is_none());
        let modes: Vec<Stretch> = sound.map(|it| it.stretch).collect();
        let facts = Facts {
            finding: &finding,
            plan: &plan,
            variable_refresh: vrr,
            modes: &modes,
            environment: &environment,
        };
        let advice = facts.advice();

        let runs = plan.runs.iter().filter_map(|run| {
            Some(ModeReport::new(run.key, comparison.measurement(run.pacing)?, status.clone()))
        });
        let mut system = status.system.clone();
        system.window_size = comparison.window_size().unwrap_or(system.window_size);
        Self {
            recommended: advice.as_ref().and_then(|advice| advice.recommended),
            advice: advice.map(|advice| advice.text),
            refresh_hz: status.display.refresh_hz().or(finding.refresh_hz),
            finding,
            vrr,
            renderer: status.renderer.clone(),
            system,
            warm_up_s: WARM_UP.as_secs_f64(),
            environment,
            runs: runs.collect(),
            vrr_reason,
            measurements,
            setup,
        }
    }

    pub fn plot(&self) -> Result<String> {
        let timelines: Vec<_> =
            self.measurements.iter().map(|it| Timeline::of(it.frames)).collect();
        let panel = |(measurement, timeline): (&Measurement, _)| Panel {
            headings: vec![heading(&measurement.stretch)],
            lines: Timeline::lines(timeline),
            ..Panel::default()
        };
        let panels: Vec<_> = self.measurements.iter().zip(&timelines).map(panel).collect();

        let mut notes = vec![self.finding.reason.clone()];
        notes.extend(self.advice.clone());
        notes.push(format!("Drawn by {}.", self.renderer));
        let title = self.finding.headline().unwrap_or("The frames are slower than the screen.");
        let caption = Caption { title: title.into(), notes };
        plot::frame_times(&caption, self.finding.refresh_hz, &panels)
    }

    fn write_table(&self, f: &mut Formatter) -> fmt::Result {
        let modes: Vec<_> = self.measurements.iter().map(|it| it.stretch).collect();
        writeln!(f, "\n{}\n", mode_table(&modes, None))?;
        if modes.iter().all(|mode| mode.figures.screen.is_none()) {
            return writeln!(f, "{LEGEND_WITHOUT_DISPLAY_TIMES}");
        }
        writeln!(f, "{LEGEND_WITH_DISPLAY_TIMES}")?;
        if modes.iter().any(|mode| mode.pacing.to_display) {
            writeln!(f, "{LEGEND_OF_CAP_DISPLAY}")?;
        }
        Ok(())
    }

    /// All that someone who reads the report elsewhere needs to know.
    fn write_setup(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\n{}", self.system.describe(&self.renderer))?;
        let load = self.setup.conditions.load;
        if !load.is_zero() {
            writeln!(f, "Load      {} ms of added work in every frame", millis(load))?;
        }
        match self.finding.refresh_hz {
            Some(hertz) => writeln!(f, "Display   {hertz:.2} Hz")?,
            None => writeln!(f, "Display   It does not report its rate.")?,
        }
        let state = match self.vrr {
            VariableRefresh::Active => "is active",
            VariableRefresh::Inactive => "is not active",
            VariableRefresh::Unknown => "could not be measured",
        };
        writeln!(f, "VRR       Variable refresh {state}: {}.", self.vrr_reason)?;
        if self.vrr == VariableRefresh::Inactive && !self.setup.fullscreen {
            writeln!(f, "          Most desktops allow it only in full screen: try --fullscreen.")?;
        }
        if self.never_tore() {
            writeln!(
                f,
                "Tearing   None: even with vsync off, the desktop showed only whole frames."
            )?;
        }
        for variable in &self.environment {
            writeln!(f, "Variable  {variable}")?;
        }
        Ok(())
    }

    /// Whether the display said of every uncapped frame that it showed, that it waited for a refresh.
    fn never_tore(&self) -> bool {
        let uncapped = self.measurements.iter().filter(|it| it.stretch.pacing == Pacing::UNCAPPED);
        let frames = uncapped.flat_map(|it| it.frames);
        let mut shown = frames.filter(|frame| matches!(frame.shown, Shown::Yes { .. })).peekable();
        shown.peek().is_some() && shown.all(|frame| frame.display.synced)
    }
}

impl Display for CompareReport<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(headline) = self.finding.headline() {
            write!(f, "{headline} ")?;
        }
        writeln!(f, "{}", self.finding.reason)?;
        if let Some(advice) = &self.advice {
            writeln!(f, "{advice}")?;
        }
        if !self.measurements.is_empty() {
            self.write_table(f)?;
        }
        self.write_setup(f)
    }
}

/// A sentence for each thing that spoilt the latest try at any mode.
fn spoilt_modes(measurements: &[Measurement]) -> Vec<String> {
    let causes = [
        (Spoilt::Stalled, "A long stall"),
        (Spoilt::Resized, "A change of the window's size"),
        (Spoilt::Hidden, "Hiding the window"),
    ];
    let sentence = |(spoilt, cause)| {
        let affected = measurements.iter().filter(|it| it.spoilt == Some(spoilt));
        let names: Vec<_> = affected.map(|it| format!("\"{}\"", it.stretch.pacing)).collect();
        (!names.is_empty()).then(|| format!("{cause} spoilt the figures of {}.", list(&names)))
    };
    causes.into_iter().filter_map(sentence).collect()
}

fn heading(mode: &Stretch) -> Heading {
    let drawn = mode.figures.fps.average;
    let on_screen = mode.figures.screen.and_then(|screen| {
        let shown = screen.shown_fps;
        let judder = screen.motion_error_rms_ms?;
        let latency = screen.latency_ms?.p50;
        Some(format!(
            "{drawn:.1} FPS drawn · {shown:.1} shown · judder {judder:.2} ms · latency {latency:.1} ms"
        ))
    });
    let figures = on_screen.unwrap_or_else(|| plot::rates(&mode.figures));
    Heading { name: mode.pacing.to_string(), figures }
}
