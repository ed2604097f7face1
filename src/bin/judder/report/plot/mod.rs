//! Self-contained SVG plots.

mod frames;
mod scores;

use super::console::printable;
use crate::trace::{score::Score, summary::Summary};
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
const BLUE: RGBColor = RGBColor(0, 114, 178);
const ORANGE: RGBColor = RGBColor(230, 159, 0);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Series<'a> {
    pub name: &'a str,
    pub frames: &'a [Duration],
    pub summary: &'a Summary,
}

/// For each series, its frame times in order and their distribution, all on one scale.
pub fn frame_times(title: &str, note: &str, all: &[Series]) -> Result<String> {
    let scale = frames::Scale::covering(all);
    document(title, note, FRAMES_PANEL * all.len() as u32, |mut rest| {
        for series in all {
            let (panel, below) = rest.split_vertically(FRAMES_PANEL);
            frames::panel(&panel, series, &scale)?;
            rest = below;
        }
        Ok(())
    })
}

/// Named and described sets of scores, two abreast.
pub fn scores(title: &str, note: &str, groups: &[(&str, &str, &[Score])]) -> Result<String> {
    let rows = groups.len().div_ceil(2);
    document(title, note, scores::HEIGHT * rows as u32, |body| {
        let panels = body.split_evenly((rows, groups.len().min(2)));
        let mut pairs = panels.iter().zip(groups);
        pairs.try_for_each(|(area, (name, about, scores))| scores::panel(area, name, about, scores))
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

/// Printable, and with its middle cut out if it has more than `most` characters.
fn fit(text: &str, most: usize) -> String {
    let mut characters: Vec<char> = printable(text).chars().collect();
    if characters.len() > most {
        characters.splice(most / 2..=characters.len() - most / 2, ['…']);
    }
    characters.into_iter().collect()
}
