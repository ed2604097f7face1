//! The points and lines that a panel is drawn from.

use super::style::{BLUE, INK};
use crate::frames::FrameRecord;
use crate::units::millis;
use plotters::style::{Color, RGBColor, ShapeStyle};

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
}

impl Pen {
    pub fn colour(self) -> RGBColor {
        match self {
            Self::Blue => BLUE,
            Self::BroadPaleBlue => RGBColor(150, 205, 240),
            Self::ThinBlack => INK,
            Self::Orange => RGBColor(213, 94, 0),
        }
    }

    pub fn style(self) -> ShapeStyle {
        let width = match self {
            Self::ThinBlack => 1,
            Self::Blue | Self::Orange => 2,
            Self::BroadPaleBlue => 5,
        };
        self.colour().stroke_width(width)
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
pub struct Timeline {
    pub drawn: Vec<PlottedTime>,
    pub shown: Vec<PlottedTime>,
    latency: Vec<PlottedTime>,
}

impl Timeline {
    /// Of frames that follow one another, from a time of zero.
    pub fn of(frames: &[FrameRecord]) -> Self {
        let mut timeline = Self::default();
        let mut time_s = 0.0;
        for frame in frames {
            time_s += frame.time.raw.as_secs_f64();
            timeline.add(frame, time_s);
        }
        timeline
    }

    /// `end_s` is where the frame ends on the time axis.
    pub fn add(&mut self, frame: &FrameRecord, end_s: f64) {
        let lasted_s = (frame.time.raw * (1 + frame.missing)).as_secs_f64();
        self.drawn.push(PlottedTime { ms: millis(frame.time.raw), end_s, lasted_s });
        let Some(interval) = frame.shown.interval() else { return };
        let lasted_s = interval.as_secs_f64();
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

    /// In the order to draw them in.
    pub fn lines(&self) -> Vec<Line<'_>> {
        let pen = if self.shown.is_empty() { Pen::Blue } else { Pen::BroadPaleBlue };
        let mut lines = vec![
            Line { label: "time between frames drawn", pen, points: &self.drawn },
            Line { label: "latency", pen: Pen::Orange, points: &self.latency },
            Line { label: "time between frames shown", pen: Pen::ThinBlack, points: &self.shown },
        ];
        lines.retain(|line| !line.points.is_empty());
        lines
    }
}
