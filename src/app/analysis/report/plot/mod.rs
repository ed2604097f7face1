//! Self-contained SVG plots.

mod frames;
mod scores;

use crate::analysis::measure::{figures::Figures, score::Score};
use crate::console::fit;
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::time::Duration;

const WIDTH: u32 = 1000;
const HEADING: u32 = 64;
const FRAMES_PANEL: u32 = 230;
const MARGIN: i32 = 16;
const INK: RGBColor = RGBColor(32, 36, 46);
const GREY: RGBColor = RGBColor(96, 104, 120);
const GRID: RGBColor = RGBColor(226, 229, 235);
const ORANGE: RGBColor = RGBColor(213, 94, 0);
const BLUE: RGBColor = RGBColor(0, 114, 178);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Series<'a> {
    pub name: &'a str,
    pub frames: &'a [Duration],
    pub figures: String,
    /// The index of each mode's first frame, and its name.
    pub modes: Vec<(usize, String)>,
    /// May be empty.
    pub scores: &'a [Score],
    pub advice: &'a str,
}

pub fn rates(summary: &Figures) -> String {
    let (fps, times) = (summary.fps.average, summary.frame_ms);
    format!(
        "{fps:.1} FPS · median {:.2} ms · p99 {:.2} ms · worst {:.2} ms",
        times.p50, times.p99, times.max
    )
}

/// For each series, its frame times in order and their distribution, all on one scale.
pub fn frame_times(
    title: &str,
    note: &str,
    refresh_hz: Option<f64>,
    all: &[Series],
) -> Result<String> {
    let scale = frames::Scale::covering(all, refresh_hz.map(|hertz| 1e3 / hertz));
    let scores_height =
        |series: &Series| if series.scores.is_empty() { 0 } else { scores::height(series.scores) };
    let height = all.iter().map(|series| FRAMES_PANEL + scores_height(series)).sum();
    document(title, note, height, |mut rest| {
        for series in all {
            let (frames, below) = rest.split_vertically(FRAMES_PANEL);
            let (scores, below) = below.split_vertically(scores_height(series));
            frames::panel(&frames, std::slice::from_ref(series), &scale)?;
            if !series.scores.is_empty() {
                scores::panel(
                    &scores,
                    "Strategies, after start-up",
                    series.advice,
                    series.scores,
                    false,
                )?;
            }
            rest = below;
        }
        Ok(())
    })
}

/// Two series in one panel, each in its own colour.
pub fn overlay(title: &str, note: &str, pair: &[Series]) -> Result<String> {
    let scale = frames::Scale::covering(pair, None);
    document(title, note, 2 * FRAMES_PANEL, |body| frames::panel(&body, pair, &scale))
}

/// Named and described sets of scores, two abreast, all on one log scale.
pub fn scores(title: &str, note: &str, groups: &[(&str, &str, &[Score])]) -> Result<String> {
    let rows = groups.len().div_ceil(2);
    document(
        title,
        note,
        groups.first().map_or(0, |it| scores::height(it.2)) * rows as u32,
        |body| {
            let panels = body.split_evenly((rows, groups.len().min(2)));
            let mut pairs = panels.iter().zip(groups);
            pairs.try_for_each(|(area, (name, about, scores))| {
                scores::panel(area, name, about, scores, true)
            })
        },
    )
}

fn document(
    title: &str,
    note: &str,
    body_height: u32,
    draw_body: impl FnOnce(Area) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let page =
            SVGBackend::with_string(&mut svg, (WIDTH, HEADING + body_height)).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(&fit(title, 90), &bold(22), (MARGIN, 14))?;
        page.draw_text(&fit(note, 140), &plain(), (MARGIN, 40))?;
        draw_body(page.split_vertically(HEADING).1)?;
        page.present()?;
    }
    Ok(svg)
}

fn bold(size: u32) -> TextStyle<'static> {
    ("sans-serif", size, FontStyle::Bold).into_font().color(&INK)
}

fn plain() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&GREY)
}
