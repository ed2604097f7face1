//! One panel of times: in order on the left, and their distribution on the right.

use super::{
    Area, BLUE, GREEN, GREY, GRID, MARGIN, ORANGE, Point, Series, WIDTH, bold, fit, plain,
};
use crate::units::{millis, per_second};
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::time::Duration;

const TIMELINE_WIDTH: u32 = 800;
const DISTRIBUTION_BINS: usize = 56;
/// Shorter frames are drawn as this long: a log scale has no zero.
const SHORTEST_MS: f64 = 0.01;

/// A log scale of milliseconds, which shows a hitch without flattening the frames around it.
pub struct Scale {
    low: f64,
    high: f64,
    refresh_ms: Option<f64>,
    /// The length of the time axis.
    seconds: f64,
}

impl Scale {
    pub fn covering(panels: &[&[Series]], refresh_ms: Option<f64>) -> Self {
        let all = || panels.iter().copied().flatten().map(|series| series.points);
        let frames = || all().flatten().map(|point| point.0);
        let height_of = |frame: Option<Duration>| frame.map_or(1.0, height);
        let seconds = all().map(length).fold(1e-3, f64::max);
        // The margin is wide enough to take in two labelled lines.
        let (low, high) = (height_of(frames().min()), height_of(frames().max()));
        let mark = refresh_ms.map_or(low, f64::log10);
        Self { low: low.min(mark) - 0.25, high: high.max(mark) + 0.25, refresh_ms, seconds }
    }

    /// Round times in milliseconds: as many of 1, 2 and 5 in each power of ten as there is room for.
    fn lines(&self) -> impl Iterator<Item = f64> {
        let range = self.low..self.high;
        let (steps, stride): (&[f64], _) = match self.high - self.low {
            ..3.0 => (&[1.0, 2.0, 5.0], 1),
            ..8.0 => (&[1.0], 1),
            _ => (&[1.0], 2),
        };
        let powers = (-2..12).step_by(stride);
        let round =
            powers.flat_map(move |power| steps.iter().map(move |step| step * 10f64.powi(power)));
        round.filter(move |ms| range.contains(&ms.log10()))
    }
}

fn height(frame: Duration) -> f64 {
    millis(frame).max(SHORTEST_MS).log10()
}

fn length(points: &[Point]) -> f64 {
    points.iter().map(|point| point.1).sum::<Duration>().as_secs_f64()
}

/// The series share both charts.
pub fn panel(area: &Area, all: &[Series], scale: &Scale) -> Result<()> {
    let coloured = || all.iter().zip([BLUE, ORANGE, GREEN]);
    let headings = all.iter().filter(|series| !series.name.is_empty()).count();
    for ((series, colour), y) in coloured().zip([8, 28]).take(headings) {
        let name = if headings > 1 { bold(17).color(&colour) } else { bold(17) };
        area.draw_text(&fit(series.name, 56), &name, (MARGIN, y))?;
        let right_aligned = plain().pos(Pos::new(HPos::Right, VPos::Top));
        area.draw_text(&series.figures, &right_aligned, (WIDTH as i32 - MARGIN, y + 1))?;
    }
    let charts = area.margin(8 + 20 * headings as u32, 4, 0, MARGIN);
    let (left, right) = charts.split_horizontally(TIMELINE_WIDTH);

    let seconds = scale.seconds;
    let mut timeline = chart(&left, 84, seconds, "seconds", scale)?;
    for ms in scale.lines() {
        let (x, y) = timeline.backend_coord(&(0.0, ms.log10()));
        let (origin_x, origin_y) = left.get_base_pixel();
        let style = plain().pos(Pos::new(HPos::Right, VPos::Center));
        left.draw_text(&format!("{ms} ms"), &style, (x - origin_x - 6, y - origin_y))?;
    }
    if let Some(ms) = scale.refresh_ms {
        let line = [(0.0, ms.log10()), (seconds, ms.log10())];
        timeline.draw_series(DashedLineSeries::new(line, 6, 4, GREY.into()))?;
        let label = plain().pos(Pos::new(HPos::Right, VPos::Bottom));
        let text = format!("one refresh (dashed): {ms:.2} ms");
        timeline.draw_series([Text::new(text, (seconds, scale.low), label)])?;
    }
    for (series, colour) in coloured() {
        let width = if series.points.len() < 400 { 2 } else { 1 };
        let style = colour.mix(if all.len() > 1 { 0.7 } else { 1.0 }).stroke_width(width);
        timeline.draw_series(LineSeries::new(extremes(series.points, seconds), style))?;
    }

    let step = (scale.high - scale.low) / DISTRIBUTION_BINS as f64;
    let distributions: Vec<_> = all.iter().map(|it| shares(it.points, scale.low, step)).collect();
    let most = distributions.iter().flatten().copied().fold(1.0, f64::max) * 1.05;
    let right = right.margin(0, 0, 24, 0);
    let mut histogram = chart(&right, 0, most, "% of the time", scale)?;
    for (percents, (_, colour)) in distributions.into_iter().zip(coloured()) {
        let bars =
            (0..).zip(percents).filter(|(_, percent)| *percent > 0.0).map(|(bin, percent)| {
                let from = scale.low + f64::from(bin) * step;
                // Even a lone frame gets a bar wide enough to see.
                Rectangle::new(
                    [(0.0, from), (percent.max(most / 60.0), from + step)],
                    colour.mix(0.7).filled(),
                )
            });
        histogram.draw_series(bars)?;
    }
    Ok(())
}

