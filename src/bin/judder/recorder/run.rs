//! What is kept of a plain run: its log, its summary and its lanes' scores.

use super::{Journal, Status};
use crate::files::{open, save};
use crate::logs::write::{self, LogWriter};
use crate::measure::score::Scoreboard;
use crate::measure::stretches::{ModesTried, Stretch, Stretches};
use crate::measure::totals::Totals;
use crate::platform::{self, ScreenOptions};
use crate::render::Renderer;
use crate::report::{self, run::RunReport};
use crate::timing::{FrameRecord, Strategy};
use crate::units::on_off;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct RunJournal {
    stretches: Stretches,
    scores: Scoreboard,
    log: Option<(PathBuf, LogWriter<File>)>,
    pub renderer: String,
    pub lanes: Vec<Strategy>,
    /// Its path, and its samples a pixel.
    pub screenshot: Option<(PathBuf, u8)>,
    pub json: bool,
}

impl RunJournal {
    pub fn new(log: Option<&Path>) -> Result<Self> {
        let create = |path: &Path| {
            save::create(path, write::header).map(|file| (path.to_owned(), LogWriter::new(file)))
        };
        Ok(Self {
            stretches: Stretches::new(Totals::of_run(Some(0.0))),
            scores: Scoreboard::new(),
            log: log.map(create).transpose()?,
            renderer: String::new(),
            lanes: Vec::new(),
            screenshot: None,
            json: false,
        })
    }
}

impl Journal for RunJournal {
    fn add(&mut self, frame: &FrameRecord) -> Result<()> {
        self.stretches.add(frame);
        self.scores.add(frame);
        let Some((path, log)) = &mut self.log else { return Ok(()) };
        log.write(frame).with_context(|| save::cannot_write(path))
    }

    fn flush(&mut self) -> Result<()> {
        let Some((path, log)) = &mut self.log else { return Ok(()) };
        log.flush().with_context(|| save::cannot_write(path))
    }

    fn modes_tried(&self) -> ModesTried {
        self.stretches.modes_tried()
    }

    fn report(&mut self, status: &Status) -> Result<()> {
        let mut report = run_report(self.stretches.whole(), status, &self.renderer);
        report.stretches = self.stretches.all();
        if status.lanes_seen {
            report.strategies = self.scores.scores(&self.lanes);
        }
        if report.summary.frames == 0 && self.json {
            crate::console::warn("no frame was timed, so the figures mean nothing");
        }
        report::print(&report, self.json)
    }

    /// The window's context is the stuck thread's, so the picture is drawn in a new one.
    fn stand_in_for_loop(&mut self, status: &Status) -> Result<()> {
        let Some((path, samples)) = &self.screenshot else { return Ok(()) };
        let screen = platform::open(&ScreenOptions::HEADLESS)?;
        let mut renderer = Renderer::new(screen.gl(), open::model(&status.model)?, *samples)?;
        save::write(path, renderer.screenshot(&status.picture)?)
    }
}

pub fn run_report(totals: &Totals, status: &Status, renderer: &str) -> RunReport {
    RunReport {
        summary: totals.summary(),
        screen: totals.screen(),
        stretches: vec![Stretch::of(status.pacing, totals)],
        spin_deg_s: totals.spin_deg_s().unwrap_or(0.0),
        turned_deg: totals.turned_deg().unwrap_or(0.0),
        cpu_percent: totals.cpu_percent().unwrap_or(0.0),
        triangles: status.triangles,
        renderer: renderer.to_owned(),
        vsync: on_off(status.pacing.vsync),
        vsync_observed: status.vsync_observed,
        strategy: status.strategy,
        strategies: Vec::new(),
        range: status.range,
    }
}
