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
const GREEN: RGBColor = RGBColor(0, 158, 115);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A time to plot, and how far along the time axis it goes.
pub type Point = (Duration, Duration);
/// Some scores, after their name and description.
pub type Group<'a> = (&'a str, &'a str, &'a [Score]);

#[derive(Default)]
pub struct Series<'a> {
    /// A series with no name has no heading.
    pub name: &'a str,
    pub points: &'a [Point],
    pub figures: String,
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

/// For each panel, its series in order of time and their distributions, all on the same axes.
pub fn frame_times(
    title: &str,
    note: &str,
    refresh_hz: Option<f64>,
    panels: &[&[Series]],
) -> Result<String> {
    let scale = frames::Scale::covering(panels, refresh_hz.map(|hertz| 1e3 / hertz));
    let frames_height = if panels.len() == 1 { 2 * FRAMES_PANEL } else { FRAMES_PANEL };
    let scores_height = panels.iter().copied().flatten().map(|it| scores::height(it.scores));
    let height = frames_height * panels.len() as u32 + scores_height.sum::<u32>();
    document(title, note, height, |mut rest| {
        for panel in panels {
            frames::panel(&cut_top(&mut rest, frames_height), panel, &scale)?;
            for series in panel.iter().filter(|it| !it.scores.is_empty()) {
                let area = cut_top(&mut rest, scores::height(series.scores));
                let name = format!("Strategies, after start-up: {}", series.name);
                scores::panel(&area, (name.as_str(), series.advice, series.scores), false)?;
            }
        }
        Ok(())
    })
}

fn cut_top<'a>(area: &mut Area<'a>, height: u32) -> Area<'a> {
    let (top, rest) = area.split_vertically(height);
    *area = rest;
    top
}

/// Named and described sets of scores, two abreast, all on one log scale.
pub fn scores(title: &str, note: &str, groups: &[Group]) -> Result<String> {
    let rows = groups.len().div_ceil(2);
    let height = groups.first().map_or(0, |it| scores::height(it.2)) * rows as u32;
    document(title, note, height, |body| {
        let panels = body.split_evenly((rows, groups.len().min(2)));
        panels.iter().zip(groups).try_for_each(|(area, &group)| scores::panel(area, group, true))
    })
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