/// By time and not by count, since a row of a sampled log stands for many frames.
fn shares(points: &[Point], low: f64, step: f64) -> [f64; DISTRIBUTION_BINS] {
    let (mut percents, total) = ([0.0; DISTRIBUTION_BINS], length(points));
    for &(frame, lasted) in points {
        percents[((height(frame) - low) / step) as usize] += 100.0 * lasted.as_secs_f64();
    }
    percents.map(|it| per_second(it, total))
}

type Axis = plotters::coord::types::RangedCoordf64;

fn chart<'a, 'svg>(
    area: &'a Area<'svg>,
    label_width: u32,
    x_max: f64,
    x_name: &str,
    scale: &Scale,
) -> Result<ChartContext<'a, SVGBackend<'svg>, Cartesian2d<Axis, Axis>>> {
    let mut chart = ChartBuilder::on(area)
        .margin_left(label_width)
        .x_label_area_size(38)
        .build_cartesian_2d(0.0..x_max, scale.low..scale.high)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels(if label_width > 0 { 10 } else { 4 })
        .x_label_formatter(&|x| format!("{}", *x as f32))
        .x_desc(x_name)
        .axis_style(GREY)
        .label_style(plain())
        .draw()?;
    let line = |ms: f64| PathElement::new([(0.0, ms.log10()), (x_max, ms.log10())], GRID);
    chart.draw_series(scale.lines().map(line))?;
    Ok(chart)
}

/// The shortest and longest frame in each column of pixels, in order: every spike, in bounded size.
fn extremes(points: &[Point], seconds: f64) -> Vec<(f64, f64)> {
    let mut columns = vec![None; TIMELINE_WIDTH as usize + 1];
    let mut time = Duration::ZERO;
    for &(frame, lasted) in points {
        time += lasted;
        let point = (time, frame, lasted);
        let column = time.as_secs_f64() / seconds * f64::from(TIMELINE_WIDTH);
        let [shortest, longest] = columns[column as usize].get_or_insert([point; 2]);
        if frame < shortest.1 {
            *shortest = point;
        } else if frame > longest.1 {
            *longest = point;
        }
    }
    let mut points: Vec<_> = columns.into_iter().flatten().flatten().collect();
    points.sort_unstable();
    points.dedup();
    // A long frame is drawn level for as long as it lasted: a slope would suggest frames between.
    let column = seconds / f64::from(TIMELINE_WIDTH);
    let ends = |(end, frame, lasted): (Duration, Duration, Duration)| {
        let start = (lasted.as_secs_f64() > 2.0 * column).then(|| end - lasted);
        start.into_iter().chain([end]).map(move |time| (time.as_secs_f64(), height(frame)))
    };
    points.into_iter().flat_map(ends).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distribution_is_of_the_time_that_each_row_stands_for() {
        let points = [[1, 300], [10, 100]].map(|row| row.map(Duration::from_millis).into());
        assert_eq!(shares(&points, 0.0, 1.0)[..3], [75.0, 25.0, 0.0]);
    }

    #[test]
    fn a_stall_is_a_step_and_not_a_slope() {
        let points = extremes(&[1, 1000].map(Duration::from_millis).map(|it| (it, it)), 1.001);
        assert_eq!(points, [(0.001, 0.0), (0.001, 3.0), (1.001, 3.0)]);
    }

    #[test]
    fn one_spike_among_a_million_frames_is_kept() {
        let mut frames = vec![(Duration::from_millis(1), Duration::from_millis(1)); 1_000_000];
        frames[123_456] = (Duration::from_millis(100), Duration::from_millis(100));
        let points = extremes(&frames, 1000.099);
        assert!(points.len() <= 2 * (TIMELINE_WIDTH as usize + 1));
        assert!(points.contains(&(123.556, 2.0)));
    }
}
