//! The points and lines that a panel is drawn from.

use super::style::{BLUE, INK};
use crate::frames::FrameRecord;
use crate::units::millis;
use plotters::style::{Color, RGBColor, ShapeStyle};

/// A picture is plotted no further than this from the frame that drew it.
const FURTHEST_FROM_ITS_FRAME_S: f64 = 0.25;
const DRAWN: &str = "time between frames drawn";

/// A time to plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlottedTime {
    pub ms: f64,
    /// Where it ends on the time axis.
    pub end_s: f64,
    /// How much of the time axis it stands for.
    pub lasted_s: f64,
}

impl PlottedTime {
    pub fn start_s(self) -> f64 {
        (self.end_s - self.lasted_s).max(0.0)
    }
}

/// The pens differ in width and lightness, so that they can be told apart without their colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    /// For a line that has its panel to itself.
    Blue,
    BroadPaleBlue,
    ThinBlack,
    Orange,
    BroadPaleGreen,
}

impl Pen {
    pub fn colour(self) -> RGBColor {
        match self {
            Self::Blue => BLUE,
            Self::BroadPaleBlue => RGBColor(150, 205, 240),
            Self::ThinBlack => INK,
            Self::Orange => RGBColor(213, 94, 0),
            Self::BroadPaleGreen => RGBColor(150, 215, 150),
        }
    }

    pub fn style(self) -> ShapeStyle {
        let width = match self {
            Self::ThinBlack => 1,
            Self::Blue | Self::Orange => 2,
            Self::BroadPaleBlue | Self::BroadPaleGreen => 5,
        };
        // Thin lines go on top. A ragged one is a solid band, which the others must show through.
        let opacity = if width == 1 { 0.7 } else { 1.0 };
        self.colour().mix(opacity).stroke_width(width)
    }
}

pub struct Line<'a> {
    /// Its name in the legend.
    pub label: &'a str,
    pub pen: Pen,
    pub points: &'a [PlottedTime],
}

/// What can be plotted of some frames.
#[derive(Default)]
pub struct PlottedFrames {
    pub drawn: Vec<PlottedTime>,
    pub shown: Vec<PlottedTime>,
    latency: Vec<PlottedTime>,
    pub gpu: Vec<PlottedTime>,
}

impl PlottedFrames {
    /// Of frames that follow one another, from a time of zero.
    pub fn of(frames: &[FrameRecord]) -> Self {
        let mut plotted = Self::default();
        let mut time_s = 0.0;
        for frame in frames {
            time_s += frame.time.raw.as_secs_f64();
            plotted.add(frame, time_s);
        }
        plotted
    }

    /// `end_s` is where the frame ends on the time axis.
    pub fn add(&mut self, frame: &FrameRecord, end_s: f64) {
        let lasted_s = (frame.time.raw * (1 + frame.missing)).as_secs_f64();
        self.drawn.push(PlottedTime { ms: millis(frame.time.raw), end_s, lasted_s });
        let Some(interval) = frame.shown.interval() else { return };
        let lasted_s = interval.as_secs_f64();
        // Each picture follows on from the last, unless the log has a gap or its two clocks part.
        let following_on = self.shown.last().map(|last| last.end_s + lasted_s);
        let end_s = following_on
            .filter(|it| (it - end_s).abs() < FURTHEST_FROM_ITS_FRAME_S)
            .unwrap_or(end_s);
        // Generated frames share the interval with the game's own.
        self.shown.push(PlottedTime {
            ms: millis(interval / (1 + frame.generated)),
            end_s,
            lasted_s,
        });
        if let Some(latency) = frame.shown.latency() {
            self.latency.push(PlottedTime { ms: millis(latency), end_s, lasted_s });
        }
    }

    /// The GPU's work on the frame that was added last.
    pub fn add_gpu_time(&mut self, ms: f64) {
        self.gpu.extend(self.drawn.last().map(|&frame| PlottedTime { ms, ..frame }));
    }

    /// All on one panel, in the order to draw them in.
    pub fn lines(&self) -> Vec<Line<'_>> {
        let pen = if self.shown.is_empty() { Pen::Blue } else { Pen::BroadPaleBlue };
        let mut lines = vec![Line { label: DRAWN, pen, points: &self.drawn }];
        lines.extend(self.lines_on_screen());
        lines
    }

    pub fn lines_as_drawn(&self) -> Vec<Line<'_>> {
        with_points([
            Line { label: "GPU busy", pen: Pen::BroadPaleGreen, points: &self.gpu },
            Line { label: DRAWN, pen: Pen::Blue, points: &self.drawn },
        ])
    }

    pub fn lines_on_screen(&self) -> Vec<Line<'_>> {
        with_points([
            Line { label: "latency", pen: Pen::Orange, points: &self.latency },
            Line { label: "time between frames shown", pen: Pen::ThinBlack, points: &self.shown },
        ])
    }
}

fn with_points(lines: [Line<'_>; 2]) -> Vec<Line<'_>> {
    lines.into_iter().filter(|line| !line.points.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::Shown;
    use std::time::Duration;

    #[test]
    fn a_picture_that_stayed_for_longer_than_its_frame_took_has_its_whole_width() {
        let ms = Duration::from_millis;
        let frames = [(10, 10), (10, 100), (100, 10)]
            .map(|(time, stay)| FrameRecord::plain(ms(time), Shown::after(ms(stay))));
        let ends_ms: Vec<_> =
            PlottedFrames::of(&frames).shown.iter().map(|it| (1e3 * it.end_s).round()).collect();
        assert_eq!(ends_ms, [10.0, 110.0, 120.0]);
    }
}
